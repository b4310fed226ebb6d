"""What a town's log shows, as tables. Measuring changes nothing in the town."""

from collections.abc import Iterator, Sequence
from itertools import permutations

import networkx as nx
import pandas as pd

from helpers.mind import Decision
from helpers.mind.memory import KINDS
from helpers.town.layout import DAY, Fact, minute_of
from helpers.town.resident import Entry, moment
from helpers.town.state import TownState

ABLATIONS = {
    "full agent": KINDS,
    "no reflection": ("observation", "plan"),
    "no plans": ("observation", "reflection"),
    "no memory": (),
}


def flatten(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Every entry of a plan, each before its parts."""
    for entry in entries:
        yield entry
        yield from flatten(entry.parts)


def plans_table(town: TownState) -> pd.DataFrame:
    """The plans as they stood in the end. An entry that a re-plan cut short has its shortened length."""
    rows = [
        (r.name, e.level, moment(e.start), e.minutes, e.place, e.activity, e.room, moment(e.made))
        for r in town.residents
        for e in flatten(r.plan)
    ]
    return pd.DataFrame(rows, columns=["agent", "level", "start", "minutes", "location", "activity", "room", "made"])


def replans_table(town: TownState) -> pd.DataFrame:
    """Each change of plan, with its cause and what was given up."""
    rows = [
        (r.agent, moment(r.at), r.cause, "; ".join(f"{e.place}: {e.activity}" for e in r.dropped)) for r in town.replans
    ]
    return pd.DataFrame(rows, columns=["agent", "at", "cause", "dropped"])


def talks_table(town: TownState) -> pd.DataFrame:
    """A row for each line that was spoken."""
    rows = [
        (n, moment(t.at), t.place, who, t.people[who == t.people[0]], words)
        for n, t in enumerate(town.talks, 1)
        for who, words in t.lines
    ]
    return pd.DataFrame(rows, columns=["talk", "at", "location", "speaker", "listener", "text"])


def track_table(town: TownState) -> pd.DataFrame:
    """Where each resident was, and doing what, every five minutes. On the road, `location` is empty."""
    table = pd.DataFrame(town.track, columns=["at", "agent", "location", "activity"])
    return table.assign(at=table["at"].map(moment))


def facts_of(town: TownState) -> list[Fact]:
    """The traced facts whose source is in this run."""
    return [fact for fact in town.layout.facts if fact.source in [r.name for r in town.residents]]


def diffusion_table(town: TownState) -> pd.DataFrame:
    """Who first heard each fact's words, and from whom. `hand` is empty if the speaker had never been told."""
    rows = []
    for fact in facts_of(town):
        hands: dict[str, int | None] = {fact.source: 0}
        rows.append((fact.name, fact.source, "", moment(minute_of(town.layout.wake)), hands[fact.source], ""))
        for line in talks_table(town).to_dict("records"):
            if line["listener"] not in hands and fact.is_in(line["text"]):
                before = hands.get(line["speaker"])
                hands[line["listener"]] = None if before is None else before + 1
                rows.append(
                    (fact.name, line["listener"], line["speaker"], line["at"], hands[line["listener"]], line["text"])
                )
    return pd.DataFrame(rows, columns=["fact", "agent", "heard_from", "at", "hand", "words"]).astype({"hand": "Int64"})


def acquaintance(town: TownState, at_start: bool = False) -> nx.Graph:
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


def coordination(town: TownState) -> pd.DataFrame:
    """For the town's gathering: who heard of it in time, who planned again for it, and who was there."""
    event, rows = town.layout.gathering, []
    for fact in (fact for fact in facts_of(town) if event and fact.name == event.fact):
        assert event
        start, end = (town.layout.minute(clock, event.day) for clock in (event.start, event.end))
        heard = diffusion_table(town)
        told = set(heard.loc[(heard["fact"] == fact.name) & (heard["at"] < moment(start)), "agent"])
        moved = {replan.agent for replan in town.replans if fact.is_in(replan.cause)}
        came = {name for at, name, place, _ in town.track if start <= at < end and place == event.place}
        rows = [
            (r.name, r.name == fact.source, r.name in told - {fact.source}, r.name in moved, r.name in came)
            for r in town.residents
        ]
    return pd.DataFrame(rows, columns=["agent", "host", "invited", "changed_plans", "came"])


def attendance(town: TownState) -> pd.DataFrame:
    """`coordination`, with whether the gathering was in each diary, and who was there at that time on another day."""
    table, event = coordination(town), town.layout.gathering
    if event is None or table.empty:
        return table.assign(in_diary=False, came_another_day=False)
    start, end = (town.layout.minute(clock, event.day) for clock in (event.start, event.end))
    (fact,) = [fact for fact in facts_of(town) if fact.name == event.fact]
    hour = town.layout.hour_of(start)
    noted = [any(fact.is_in(r.agent.memory[i].text) for i, at in r.diary.items() if at == hour) for r in town.residents]
    regulars = {
        name
        for at, name, place, _ in town.track
        if place == event.place and (at - start) % DAY < end - start and town.layout.day_of(at) != event.day
    }
    table["changed_plans"] |= pd.Series(noted) & pd.Series(r.intends.get(hour) == event.place for r in town.residents)
    table["changed_plans"] &= ~table["host"]
    return table.assign(in_diary=noted, came_another_day=table["agent"].isin(regulars))


def reflections_table(town: TownState) -> pd.DataFrame:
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
