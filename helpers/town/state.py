"""What any town has, whoever makes its decisions: a clock, residents in places, objects, and a log."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from helpers.errors import InputError
from helpers.town.layout import TICK, Layout, minute_of, spoken
from helpers.town.resident import Entry, Resident

Someone = TypeVar("Someone", bound=Resident)


@dataclass(frozen=True)
class Replan:
    """A change of plan: whose, at which minute, why, and the entries that were given up."""

    agent: str
    at: int
    cause: str
    dropped: tuple[Entry, ...]


class TownState(Generic[Someone]):
    """A town's clock and log. Times are minutes from midnight of the first day."""

    def __init__(self, layout: Layout, seed: int) -> None:
        self.layout, self.seed = layout, seed
        self.now = minute_of(layout.wake)
        self.changed: dict[tuple[str, str], str] = {}  # each (place, object) that is not as the file has it
        self.talks: list[Any] = []  # each has `at`, `place`, `people` and `lines`
        self.replans: list[Replan] = []
        self.track: list[tuple[int, str, str, str]] = []  # minute, agent, place ("" on the road), activity
        self.residents: list[Someone] = []

    def __getitem__(self, name: str) -> Someone:
        """A resident, to interview or chat with: `town["Wren"].interview("Who have you met?")`."""
        for resident in self.residents:
            if resident.name == name:
                return resident
        raise InputError(f"Nobody is called {name!r}. The town has {', '.join(r.name for r in self.residents)}.")

    def ticks(self, until: str | None = None, day: int | None = None) -> Iterator[int]:
        """The waking minutes from now to a time, by default bedtime, on a day counted from 1. Call `tick` for each."""
        end = self.layout.end(until, self.layout.day_of(self.now) if day is None else day)
        minute = self.upcoming()
        while minute < end:
            yield minute
            minute = max(self.layout.awake_from(minute + TICK), self.upcoming())

    def upcoming(self) -> int:
        """The minute of the next tick."""
        return self.layout.awake_from(self.now)

    def run(self, until: str | None = None, day: int | None = None) -> None:
        """Let time pass, as in `town.run("12:00", day=2)`. By default it stops at bedtime today."""
        for _ in self.ticks(until, day):
            self.tick()

    def tick(self) -> None:
        """Five minutes."""
        raise NotImplementedError

    def happen(self) -> None:
        """Make the changes that the town's file sets for this minute."""
        for happening in self.layout.happenings:
            if self.layout.minute(happening.at, happening.day) == self.now:
                self.change(happening.place, happening.object, happening.state)

    def change(self, place: str, thing: str, state: str) -> None:
        """Change an object, as in `town.change("cafe", "stove", "on fire")`. Those who are there notice."""
        if not self.layout.room_of(place, thing):
            known = "; ".join(
                f"{name}: {', '.join(t for room in p.rooms.values() for t in room)}"
                for name, p in self.layout.places.items()
            )
            raise InputError(f"There is no {thing!r} at {place!r}. The town has {known}.")
        self.changed[place, thing] = state

    def __repr__(self) -> str:
        day = self.layout.day_of(self.now)
        return f"<{self.layout.name}, day {day}, {spoken(self.now)}, {len(self.residents)} residents>"
