"""How a stream's memories are weighed and reflected on. It is chosen once, when the stream is made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from helpers.errors import InputError
from helpers.models import Model

# A study's agents follow the first. `MemoryStream()` follows the second, so that programs written for it still replay.
HOMES = {"own": "helpers.mind.insights", "guided": "helpers.guided.mind"}


@dataclass(frozen=True)
class Recipe:
    name: str
    importance: Callable[[Model, Sequence[str]], list[float]]  # of each text, from 1 to 10
    reflect: Callable[..., list[list[Any]]]  # (agents, now, topic) to each agent's new insights
    recall_is_access: bool  # whether `Agent.recall` refreshes the recency of what it finds


def recipe_named(name: str) -> Recipe:
    if name not in HOMES:
        raise InputError(f"recipe is {name!r}. Use {' or '.join(HOMES)}.")
    return import_module(HOMES[name]).RECIPE
