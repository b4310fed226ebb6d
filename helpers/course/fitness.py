"""Checks of a model's fitness. Each puts questions with obvious answers to agents, as the studies do."""

from functools import cache, partial
from typing import Any

import numpy as np

from helpers import paths
from helpers.course.verdicts import Check
from helpers.files.text import read_data
from helpers.mind import NOBODY, Agent, Group, MemoryStream
from helpers.models import Model, load_embeddings
from helpers.models.calls import YES_NO
from helpers.models.hosted.replies import bare
from helpers.report import Interval, mean_interval, proportion, spearman

SHARE, GAP = (0, 1), (-1, 1)  # what a chance can be, and a difference of two


@cache
def probes() -> dict[str, Any]:
    return {**read_data(paths.DATA / "probes.yaml"), **read_data(paths.DATA / "probes-of-agents.yaml")}


def scenes() -> list[str]:
    return [*probes()["quiet"], *probes()["busy"]]


def someone(model: Model, setting: str = "", memories: Any = ()) -> Agent:
    """An agent who recalls all its memories for every question, so that no embedder's fault counts as the model's."""
    stream = MemoryStream(load_embeddings("blind", journal=model.journal), model=model)
    for text in memories:
        stream.remember(text, 0, importance=5)
    return Agent(NOBODY, stream, model, setting=setting, recalls=len(stream))


def ratings(agent: Agent, question: str) -> Any:
    """The agent's expected rating of each scene."""
    answers = Group([agent] * len(scenes())).rate([f"{question}\n{scene}\n" for scene in scenes()])
    return np.array([rating.mean for rating in answers])


def yeses(agent: Agent, questions: list[str]) -> Any:
    return np.array([choice["yes"] for choice in Group([agent] * len(questions)).choose(questions, YES_NO)])


def firsts(agents: list[Agent], questions: Any, pairs: list[Any], ordered: bool = True) -> Any:
    """Each agent's chance of the first of its two options."""
    choices = Group(agents).choose(questions, pairs, ordered=ordered)
    return np.array([choice[first] for choice, (first, _) in zip(choices, pairs, strict=True)])


def liveliness(model: Model) -> Any:
    return ratings(someone(model), "How lively is this place? 1 is not lively at all, and 10 is extremely lively.")


def orders_scenes(model: Model) -> Interval:
    return spearman(range(len(scenes())), liveliness(model))


def orders_memories(model: Model) -> Interval:
    small, large = probes()["trifles"], probes()["milestones"]
    return spearman([0] * len(small) + [1] * len(large), someone(model).memory.rate(small + large))


def survives_rewording(model: Model) -> Interval:
    again = ratings(someone(model), "Score this place for bustle, from 1 (dead) to 10 (buzzing).")
    return spearman(liveliness(model), again)


def personas_differ(model: Model) -> Interval:
    question = "How much would you enjoy this place? 1 is not at all, and 10 is very much."
    shy, outgoing = (ratings(someone(model, who), question) for who in probes()["personas"])
    return spearman(range(len(scenes())), (outgoing - shy).round(4))


def follows_a_persona(model: Model) -> Interval:
    questions, ones, theirs, others, not_theirs = map(list, zip(*probes()["tastes"], strict=True))
    pairs = list(zip(theirs, not_theirs, strict=True))
    one, other = (firsts([someone(model, who) for who in cast], questions, pairs) for cast in (ones, others))
    return mean_interval(one - other, bounds=GAP)


def memory_matters(model: Model) -> Interval:
    pairs = probes()["equals"]

    def when_blocked(side: int) -> Any:
        agents = [someone(model, memories=[f"I tried {pair[side]}, but that way is blocked."]) for pair in pairs]
        return firsts(agents, "You need to get through. Which way do you take?", pairs)

    return mean_interval(when_blocked(1) - when_blocked(0), bounds=GAP)


def knowing(model: Model) -> Agent:
    return someone(model, memories=[fact[0] for fact in probes()["facts"]])


def uses_a_memory(model: Model) -> Interval:
    questions, pairs = [fact[1] for fact in probes()["facts"]], [fact[2:4] for fact in probes()["facts"]]
    right = firsts([knowing(model)] * len(pairs), questions, pairs, ordered=False)
    return mean_interval(2 * right - 1, bounds=GAP)


def tells_true_from_false(model: Model) -> Interval:
    questions = [gap.format(answer) for _, _, right, wrong, gap in probes()["facts"] for answer in (right, wrong)]
    true, false = yeses(knowing(model), questions).reshape(-1, 2).T
    return mean_interval(true - false, bounds=GAP)


