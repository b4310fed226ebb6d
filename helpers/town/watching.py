"""A town's log, as the player's records."""

import math
from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import accumulate, groupby, pairwise
from typing import Literal

import networkx as nx

from helpers import player
from helpers.mind import Decision, Hit, Memory
from helpers.player.records import scoring
from helpers.settings import require
from helpers.study import Study
from helpers.town import measures
from helpers.town.layout import DAY, TICK, Layout, the
from helpers.town.resident import FIRST_DAY, Entry, Resident, moment
from helpers.town.town import Town

TITLES = {
    "reflection": "What matters most",
    "outline": "The day in outline",
    "where": "Where to be",
    "activity": "What to do there",
    "steps": "The steps of this hour",
    "approach": "Whether to talk, and with whom",
    "line": "What to say",
    "go on": "Whether to go on talking",
    "note": "What to remember of it",
    "day": "Whether to note it in the calendar, and for which day",
    "hour": "For which hour to note it",
    "place": "For which place to note it",
    "calendar": "What to call it in the calendar",
    "react": "Whether to carry on, step in or leave",
    "reaction": "What to do about it",
    "refuge": "Where to go instead",
}
MAIN_KINDS = ("where", "approach", "line", "react", "reaction", "refuge")  # those that explain what is seen on the map
GREENS = {"park", "garden", "gardens", "green", "common", "orchard", "woods", "field"}  # drawn as trees
Log = list[tuple[int, str, str]]  # one resident's minutes, places ("" on the road) and activities


def watch_town(study: Study, town: Town) -> None:
    """Save the town's days so far as replay.html, and show that player.

    from_notebook("07").live(town, day=2)
    watch_town(study, town)
    """
    player.watch(study, town_replay(town))


def town_replay(town: Town) -> player.Replay:
    """All that the player shows of a town."""
    require(isinstance(town, Town), "Give the player a Town, as notebook 07 makes one.")
    require(bool(town.track), "Nothing has happened in the town yet. Let it `live` first.")
    layout = town.layout
    talks = list(in_turn(town))
    models = ", ".join(dict.fromkeys(resident.agent.model.name for resident in town.residents))
    return player.Replay(
        layout.name,
        [player.Place(name, p.x, p.y, drawn_as(name, p.home)) for name, p in layout.places.items()],
        [(here, there) for here, there, _ in layout.roads],
        [actor(resident, town, talks) for resident in town.residents],
        days(town),
        talks,
        list(events(town, talks)),
        facts(town, talks),
        note=f"The residents are simulated. Their words and choices come from the model {models}.",
        titles=TITLES,
        asides=[kind for kind in TITLES if kind not in MAIN_KINDS],
        dated="{:%A %H:%M}".format,
    )


def in_turn(town: Town) -> Iterator[player.Talk]:
    """A talk takes no time in the town. In the player, those of one tick share it out, so that each can be read."""
    for minute, held in groupby(town.talks, lambda talk: talk.at):
        meetings = sorted(held, key=lambda talk: talk.place)
        count = sum(len(talk.lines) for talk in meetings)
        times = [round(minute + TICK * turn / (count + 1), 4) for turn in range(1, count + 2)]
        for talk in meetings:
            lines = [player.Line(times.pop(0), *line) for line in talk.lines]
            yield player.Talk(talk.place, talk.people, lines, times[0])


def tick_of(talk: player.Talk) -> float:
    return talk.lines[0].at // TICK * TICK


def drawn_as(place: str, home: bool) -> Literal["home", "green", "building"]:
    if home:
        return "home"
    return "green" if GREENS & set(place.casefold().split()) else "building"


def minute_at(when: datetime) -> int:
    return (when - FIRST_DAY) // timedelta(minutes=1)


def days(town: Town) -> list[player.Span]:
    spans = []
    for day, rows in groupby(town.track, lambda row: town.layout.day_of(row[0])):
        minutes = [minute for minute, *_ in rows]
        spans.append(player.Span(minutes[0], minutes[-1] + TICK, f"{moment((day - 1) * DAY):%A}"))
    return spans


