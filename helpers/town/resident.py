"""An agent with a place in the town and a plan."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from helpers.mind import Agent, Answer
from helpers.report.display import card
from helpers.town.layout import the

FIRST_DAY = datetime(2023, 2, 13)
DUE = 2  # of a diary's entries for one hour, the most that come to mind


def moment(minute: int) -> datetime:
    """The simulation counts minutes from midnight of its first day."""
    return FIRST_DAY + timedelta(minutes=minute)


@dataclass(eq=False)
class Entry:
    """A part of a plan. Once it is refined, its parts tile it."""

    level: str
    start: int
    minutes: int
    place: str
    activity: str
    room: str = ""
    made: int = 0
    parts: list["Entry"] = field(default_factory=list)

    @property
    def end(self) -> int:
        return self.start + self.minutes


def cut(entries: list[Entry], now: int) -> list[Entry]:
    """End a plan at `now`, at every level."""
    kept = [entry for entry in entries if entry.start < now]
    for entry in kept:
        entry.minutes, entry.parts = min(entry.minutes, now - entry.start), cut(entry.parts, now)
    return kept


def between(entries: list[Entry], start: int, end: int) -> list[Entry]:
    """What lies of a plan between two minutes, at every level. The plan itself is left as it is."""
    kept = []
    for entry in entries:
        first, last = max(entry.start, start), min(entry.end, end)
        if (first, last) == (entry.start, entry.end):
            kept.append(entry)
        elif first < last:
            kept.append(replace(entry, start=first, minutes=last - first, parts=between(entry.parts, start, end)))
    return kept


def current(entries: list[Entry], now: int) -> Entry:
    """The last entry that has begun."""
    return next(entry for entry in reversed(entries) if entry.start <= now)


@dataclass(eq=False)
class Resident:
    """Someone who lives in a town: an `agent`, with a `home`, a `place` and a `plan`. `town["Wren"]` gives one.

        town["Wren"].interview("What did you do today?")   # changes nothing
        town["Wren"].chat("There is a concert in the park at 2 pm.")   # is remembered, and may change her plan

    Its memories are in `.agent.memory`, and `.agent` takes every other kind of question.
    """

    agent: Agent
    home: str
    place: str  # where it is, or where it is going while `arrives` lies ahead
    room: str = ""
    arrives: int = 0
    plan: list[Entry] = field(default_factory=list)
    noticed: dict[Any, Any] = field(default_factory=dict)  # what it last saw of each person and object
    sightings: list[int] = field(default_factory=list)
    talked: dict[str, int] = field(default_factory=dict)  # when it last talked with each person
    diary: dict[int, int] = field(default_factory=dict)  # a memory's id, and the hour that it names
    dated: set[int] = field(default_factory=set)  # the ids of those that name a day too
    intends: dict[int, str] = field(default_factory=dict)  # an hour, and the place chosen for it
    lives_apart: bool = True  # False if its home is a public place
    town_chat: Callable[[str, str, str], Answer] | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        """The agent's name."""
        return self.agent.name

    def step(self, now: int) -> Entry:
        """The finest part of the plan at a minute."""
        return current(current(current(self.plan, now).parts, now).parts, now)

    def calls(self, place: str) -> str:
        """A place as this resident speaks of it."""
        return "home" if place == self.home and self.lives_apart else the(place)

    def due(self, hour: int) -> list[int]:
        """The ids of the latest memories that the diary has for an hour."""
        return [memory for memory, start in self.diary.items() if start == hour][-DUE:]

    def put(self, entry: Entry) -> tuple[Entry, ...]:
        """Put an entry into the plan, and give back what it displaced."""
        dropped = between(self.plan, entry.start, entry.end)
        self.plan = [*between(self.plan, 0, entry.start), entry, *between(self.plan, entry.end, sys.maxsize)]
        return tuple(dropped)

    def interview(self, question: str, **options: Any) -> Answer:
        """An answer from memory, shown beside the memories that were recalled. It changes nothing.

        town["Wren"].interview("Who have you met?")
        """
        return self.agent.interview(question, **options)

    def chat(self, words: str, speaker: str = "A visitor") -> Answer:
        """Say something to this resident, who answers, remembers it, and may plan again.

        town["Wren"].chat("There is a concert in the park at 2 pm.")
        """
        if self.town_chat is None:
            return self.agent.chat(words, speaker=speaker)
        return self.town_chat(self.name, words, speaker)

    def _repr_html_(self) -> str:
        note = f"at {self.place}; {len(self.agent.memory)} memories"
        return card(self.name, *(memory.text for memory in self.agent.memory[-3:]), note=note)
