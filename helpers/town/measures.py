"""What a town's log shows, as tables. Measuring changes nothing in the town."""

from collections.abc import Iterator, Sequence
from itertools import permutations

import networkx as nx
import pandas as pd

from helpers import moved
from helpers.mind.memory import KINDS
from helpers.town.layout import Fact, minute_of
from helpers.town.resident import Entry, Resident, moment
from helpers.town.state import TownState

ABLATIONS = {
    "full agent": KINDS,
    "no reflection": ("observation", "plan"),
    "no plans": ("observation", "reflection"),
    "no memory": (),
}

__getattr__ = moved.names(__name__, quiz="helpers.guided.town_quiz", ablation_table="helpers.guided.town_quiz")


def flatten(entries: Sequence[Entry]) -> Iterator[Entry]:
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
    rows = [
        (r.agent, moment(r.at), r.cause, "; ".join(f"{e.place}: {e.activity}" for e in r.dropped)) for r in town.replans
    ]
    return pd.DataFrame(rows, columns=["agent", "at", "cause", "dropped"])


def talks_table(town: TownState) -> pd.DataFrame:
    rows = [
        (n, moment(t.at), t.place, who, t.people[who == t.people[0]], words)
        for n, t in enumerate(town.talks, 1)
        for who, words in t.lines
    ]
    return pd.DataFrame(rows, columns=["talk", "at", "location", "speaker", "listener", "text"])


def track_table(town: TownState) -> pd.DataFrame:
    table = pd.DataFrame(town.track, columns=["at", "agent", "location", "activity"])
    return table.assign(at=table["at"].map(moment))


def facts_of(town: TownState) -> list[Fact]:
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


def has_memory_of(resident: Resident, fact: Fact) -> bool:
    return any(
        fact.is_in(m.text) for m in resident.agent.memory if m.kind == "observation" and not m.about.startswith("to ")
    )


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
