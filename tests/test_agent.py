"""The one agent: its verbs, groups, talks and reflection."""

import json

import pandas as pd
import pytest

from helpers import Agent, Group, MemoryStream, Persona, converse, load_model, start
from helpers.errors import CapReached, InputError, NotRecorded
from helpers.mind import INSIGHT, NOBODY
from helpers.models.loading import EMBEDDER
from tests.conftest import SMALL, noise
from tests.scripted import Words, scripted

ADA, BO, CY = Persona("Ada Vik", 40, party="Green"), Persona("Bo Lind", 51), Persona("Cy Oak", 9)


def agent(persona=ADA, rule=lambda call: None, **options):
    return Agent(persona, MemoryStream(Words()), scripted(rule), **options)


def calls(someone, verb=None):
    return [call for call in someone.model.backend.calls if verb in (None, call.verb)]


def test_a_prompt_runs_role_setting_memories_question_and_the_cue_decides_what_is_recalled():
    ada = agent(setting="You are at a fair.")
    ada.observe("I keep bees.", 0, importance=5)
    ada.observe("My bicycle was stolen.", 0, importance=5)
    choice = ada.choose("Which do you keep?", ["bees", "goats"], cue="stolen bicycle", k=1)
    assert choice.prompt.system == "You are Ada Vik, aged 40. Party: Green.\nYou are at a fair."
    assert choice.prompt.text == "You remember:\n- My bicycle was stolen.\n\nWhich do you keep?"
    assert [hit.memory.id for hit in choice.recalled] == [1]


def test_asking_changes_nothing_and_opens_no_reply():
    ada = agent()
    for step in range(8):
        ada.observe(f"I saw thing {step}.")
    before = list(ada.memory), ada.unreflected

    def ask():
        drawn = ada.choose("Which thing?", ["a", "b"]).draw(), ada.rate("How much?", 0, 10).draw()
        return drawn, ada.say("Hello, thing 1."), ada.recall("thing 2"), ada.interview("Thing 3?")

    assert ask() == ask() and (list(ada.memory), ada.unreflected) == before
    ada.reflect()


def test_importance_is_asked_in_digits_and_time_moves_on_by_itself():
    ada = agent(rule=lambda call: {"8": 0.5, "9": 0.5})
    first, second = ada.observe("My house burned."), ada.observe("I moved.")
    assert first.importance == 8.5 and second.created > first.created


def test_draws_follow_the_chances_and_their_sharpness():
    choice = agent(rule=lambda call: {"a": 0.75, "b": 0.25}).choose("Which?", ["a", "b"])
    assert [choice.draw() for _ in range(2000)].count("a") / 2000 == pytest.approx(0.75, abs=0.03)
    assert [choice.draw(sharpness=2) for _ in range(2000)].count("a") / 2000 == pytest.approx(0.9, abs=0.03)


def test_a_picture_goes_to_the_eye_and_can_be_remembered():
    ada = agent(eye=scripted(lambda call: "A red door." if call.verb == "write" else None))
    noise().save("door.png")
    ada.rate("How safe?", picture="door.png")
    assert ada.observe("On Mill Street:", picture=noise(), importance=2).text == "On Mill Street: A red door."
    assert len(ada.eye.backend.calls) == 2 and not calls(ada)


def test_a_group_asks_each_through_its_own_model_and_tables_the_attributes():
    ada = agent(ADA, lambda call: "Aye." if call.verb == "write" else {"1": 1, "x": 1})
    bo = agent(BO, lambda call: "Nay." if call.verb == "write" else {"3": 1, "z": 1})
    group = Group([ada, bo])
    table = group.rate("How much?", 1, 3).table()
    assert table["mean"].tolist() == [1, 3] and table["party"][0] == "Green" and pd.isna(table["party"][1])
    assert [choice.best for choice in group.choose("Which?", [["x", "y"], ["y", "z"]])] == ["x", "z"]
    assert group.say("Well?") == [answer.text for answer in group.interview("Well?")] == ["Aye.", "Nay."]
    with pytest.raises(InputError, match="list of 3 for 2 agents"):
        group.say(["a", "b", "c"])


def test_each_speaker_sees_the_talk_and_its_own_memories_and_all_remember_it():
    people = [agent(persona) for persona in (ADA, BO, CY)]
    people[1].observe("My secret is a cellar.", 0)
    talk = converse(people, "the street", turns=4)
    assert talk["speaker"].tolist() == ["Ada Vik", "Bo Lind", "Cy Oak", "Ada Vik"]
    last, bos = calls(people[0], "write")[-1].prompt.text, calls(people[1], "write")[0].prompt.text
    assert all(text in last for text in talk["text"][:3]) and "cellar" in bos and "cellar" not in last
    assert all(any(text in memory.text for memory in each.memory) for each in people for text in talk["text"])
    assert people[2].memory[0].text.startswith("Ada Vik said to Bo Lind and me:")


