"""An agent with a place in the town, a summary of itself, and a plan."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from helpers.mind import Agent
from helpers.models import Prompt

FIRST_DAY = datetime(2023, 2, 13)
LIVED = ("observation", "reflection")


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


def current(entries: list[Entry], now: int) -> Entry:
    return next(entry for entry in reversed(entries) if entry.start <= now)


@dataclass(eq=False)
class Resident:
    agent: Agent
    home: str
    place: str  # where it is, or where it is going while `arrives` lies ahead
    room: str = ""
    arrives: int = 0
    summary: str = ""
    summarised: tuple[int, int] = (-1, 0)  # the day, and the number of reflections, that the summary is from
    reflections: int = 0
    plan: list[Entry] = field(default_factory=list)
    appointments: dict[int, Entry] = field(default_factory=dict)
    noticed: dict[object, object] = field(default_factory=dict)  # what it last saw of each person and object
    sightings: list[int] = field(default_factory=list)
    talked: dict[str, int] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.agent.name

    def step(self, now: int) -> Entry:
        return current(current(current(self.plan, now).parts, now).parts, now)

    def prompt(self, text: str, start: str = "") -> Prompt:
        return Prompt(text, f"{self.agent.persona.role()} In your own words: {self.summary}", start=start)

    def recall(self, query: str, now: int, k: int = 3, **options: object) -> str:
        return self.agent.recall(query, moment(now), k, 70 * k, **{"kinds": LIVED, **options})[0]

    def observe(self, text: str, now: int, about: str = "") -> None:
        before = len(self.agent.memory)
        self.agent.observe(text, moment(now), about=about)
        self.reflections += len(self.agent.memory) - before - 1
