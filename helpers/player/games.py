"""Any study's decisions as a replay: a table or a network, with a chart of each kind of answer and of each note."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

import networkx as nx

from helpers.mind import Decision, Decisions
from helpers.mind.memory import EPOCH, as_hours, as_time
from helpers.player.records import Actor, Place, Replay, Series, Span
from helpers.report.display import say
from helpers.settings import require
from helpers.study import Study


def last_run(study: Study, decisions: Iterable[Decision]) -> Decisions:
    """The last run on the study's model, or else the last."""
    made = Decisions(decisions) if isinstance(decisions, Iterable) else [decisions]
    require(all(isinstance(each, Decision) for each in made), "`watch` takes decisions, as `decide` gives them.")
    require(len(made) > 0, "There are no decisions to show. Ask with `decide` or `weigh`, which keep a record.")
    runs = Decisions(made).runs()
    own = [i for i, run in enumerate(runs) if any(decision.model == study.model.name for decision in run)]
    number = own[-1] if own else len(runs) - 1
    if len(runs) > 1:
        say(f"Of {len(runs)} runs, this is `runs()[{number}]`. For another: watch(study, study.decisions.runs()[0]).")
    return runs[number]


def game_replay(decisions: Decisions, title: str, network: nx.Graph | None = None) -> Replay:
    """Each time at which anyone decided is a step."""
    times = sorted({decision.at for decision in decisions}, key=lambda at: as_hours(as_time(at)))
    steps = {at: step for step, at in enumerate(times)}
    made = sorted((replace(d, at=steps[d.at], kind=d.kind or "answer") for d in decisions), key=lambda d: d.at)
    by_agent: dict[str, list[Decision]] = {decision.agent: [] for decision in decisions}
    for decision in made:
        by_agent[decision.agent].append(decision)
    graph = nx.Graph() if network is None else with_everyone(network, list(by_agent))
    actors = []
    for name in graph or by_agent:
        own = by_agent.get(name, [])
        about = own[0].prompt.system if own else ""
        actors.append(Actor(name, [(0, name)] if graph else [], about, decisions=own))
    series = list(series_of(made))
    models = ", ".join(dict.fromkeys(decision.model for decision in made))
    return Replay(
        title,
        [Place(name, x, y, "node") for name, (x, y) in positions(graph).items()],
        list(graph.edges),
        actors,
        [Span(0, len(times))],
        clock="steps",
        note=f"The agents are simulated. Their choices come from the model {models}.",
        series=series,
        colour=series[0].name,
        steps=[f"{at:%a %d %b %H:%M}" if isinstance(at, datetime) else f"step {at:g}" for at in times],
        dated=lambda when: "" if when.year <= EPOCH.year + 1 else f"{when:%a %d %b %H:%M}",  # steps count from EPOCH
    )


def with_everyone(network: nx.Graph, names: list[str]) -> nx.Graph:
    require(isinstance(network, nx.Graph), f"network is a {type(network).__name__}. Give a networkx graph.")
    require(
        all(isinstance(node, str) for node in network) and set(network) & set(names),
        f"The network's nodes must be the agents' names, such as {names[0]!r}. If node i is people[i], "
        "give nx.relabel_nodes(graph, {i: agent.name for i, agent in enumerate(people)}).",
    )
    graph = nx.Graph(network)
    graph.add_nodes_from(names)
    return graph


def positions(graph: nx.Graph) -> dict[str, tuple[float, float]]:
    """The nodes' own `pos`, or else a layout in which neighbours lie near each other."""
    given = nx.get_node_attributes(graph, "pos")
    if len(given) == len(graph):
        return given
    if nx.is_connected(graph) and len(graph) <= 300:
        layout = nx.kamada_kawai_layout(graph, weight=None)
    else:
        layout = nx.spring_layout(graph, k=2 / math.sqrt(len(graph)), weight=None, seed=0)
    return {name: (round(x, 2), round(y, 2)) for name, (x, y) in layout.items()}


def series_of(made: list[Decision]) -> Iterator[Series]:
    """Each agent's answers of each kind, and each note. Answers that are all numbers count as numbers."""
    points: dict[tuple[str, str], dict[float, float | str]] = {}
    kinds: dict[str, dict[str, float | str]] = {}  # each kind's options, and the value that each stands for
    for d in made:
        kinds.setdefault(d.kind, {}).update({option: option for option in [*d.chances, d.answer]})
    for options in kinds.values():
        if all(map(is_number, options)):
            options.update({option: float(option) for option in options})
    for d in made:
        points.setdefault((d.kind, d.agent), {})[d.at] = kinds[d.kind][d.answer]
        for who, notes in ((d.agent, d.own_notes), ("", d.shared_notes)):
            for name, value in notes.items():
                if isinstance(value, str) or math.isfinite(value):
                    shown = str(value) if isinstance(value, bool) else value
                    points.setdefault((f"{name} (noted)" if name in kinds else name, who), {})[d.at] = shown
    for (name, who), values in points.items():
        yield Series(name, list(values.items()), who, list(kinds.get(name, {}).values()))


def is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
