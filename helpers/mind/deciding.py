"""From a model's chances to a decision: sharpen them, draw one answer, and put it on record."""

import math
from collections.abc import Mapping
from random import Random
from typing import Protocol

from helpers.chance import dice, draw, sharpen
from helpers.mind.asking import Mind
from helpers.mind.decisions import Decision, Decisions
from helpers.mind.memory import When
from helpers.models import Choice
from helpers.settings import within


class Decider(Mind, Protocol):
    """What deciding needs of an agent."""

    log: Decisions
    decided: int


def from_one_question(
    agent: Decider, choice: Choice, at: When | None, kind: str, sharpness: float, rng: Random | None
) -> Decision:
    """Draw among the options of one question, each by its chance raised to `sharpness`."""
    within(0, sharpness=sharpness)
    best = max(choice.values())
    weights = {option: (chance / best) ** sharpness for option, chance in choice.items()}
    return _drawn(agent, dict.fromkeys(choice, choice), dict(choice), weights, at, kind, sharpness, rng)


def from_separate_questions(
    agent: Decider, asked: Mapping[str, Choice], at: When | None, kind: str, sharpness: float, rng: Random | None
) -> Decision:
    """Draw among options that each had a yes-or-no question, each by its odds of a yes raised to `sharpness`."""
    within(0, sharpness=sharpness)
    chances = {option: choice["yes"] for option, choice in asked.items()}
    return _drawn(agent, asked, chances, sharpen(chances, sharpness), at, kind, sharpness, rng)


def _drawn(
    agent: Decider,
    asked: Mapping[str, Choice],
    chances: Mapping[str, float],
    weights: Mapping[str, float],
    at: When | None,
    kind: str,
    sharpness: float,
    rng: Random | None,
) -> Decision:
    """With no time given, an agent counts its decisions, so that the same question gets a new draw each time."""
    at = agent.decided if at is None else at
    prompts = sorted({(choice.prompt.system, choice.prompt.text) for choice in asked.values()})
    total = math.fsum(weights.values())
    drawn_by = {option: round(weight / total, 6) for option, weight in weights.items()}
    answer = draw(drawn_by, rng or dice(agent.seed, agent.name, at, kind, prompts))
    decision = Decision(agent.name, agent.model.name, at, kind, answer, chances, sharpness, drawn_by, asked)
    agent.decided += 1
    agent.log.append(decision)
    return decision
