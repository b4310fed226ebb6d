"""Notebook 07's residents in their town, on scripted models."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

from helpers import Agent, MemoryStream, Persona, from_notebook
from helpers.chance import dice
from helpers.errors import CapReached, InputError
from helpers.models import Journal
from helpers.models.meter import Meter
from helpers.town import Layout, Town, interviews, measures, people_with, read_town
from tests.scripted import Words, scripted

CASES = Path(__file__).parent / "cases"
FERNHILL, HOUR, DAY = read_town("fernhill"), 60, 1440
NOTEBOOK = from_notebook("07")
INVITATION = "A party is in the park on Tuesday at 3 pm."
live = NOTEBOOK.live


def found(model, layout=FERNHILL, count=None, seed=0):
    stream = MemoryStream(Words(), NOTEBOOK.WEIGHTS)
    return Town(layout, [Agent(p, stream.copy(), model, recalls=2, seed=seed) for p in layout.personas(count)])


def reader(tells=True, notes=True, goes=True, usual="the cafe", reacts="steps in", greeting=""):
    """Reads times off a text, stays in one place but for its calendar, and passes on the party."""

    def rule(call):
        text, options = call.prompt.text, call.settings.get("options", [])
        entry, last = text.rpartition("\n\n")[2], text.rpartition("\n")[2]
        if last.startswith("Means to attend:") and options:
            known = entry.partition("knows:")[2].replace("noon", "12 pm")
            named = [option for option in options if re.search(rf"\b{option}\b", known)]
            return {"nothing": 1} if not notes else {named[0] if named else "today": 1}
        if text.startswith("Days by the hour") and options:
            noted = re.search(rf"Calendar:.*\b{last[:-2]}, ([^,]+),", entry)
            return {noted[1] if noted and goes else usual: 1}
        if last.endswith(': "'):
            return greeting + (
                INVITATION if tells and re.search("^- .*party", entry, re.MULTILINE) else "Fine weather."
            )
        if last == "Fact:":
            return INVITATION if "party" in entry else "none"
        if "big news" in options:
            return {"big news" if re.search("party|fire", last) else "small talk": 1}
        if options == ["no", "yes"]:
            memories, question = text.rpartition("\n\n")[::2]
            asked = re.search(r"talked with (\w+)|(party|mayor)", question)
            return {"yes" if asked and asked[asked.lastindex] in memories else "no": 1}
        if text.startswith("What came of it"):
            return "out"
        if reacts in options:
            return {reacts if "on fire" in entry else "carries on": 1}
        return {option: 1 for option in options if option != "nobody"} or None

    return scripted(rule)


def where(town):
    return {(at, name): place for at, name, place, _ in town.track}


def history(town):
    tables = (measures.plans_table, measures.talks_table, measures.track_table, measures.replans_table)
    memories = [list(resident.agent.memory) for resident in town.residents]
    return [table(town).to_csv() for table in tables], town.decisions, memories, town.events


@pytest.fixture(scope="module")
def lived():
    return live(found(reader()), day=2)


def assert_tiles(entries, start, end):
    assert entries[0].start == start and entries[-1].end == end
    assert all(a.end == b.start for a, b in pairwise(entries)) and all(entry.minutes > 0 for entry in entries)


@pytest.mark.parametrize(("seed", "name"), [(0, "fernhill"), (1, "alderwick"), (2, CASES / "town-millbrook.yaml")])
def test_plans_tile_and_nobody_is_in_two_places_whatever_the_model_says(seed, name):
    texts = ["At 25:00.", ",,,", "a, " * 40, "Come at 3 pm!", "1. eat\n2. {sleep} {memories}"]
    model = scripted(lambda call: dice(call.ask).choice(texts) if call.verb == "write" else None, seed)
    town = live(found(model, layout := read_town(name), 3, seed))
    for resident in town.residents:
        assert_tiles(resident.plan, layout.minute(layout.wake), layout.bedtime)
        assert_tiles(resident.outlines, layout.minute(layout.wake), layout.bedtime)
        for hour in (hour for hour in resident.plan if hour.parts):
            assert_tiles(hour.parts, hour.start, hour.end)
            assert all(5 <= s.minutes <= 15 and s.room in layout.places[s.place].rooms for s in hour.parts)
        stays = [(at, place) for at, name, place, _ in town.track if name == resident.name and place]
        assert all(later - at >= layout.minutes(a, b) for (at, a), (later, b) in pairwise(stays))
    assert set(Counter((at, name) for at, name, *_ in town.track).values()) == {1}
    assert all(where(town)[talk.at, name] == talk.place for talk in town.talks for name in talk.people)


def test_a_day_is_planned_from_the_top_down_and_steps_are_written_only_when_needed(lived):
    kinds = [d.kind for d in lived.decisions if d.agent == "Wren" and d.at == DAY + 10 * HOUR]
    assert kinds == ["reflection", "outline", *["where", "activity"] * 6]
    thought, outline, first = [d for d in lived.decisions if d.agent == "Wren" and d.at == DAY + 10 * HOUR][:3]
    assert thought.answer in outline.prompt.text and outline.answer in first.prompt.text
    refined = {(r.name, hour.start) for r in lived.residents for hour in r.plan if hour.parts}
    assert refined == {(talk.people[1], talk.at // HOUR * HOUR) for talk in lived.talks}


def test_an_invitation_is_kept_on_its_day_by_those_who_heard_it(lived):
    guests = measures.attendance(lived).query("not host")
    assert guests["invited"].sum() >= 2 and not guests["came_another_day"].any()
    assert guests["came"].tolist() == guests["invited"].tolist() == guests["changed_plans"].tolist()
    assert measures.diffusion_table(lived)["hand"].max() >= 2


def test_news_travels_only_through_what_is_said():
    town = live(found(reader(tells=False)), day=2)
    assert town.talks and not any("party" in m.text for r in town.residents[1:] for m in r.agent.memory)
    assert not any("party" in d.prompt.text for d in town.decisions if d.agent != "Odile")
    assert measures.attendance(town)["came"].tolist() == [True, False, False, False, False]


@pytest.mark.parametrize(("notes", "goes"), [(True, False), (False, True)])
def test_a_guest_may_note_nothing_or_stay_away(notes, goes):
    guests = measures.attendance(live(found(reader(notes=notes, goes=goes)), day=2))
    assert guests["invited"].sum() >= 2 and guests["in_diary"].any() == notes and not guests["came"].any()


def test_each_decision_is_on_record(lived):
    went = next(d for d in lived.decisions if d.kind == "where" and d.answer == "the park" and d.agent != "Odile")
    assert went.question == "3 pm |" and went.chances["the park"] == 1 and went.own_notes["hour"] == DAY + 15 * HOUR
    lines = [d for d in lived.decisions if d.kind == "line"]
    assert sorted((d.agent, d.answer) for d in lines) == sorted(line for talk in lived.talks for line in talk.lines)
    assert all(d.recalled and all(hit.memory.text in d.prompt.text for hit in d.recalled) for d in lines)
    assert len(measures.decisions_table(lived.decisions)) == len(lived.decisions)


def test_a_speaker_has_the_news_first_in_view_and_what_the_other_last_said():
    town = live(found(reader(tells=False), count=2), "10:05")
    odile, bram = town.residents
    for text, tag in [("Bram has a cold.", "from Bram"), ("Bram is well.", "from Bram"), ("It is dry.", "from Tuva")]:
        odile.agent.note(text, odile.agent.memory.latest(), 1, tag)
    first, *others = (hit.memory.text for hit in NOTEBOOK.in_view(town, odile, bram))
    assert "party" in first and "Bram is well." in others


@pytest.mark.parametrize("part", NOTEBOOK.PARTS)
def test_each_part_can_be_taken_away(part):
    eve = live(found(reader()))
    marks = {"calendar": "Calendar: 3 pm", "memory": INVITATION, "planning": "Tuesday in outline"}

    def prompts(how):
        town = live(eve.branch(), "10:05", 2, how)
        marks.setdefault("reflection", town["Bram"].agent.memory.tagged("reflected")[-1].text if how.reflection else "")
        return "\n".join(d.prompt.text for d in town.decisions if d.at > DAY and d.kind in ("outline", "where"))

    whole, without = prompts(NOTEBOOK.USUAL), prompts(replace(NOTEBOOK.USUAL, **{part: False}))
    assert marks[part] in whole and marks[part] not in without


def test_without_samples_no_page_speaks_of_the_ship(lived):
    bare = found(model := reader())
    live(bare, day=2, how=replace(NOTEBOOK.USUAL, samples=False))
    ship = re.compile("Okafor|Zhou|dinghy|ferry|galley")
    assert any(ship.search(d.prompt.text) for d in lived.decisions)
    assert not any(ship.search(call.prompt.text) for call in model.backend.calls)


def test_a_yes_with_no_memory_behind_it_shows_as_one():
    town = found(scripted(lambda call: {"yes": 1} if "yes" in call.settings.get("options", []) else None), count=2)
    asked = interviews.interviews_table(live(town, "10:05"))
    assert (asked["answer"] == "yes").all() and asked["has_memory"].sum() == 2 and len(asked) == 8


def test_a_talk_that_is_denied_makes_no_relationship(lived):
    town = live(found(scripted(lambda call: {"no": 1} if "no" in call.settings.get("options", []) else None)), day=2)
    assert town.talks and interviews.relationships(town).edges == measures.acquaintance(town, at_start=True).edges
    assert interviews.relationships(lived).degree["Wren"] > 0


def test_tomorrow_at_five_happens_tomorrow():
    town = live(found(reader(usual="home"), read_town(CASES / "town-tomorrow.yaml")), day=3)
    assert {at // HOUR for (at, _), place in where(town).items() if place == "hall"} == {24 + 17}


def test_a_weekday_is_the_next_of_its_name():
    town = found(scripted())
    town.today = 3
    assert [town.days_ahead()[day] for day in ("today", "tomorrow", "Wednesday", "Monday")] == [3, 4, 3, 8]


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("at 3", ["3 pm"]),
        ("at 15:10", ["3 pm"]),
        ("Noon or two", ["12 pm", "2 pm"]),
        ("下午3点", ["3 pm"]),
        ("soon", []),
    ],
)
def test_the_calendar_offers_the_hours_that_a_text_names(text, hours):
    assert list(FERNHILL.hours_in(text)) == hours


def test_a_day_may_run_past_midnight():
    town = live(found(reader(usual="home"), read_town(CASES / "town-overnight.yaml")), "23:00")
    town.tell("Ada", "I must be at the hall at 1 am.")
    live(town, day=2)
    assert [at for at, *_ in town.track] == [*range(18 * HOUR, 26 * HOUR, 5), *range(42 * HOUR, 50 * HOUR, 5)]
    assert list(town["Ada"].calendar) == [25 * HOUR] and where(town)[25 * HOUR + 30, "Ada"] == "hall"


def test_a_user_can_chat_tell_and_change_and_only_those_present_notice():
    town = live(found(reader(tells=False), count=2), "11:00")
    known = len(town["Bram"].agent.memory)
    assert town["Bram"].interview("Any news?").text and len(town["Bram"].agent.memory) == known
    town["Bram"].chat("Meet me in the park at 2 pm.")
    town.tell("Odile", "I must see the market at 1 pm.")
    town.change("cafe", "stove", "on fire")
    town.change("market", "stalls", "empty")
    live(town, "12:30")
    remembered = " ".join(m.text for r in town.residents for m in r.agent.memory)
    assert "on fire" in remembered and "empty" not in remembered and town.changed["cafe", "stove"] == "out"
    live(town)
    assert (where(town)[14 * HOUR + 30, "Bram"], where(town)[13 * HOUR + 30, "Odile"]) == ("park", "market")
    assert where(town)[15 * HOUR + 30, "Bram"] == "cafe" and len(town.replans) == 4


def test_one_who_leaves_a_fire_sees_it_again_on_coming_back():
    town = live(found(reader(reacts="leaves"), count=1), "11:00")
    town.change("cafe", "stove", "on fire")
    live(town, "13:00")
    assert sum(d.answer == "leaves" for d in town.decisions) == 2
    assert where(town)[11 * HOUR + 30, "Odile"] != "cafe" and town.changed["cafe", "stove"] == "on fire"


def test_a_branch_goes_its_own_way_and_one_left_alone_goes_the_same(lived):
    trunk = live(found(reader()), "12:35")
    before = repr(history(trunk))
    same, other = trunk.branch(), trunk.branch(seed=1)
    other.tell("Wren", "I must see the market at 2 pm.")
    other.change("cafe", "stove", "on fire")
    assert history(live(other, day=2)) != history(lived) and repr(history(trunk)) == before
    assert ("cafe", "stove") not in trunk.changed
    assert history(live(same, day=2)) == history(lived) and not trunk["Wren"].unheard


def test_a_rumour_and_a_happening_from_the_file_are_traced_from_those_who_first_knew():
    people = [person.model_dump() | {"paragraph": "I live here."} for person in FERNHILL.people]
    changes = {
        "people": people,
        "rumours": [{"at": "11:00", "to": "Wren", "text": INVITATION}],
        "happenings": [{"at": "12:00", "place": "cafe", "object": "stove", "state": "on fire"}],
        "facts": [{"name": "party", "words": ["party"], "question": "Is there a party?"}],
    }
    town = found(reader(), Layout.model_validate(FERNHILL.model_dump() | changes))
    town.trace("fire", ["fire"], "Was there a fire?")
    party, fire = (rows for _, rows in measures.diffusion_table(live(town)).groupby("fact", sort=False))
    assert (party["agent"].iloc[0], f"{party['at'].iloc[0]:%H:%M}") == ("Wren", "11:00")
    assert party["hand"].tolist()[:2] == [0, 1] and fire["hand"].tolist() == [0] * 5


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda town: town.tell("Zed", "Hello."), "Nobody is called 'Zed'"),
        (lambda town: town.tell("Wren", " "), "something to hear"),
        (lambda town: town.change("cafe", "piano", "open"), "no 'piano'"),
        (lambda town: town.trace("fire", "fire", "A fire?"), "as a list"),
    ],
)
def test_a_slip_in_an_experiment_is_named_at_once(act, message):
    with pytest.raises(InputError, match=message):
        act(found(scripted()))


def test_listing_the_ticks_passes_no_time():
    town = found(scripted(), count=1)
    assert town.ticks("11:00", day=2) == [*range(600, 960, 5), *range(DAY + 600, DAY + 660, 5)] and not town.track


def test_a_run_stopped_anywhere_ends_with_the_same_tables(tmp_path):
    def tables(folder, cap=None):
        return history(live(found(scripted(journal=Journal(meter=Meter(cap), folder=folder)), count=3), day=2))[0]

    for cap in (1, 17, 60):
        with pytest.raises(CapReached):
            tables(tmp_path / "broken", cap)
    assert tables(tmp_path / "broken") == tables(tmp_path / "whole")


def test_the_same_town_goes_on_after_an_interrupt_anywhere():
    whole, town = live(found(reader(), count=3), "11:00", 2), found(model := reader(), count=3)
    usual, asked, stops = model.backend.rule, set(), []

    def interrupted(call):
        """Stops at every fourth new call."""
        if (key := repr(call)) not in asked:
            asked.add(key)
            if len(asked) % 4 == 0:
                stops.append(town.now)
                raise KeyboardInterrupt
        return usual(call)

    model.backend.rule = interrupted
    while town.now < whole.now:
        with suppress(KeyboardInterrupt):
            live(town, "11:00", 2)
    assert len(set(stops)) >= 3 and history(town) == history(whole)


def test_a_cast_takes_the_homes_and_the_news_of_the_towns_people():
    layout = people_with(FERNHILL, [Persona("Ada Vik", "65+", backstory="I keep bees.", party="Green")])
    (ada,), (fact,) = layout.people, layout.facts
    assert ada.paragraph.startswith("I keep bees.") and "party in" in ada.paragraph and "cafe" not in ada.paragraph
    assert (fact.source, fact.question) == ("Ada Vik", "Is Ada Vik holding a party?")
    about = found(scripted(), layout).residents[0].about
    assert "65+" in about and "Green" in about
    crowd = people_with(FERNHILL, [Persona(age=30)] * 7)
    assert len(found(scripted(), crowd).residents) == 7 and len(crowd.facts) == 2
