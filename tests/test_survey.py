"""Surveys: the files, the asking, and the measures on worked examples."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import Persona, start
from helpers import survey as s
from helpers.errors import InputError
from tests.conftest import SHARED, needs_data
from tests.scripted import scripted

SCALE = ["never", "sometimes", "often", "always"]
BUS = s.Question(id="bus", text="Do you take the bus?", options=SCALE, ordered=True)
PET = s.Question(id="pet", text="Which pet?", options=["cat", "dog", "none"])
RENT = s.Question(id="rent", text="What rent is fair?", low=200, high=3000)
WHY = s.Question(id="why", text="Why do you live here?")


def agents(count, rule=lambda call: None):
    model = scripted(rule)
    cast = [Persona(f"P{i}", 20 + i, party="ab"[i % 2]) for i in range(count)]
    study = start("survey", model="blind")
    study.sources[type(model), model.identity] = model
    return study.agents(cast, model), model.backend


def table(question, **chances):
    rows = [(agent, question.id, option, p) for agent, each in chances.items() for option, p in each.items()]
    return pd.DataFrame(rows, columns=["agent", "question", "option", "probability"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.json", '[{"id": "a", "text": "Tea?", "options": ["yes", "no"], "ordered": false}]'),
        ("q.json", '\ufeff{"questions": [{"ID": "a", "Text": "Tea?", "options": ["yes", "no"], "low": null}]}'),
        ("q.yaml", "format: 1\r\nquestions:\r\n  - {id: a, text: 'Tea?', options: [yes, no]}\r\n"),
        ("q.yml", "- id: a\n  text: Tea?\n  options:\n    - yes\n    - no\n"),
    ],
)
def test_questions_are_read_as_people_write_them(name, text):
    Path(name).write_text(text, encoding="utf-8")
    assert s.read_questions(name) == [s.Question(id="a", text="Tea?", options=["yes", "no"])]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[]", "at least 1"),
        ("[{id: a}]", "entry 1 > text"),
        ("[{id: a, text: T, option: [x, y]}]", "option: unknown field"),
        ("[{id: a, text: T, options: [x]}]", "two or more options"),
        ("[{id: a, text: T, options: [x, X]}]", "repeated"),
        ("[{id: a, text: T, ordered: true}]", "two or more options"),
        ("[{id: a, text: T, low: 5, high: 1}]", "`low` below"),
        ("[{id: a, text: T}, {id: a, text: U}]", "two questions have the id 'a'"),
        ("[{id: a, text: T, options: [x, y], experiment: e}]", "needs two questions"),
        ("[{id: a, text: T, options: [x, y], factors: {f: [u, v]}}]", "needs {f} in its text"),
        ("[{id: a, text: T, options: [x, y], only_if: [x]}]", "`follows`"),
        ("[{id: a, text: T, options: [x, y], ordered: true, off_scale: [z]}]", "among its options"),
        ("{format: 2, questions: []}", "Upgrade"),
    ],
)
def test_a_faulty_question_is_named(text, cause):
    Path("q.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        s.read_questions("q.yaml")


@pytest.mark.parametrize(
    ("low", "high", "offered"),
    [
        (0, 3, "0 1 2 3"),
        (-3, 3, "-3 -2 -1 0 1 2 3"),
        (0, 1, "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1"),
        (200, 3000, "200 500 1000 1500 2000 2500 3000"),
        (0, 5e6, " ".join(str(n * 500_000) for n in range(11))),
    ],
)
def test_a_number_may_lie_in_any_range(low, high, offered):
    question = s.Question(id="n", text="How many?", low=low, high=high)
    answers = s.ask(start("survey", model="blind").agents([Persona("Ada")]), [question])
    assert answers["option"].tolist() == offered.split() and answers["probability"].sum() == pytest.approx(1, abs=1e-4)


def test_every_kind_gives_a_distribution_beside_the_agents_attributes():
    group, _ = agents(20)
    answers = s.ask(group, [BUS, PET, RENT, WHY])
    assert np.allclose(answers.groupby(["agent", "question"])["probability"].sum(), 1, atol=1e-4)
    assert answers["agent"].unique().tolist() == [agent.name for agent in group]
    assert answers.query("agent == 'P17'")[["age", "party"]].drop_duplicates().values.tolist() == [[37, "b"]]
    assert answers.query("question == 'why'")["option"].is_unique
    assert all(len(agent.memory) == 0 for agent in group)


def test_the_order_of_a_scale_neither_tells_agents_apart_nor_shifts_their_mean():
    group, backend = agents(20, lambda call: {call.settings["options"][0]: 1})  # always the first that is shown
    answers = s.ask(group, [BUS])
    shown = [call.settings["options"] for call in backend.calls if call.settings["ordered"]]
    assert shown.count(SCALE) == shown.count(SCALE[::-1]) == 20
    assert set(s.scores(answers, [BUS])["bus"]) == {2.5}
    assert answers["by_order"].tolist()[:4] == [-1, 0, 0, 1]
    once = [s.ask(group, [BUS], seed, both_ways=False) for seed in range(6)]
    assert {(*set(s.scores(each, [BUS])["bus"]), *set(each["reversed"])) for each in once} == {(1, False), (4, True)}


def test_a_hosted_model_sees_the_scale_in_order(server):
    study = start("survey", model="openai:mock", base_url=server.url, embedder="blind")
    s.ask(study.agents("panel")[:6], [BUS])
    shown = [re.findall(r"(?m)^[A-D]\. (\w+)", body["messages"][-1]["content"]) for body in server.requests]
    assert shown.count(SCALE) == shown.count(SCALE[::-1]) == 6


def test_an_experiment_finds_a_planted_effect_and_the_blind_model_none():
    arms = [BUS.model_copy(update={"id": day, "text": f"On {day}?", "experiment": "day"}) for day in ("Mon", "Sun")]
    group, _ = agents(12, lambda call: {"never": 1} if "Sun" in call.prompt.text else {"often": 1})
    blind = start("survey", model="blind").agents([agent.persona for agent in group])
    found = s.effects(s.ask(group + blind, arms), arms, by="model")
    assert found["mean"].tolist() == [-2, 0] and found["p"][0] < 0.01 and found["p"][1] == 1
    with pytest.raises(InputError, match="one model"):
        s.effects(s.ask(group + blind, arms), arms)


@pytest.mark.parametrize(
    "text",
    [
        "id,age,party,grit,bus,pet\n7,18-29,Red,3.5,3,none\n8,65+,Blue,1.5,,cat\n",
        "ID;Age;Party;Grit;BUS;Pet\n7;18-29;Red;3,5;Often;None\n8;65+;Blue;1,5;NA;1\n",
        "id\tage\tparty\tgrit\tbus\tpet\n7\t18-29\tRed\t3.5\t3.0\t3.0\n8\t65+\tBlue\t1.5\t\t1.0\n",
    ],
)
def test_peoples_answers_are_read_and_reach_no_persona(text, capsys):
    Path("people.csv").write_text(text)
    people = s.read_people("people.csv", [BUS, PET, RENT])
    given = [["Person 7", "bus", "often"], ["Person 7", "pet", "none"], ["Person 8", "pet", "cat"]]
    assert people.answers[["agent", "question", "option"]].values.tolist() == given
    assert [people.cast(condition)[0].role() for condition in s.CONDITIONS] == [
        "",
        "You are a person, aged 18-29. Party: Red.",
        "You are a person, aged 18-29. Party: Red. Grit: 3.5.",
    ]
    assert "answers to bus, pet. Demographics: age, party." in capsys.readouterr().out
    assert people.groups().tolist() == ["Red", "Blue"]


@pytest.mark.parametrize("cell", ["99", "-9", "0", "2.5", "refused"])
def test_a_code_that_is_no_answer_is_refused(cell):
    Path("people.csv").write_text(f"name,bus\nAda,{cell}\n")
    with pytest.raises(InputError, match=f"row 2: bus is '{cell}'.*leave it empty"):
        s.read_people("people.csv", [BUS])


def test_options_that_are_numbers_are_never_taken_for_places():
    question = s.Question(id="cars", text="How many cars?", options=[0, 1, 2], ordered=True)
    Path("people.csv").write_text("name,cars\nAda,1\nBo,0\n")
    assert s.read_people("people.csv", [question]).answers["option"].tolist() == ["1", "0"]
    Path("people.csv").write_text("name,cars\nAda,3\n")
    with pytest.raises(InputError, match="one of 0; 1; 2"):
        s.read_people("people.csv", [question])


def test_a_larger_sample_begins_with_the_smaller_and_a_wrong_column_is_named():
    people = s.read_people("panel", [BUS])
    assert people.sample(20).personas[:8] == people.sample(8).personas != people.sample(8, seed=1).personas
    assert len(people.sample(99)) == 30
    with pytest.raises(InputError, match=r"no attribute 'creed'.*party"):
        people.groups("creed")


def test_the_measures_on_a_worked_example():
    people = table(BUS, a={"never": 1}, b={"sometimes": 1}, c={"always": 1}, d={"always": 1})
    ours = table(
        BUS, a={"never": 0.5, "often": 0.5}, b={"sometimes": 1}, c={"often": 1}, d={"often": 1}, e={"never": 1}
    )
    assert s.scores(ours, [BUS])["bus"].tolist() == [2, 2, 3, 3, 1]
    r = s.correlations(s.scores(ours, [BUS]), s.scores(people, [BUS]))["bus"]
    assert r == pytest.approx(np.corrcoef([2, 2, 3, 3], [1, 2, 4, 4])[0, 1])
    # The running totals are 1/8, 3/8, 1 and 1/4, 1/2, 1/2, on a scale of three steps.
    assert s.distances(ours, people, [BUS])["bus"] == pytest.approx((1 / 8 + 1 / 8 + 1 / 2) / 3)
    groups = pd.Series({"a": "x", "b": "x", "c": "y", "d": "y"})
    assert s.spreads(ours, [BUS], groups)["bus"] == pytest.approx(0.5 / 3)
    pets = table(PET, a={"cat": 1}, b={"dog": 1})
    assert s.distances(table(PET, a={"cat": 1}, b={"none": 1}), pets, [PET])["pet"] == 0.5
    assert s.scores(pets, [PET]).loc["b"].to_dict() == {"pet: cat": 0, "pet: dog": 1, "pet: none": 0}


def test_a_regression_finds_what_demographics_tell_and_never_sees_a_persons_own_answer():
    rng = np.random.default_rng(0)
    party = rng.integers(2, size=200)
    rows = {"id": range(200), "party": np.array(["Red", "Blue"])[party], "town": [f"t{i // 2}" for i in range(200)]}
    pd.DataFrame(rows | {"bus": 1 + 3 * party, "pet": rng.integers(1, 4, 200)}).to_csv("people.csv", index=False)
    people = s.read_people("people.csv", [BUS, PET])
    r = s.correlations(s.scores(s.regression(people, [BUS, PET]), [BUS, PET]), s.scores(people.answers, [BUS, PET]))
    assert r["bus"] > 0.99 and r.drop("bus").abs().max() < 0.25


@pytest.mark.parametrize("kind", ["good", "biased", "backwards", "noise", "blind"])
@pytest.mark.parametrize(("everyone", "answered"), [(60, 20), (600, 30)])
def test_the_corrected_interval_covers_the_whole_samples_mean(kind, everyone, answered):
    rng = np.random.default_rng(1)
    people = pd.Series(rng.choice([1.0, 2, 3, 4, 5], everyone, p=[0.08, 0.07, 0.15, 0.25, 0.45]))
    noise = pd.Series(rng.normal(0, 0.7, everyone))
    ours = {"good": people + noise, "biased": people / 2 + noise / 2, "backwards": 6 - people, "noise": 3 + noise}
    ours = ours.get(kind, people * 0 + 3)
    found = [s.corrected(ours, s.hide_answers(people, answered, split), (1, 5)) for split in range(400)]
    assert np.mean([each.estimate.low <= people.mean() <= each.estimate.high for each in found]) >= 0.93
    worth = np.mean([each.worth for each in found])
    assert worth > answered / 2 if kind in ("good", "biased") else abs(worth) < 1


def test_people_who_all_answer_alike_still_leave_an_interval():
    found = s.corrected(pd.Series(np.arange(30.0)), pd.Series([5.0] * 10), (1, 5))
    assert found.estimate.high == 5 and 3.5 < found.estimate.low < 4 and found.worth == 0


@needs_data
def test_twin2k_gives_the_published_means_and_the_regressions_figure(monkeypatch):
    monkeypatch.setenv("FLANEUR_DATA", str(SHARED))
    questions = s.read_questions("twin2k")
    people, poll = s.read_people("twin2k", questions), questions[:10]
    means = s.scores(people.answers, questions).mean()
    assert len(people) == 2058 and all(q.mean == round(means[q.id], 3) for q in questions if q.experiment)
    assert not re.search(r"cons|\bq1", json.dumps([list(p.attributes) for p in people.personas[:50]]))
    r = s.correlations(s.scores(s.regression(people, poll), poll), s.scores(people.answers, poll))
    assert r.mean() == pytest.approx(0.48, abs=0.01)
