"""What a town's log shows, as tables. Measuring changes nothing in the town."""

from collections.abc import Sequence
from datetime import datetime
from itertools import permutations
from operator import attrgetter, itemgetter

import networkx as nx
import pandas as pd

from helpers.mind import Decision
from helpers.town.layout import DAY, Fact, minute_of
from helpers.town.resident import between, moment
from helpers.town.town import Town


def plans_table(town: Town) -> pd.DataFrame:
    """The plans as they stood in the end. An entry that a re-plan cut short has its shortened length."""
    rows = [
        (r.name, e.level, moment(e.start), e.minutes, e.place, e.activity, e.room, moment(e.made))
        for r in town.residents
        for e in sorted(
            [*r.outlines, *r.plan, *(step for hour in r.plan for step in hour.parts)], key=attrgetter("start")
        )
    ]
    return pd.DataFrame(rows, columns=["agent", "level", "start", "minutes", "location", "activity", "room", "made"])


def replans_table(town: Town) -> pd.DataFrame:
    """Each change of plan, with its cause and what was given up."""
    rows = [
        (r.agent, moment(r.at), r.cause, "; ".join(f"{e.place}: {e.activity}" for e in r.dropped)) for r in town.replans
    ]
    return pd.DataFrame(rows, columns=["agent", "at", "cause", "dropped"])


def talks_table(town: Town) -> pd.DataFrame:
    """A row for each line that was spoken."""
    rows = [
        (n, moment(t.at), t.place, who, t.people[who == t.people[0]], words)
        for n, t in enumerate(town.talks, 1)
        for who, words in t.lines
    ]
    return pd.DataFrame(rows, columns=["talk", "at", "location", "speaker", "listener", "text"])


def track_table(town: Town) -> pd.DataFrame:
    """Where each resident was, and doing what, every five minutes. On the road, `location` is empty."""
    table = pd.DataFrame(town.track, columns=["at", "agent", "location", "activity"])
    return table.assign(at=table["at"].map(moment))


def hearings(town: Town, fact: Fact) -> list[tuple[str, str, datetime, int | None, str]]:
    """Who first learnt a fact, from whom, when, at which hand and in what words, in the order of time."""
    start = moment(minute_of(town.layout.wake))
    told = [(start, fact.source, "", "")] if fact.source else []
    for resident in town.residents:
        own = [*resident.agent.memory.tagged("told"), *resident.agent.memory.tagged("noticed")]
        told += [(memory.created, resident.name, "", memory.text) for memory in own if fact.is_in(memory.text)]
    for talk in town.talks:
        lines = [(who, words) for who, words in talk.lines if fact.is_in(words)]
        told += [(moment(talk.at), talk.people[who == talk.people[0]], who, words) for who, words in lines]
    hands: dict[str, int | None] = {}
    rows = []
    for at, listener, speaker, words in sorted(told, key=itemgetter(0)):
        if listener not in hands:
            before = hands.get(speaker) if speaker else -1
            hands[listener] = None if before is None else before + 1
            rows.append((listener, speaker, at, hands[listener], words))
    return rows


def diffusion_table(town: Town) -> pd.DataFrame:
    """Who first heard each fact's words, and from whom. `hand` is empty if the speaker had never been told."""
    rows = [(fact.name, *row) for fact in town.facts for row in hearings(town, fact)]
    table = pd.DataFrame(rows, columns=["fact", "agent", "heard_from", "at", "hand", "words"])
    return table.astype({"hand": "Int64", "at": "datetime64[us]"})


def acquaintance(town: Town, at_start: bool = False) -> nx.Graph:
    """Two people are acquainted if each one's paragraph names the other or, later, if they have talked."""
    named = {
        (a.name, b.name)
        for a, b in permutations(town.residents, 2)
        if any(m.about == "self" and b.name in m.text for m in a.agent.memory)
    }
    graph = nx.Graph()
    graph.add_nodes_from(r.name for r in town.residents)
    graph.add_edges_from(sorted(pair for pair in named if pair[::-1] in named))
    graph.add_edges_from([] if at_start else [talk.people for talk in town.talks])
    return graph


def attendance(town: Town) -> pd.DataFrame:
    """For the town's gathering: who heard of it in time, noted it and came, and who was there then on another day."""
    columns = ["agent", "host", "invited", "changed_plans", "came", "in_diary", "came_another_day"]
    event = town.layout.gathering
    fact = next((fact for fact in town.facts if event and fact.name == event.fact), None)
    if event is None or fact is None:
        return pd.DataFrame(columns=columns).astype(dict.fromkeys(columns[1:], bool))
    start, end = (town.layout.minute(clock, event.day) for clock in (event.start, event.end))
    told = {name for name, _, at, *_ in hearings(town, fact) if at < moment(start)}
    there = [
        (at, name) for at, name, place, _ in town.track if place == event.place and (at - start) % DAY < end - start
    ]
    came = {name for at, name in there if start <= at < end}
    regulars = {name for at, name in there if not start <= at < end}
    rows = []
    for r in town.residents:
        host, entry = r.name == fact.source, r.calendar.get(town.layout.hour_of(start))
        noted = entry is not None and (entry.place == event.place or fact.is_in(entry.activity))
        moved = noted and not host and any(hour.place == event.place for hour in between(r.plan, start, end))
        rows.append((r.name, host, r.name in told and not host, moved, r.name in came, noted, r.name in regulars))
    return pd.DataFrame(rows, columns=columns)


def reflections_table(town: Town) -> pd.DataFrame:
    """What each resident concluded, and when."""
    rows = [(r.name, m.created, m.text) for r in town.residents for m in r.agent.memory if m.kind == "reflection"]
    return pd.DataFrame(rows, columns=["agent", "at", "reflection"])


def decisions_table(decisions: Sequence[Decision]) -> pd.DataFrame:
    """A row for each question put to a resident. `chance` is that of the answer, and `recalled` holds memories' ids."""
    rows = [
        (
            d.agent,
            moment(d.at),
            d.kind,
            d.question,
            d.answer,
            d.chances.get(d.answer),
            d.drawn_by.get(d.answer),
            [h.memory.id for h in d.recalled],
        )
        for d in decisions
    ]
    table = pd.DataFrame(rows, columns=["agent", "at", "kind", "question", "answer", "chance", "drawn_by", "recalled"])
    return table.assign(recalled=[" ".join(map(str, ids)) for ids in table["recalled"]]).round(
        {"chance": 4, "drawn_by": 4}
    )
