"""The record of a walk, and its tables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from random import Random
from typing import Any

import pandas as pd

from helpers import chance
from helpers.errors import InputError
from helpers.mind import Agent, Answer, Decision, MemoryStream, Preset
from helpers.models import Picture
from helpers.report.display import card
from helpers.streets.seeing import View

# A walk's memories are alike in age and importance, so it is mostly the question that decides which come to mind.
WALKING = Preset(recency=0.5, importance=0.5, relevance=3.0)
NOON = datetime(2023, 11, 2, 12)  # when every walk begins


def time_of(step: int) -> datetime:
    """When a walk takes its step of this number. A step takes a minute."""
    return NOON + timedelta(minutes=step)


def visit_tag(node: str) -> str:
    """What a memory of having been at a node is `about`."""
    return f"visit to {node}"


def view_tag(node: str) -> str:
    """What a memory of a look down the street to a node is `about`."""
    return f"view of {node}"


def choice_tag(node: str) -> str:
    """What a memory of taking the street to a node, or of passing it by, is `about`."""
    return f"choice of {node}"


@dataclass(frozen=True)
class Option:
    """An exit of a junction: where it leads, its `probability` in the draw, and what an agent saw of it."""

    node: str
    probability: float
    picture: Picture | None = None
    view: View | None = None


@dataclass
class Step:
    """One move from `node`: the `options` by their directions, and the `direction` that was drawn."""

    number: int
    node: str
    direction: str
    options: dict[str, Option]
    decision: Decision | None = None  # a rule makes none
    importance: float | None = None  # of the memory of the street that was taken
    sighting: float | None = None  # the chance that the target is in view on arrival

    @property
    def time(self) -> datetime:
        """When it was taken."""
        return time_of(self.number)

    @property
    def taken(self) -> Option:
        """The exit that was drawn."""
        return self.options[self.direction]


@dataclass
class Walk:
    """One run. `agent` is a name, and `walker` is the agent itself, with its memories of this run.

    walk.interview("What did you see on the way?")
    """

    agent: str
    run: int
    start: str
    steps: list[Step] = field(default_factory=list)
    found: bool = False
    walker: Agent | None = None
    dice: Random = field(default_factory=Random, repr=False, compare=False)  # for its draws

    @property
    def path(self) -> list[str]:
        """The nodes that were visited, in order."""
        return [self.start, *(step.taken.node for step in self.steps)]

    @property
    def now(self) -> datetime:
        """The time of its latest step."""
        return time_of(len(self.steps))

    def made_by(self) -> Agent:
        """The walker, or an error if this walk follows a rule."""
        if self.walker is None:
            raise InputError(f"The {self.agent} is a rule, with no agent to ask. Take a walk that an agent made.")
        return self.walker

    def jumbled(self) -> Agent:
        """A twin of the walker that holds only its visits, with their times, in a seeded random order."""
        walker, tags = self.made_by(), set(map(visit_tag, self.path))
        visits = [memory for memory in walker.memory if memory.about in tags]
        chance.dice(walker.seed, "jumble", self.agent, self.run).shuffle(visits)
        stream = MemoryStream(walker.memory.embeddings, walker.memory.preset, walker.memory.model, walker.name)
        for place, memory in enumerate(visits):
            stream.add(replace(memory, id=place))
        return replace(walker, memory=stream, time_format="%H:%M")

    def interview(self, question: str, **options: Any) -> Answer:
        """The walker's answer, from the memories that the question brings to mind. It changes nothing."""
        with self._listening() as walker:
            return walker.interview(question, **options)

    def chat(self, words: str, **options: Any) -> Answer:
        """Like `interview`, but the walker remembers the exchange."""
        with self._listening() as walker:
            return walker.chat(words, **options)

    @contextmanager
    def _listening(self) -> Iterator[Agent]:
        """The walker. One who recalls by importance alone, as the paper's do, heeds the question meanwhile."""
        walker = self.made_by()
        memory, own = walker.memory, walker.memory.preset
        memory.preset = own if own.relevance else replace(WALKING, top=own.top)
        try:
            yield walker
        finally:
            memory.preset = own

    def _repr_html_(self) -> str:
        note = f"{len(self.steps)} steps, {'found' if self.found else 'not found'}"
        return card(f"{self.agent}, run {self.run}", " → ".join(self.path), note=note)


def walks_table(walks: Sequence[Walk]) -> pd.DataFrame:
    """A row for each walk."""
    rows = [(w.agent, w.run, "-".join(w.path), len(w.steps), w.found, len(w.path) - len(set(w.path))) for w in walks]
    return pd.DataFrame(rows, columns=["agent", "run", "path", "steps", "found", "revisits"])


def steps_table(walks: Sequence[Walk]) -> pd.DataFrame:
    """A row for each step of each walk."""
    rows = [
        (w.agent, w.run, s.number, s.node, s.direction, s.taken.node, s.taken.probability, s.importance, s.sighting)
        for w in walks
        for s in w.steps
    ]
    columns = ["agent", "run", "step", "node", "direction", "next_node", "probability", "importance", "sighting"]
    return pd.DataFrame(rows, columns=columns)
