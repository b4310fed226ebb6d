"""An agent with a place in the town, a plan and a calendar."""

import re
import sys
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import groupby, pairwise
from typing import Any

from helpers.mind import Agent, Answer
from helpers.report.display import card
from helpers.town.layout import TICK, spoken, the

FIRST_DAY = datetime(2023, 2, 13)
LONGEST_STEP = 15  # minutes


def moment(minute: int) -> datetime:
    """The simulation counts minutes from midnight of its first day."""
    return FIRST_DAY + timedelta(minutes=minute)


@dataclass(frozen=True)
class Entry:
    """A part of a plan, at the `level` of a day, an hour or a step. Once an hour is refined, its parts tile it."""

    level: str
    start: int
    minutes: int
    place: str
    activity: str
    room: str = ""
    made: int = 0
    parts: tuple["Entry", ...] = ()

    @property
    def end(self) -> int:
        return self.start + self.minutes


def between(entries: tuple[Entry, ...], start: int, end: int) -> tuple[Entry, ...]:
    """What lies of a plan between two minutes, at every level."""
    spans = [(entry, max(entry.start, start), min(entry.end, end)) for entry in entries]
    return tuple(
        replace(entry, start=first, minutes=last - first, parts=between(entry.parts, start, end))
        for entry, first, last in spans
        if first < last
    )


def current(entries: tuple[Entry, ...], now: int) -> Entry:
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
    places: dict[str, str]  # those that are open to it, by the words in which it speaks of them
    arrives: int = 0
    outlines: tuple[Entry, ...] = ()  # one for each day
    plan: tuple[Entry, ...] = ()  # its hours
    calendar: dict[int, Entry] = field(default_factory=dict)  # by the minute at which each starts
    unheard: tuple[tuple[str, str], ...] = ()  # what it will learn at the next tick, each with its memory's tag
    noticed: dict[str, str] = field(default_factory=dict)  # the state of each changed object here, as last seen
    talked: dict[str, int] = field(default_factory=dict)  # when it last talked with each person

    @property
    def name(self) -> str:
        """The agent's name."""
        return self.agent.name

    @property
    def about(self) -> str:
        """The persona in brief, for a page: "Wren (29, shy)"."""
        p = self.agent.persona
        facts = ", ".join(filter(None, [str(p.age or ""), p.gender, *p.traits, " ".join(p.described())]))
        return f"{self.name} ({facts})" if facts else self.name

    def hour(self, now: int) -> Entry:
        """The hour of the plan at a minute."""
        return current(self.plan, now)

    def step(self, now: int) -> Entry:
        """The finest part of the plan at a minute."""
        hour = self.hour(now)
        return current(hour.parts, now) if hour.parts else hour

    def calls(self, place: str) -> str:
        """A place as this resident speaks of it."""
        return next((words for words, name in self.places.items() if name == place), the(place))

    def stays(self, since: int) -> str:
        """The plan from a minute on, in brief: "the cafe at 8 am, home at 6 pm"."""
        runs = groupby((hour for hour in self.plan if hour.start >= since), lambda hour: hour.place)
        return ", ".join(f"{self.calls(place)} at {spoken(next(hours).start)}" for place, hours in runs)

    def put(self, entry: Entry) -> tuple[Entry, ...]:
        """Put an hour into the plan, and give back what it displaced."""
        if not self.plan or self.plan[-1].end <= entry.start:
            self.plan += (entry,)
            return ()
        dropped = between(self.plan, entry.start, entry.end)
        self.plan = (*between(self.plan, 0, entry.start), entry, *between(self.plan, entry.end, sys.maxsize))
        return dropped

    def refine(self, now: int, room: str, listing: str) -> None:
        """Tile the present hour with steps of 5 to 15 minutes. The listed actions share its time, in their order."""
        actions = [action.strip() for action in re.split("[,;，、]", listing) if action.strip()] or [listing]
        hour = self.hour(now)
        ticks = hour.minutes // TICK
        count = min(ticks, max(len(actions), -(-hour.minutes // LONGEST_STEP)))
        spans = pairwise(hour.start + TICK * (ticks * i // count) for i in range(count + 1))
        steps = tuple(
            Entry("step", start, end - start, hour.place, actions[i * len(actions) // count], room, now)
            for i, (start, end) in enumerate(spans)
        )
        self.plan = tuple(replace(hour, room=room, parts=steps) if each is hour else each for each in self.plan)

    def interview(self, question: str, **options: Any) -> Answer:
        """An answer from memory, shown beside the memories that were recalled. It changes nothing.

        town["Wren"].interview("Who have you met?")
        """
        return self.agent.interview(question, **options)

    def chat(self, words: str, speaker: str = "A visitor") -> Answer:
        """Say something to this resident, who answers and remembers it. When the town goes on, it may plan again.

        town["Wren"].chat("There is a concert in the park at 2 pm.")
        """
        answer = self.agent.chat(words, self.agent.memory.latest(), speaker)
        self.unheard += ((f'{speaker} said to {self.name}: "{words}"', "told"),)
        return answer

    def _repr_html_(self) -> str:
        note = f"at {self.place}; {len(self.agent.memory)} memories"
        return card(self.name, *(memory.text for memory in self.agent.memory[-3:]), note=note)
