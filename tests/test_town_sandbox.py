"""The town in which the model decides, on scripted models."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

from helpers import Agent, MemoryStream, Persona
from helpers.chance import dice
from helpers.errors import CapReached
from helpers.models import Journal
from helpers.models.meter import Meter
from helpers.town import SMALLVILLE, Sandbox, interviews, measures, people_with, read_town
from helpers.town.diary import days_from_first
from helpers.town.plans import actions_in
from tests.scripted import Words, scripted

CASES = Path(__file__).parent / "cases"
FERNHILL, HOUR, DAY = read_town("fernhill"), 60, 1440


def sandbox(model, layout=FERNHILL, count=None, **options):
    stream = MemoryStream(Words(), SMALLVILLE)
    return Sandbox(layout, [Agent(p, stream.copy(), model, recalls=3) for p in layout.personas(count)], **options)


def reader(tells=True, accepts=True, usual="the cafe"):
    """Reads times off a text, stays in one place unless it recalls a plan for the hour, and passes on the party."""

    def rule(call):
        text, options = call.prompt.text, call.settings.get("options", [])
        memories, question = text.rpartition("\n\n")[::2]
        named = [option for option in options if re.search(rf"\b{option}\b", text.split("\n")[0])]
        if "At what time is that" in text:
            return {named[0] if named else "no time is named": 1}
        if "For which day" in text:
            return {named[0] if named else "today": 1}
        if "Where will you be" in text:
            wanted = [o for o in options if re.search(rf"{o} .*(\d [ap]m|noon)", memories)] if accepts else []
            return {wanted[0] if wanted else usual: 1}
        if "What do you say" in text:
            return "A party is in the park on Tuesday at 3 pm." if tells and "party" in question else "Fine weather."
        if "to your neighbours" in text:
            return {"news" if "party" in text else "nothing new": 1}
        if "Rate how much" in text:
            return {"9" if "party" in text else "2": 1}
        if options == ["no", "yes"]:
            asked = re.search(r'"(.*)"|Did (\w+) speak|(party|mayor)', question)
            return {"yes" if asked and asked[asked.lastindex] in memories else "no": 1}
        return {o: 1 for o in options if o.startswith(("talk to", "deal"))} or None

    return scripted(rule)


def where(town):
    return {(at, name): place for at, name, place, _ in town.track}


@pytest.fixture(scope="module")
def lived():
    town = sandbox(reader())
    town.run(day=2)
    return town


def assert_tiles(entries, start, end):
    assert entries[0].start == start and entries[-1].end == end
    assert all(a.end == b.start for a, b in pairwise(entries)) and all(entry.minutes > 0 for entry in entries)


@pytest.mark.parametrize(("seed", "name"), [(0, "fernhill"), (1, "alderwick"), (2, CASES / "town-millbrook.yaml")])
def test_plans_tile_and_nobody_is_in_two_places_whatever_the_model_says(seed, name):
    texts = ["At 25:00.", ",,,", "a, " * 40, "Come at 3 pm!", "1. eat\n2. {sleep}"]
    model = scripted(lambda call: dice(call.ask).choice(texts) if call.verb == "write" else None, seed)
    town = sandbox(model, layout := read_town(name), 3, seed=seed)
    town.run()
    for resident in town.residents:
        assert_tiles(resident.plan, layout.minute(layout.wake), layout.bedtime)
        for entry in measures.flatten(resident.plan):
            if entry.level == "step":
                assert 5 <= entry.minutes <= 15 and entry.room in layout.places[entry.place].rooms and entry.activity
            else:
                assert_tiles(entry.parts, entry.start, entry.end)
        stays = [(at, place) for at, name, place, _ in town.track if name == resident.name and place]
        assert all(later - at >= layout.minutes(a, b) for (at, a), (later, b) in pairwise(stays))
    assert set(Counter((at, name) for at, name, *_ in town.track).values()) == {1}
    assert all(where(town)[talk.at, name] == talk.place for talk in town.talks for name in talk.people)


def test_an_invitation_is_kept_on_its_day_by_those_who_heard_it(lived):
    guests = measures.attendance(lived).query("not host")
    assert guests["invited"].sum() >= 2 and not guests["came_another_day"].any()
    assert guests["came"].tolist() == guests["invited"].tolist() == guests["changed_plans"].tolist()
    assert measures.diffusion_table(lived)["hand"].max() >= 2


def test_news_travels_only_through_what_is_said():
    town = sandbox(reader(tells=False))
    town.run(day=2)
    assert town.talks and not any("party" in m.text for r in town.residents[1:] for m in r.agent.memory)
    assert measures.attendance(town)["came"].tolist() == [True, False, False, False, False]


def test_a_guest_may_stay_away():
    town = sandbox(reader(accepts=False))
    town.run(day=2)
    guests = measures.attendance(town)
    assert guests["in_diary"].sum() >= 3 and not guests["came"].any()


def test_each_decision_is_on_record(lived):
    went = next(d for d in lived.decisions if d.kind == "where" and d.answer == "the park" and d.agent != "Odile")
    assert went.question.endswith("Where will you be at 3 pm today?") and went.chances["the park"] == 1
    assert "Today is Tuesday 14 February." in went.prompt.system and re.search(r"- Monday 1\d:30", went.prompt.text)
    assert any("party" in hit.memory.text and 0 <= hit.relevance <= 1 for hit in went.recalled)
    spoken = [(d.agent, d.answer) for d in lived.decisions if d.kind == "line"]
    assert spoken == [line for talk in lived.talks for line in talk.lines]
    assert len(measures.decisions_table(lived.decisions)) == len(lived.decisions)


def test_nobody_is_offered_a_listeners_own_words_as_news(lived):
    partner = {(talk.at, me): other for talk in lived.talks for me, other in (talk.people, talk.people[::-1])}
    weighed = [(partner[d.at, d.agent], text) for d in lived.decisions if d.kind == "bring up" for text in d.chances]
    assert any("said to me" in text for _, text in weighed)
    assert not any(f"{other} said to me" in text for other, text in weighed)


def test_a_day_is_reflected_on_before_the_next_is_planned(lived):
    thoughts = measures.reflections_table(lived)
    assert len(thoughts) == 5 and set(thoughts["at"].dt.day) == {13}
    mornings = [d for d in lived.decisions if d.kind == "where" and d.at > DAY]
    assert any(hit.memory.kind == "reflection" for d in mornings for hit in d.recalled)


def test_a_yes_with_no_memory_behind_it_shows_as_one():
    town = sandbox(scripted(lambda call: {"yes": 1} if "yes" in call.settings.get("options", []) else None), count=2)
    asked = interviews.interviews_table(town)
    assert (asked["answer"] == "yes").all() and asked["has_memory"].sum() == 2 and len(asked) == 8


def test_a_talk_that_is_denied_makes_no_relationship(lived):
    town = sandbox(scripted(lambda call: {"no": 1} if "no" in call.settings.get("options", []) else None))
    town.run(day=2)
    assert town.talks and interviews.relationships(town).edges == measures.acquaintance(town, at_start=True).edges
    assert interviews.relationships(lived).degree["Wren"] > 0


def test_tomorrow_at_five_happens_tomorrow():
    town = sandbox(reader(usual="home"), read_town(CASES / "town-tomorrow.yaml"))
    town.run(day=3)
    at_the_hall = {at // HOUR for (at, _), place in where(town).items() if place == "hall"}
    assert at_the_hall == {24 + 17}


@pytest.mark.parametrize(
    ("said", "today", "day"), [("today", 3, 3), ("tomorrow", 1, 2), ("Tuesday", 1, 1), ("Monday", 2, 7)]
)
def test_the_calendar(said, today, day):
    assert days_from_first(said, today) == day


def test_a_day_may_run_past_midnight():
    layout = read_town(CASES / "town-overnight.yaml")
    town = sandbox(reader(usual="home"), layout)
    town.run("23:00")
    town.plant("Ada", "I must be at the hall at 1 am.")
    town.run(day=2)
    assert [at for at, *_ in town.track] == [*range(18 * HOUR, 26 * HOUR, 5), *range(42 * HOUR, 50 * HOUR, 5)]
    assert list(town["Ada"].diary.values()) == [25 * HOUR] and where(town)[25 * HOUR + 30, "Ada"] == "hall"


def test_a_user_can_chat_plant_and_change_and_only_those_present_notice():
    town = sandbox(reader(tells=False), count=2)
    town.run("11:00")
    known = len(town["Bram"].agent.memory)
    assert town["Bram"].interview("Any news?").text and len(town["Bram"].agent.memory) == known
    town["Bram"].chat("Meet me in the park at 2 pm.")
    town.plant("Odile", "I must see the market at 1 pm.")
    town.change("cafe", "stove", "on fire")
    town.change("market", "stalls", "empty")
    town.run("12:30")
    remembered = " ".join(m.text for r in town.residents for m in r.agent.memory)
    assert "on fire" in remembered and "empty" not in remembered and town.changed["cafe", "stove"] != "on fire"
    town.run()
    assert (where(town)[14 * HOUR + 30, "Bram"], where(town)[13 * HOUR + 30, "Odile"]) == ("park", "market")
    assert where(town)[15 * HOUR + 30, "Bram"] == "cafe" and len(town.replans) >= 3


def test_listing_the_ticks_ends_and_passes_no_time():
    town = sandbox(scripted(), count=1)
    assert list(town.ticks("11:00", day=2)) == [*range(600, 960, 5), *range(DAY + 600, DAY + 660, 5)]
    assert not town.track


def test_a_run_stopped_anywhere_ends_with_the_same_tables(tmp_path):
    def tables(folder, cap=None):
        town = sandbox(scripted(journal=Journal(meter=Meter(cap), folder=folder)), count=3)
        town.run(day=2)
        return [table(town).to_csv() for table in (measures.plans_table, measures.talks_table, measures.track_table)]

    for cap in (1, 17, 60):
        with pytest.raises(CapReached):
            tables(tmp_path / "broken", cap)
    assert tables(tmp_path / "broken") == tables(tmp_path / "whole")


@pytest.mark.parametrize(
    ("words", "actions"),
    [("Sweep, wash up, and rest.", ["Sweep", "wash up", "rest"]), ("I do:\n1. read\n2. nap", ["read", "nap"])],
)
def test_a_list_is_split_into_actions(words, actions):
    assert actions_in(words) == actions


def test_a_cast_takes_the_homes_and_the_news_of_the_towns_people():
    layout = people_with(FERNHILL, [Persona("Ada Vik", "65+", backstory="I keep bees.", party="Green")])
    (ada,), (fact,) = layout.people, layout.facts
    assert (
        ada.paragraph.startswith("I keep bees.")
        and "party in the park" in ada.paragraph
        and "cafe" not in ada.paragraph
    )
    assert (fact.source, fact.question) == ("Ada Vik", "Is Ada Vik holding a party?")
    assert "65+" in layout.personas()[0].role() and "Green" in layout.personas()[0].role()
    crowd = people_with(FERNHILL, [Persona(age=30)] * 7)
    assert len(sandbox(scripted(), crowd).residents) == 7 and len(crowd.facts) == 2
