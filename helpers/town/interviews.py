"""What residents know is what they answer, checked against the log. Being asked changes nothing in them."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import cycle, permutations

import networkx as nx
import pandas as pd

from helpers.chance import dice
from helpers.mind import Group
from helpers.mind.memory import KINDS
from helpers.models import Template
from helpers.models.calls import YES_NO
from helpers.report.wording import overlap
from helpers.town.measures import ABLATIONS, acquaintance, diffusion_table, facts_of, flatten
from helpers.town.records import likeliest
from helpers.town.resident import Resident
from helpers.town.sandbox import Sandbox

TALKED = Template("interview: people", "Did {name} speak to you?")
PLANNED = Template("interview: plans", 'Was this among your plans: "{text}"?')
CONCLUDED = Template("interview: reflections", 'Did you have this thought: "{text}"?')
HOAXES = ["Is a circus coming to town?", "Has a whale been seen in the river?", "Is the king visiting next week?"]
NEEDS = {"news": "observation", "people": "observation", "plans": "plan", "reflections": "reflection"}
RECALLED = 3  # memories for a question, by relevance alone


@dataclass(frozen=True)
class Probe:
    """A yes/no question for one resident, and the answer that the log gives."""

    agent: str
    topic: str
    question: str
    truth: bool


def ask(town: Sandbox, probes: Sequence[Probe], kinds: Sequence[str] = KINDS) -> pd.DataFrame:
    """Put the questions, with only some `kinds` of memory open. The `answer` shown is the one that is scored."""
    agents, questions = Group(town[probe.agent].agent for probe in probes), [probe.question for probe in probes]
    choices = agents.choose(questions, YES_NO, k=RECALLED if kinds else 0, weights=(0, 0, 1), kinds=kinds)
    table = pd.DataFrame(map(astuple, probes), columns=["agent", "topic", "question", "truth"]).astype({"truth": bool})
    table["answer"] = pd.Series([likeliest(choice) for choice in choices], dtype=str)
    table["chance_of_yes"] = [round(choice["yes"], 4) for choice in choices]
    table["right"] = (table["answer"] == "yes") == table["truth"]
    table["recalled"] = [" | ".join(hit.memory.text for hit in choice.recalled) for choice in choices]
    return table


def news_probes(town: Sandbox) -> list[Probe]:
    """For each resident and fact, the fact's question and one about something that never happened.

    A fact counts as true for a resident only if the log shows that it is theirs, or that it was said to them.
    """
    heard = diffusion_table(town)
    knowing = set(zip(heard["agent"], heard["fact"], strict=True))
    probes = []
    for resident in town.residents:
        for fact, hoax in zip(facts_of(town), cycle(HOAXES)):
            probes.append(Probe(resident.name, fact.name, fact.question, (resident.name, fact.name) in knowing))
            probes.append(Probe(resident.name, f"untrue, beside {fact.name}", fact.untrue or hoax, False))
    return probes


def interviews_table(town: Sandbox) -> pd.DataFrame:
    """Everyone's answers about the news. `has_memory` is the log's word, and a yes without it is an invention."""
    table = ask(town, news_probes(town)).rename(columns={"topic": "fact", "truth": "has_memory"})
    table["says_yes"] = table["answer"] == "yes"
    return table[["agent", "question", "answer", "fact", "says_yes", "has_memory", "chance_of_yes", "recalled"]]


def people_probes(town: Sandbox) -> list[Probe]:
    """For each resident and each other one, whether they have talked."""
    pairs = permutations(town.residents, 2)
    return [Probe(me.name, "people", TALKED(name=other.name), other.name in me.talked) for me, other in pairs]


def relationships(town: Sandbox) -> nx.Graph:
    """Those acquainted at the start, and those who talked and who both say so."""
    talked = [(me, other) for me, other in permutations(town.residents, 2) if other.name in me.talked]
    answers = ask(town, [Probe(me.name, "people", TALKED(name=other.name), True) for me, other in talked])
    remembered = {(me.name, other.name) for (me, other), yes in zip(talked, answers["right"], strict=True) if yes}
    graph = acquaintance(town, at_start=True)
    graph.add_edges_from(sorted(pair for pair in remembered if pair[::-1] in remembered))
    return graph


def own_and_others(town: Sandbox, topic: str, question: Template, texts: dict[Resident, list[str]]) -> list[Probe]:
    """For each resident, its own texts as true questions. The false one is another's, the least like its memories."""
    probes = []
    for me, own in texts.items():
        probes += [Probe(me.name, topic, question(text=text), True) for text in own]
        remembered = " ".join(memory.text for memory in me.agent.memory)
        others = [text for other in texts if other is not me for text in texts[other] if text not in remembered]
        if others:
            others = dice(town.seed, topic, me.name).sample(others, len(others))
            least_alike = min(others, key=lambda text: overlap(text, remembered, 1))
            probes.append(Probe(me.name, topic, question(text=least_alike), False))
    return probes


def quiz(town: Sandbox) -> list[Probe]:
    """For each resident and topic, one true and one false question, or none if the log cannot give both."""
    steps = {r: sorted({e.activity for e in flatten(r.plan) if e.level == "step"}) for r in town.residents}
    thoughts = {r: [m.text for m in r.agent.memory if m.kind == "reflection"] for r in town.residents}
    probes = [Probe(p.agent, "news", p.question, p.truth) for p in news_probes(town)] + people_probes(town)
    probes += own_and_others(town, "plans", PLANNED, steps) + own_and_others(town, "reflections", CONCLUDED, thoughts)
    pools: dict[tuple[str, str], dict[bool, list[Probe]]] = {}
    for probe in probes:
        pools.setdefault((probe.agent, probe.topic), {True: [], False: []})[probe.truth].append(probe)
    return [
        dice(town.seed, "quiz", key, truth).choice(pool[truth])
        for key, pool in pools.items()
        if pool[True] and pool[False]
        for truth in (True, False)
    ]


def ablations_table(town: Sandbox) -> pd.DataFrame:
    """The quiz, put to the full agent. Each ablation gets the questions that need a kind of memory that it lacks."""
    probes = quiz(town)
    tables: list[pd.DataFrame] = []
    for condition, kinds in ABLATIONS.items():
        needed = [probe for probe in probes if kinds == KINDS or NEEDS[probe.topic] not in kinds]
        if needed or not tables:
            tables.append(ask(town, needed, kinds).assign(condition=condition))
    columns = ["condition", "agent", "topic", "question", "truth", "chance_of_yes", "right", "answer", "recalled"]
    return pd.concat(tables, ignore_index=True)[columns]
