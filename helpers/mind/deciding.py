"""From a model's chances to a decision: sharpen them, draw one answer, and put it on record."""

from collections.abc import Mapping
from itertools import count
from random import Random
from typing import Protocol
from weakref import WeakKeyDictionary

from helpers.chance import dice, draw, raised, sharpen
from helpers.mind.asking import Mind
from helpers.mind.decisions import Decision, Decisions
from helpers.mind.memory import MemoryStream, When
from helpers.models import Choice
from helpers.settings import within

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
    agent: Decider, asked: Mapping[str, Choice], at: When | None, kind: str, sharpness: float, rng: Random | None
) -> Decision:
    """Draw among options that each had a yes-or-no question, each by its odds of a yes raised to `sharpness`."""
    within(0, sharpness=sharpness)
    chances = {option: choice["yes"] for option, choice in asked.items()}
    return _drawn(agent, list(asked.values()), chances, sharpen(chances, sharpness), at, kind, sharpness, rng)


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
