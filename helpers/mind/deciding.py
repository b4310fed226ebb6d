"""From a model's chances to a decision: sharpen them, draw one answer, and put it on record."""

import math
from collections.abc import Mapping, Sequence
from itertools import count
from random import Random
from typing import Protocol
from weakref import WeakKeyDictionary

from helpers.chance import by_scores, dice, draw, log_odds, raised
from helpers.mind.asking import Mind
from helpers.mind.decisions import Decision, Decisions
from helpers.mind.memory import MemoryStream, When
from helpers.models import Choice
from helpers.settings import require, within

_minds: WeakKeyDictionary[MemoryStream, int] = WeakKeyDictionary()  # a number for each agent that has decided
_numbers = count(1)


class Decider(Mind, Protocol):
    """What deciding needs of an agent."""

    log: Decisions
    decided: int


def from_one_question(
    agent: Decider, choice: Choice, at: When | None, kind: str, sharpness: float, rng: Random | None
) -> Decision:
    """Draw among the options of one question, each by its chance raised to `sharpness`."""
    within(0, sharpness=sharpness)
    return _drawn(agent, [choice], dict(choice), raised(choice, sharpness), at, kind, sharpness, rng)


def from_separate_questions(
    agent: Decider,
    asked: Mapping[str, Sequence[Choice]],
    weights: Sequence[float],
    at: When | None,
    kind: str,
    sharpness: float,
    rng: Random | None,
) -> Decision:
    """Draw among options that each had yes-or-no questions of their own, by their odds raised to `sharpness`."""
    within(0, sharpness=sharpness)
    require(
        all(len(choices) == len(weights) and all("yes" in c for c in choices) for choices in asked.values()),
        f"Give each option {len(weights)} answers of yes or no, one for each of the weights.",
    )
    chances, scores = {}, {}
    for option, choices in asked.items():
        total = math.fsum(weight * log_odds(choice["yes"]) for choice, weight in zip(choices, weights, strict=True))
        chances[option] = choices[0]["yes"] if list(weights) == [1] else round((1 + math.tanh(total / 2)) / 2, 9)
        scores[option] = sharpness * total
    questions = [choice for choices in asked.values() for choice in choices]
    return _drawn(agent, questions, chances, by_scores(scores), at, kind, sharpness, rng)


def _drawn(
    agent: Decider,
    asked: list[Choice],
    chances: Mapping[str, float],
    weights: Mapping[str, float],
    at: When | None,
    kind: str,
    sharpness: float,
    rng: Random | None,
) -> Decision:
    """With no time given, an agent counts its decisions, so that the same question gets a new draw each time."""
    at = agent.decided if at is None else at
    prompts = sorted({(choice.prompt.system, choice.prompt.text) for choice in asked})
    drawn_by = {option: round(weight, 6) for option, weight in weights.items()}
    answer = draw(drawn_by, rng or dice(agent.seed, agent.name, at, kind, prompts))
    mind = _minds.setdefault(agent.memory, next(_numbers))
    decision = Decision(at, kind, answer, chances, asked, agent.name, agent.model.name, sharpness, drawn_by, mind=mind)
    agent.decided += 1
    agent.log.append(decision)
    return decision
