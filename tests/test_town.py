from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.chance import dice
from helpers.errors import CapReached, InputError
from helpers.models import Journal
from helpers.models.meter import Meter
from helpers.town import Town, measures, read_town
from helpers.town.planning import time_named
from tests.scripted import Words, scripted

LAYOUT = read_town("alderwick")
replies = st.one_of(
    st.text(min_size=1, max_size=60).filter(str.strip),
    st.sampled_from(
        ["Come to the moon at 3:07 pm.", "At 11 am, 2 pm or 18:55!", ",,,", "a, " * 40, "At 25:00.", "12 o'clock"]
    ),
)


def assert_tiles(entries, start, end):
    assert entries[0].start == start and entries[-1].end == end
    assert all(a.end == b.start for a, b in pairwise(entries)) and all(entry.minutes > 0 for entry in entries)


@settings(max_examples=15)
@given(st.lists(replies, min_size=1, max_size=6), st.integers(0, 999))
def test_plans_tile_and_nobody_is_in_two_places_whatever_the_model_says(texts, seed):
    town = Town(
        LAYOUT, scripted(lambda call: dice(call.ask).choice(texts) if call.verb == "write" else None, seed), Words(), 4
    )
    town.run()
    for resident in town.residents:
        assert_tiles(resident.plan, 9 * 60, 19 * 60)
        for entry in measures.flatten(resident.plan):
            assert entry.place in LAYOUT.places
            if entry.level == "step":
                assert 5 <= entry.minutes <= 15 and entry.room in LAYOUT.places[entry.place].rooms
            else:
                assert_tiles(entry.parts, entry.start, entry.end)
        stays = [(at, place) for at, name, place, _ in town.track if name == resident.name and place]
        assert all(later - at >= LAYOUT.minutes(a, b) for (at, a), (later, b) in pairwise(stays))
    assert set(Counter((at, name) for at, name, *_ in town.track).values()) == {1}
    where = {(at, name): place for at, name, place, _ in town.track}
    assert all(where[talk.at, name] == talk.place for talk in town.talks for name in talk.people)


def gossip(tells):
    """Everyone spends the day at the market, talks, accepts invitations, and perhaps passes one on."""

    def rule(call):
        options = call.settings.get("options", [])
        if call.verb == "write" and "Write only what you say" in call.prompt.text:
            return "There is a party at the cafe at 5 pm." if tells and "party" in call.prompt.text else "Fine weather."
        if "big news" in call.prompt.text:
            return {"yes" if "party" in call.prompt.text else "no": 1}
        return next(({o: 1} for o in ("the market", "talk", "go", "a problem") if o in options), None)

    return scripted(rule)


def test_news_travels_only_through_what_is_said():
    loud, silent = (Town(LAYOUT, gossip(tells), Words(), 5) for tells in (True, False))
    loud.run(), silent.run()
    assert measures.diffusion_table(loud)["hand"].max() >= 2
    assert measures.coordination(loud).query("not host")[["invited", "changed_plans", "came"]].all().all()
    assert silent.talks and not any("party" in m.text for r in silent.residents[1:] for m in r.agent.memory)
    assert measures.coordination(silent)["came"].tolist() == [True, False, False, False, False]
    assert any(talk.recalled for talk in silent.talks)


def test_an_idle_tick_makes_no_call():
    town = Town(LAYOUT, gossip(False), Words(), 1)
    town.run("09:10")
    calls = len(town.model.journal.used)
    town.run("10:00")
    assert len(town.model.journal.used) == calls


def test_a_user_can_chat_plant_and_change_and_only_those_present_notice():
    town = Town(LAYOUT, gossip(False), Words(), 2)
    town.run("10:00")
    town.chat("Bram", "Meet me in the park at 2 pm.")
    town.plant("Odile", "I must see the boatyard at 1 pm.")
    town.change("market", "fish stall", "on fire")
    town.change("school", "piano", "out of tune")
    town.run()
    where = {(at, name): place for at, name, place, _ in town.track}
    assert (where[14 * 60 + 30, "Bram"], where[13 * 60 + 30, "Odile"]) == ("park", "boatyard")
    remembered = " ".join(m.text for r in town.residents for m in r.agent.memory)
    assert (
        "on fire" in remembered
        and "out of tune" not in remembered
        and town.changed["market", "fish stall"] != "on fire"
    )
    with pytest.raises(InputError, match="stove"):
        town.change("cafe", "stoev", "x")


def test_a_run_stopped_anywhere_ends_with_the_same_tables(tmp_path):
    def tables(folder, cap=None):
        town = Town(LAYOUT, scripted(journal=Journal(meter=Meter(cap), folder=folder)), Words(), 3)
        town.run(day=2)
        return [table(town).to_csv() for table in (measures.plans_table, measures.talks_table, measures.track_table)]

    for cap in (1, 17, 60, 131):
        with pytest.raises(CapReached):
            tables(tmp_path / "broken", cap)
    assert tables(tmp_path / "broken") == tables(tmp_path / "whole")


@pytest.mark.parametrize(
    ("text", "hour"),
    [("at 5 p.m. today", 17), ("at 17:30", 17.5), ("5 o'clock", 17), ("at 9 am", None), ("5 apples", None)],
)
def test_times_are_read_from_speech(text, hour):
    assert time_named(text, 600, LAYOUT) == (hour and hour * 60)
