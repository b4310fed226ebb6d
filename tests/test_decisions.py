"""The one record of decisions, and what an agent has in mind for one."""

import pytest

from helpers import Page, Persona, start
from helpers.errors import InputError
from tests.scripted import scripted

CAST = [Persona(f"Person {number}") for number in range(200)]


def study_of(rule):
    return start("decisions", model=scripted(rule), embedder="blind")


def test_a_decision_holds_who_was_asked_what_the_chances_and_the_draw():
    study = study_of(lambda call: {"yes": 0.7, "no": 0.3})
    people = study.agents(CAST)
    people.observe("It is sunny.", importance=3)
    made = people.decide("Do you go out?", ["yes", "no"], at=0, kind="outing")
    first = made[0]
    assert (first.agent, first.at, first.kind, first.chances) == ("Person 0", 0, "outing", {"yes": 0.7, "no": 0.3})
    assert first.prompt.text.endswith("Do you go out?") and [h.memory.text for h in first.recalled] == ["It is sunny."]
    assert study.decisions == made and list(made.table()["answer"]) == [decision.answer for decision in made]
    assert 120 < sum(decision.answer == "yes" for decision in made) < 160


def test_sharpness_changes_the_draw_and_leaves_the_models_chances():
    made = study_of(lambda call: {"yes": 0.75, "no": 0.25}).agent().decide("Out?", ["yes", "no"], sharpness=2)
    assert made.chances == {"yes": 0.75, "no": 0.25} and made.drawn_by == {"yes": 0.9, "no": 0.1}


def test_the_same_question_again_is_a_new_draw_and_a_rerun_repeats_them_all():
    def answers():
        ada = study_of(lambda call: {"yes": 0.5, "no": 0.5}).agent(Persona("Ada Vik"))
        return [ada.decide("Out?", ["yes", "no"]).answer for _ in range(20)]

    assert answers() == answers() and set(answers()) == {"yes", "no"}


def test_weighed_options_are_drawn_by_their_odds_of_a_yes():
    study = study_of(lambda call: {"yes": 0.8, "no": 0.2} if "park" in call.prompt.text else {"yes": 0.5, "no": 0.5})
    (made,) = study.agents(CAST[:1]).weigh({"park": "Go to the park?", "cafe": "Go to the cafe?"})
    assert made.chances == {"park": 0.8, "cafe": 0.5} and made.drawn_by == pytest.approx({"park": 0.8, "cafe": 0.2})
    assert made.answer in made.prompt.text


def test_each_agent_of_a_batch_is_given_its_own_memories():
    people = study_of(lambda call: None).agents(CAST[:2])
    given = people.observe(["I keep bees.", "I keep goats."], importance=3)
    people.observe("It rained.", importance=9)
    made = people.decide(Page("{memories}\nAnimals:"), ["bees", "goats"], memories=[[memory] for memory in given])
    assert [d.prompt.text for d in made] == ["- I keep bees.\nAnimals:", "- I keep goats.\nAnimals:"]


@pytest.mark.parametrize(("texts", "k"), [(["word " * 330 + "The key is under the pot."], 5), (None, 40)])
def test_a_prompt_holds_all_that_k_asks_for_whole(texts, k):
    ada = study_of(lambda call: None).agent(threshold=1e9)
    texts = texts or [f"On day {day} I walked the long way round the harbour to see the boats." for day in range(40)]
    for text in [*texts, "I woke early."][:k]:
        ada.observe(text, importance=3)
    answer = ada.choose("Where?", ["here", "there"], k=k)
    assert all(text in answer.prompt.text for text in texts)
    assert all(hit.memory.text in answer.prompt.text for hit in answer.recalled)


@pytest.mark.parametrize("field", [{"threshold": "60"}, {"recalls": 2.5}, {"questions": -1}, {"setting": ["rain"]}])
def test_an_agents_field_of_the_wrong_kind_is_refused_at_once(field):
    with pytest.raises(InputError, match=f"{next(iter(field))} is"):
        study_of(lambda call: None).agent(**field)


def test_several_answers_about_an_option_are_joined_by_their_weights():
    people = start("balance", model="blind").agents(
        CAST[:1], scripted(lambda call: {"yes": len(call.prompt.text), "no": 1})
    )
    one, four, nine = (people[0].choose(text, ["yes", "no"]) for text in ("a", "abcd", "abcdefghi"))
    (made,) = people.balance([{"park": [one, nine], "cafe": [four, one]}], weights=[1, 0.5])
    assert made.chances == pytest.approx({"park": 3 / 4, "cafe": 4 / 5}) and made.all_asked["cafe"] == [four, one]
    assert made.drawn_by == pytest.approx({"park": 3 / 7, "cafe": 4 / 7}, abs=1e-5)
    with pytest.raises(InputError, match="one for each of the weights"):
        people.balance([{"park": [one]}], weights=[1, 0.5])
