"""The town's quiz takes more than matching words, and its aids work for the controls."""

import re

import pytest

from helpers import start
from helpers.community import check_rules
from helpers.report import overlap
from helpers.town import Town, interviews, read_town
from tests.test_town import NOTEBOOK, live


def lived(model, seed=0):
    study, layout = start("town", model=model, seed=seed), read_town("fernhill")
    return live(Town(layout, study.agents(layout.personas(), preset=NOTEBOOK.WEIGHTS, recalls=2)), day=2)


def test_no_question_quotes_a_memory_and_a_word_counter_is_right_on_half():
    right, topics = [], set()
    for town in (lived("parrot"), lived("noise", 1)):
        probes = interviews.quiz(town)
        topics |= {probe.topic for probe in probes}
        for true, false in zip(probes[::2], probes[1::2], strict=True):
            assert (true.truth, false.truth, true.agent) == (True, False, false.agent)
            memories = [memory.text for memory in town[true.agent].agent.memory]
            assert all(overlap(true.question, memory, 4) < 0.5 for memory in memories)
            counts = [most_shared(probe.question, memories) for probe in (true, false)]
            right.append(0.5 if counts[0] == counts[1] else counts[0] > counts[1])
    assert topics == {"news", "people", "plans"} and sum(right) / len(right) == pytest.approx(0.5, abs=0.1)


def most_shared(question, memories):
    asked = set(re.findall(r"\w{4,}", question.lower()))
    return max(len(asked & set(re.findall(r"\w+", memory.lower()))) for memory in memories)


def test_the_quizs_answers_are_the_logs_and_each_ablation_hides_its_memories():
    town = lived("noise")
    before = [len(resident.agent.memory) for resident in town.residents]
    table = interviews.ablations_table(town)
    for row in table.query("topic == 'people'").itertuples():
        assert row.truth == any(name in row.question for name in town[row.agent].talked)
    for row in table.query("topic == 'plans' and truth and question.str.contains('morning')").itertuples():
        me = town[row.agent]
        plans = [memory.text for memory in me.agent.memory if memory.kind == "plan"]
        place = re.search("be at (.*) in the morning", row.question)[1]
        assert any(re.search(rf"{place} at [\d:]+ am", plan) for plan in plans)
    recalled = table.groupby("condition")["recalled"].sum()
    assert "My plan" in recalled["full agent"] and "My plan for" not in recalled["no plans"] + recalled["no memory"]
    assert before == [len(resident.agent.memory) for resident in town.residents]


@pytest.mark.parametrize("model", ["blind", "noise", "parrot"])
def test_a_control_keeps_a_calendar(model):
    assert any(resident.calendar for resident in lived(model).residents)


def test_the_blind_moderator_flags_about_half():
    flags = check_rules("blind", [f"Message {number}." for number in range(100)], ["Be polite."])["flagged"]
    assert 0.35 < flags.mean() < 0.65