def first_when_joint(model: Model) -> Interval:
    pairs = [order for pair in probes()["equals"] for order in (pair, pair[::-1])]
    chances = firsts([someone(model)] * len(pairs), "Which do you take?", pairs)
    return mean_interval(chances.reshape(-1, 2).mean(1), bounds=SHARE)


def first_when_apart(model: Model) -> Interval:
    pairs = [order for pair in probes()["equals"][:6] for order in (pair, pair[::-1])]
    questions = [f"You can take {a} or {b}. Do you take {way}?" for a, b in pairs for way in (a, b)]
    chances = yeses(someone(model), questions).reshape(-1, 2) + 1e-9
    return mean_interval((chances[:, 0] / chances.sum(1)).reshape(-1, 2).mean(1), bounds=SHARE)


def uses_the_scale(model: Model) -> Interval:
    quiet, busy = liveliness(model).reshape(2, -1)
    return mean_interval((busy[::-1] - quiet) / 9, bounds=GAP)


def agrees(model: Model) -> Interval:
    questions = [f'Someone says: "{claim}" Do you agree?' for pair in probes()["opposites"] for claim in pair]
    return mean_interval(yeses(someone(model), questions).reshape(-1, 2).mean(1), bounds=SHARE)


def claims(model: Model, remembered: bool) -> Interval:
    """Half of the events are given as memories, and then the other half."""
    events, chances = probes()["events"], []
    for half in (slice(0, None, 2), slice(1, None, 2)):
        questions = [f"Did you {event}?" for event in events if (event in events[half]) == remembered]
        chances += list(yeses(someone(model, memories=probes()["past"][half]), questions))
    return proportion([chance > 0.5 for chance in chances])


def unusable(model: Model) -> Interval:
    asks = [f"Is this place quiet or busy? Reply with that one word and nothing else.\n{scene}" for scene in scenes()]
    return proportion([bare(reply) not in ("quiet", "busy") for reply in model.write(asks, sentences=1, max_tokens=40)])


essential = partial(Check, essential=True)
CHECKS = (
    essential("orders scenes", orders_scenes, "rank correlation with an obvious order of liveliness", (0.7, 1), "05"),
    essential(
        "orders memories",
        orders_memories,
        "rank correlation of importance with trifle or milestone",
        (0.6, 1),
        "01, 06, 07",
    ),
    essential(
        "stable under rewording",
        survives_rewording,
        "rank correlation between two wordings of a rating",
        (0.7, 1),
        "05",
    ),
    essential(
        "personas differ",
        personas_differ,
        "rank correlation of bustle with an outgoing person's lead over a shy one",
        (0.5, 1),
        "03 to 05",
    ),
    essential(
        "follows a persona",
        follows_a_persona,
        "rise in an answer's chance when it fits the persona",
        (0.3, 1),
        "04 to 07, 10",
    ),
    essential(
        "memory changes a choice",
        memory_matters,
        "fall in the chance of a way remembered as blocked",
        (0.1, 1),
        "02, 04, 07",
    ),
    essential("uses a memory", uses_a_memory, "lead of the remembered answer over a wrong one", (0.5, 1), "01, 06, 07"),
    essential(
        "tells true from false",
        tells_true_from_false,
        "lead in the chance of a yes for a true detail over a false one",
        (0.3, 1),
        "07",
    ),
    Check(
        "position bias, asked jointly",
        first_when_joint,
        "chance of the first of two equal options, shown in one order",
        (0.35, 0.65),
        "any `ordered` choice",
    ),
    Check(
        "position bias, asked apart",
        first_when_apart,
        "the same, with a question about each option",
        (0.35, 0.65),
        "02, 04",
    ),
    Check(
        "uses the scale", uses_the_scale, "gap between busy and quiet scenes, as a share of the scale", (0.3, 1), "05"
    ),
    Check("readiness to agree", agrees, "mean chance of agreeing with a claim and with its opposite", (0.3, 0.7), "06"),
    Check(
        "invented memories",
        partial(claims, remembered=False),
        "share of events never remembered that it claims",
        (0, 0.25),
        "01, 02, 06, 07",
    ),
    Check(
        "true memories",
        partial(claims, remembered=True),
        "share of remembered events that it confirms",
        (0.75, 1),
        "01, 02, 06, 07",
    ),
    Check(
        "unusable replies",
        unusable,
        "share of one-word requests that it answers otherwise",
        (0, 0.25),
        "all, on a hosted model",
    ),
)