def test_a_line_holds_no_label_and_no_words_of_another_and_a_speaker_may_leave():
    def rule(call):
        return '**Ada Vik:** "Fine day."\nBo: It is.' if call.verb == "write" else {"say goodbye": 1, "1": 1}

    talk = converse([agent(ADA, rule), agent(BO)], turns=6, may_end=True)
    assert len(talk) == 2 and talk["text"][0] == "Fine day."


def test_a_chat_carries_its_earlier_turns():
    ada = agent()
    for step in range(20):
        ada.observe(f"Why, thing {step}!", importance=9)
    first = ada.chat("Do you like honey?")
    assert ada.chat("Why?").question == "Why?"
    assert all(words in calls(ada, "write")[-1].prompt.text for words in ("Do you like honey?", first.text))


def test_reflection_keeps_the_models_questions_words_and_only_the_evidence_it_accepted():
    def rule(call):
        if call.verb == "write":
            return "Questions:\n1. Why bees?" if "broad questions" in call.prompt.text else "I love insects."
        return {"yes" if "that: I keep bees" in call.prompt.text else "no": 1, "5": 1}

    ada = agent(rule=rule, threshold=15, questions=1)
    for text in ("I ate soup.", "I keep bees.", "It rained."):
        ada.observe(text)
    assert (ada.memory[3].text, ada.memory[3].evidence, ada.unreflected) == ("I love insects.", (1,), 0)
    assert INSIGHT(question="Why bees?") in calls(ada, "write")[-1].prompt.text
    bo = agent(BO)
    bo.observe("I sail.")
    assert len(bo.reflect("boats")) == 1 and "boats" in calls(bo, "write")[0].prompt.text


def test_levels_take_no_longer_than_the_stream_is_long():
    stream = MemoryStream(Words())
    for i in range(3000):
        stream.remember("x", 0, 1, "reflection" if i else "observation", range(max(0, i - 2), i))
    assert stream.level(stream[-1]) == 2999


def test_a_persona_may_lack_a_name_and_have_a_band_of_ages():
    group = start("s", model="blind").agents([Persona(age="65+", income=[1, 2]), Persona(), NOBODY])
    assert [each.name for each in group] == ["Person 1", "Person 2", "no persona"]
    assert [each.persona.role() for each in group] == ["You are a person, aged 65+. Income: 1, 2.", "", ""]


def test_what_is_made_while_a_study_is_open_is_under_it(server, monkeypatch):
    study = start("s", model=scripted(), embedder="blind", max_calls=3)
    other = load_model("openai:mock", server.url)
    monkeypatch.setattr(INSIGHT, "text", "{question} Well?")
    with pytest.raises(CapReached):
        other.chances([f"Is {n} odd?" for n in range(9)])
    with pytest.raises(CapReached):
        MemoryStream().remember("Something.", 0)
    study.save()
    run = json.loads((study.folder / "run.json").read_text())
    assert "openai:mock" in run["models"] and run["prompts"] == {INSIGHT.name: "{question} Well?"}
    assert run["calls"]["live"] == 3
    start("s", mode="replay")
    with pytest.raises(NotRecorded):
        MemoryStream().remember("Something.", 0)


def test_rewording_an_instruction_changes_the_key(monkeypatch):
    from helpers.models import instructions

    model = scripted()
    model.chances(["Is it?"])
    monkeypatch.setattr(instructions.YES_OR_NO, "text", "Yes or no?")
    model.chances(["Is it?"])
    assert [call.ask.keys() - {"verb", "text", "options"} for call in model.backend.calls] == [set(), {"instructions"}]


def test_no_verb_takes_opening_words():
    with pytest.raises(TypeError, match="takes no 'start'"):
        agent().say("Hello.", start="I think", k=0)


def test_a_scale_of_fractions_is_refused_with_the_fix():
    with pytest.raises(InputError, match="0 to 100"):
        agent().rate("What share?", 0.0, 1.0)


@pytest.mark.live(SMALL, EMBEDDER)
def test_the_public_sample_runs_on_a_small_model():
    study = start("my_game", model=SMALL)
    ada, bo = study.agent(Persona("Ada Vik", 40)), study.agent(Persona("Bo Lind", 51))
    ada.observe("I keep bees on my roof.", at=0)
    choice = ada.choose("Which animals do you keep?", ["bees", "goats", "parrots"])
    # A model of this size makes little use of a memory (notebook 09), so which option wins is not checked.
    assert "I keep bees on my roof." in choice.prompt.text and choice.method.startswith("logits")
    assert 0.4 < choice[choice.best] < 1 and sum(choice.values()) == pytest.approx(1)
    assert 0 < bo.rate("You have 10 coins. How many do you give away?", 0, 10).mean < 10
    assert ada.say("A friend greets you.")
    talk = converse([ada, bo], "whether to close the street to cars", turns=4)
    assert talk["speaker"].tolist() == [ada.name, bo.name] * 2 and talk["text"].str.len().min() > 1
