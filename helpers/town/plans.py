"""Planning. The model says where to be in each hour, and what to do in each stay. Code only lays them end to end."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from helpers.chance import dice
from helpers.mind import Decision, Group
from helpers.models import Template
from helpers.town.layout import Layout, hour_name, the
from helpers.town.records import likeliest, record
from helpers.town.resident import Entry, Resident, moment

WHERE = Template("plan: where to be", "Where will you be at {time} today?")
REMINDER = Template("plan: the diary's reminder", "Your diary shows that the event you remember is today at {time}.")
WHICH_ROOM = Template("plan: which room", "You are at {place}. Which part of it do you use?")
DOING = Template(
    "plan: what to do", "You are at {place}{things}. List three short actions that you do in this place, with commas."
)
ROUTINE = Template("plan: cue for an hour", "where I work and where I go each day")
ROUTINE_IMPORTANCE = 1.0  # of a plan or a sighting, out of 10; the model is not asked
LONGEST_STEP = 15  # minutes


def choose_places(
    asked: Sequence[tuple[Resident, int]], layout: Layout, now: int, seed: int, sharpness: float
) -> list[Decision]:
    """Ask each resident where it will be in the hour that starts at a minute, and note that in its `intends`."""
    options = [places_open_to(resident, layout, seed, start) for resident, start in asked]
    choices = Group(resident.agent for resident, _ in asked).choose(
        [where_question(resident, start) for resident, start in asked],
        [list(places) for places in options],
        ordered=True,
        cue=ROUTINE(),
        among=[undated(resident) for resident, _ in asked],
        also=[resident.due(start) for resident, start in asked],
    )
    decisions = []
    for (resident, start), places, choice in zip(asked, options, choices, strict=True):
        answer = choice.draw(sharpness=sharpness)
        resident.intends[start] = places[answer]
        decisions.append(replace(record(resident.agent, now, "where", choice, answer, sharpness), about=start))
    return decisions


def where_question(resident: Resident, start: int) -> str:
    """The question for an hour. Without a reminder, a small model takes yesterday's "tomorrow" to lie ahead still."""
    question = WHERE(time=hour_name(start))
    return f"{REMINDER(time=hour_name(start))}\n{question}" if resident.dated & set(resident.due(start)) else question


def places_open_to(resident: Resident, layout: Layout, seed: int, start: int) -> dict[str, str]:
    """The public places and the resident's own home, as they are spoken of. A seeded order favours none."""
    names = [name for name, place in layout.places.items() if not place.home or name == resident.home]
    dice(seed, "places", resident.name, start).shuffle(names)
    return {"home" if layout.places[name].home and "home" not in names else the(name): name for name in names}


def undated(resident: Resident) -> list[int]:
    """The ids of what may come to mind for any hour: what a resident knows of itself, and what it has concluded."""
    own = [memory for memory in resident.agent.memory if memory.about == "self" or memory.kind == "reflection"]
    return [memory.id for memory in own if memory.id not in resident.dated]


def stays_of(resident: Resident, start: int, end: int, layout: Layout, now: int) -> list[Entry]:
    """The intended hours from one minute to another, joined where the place and the diary's entries are the same."""
    starts = layout.hours(layout.day_of(now))
    hours = [(hour, max(hour, start), min(after, end)) for hour, after in pairwise([*starts, end])]
    ahead = [(hour, a, b) for hour, a, b in hours if a < b]
    stays = []
    for (place, _), run in groupby(ahead, lambda span: (resident.intends[span[0]], resident.due(span[0]))):
        parts = [Entry("hour", a, b - a, place, "", made=now) for _, a, b in run]
        stays.append(Entry("day", parts[0].start, parts[-1].end - parts[0].start, place, "", made=now, parts=parts))
    return stays


def fill_in(stays: Sequence[tuple[Resident, Entry]], layout: Layout, now: int) -> list[Decision]:
    """Ask for the room and the steps of each stay, and let its resident remember the plan."""
    decisions = choose_rooms(stays, layout, now)
    questions = []
    for resident, stay in stays:
        things = ", ".join(layout.places[stay.place].rooms[stay.room])
        questions.append(DOING(place=resident.calls(stay.place), things=f" ({things})" if things else ""))
    replies = Group(resident.agent for resident, _ in stays).say(
        questions,
        sentences=1,
        temperature=0,
        cue=[resident.calls(stay.place) for resident, stay in stays],
        k=1,
        weights=(0, 0, 1),
        among=[undated(resident) for resident, _ in stays],
        also=[resident.due(layout.hour_of(stay.start)) for resident, stay in stays],
    )
    for (resident, stay), words in zip(stays, replies, strict=True):
        decisions.append(record(resident.agent, now, "steps", words))
        split_into_steps(stay, actions_in(words))
        remember(resident, stay, now)
    return decisions


def choose_rooms(stays: Sequence[tuple[Resident, Entry]], layout: Layout, now: int) -> list[Decision]:
    for _, stay in stays:
        stay.room = next(iter(layout.places[stay.place].rooms))
    unsure = [(resident, stay) for resident, stay in stays if len(layout.places[stay.place].rooms) > 1]
    choices = Group(resident.agent for resident, _ in unsure).choose(
        [WHICH_ROOM(place=resident.calls(stay.place)) for resident, stay in unsure],
        [list(layout.places[stay.place].rooms) for _, stay in unsure],
        cue=[resident.calls(stay.place) for resident, stay in unsure],
        k=1,
        among=[undated(resident) for resident, _ in unsure],
    )
    for (_, stay), choice in zip(unsure, choices, strict=True):
        stay.room = likeliest(choice)
    return [record(r.agent, now, "room", c, stay.room) for (r, stay), c in zip(unsure, choices, strict=True)]


def actions_in(words: str) -> list[str]:
    """The items of a list in a sentence, or on lines."""
    pieces = [re.sub(r"^\W*(\d+[.)]|and\b|then\b)?", "", piece) for piece in re.split(r"[,;\n，、]", words)]
    actions = [action for piece in pieces if (action := piece.strip(' ."。')) and not action.endswith(":")]
    return actions or [" ".join(words.split())]


def split_into_steps(stay: Entry, actions: list[str]) -> None:
    """Tile each hour of a stay with steps of 5 to 15 minutes. The actions share the stay's time, in their order."""
    stay.activity = ", ".join(actions)
    steps = []
    for hour in stay.parts:
        edges = [*range(hour.start, hour.end, LONGEST_STEP), hour.end]
        hour.parts = [Entry("step", a, b - a, stay.place, "", stay.room, stay.made) for a, b in pairwise(edges)]
        steps += hour.parts
    for i, step in enumerate(steps):
        step.activity = actions[i * len(actions) // len(steps)]
    for hour in stay.parts:
        hour.room, hour.activity = stay.room, ", ".join(dict.fromkeys(step.activity for step in hour.parts))


def remember(resident: Resident, stay: Entry, now: int) -> None:
    text = f"My plan for {resident.calls(stay.place)} at {hour_name(stay.start)}: {stay.activity}."
    resident.agent.memory.remember(text, moment(now), routine(resident), kind="plan")


def routine(resident: Resident) -> float:
    """The importance of a routine record, on the scale of this resident's memory."""
    return ROUTINE_IMPORTANCE * resident.agent.memory.preset.top / 10
