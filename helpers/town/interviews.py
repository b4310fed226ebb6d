"""What residents know is what they answer, checked against the log. Being asked changes nothing in them."""

import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from itertools import cycle
from random import Random

import networkx as nx
import pandas as pd

from helpers.chance import dice
from helpers.mind import NOBODY, Agent, Group, Persona
from helpers.mind.memory import KINDS
from helpers.models import Choice, Template
from helpers.models.calls import YES_NO
from helpers.models.controls import held
from helpers.town.layout import DAY, Fact
from helpers.town.measures import acquaintance, diffusion_table
from helpers.town.resident import Entry, Resident
from helpers.town.town import Town

VILLAGER = Template("interview: who is asked", "You live in a small town. Answer from what you remember.")
TALKED = Template("interview: people", "Have you talked with {name}?")
MET = Template("quiz: people", "Have you and {name} had a conversation lately?")
PLANNED = Template("quiz: plans", "Did you ever mean to be at {place} {when}?")
HALVES, NOON = ("in the morning", "after midday"), 12 * 60
TRIED = 10  # true questions on a topic, and false ones, among which a pair is sought
HOAXES = ["Is a circus coming to town?", "Has a whale been seen in the river?", "Is the king visiting next week?"]
RECALLED = 2  # memories for a question, by relevance alone
ABLATIONS = {
    "full agent": KINDS,
    "no reflection": ("observation", "plan"),
    "no plans": ("observation", "reflection"),
    "no memory": (),
}
Candidates = tuple[list[str], list[str]]  # true questions, and false ones


@dataclass(frozen=True)
class Probe:
    """A yes/no question for one resident, and the answer that the log gives."""

    agent: str
    topic: str
    question: str
    truth: bool


def likeliest(choice: Choice) -> str:
    """The likeliest option. A tie is drawn, so that a model with no view does not always give the first answer."""
    return choice.draw() if len(set(choice.values())) == 1 else choice.best


def asked_of(town: Town, probe: Probe) -> Agent:
    """These are questions of fact, so the model gets the memories and little else. Equal cases then share a call.

    One whom the question names is told its name. Asked about its own doings as nobody, a model denies them all.
    """
    persona = Persona(probe.agent) if probe.agent in probe.question else NOBODY
    setting = VILLAGER() if probe.topic in ("people", "plans") else ""
    return replace(town[probe.agent].agent, persona=persona, setting=setting)


def ask(town: Town, probes: Sequence[Probe], kinds: Sequence[str] = KINDS, k: int = RECALLED) -> pd.DataFrame:
    """Put the questions, with only some `kinds` of memory open. The `answer` shown is the one that is scored."""
    agents = Group(asked_of(town, probe) for probe in probes)
    questions = [probe.question for probe in probes]
    choices = agents.choose(questions, YES_NO, k=k if kinds else 0, weights=(0, 0, 1), kinds=kinds)
    table = pd.DataFrame(map(astuple, probes), columns=["agent", "topic", "question", "truth"]).astype({"truth": bool})
    table["answer"] = pd.Series([likeliest(choice) for choice in choices], dtype=str)
    table["chance_of_yes"] = [round(choice["yes"], 4) for choice in choices]
    table["right"] = (table["answer"] == "yes") == table["truth"]
    table["recalled"] = [" | ".join(hit.memory.text for hit in choice.recalled) for choice in choices]
    return table


def news_probes(town: Town) -> list[Probe]:
    """For each resident and fact, the fact's question. News also has one about something that never happened.

    A fact counts as true for a resident only if the log shows that it is theirs, or that it was said to them.
    """
    heard = diffusion_table(town)
    knowing = set(zip(heard["agent"], heard["fact"], strict=True))
    probes = []
    for resident in town.residents:
        for fact, hoax in zip(town.facts, cycle(HOAXES)):
            probes.append(Probe(resident.name, fact.name, fact.question, (resident.name, fact.name) in knowing))
            if not fact.dull:
                probes.append(Probe(resident.name, f"untrue, beside {fact.name}", fact.untrue or hoax, False))
    return probes


def interviews_table(town: Town) -> pd.DataFrame:
    """Everyone's answers about the news. `has_memory` is the log's word, and a yes without it is an invention."""
    table = ask(town, news_probes(town)).rename(columns={"topic": "fact", "truth": "has_memory"})
    table["says_yes"] = table["answer"] == "yes"
    return table[["agent", "question", "answer", "fact", "says_yes", "has_memory", "chance_of_yes", "recalled"]]