def actor(resident: Resident, town: Town, talks: list[player.Talk]) -> player.Actor:
    log = [(minute, place, activity) for minute, name, place, activity in town.track if name == resident.name]
    doing = [(minute, f"At {the(place)}: {activity}" if place else "On the way") for minute, place, activity in log]
    changes = changes_of_plan(resident.name, town, talks)
    entries: list[tuple[Entry, float | None]] = [(entry, None) for entry in resident.plan]
    entries += [(entry, changes[r.at]) for r in town.replans if r.agent == resident.name for entry in r.dropped]
    plan = [player.Plan(e.start, e.end, e.place, e.activity, changes.get(e.made, e.made), gone) for e, gone in entries]
    return player.Actor(
        resident.name,
        track(resident, log, town.layout),
        about=next(person.paragraph for person in town.layout.people if person.name == resident.name),
        doing=[next(same) for _, same in groupby(doing, lambda row: row[1])],
        plan=plan,
        decisions=decisions(resident.name, town, talks),
        scoring=scoring(resident.agent.memory.preset),
    )


def track(resident: Resident, log: Log, layout: Layout) -> list[tuple[float, str]]:
    """Each day starts at home. The log has no place for one on the road, who is shown going the shortest way."""
    stops: list[tuple[float, str]] = []
    for _, rows in groupby(log, lambda row: layout.day_of(row[0])):
        stays = [list(stay) for _, stay in groupby(rows, lambda row: row[1])]
        here = resident.home
        for stay, following in zip(stays, [*stays[1:], None], strict=True):
            (start, place, _), end = stay[0], stay[-1][0] + TICK
            there = place or (following[0][1] if following else resident.step(start).place)
            stops += way(layout, place or here, there, start, end)
            here = there
    return stops


def way(layout: Layout, here: str, there: str, start: int, end: int) -> list[tuple[float, str]]:
    if here == there:
        return [(start, here), (end, here)]
    places = nx.dijkstra_path(layout.graph, here, there)
    gone = [0, *accumulate(layout.graph[a][b]["weight"] for a, b in pairwise(places))]
    return [(start + (end - start) * part / gone[-1], place) for part, place in zip(gone, places, strict=True)]


def decisions(name: str, town: Town, talks: list[player.Talk]) -> list[Decision]:
    """A resident's decisions. Those of a talk go with their lines."""
    turns = {
        tick_of(talk): [*(line.at for line in talk.lines if line.speaker == name), talk.until]
        for talk in talks
        if name in talk.people
    }
    said: Counter[int] = Counter()
    shown = []
    for made in (made for made in town.decisions if made.agent == name):
        at = turns[made.at][said[made.at]] if made.kind == "line" or said[made.at] else made.at
        shown.append(with_its_grounds(replace(made, at=at, about=made.own_notes.get("hour"), own_notes={})))
        said[made.at] += made.kind == "line"
    return shown


def with_its_grounds(made: Decision) -> Decision:
    """The page for an hour has the calendar and the day's outline. The player shows them as it does memories."""
    if made.kind != "where":
        return made
    lines = made.prompt.text.rpartition("\n\n")[2].splitlines()
    grounds = [line for line in lines if line.startswith("Calendar:") or " in outline:" in line]
    choice, when = copy(made.questions[0]), moment(made.at)
    choice.recalled = tuple(Hit(Memory(i, text, "plan", when, when, math.nan)) for i, text in enumerate(grounds))
    return replace(made, questions=[choice])


def changes_of_plan(name: str, town: Town, talks: list[player.Talk]) -> dict[int, float]:
    """For each minute at which a resident planned again, when that is shown: after any talk of that minute."""
    ends = {tick_of(talk): talk.until for talk in talks if name in talk.people}
    return {replan.at: ends.get(replan.at, replan.at) for replan in town.replans if replan.agent == name}


def events(town: Town, talks: list[player.Talk]) -> Iterator[player.Event]:
    for at, words in town.events:
        yield player.Event(at, "", words)
    for replan in town.replans:
        shown = changes_of_plan(replan.agent, town, talks)[replan.at]
        yield player.Event(shown, replan.agent, "changes plans after this:", replan.cause)
    for resident in town.residents:
        for memory in resident.agent.memory:
            if memory.kind == "reflection":
                yield player.Event(minute_at(memory.created), resident.name, "reflects:", memory.text)


def facts(town: Town, talks: list[player.Talk]) -> list[player.Fact]:
    """The diffusion table, with each telling at the time of its line."""
    spoken = {(line.at // TICK * TICK, line.speaker, line.words): line.at for t in talks for line in t.lines[::-1]}
    table, found = measures.diffusion_table(town), []
    for fact in town.facts:
        tellings = []
        for row in table[table["fact"] == fact.name].to_dict("records"):
            minute, teller, words = minute_at(row["at"]), row["heard_from"], row["words"]
            tellings.append(player.Telling(spoken.get((minute, teller, words), minute), row["agent"], teller, words))
        note = f"Someone counts as told on first hearing any of these words: {', '.join(fact.words)}."
        found.append(player.Fact(fact.name, tellings, note))
    return found
