"""When is that? The model gives the hour and the day of what a resident learns, and it is recalled for that hour."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from helpers.mind import NOBODY, Decision, Group, Memory
from helpers.models import Template
from helpers.models.controls import Control
from helpers.town.layout import DAY, Layout, hour_name
from helpers.town.records import likeliest, record
from helpers.town.resident import Resident, moment

HOUR = Template("diary: which hour", '"{words}"\nAt what time is that?')
WHICH_DAY = Template("diary: which day", '"{words}"\nFor which day is this arranged?')
SURE = 0.8  # the least chance at which an answer counts; pressed for an hour, a model guesses one with less
NO_HOUR = "no time is named"
TOMORROW, DAILY, NO_DAY = "tomorrow", "every day", "no day is named"
WEEK = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


@dataclass(frozen=True)
class News:
    """A new memory of a resident's, and the words in it that may name a time."""

    resident: Resident
    memory: Memory
    words: str


def enter(news: Sequence[News], layout: Layout, now: int) -> list[Decision]:
    """Ask for the hour and the day of each piece of news, and enter those that have both in the resident's diary.

    The words are read with no persona and no memories, so all who heard them share one call.
    """
    hours = {hour_name(start): start for start in layout.hours()}
    decisions = read(news, HOUR, [*hours, NO_HOUR], "hour", now)
    answered = zip(news, decisions, strict=True)
    timed = [(item, hours[said.answer]) for item, said in answered if said.answer in hours and is_sure(said, item)]
    days = read([item for item, _ in timed], WHICH_DAY, ["today", TOMORROW, *WEEK, DAILY, NO_DAY], "day", now)
    for (item, start), said in zip(timed, days, strict=True):
        # What has no sure day may be a habit, so it can still come to mind at any hour.
        if said.answer not in (DAILY, NO_DAY) and is_sure(said, item):
            item.resident.dated.add(item.memory.id)
        if said.answer != DAILY:
            item.resident.diary[item.memory.id] = start + DAY * days_from_first(said.answer, layout.day_of(now) - 1)
    return decisions + days


def is_sure(said: Decision, item: News) -> bool:
    """A control is sure of nothing, and keeps a diary all the same."""
    return said.chances[said.answer] >= SURE or isinstance(item.resident.agent.model, Control)


def read(news: Sequence[News], question: Template, options: list[str], kind: str, now: int) -> list[Decision]:
    readers = Group(replace(item.resident.agent, persona=NOBODY, setting="") for item in news)
    choices = readers.choose([question(words=item.words) for item in news], options, ordered=True, k=0)
    return [
        record(item.resident.agent, now, kind, choice, likeliest(choice))
        for item, choice in zip(news, choices, strict=True)
    ]


def days_from_first(said: str, today: int) -> int:
    """The calendar: which day "tomorrow" or a weekday is, counted from 0. Any other answer means today."""
    if said in WEEK:
        return today + (WEEK.index(said) - moment(today * DAY).weekday()) % 7
    return today + (said == TOMORROW)