def relationships(town: Town) -> nx.Graph:
    """Those acquainted at the start, and those who talked and who both say so."""
    talked = [(me, town[name]) for me in town.residents for name in sorted(me.talked)]
    answers = ask(town, [Probe(me.name, "people", TALKED(name=other.name), True) for me, other in talked], k=1)
    remembered = {(me.name, other.name) for (me, other), yes in zip(talked, answers["right"], strict=True) if yes}
    graph = acquaintance(town, at_start=True)
    graph.add_edges_from(sorted(pair for pair in remembered if pair[::-1] in remembered))
    return graph


def on_news(town: Town, known: list[Fact], named: list[str]) -> Candidates:
    """What it has been told, in the words of the town's file. The false ones say the same of someone else."""
    others = [fact.question.replace(fact.source, name) for fact in known for name in named if name != fact.source]
    true = [fact.question for fact in known]
    return true, [question for question in others if question not in {fact.question for fact in town.layout.facts}]


def on_people(me: Resident, named: list[str]) -> Candidates:
    """Those with whom it has talked, and those who are in its memory for another reason."""
    unmet = [name for name in named if name != me.name and name not in me.talked]
    return [MET(name=name) for name in me.talked], [MET(name=name) for name in unmet]


def on_plans(me: Resident, stays: list[Entry]) -> Candidates:
    """Places that it planned to be in, each with the half of the day in which it did, or in which it never did."""
    begun = {(stay.place, HALVES[stay.start % DAY >= NOON]) for stay in stays}
    lasted = begun | {(stay.place, HALVES[(stay.end - 1) % DAY >= NOON]) for stay in stays}
    never = {(place, half) for place, _ in begun for half in HALVES} - lasted
    true, false = ([PLANNED(place=me.calls(place), when=half) for place, half in sorted(s)] for s in (begun, never))
    return true, false


def nearness(question: str, resident: Resident) -> float:
    """The largest share of a question's words that any one of a resident's memories has."""
    return max((held(question, memory.text) for memory in resident.agent.memory), default=0.0)


def matched(me: Resident, candidates: Candidates, rng: Random) -> tuple[str, ...]:
    """A true and a false question that are equally near to a resident's memories, or nothing if no two are."""
    trues, falses = (rng.sample(each, min(len(each), TRIED)) for each in candidates)
    by_nearness = {nearness(question, me): question for question in falses}
    return next(((true, by_nearness[near]) for true in trues if (near := nearness(true, me)) in by_nearness), ())


def quiz(town: Town, count: int | None = None) -> list[Probe]:
    """For the first `count` residents and each topic, one true and one false question, where the log has such a pair.

    None quotes a memory, and the false one shares as many words with a memory as the true one does. So matching words
    earns nothing.
    """
    heard, facts = diffusion_table(town), town.facts
    knowing = set(zip(heard["agent"], heard["fact"], strict=True))
    anyone = re.compile("|".join(rf"(?<!\w){re.escape(resident.name)}(?!\w)" for resident in town.residents))
    dropped: dict[str, list[Entry]] = {}
    for replan in town.replans:
        dropped.setdefault(replan.agent, []).extend(replan.dropped)
    probes = []
    for me in town.residents[:count]:
        named = sorted({me.name, *(name for memory in me.agent.memory for name in anyone.findall(memory.text))})
        topics = {
            "news": on_news(town, [fact for fact in facts if (me.name, fact.name) in knowing], named),
            "people": on_people(me, named),
            "plans": on_plans(me, [*me.plan, *dropped.get(me.name, [])]),
        }
        for topic, candidates in topics.items():
            pair = matched(me, candidates, dice(town.seed, "quiz", me.name, topic))
            probes += [Probe(me.name, topic, question, question == pair[0]) for question in pair]
    return probes


def ablations_table(town: Town, count: int | None = None) -> pd.DataFrame:
    """The quiz, put to the full agent, and again with each kind of memory hidden."""
    probes = quiz(town, count)
    tables = [ask(town, probes, kinds).assign(condition=condition) for condition, kinds in ABLATIONS.items()]
    columns = ["condition", "agent", "topic", "question", "truth", "chance_of_yes", "right", "answer", "recalled"]
    return pd.concat(tables, ignore_index=True)[columns]
