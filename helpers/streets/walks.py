"""The record of a walk, and its tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from helpers.mind import Agent
from helpers.report.display import card


@dataclass(frozen=True)
class Option:
    node: str
    probability: float
    situation: str = ""


@dataclass(frozen=True)
class Step:
    number: int
    node: str
    direction: str
    options: dict[str, Option]
    importance: float | None = None
    sighting: float | None = None  # the chance that the target is in view on arrival

    @property
    def taken(self) -> Option:
        return self.options[self.direction]


@dataclass
class Walk:
    agent: str
    run: int
    start: str
    steps: list[Step] = field(default_factory=list)
    found: bool = False
    walker: Agent | None = None

    @property
    def path(self) -> list[str]:
        return [self.start, *(step.taken.node for step in self.steps)]

    def _repr_html_(self) -> str:
        note = f"{len(self.steps)} steps, {'found' if self.found else 'not found'}"
        return card(f"{self.agent}, run {self.run}", " → ".join(self.path), note=note)


def walks_table(walks: Sequence[Walk]) -> pd.DataFrame:
    rows = [(w.agent, w.run, "-".join(w.path), len(w.steps), w.found, len(w.path) - len(set(w.path))) for w in walks]
    return pd.DataFrame(rows, columns=["agent", "run", "path", "steps", "found", "revisits"])


def steps_table(walks: Sequence[Walk]) -> pd.DataFrame:
    rows = [
        (w.agent, w.run, s.number, s.node, s.direction, s.taken.node, s.taken.probability, s.importance, s.sighting)
        for w in walks
        for s in w.steps
    ]
    columns = ["agent", "run", "step", "node", "direction", "next_node", "probability", "importance", "sighting"]
    return pd.DataFrame(rows, columns=columns)
