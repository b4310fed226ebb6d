"""A town's file: places with rooms and objects, roads, people, and the facts that a study traces."""

import re
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import networkx as nx
from pydantic import AfterValidator, Field, model_validator

from helpers.errors import InputError
from helpers.files.forms import Form, read_form
from helpers.files.text import shipped_or_own
from helpers.mind import Persona
from helpers.models.calls import sentence_ends

TICK = 5  # minutes; every time in a town is a multiple of it
DAY = 1440
NUMBERS = "two three four five six seven eight nine ten eleven twelve"  # "one" is seldom a time
CLOCK_WORDS = {word: n for n, word in enumerate(NUMBERS.split(), 2)} | {"noon": 12, "midday": 12, "midnight": 0}
UNSPACED = "[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]"  # Thai to Burmese, Khmer, Japanese and Chinese


def minute_of(clock: str) -> int:
    """The minutes from midnight to a time such as "17:30"."""
    match = re.fullmatch(r"([01]?\d|2[0-4]):([0-5][05])(:00)?", clock)
    if not match:
        raise ValueError(f"{clock!r} must be a time such as 17:30, on a multiple of {TICK} minutes")
    return int(match[1]) * 60 + int(match[2])


def spoken(minute: int) -> str:
    """A time as it is said, such as "5:30 pm"."""
    hour, past = divmod(minute % DAY, 60)
    return f"{hour % 12 or 12}{f':{past:02d}' if past else ''} {'am' if hour < 12 else 'pm'}"


def the(place: str) -> str:
    """A place as it is spoken of. A name with a capital takes no article."""
    return place if place[0].isupper() else f"the {place}"


def _clock(text: str) -> str:
    minute_of(text)
    return text


Clock = Annotated[str, AfterValidator(_clock)]
Text = Annotated[str, Field(min_length=1)]


class Place(Form):
    x: float
    y: float
    home: bool = False  # only its residents plan to go there
    rooms: dict[str, dict[str, str]] = Field(default={"main room": {}}, min_length=1)


class Person(Form):
    name: Text
    age: int | None = None
    gender: str = ""
    traits: list[str] = Field(default=[])
    home: str
    paragraph: Text
    attributes: dict[str, Any] = Field(default={})

    @property
    def sentences(self) -> list[str]:
        ends = [0, *sentence_ends(self.paragraph), len(self.paragraph)]
        return [text for a, b in pairwise(ends) if (text := self.paragraph[a:b].strip())]


class Fact(Form):
    name: str
    source: str = ""  # whose paragraph has it; a rumour or a happening needs none
    words: list[Text] = Field(min_length=1)
    question: str
    untrue: str = ""  # a question about something like it that never happened
    dull: bool = False  # it is traced for comparison, as something that should not travel

    def is_in(self, text: str) -> bool:
        """Whether a word of the text begins with one of the fact's. Chinese and the like match anywhere."""
        starts = [("" if re.match(UNSPACED, word) else r"(?<!\w)") + re.escape(word) for word in self.words]
        return bool(re.search("|".join(starts), text, re.IGNORECASE))


class Gathering(Form):
    fact: str
    place: str
    start: Clock
    end: Clock
    day: int = Field(default=1, ge=1)


class Happening(Form):
    at: Clock
    place: str
    object: str
    state: str
    day: int = Field(default=1, ge=1)


class Rumour(Form):
    at: Clock
    to: str
    text: Text
    day: int = Field(default=1, ge=1)


class Layout(Form):
    format: int = 1
    name: str
    wake: Clock = "08:00"
    sleep: Clock = "20:00"
    meet_every: int = Field(default=60, gt=0, multiple_of=TICK)  # minutes between chances to talk
    places: dict[str, Place] = Field(min_length=1, max_length=500)
    roads: list[tuple[str, str, Annotated[int, Field(gt=0)]]] = Field(default=[])
    people: list[Person] = Field(min_length=1, max_length=1000)
    facts: list[Fact] = Field(default=[])
    gathering: Gathering | None = None
    happenings: list[Happening] = Field(default=[])
    rumours: list[Rumour] = Field(default=[])

    @cached_property
    def graph(self) -> Any:
        graph: Any = nx.Graph()
        graph.add_nodes_from(self.places)
        graph.add_weighted_edges_from(self.roads)
        return graph

    @property
    def bedtime(self) -> int:
        """The minute at which the first day ends, which may be past midnight."""
        return self.minute(self.sleep)

    def minute(self, clock: str, day: int = 1) -> int:
        """A time of a day, as minutes from the first midnight. The small hours of a late day belong to that day."""
        late = minute_of(clock) <= minute_of(self.sleep) < minute_of(self.wake)
        return (day - 1 + late) * DAY + minute_of(clock)

    def end(self, until: str | None, day: int) -> int:
        """The minute at which a run stops: a time of a day, or with None its bedtime."""
        try:
            return self.minute(until or self.sleep, day)
        except ValueError as error:
            raise InputError(f"until: {error}.") from None

    def hours(self, day: int = 1) -> list[int]:
        """The minutes at which a day's hours start: on waking, and then on each hour."""
        wake = self.minute(self.wake, day)
        return [wake, *range(wake // 60 * 60 + 60, self.minute(self.sleep, day), 60)]

    def hours_in(self, text: str, day: int = 1) -> dict[str, int]:
        """A day's hours that a text may name, by a number in digits or in English, as {"5 pm": 1020}."""
        found = re.findall(r"\d+|[a-z]+", re.sub(r"(?<=\d)[:.]\d\d", "", text.lower()))
        numbers = {int(word) if word.isdecimal() else CLOCK_WORDS.get(word) for word in found}
        return {spoken(at): at for at in self.hours(day) if {at // 60 % 24, at // 60 % 12 or 12} & numbers}

    def hour_of(self, minute: int) -> int:
        """The start of the hour that a waking minute lies in."""
        return max(minute // 60 * 60, self.minute(self.wake, self.day_of(minute)))

    def end_of_hour(self, minute: int) -> int:
        """The end of the hour that a waking minute lies in."""
        return min(minute // 60 * 60 + 60, self.minute(self.sleep, self.day_of(minute)))

    def day_of(self, minute: int) -> int:
        """The day, counted from 1, that the town last woke to."""
        return (minute - minute_of(self.wake)) // DAY + 1

    def awake_from(self, minute: int) -> int:
        """This minute if the town is awake then, or else the one at which it next wakes."""
        since_waking = (minute - minute_of(self.wake)) % DAY
        return minute if since_waking < self.bedtime - minute_of(self.wake) else minute - since_waking + DAY

    def minutes(self, here: str, there: str) -> int:
        """By the shortest way, in whole ticks."""
        return int(-(-nx.dijkstra_path_length(self.graph, here, there) // TICK) * TICK)

    def personas(self, count: int | None = None) -> list[Persona]:
        """The first so many of the town's people, by default all, for `study.agents`. Their paragraphs stay here."""
        if count is not None and not 1 <= count <= len(self.people):
            raise InputError(f"agents is {count}, and {self.name} has {len(self.people)} people. Give 1 to that many.")
        return [Persona(p.name, p.age, p.gender, p.traits, attributes=p.attributes) for p in self.people[:count]]

    def open_to(self, home: str) -> dict[str, str]:
        """The public places and one home, by the words in which those who live there speak of them."""
        names = [name for name, place in self.places.items() if not place.home or name == home]
        return {"home" if self.places[name].home and "home" not in names else the(name): name for name in names}

    def room_of(self, place: str, thing: str) -> str | None:
        rooms = self.places[place].rooms if place in self.places else {}
        return next((room for room, things in rooms.items() if thing in things), None)

    @model_validator(mode="after")
    def _holds_together(self) -> "Layout":
        names = [person.name for person in self.people]
        used = [*(end for road in self.roads for end in road[:2]), *(person.home for person in self.people)]
        faults = [
            f"{p!r} is not among the places"
            for p in used + [g.place for g in [self.gathering] if g]
            if p not in self.places
        ]
        faults += [f"two people are called {name!r}" for name in names if names.count(name) > 1]
        knowers = [*(fact.source for fact in self.facts if fact.source), *(rumour.to for rumour in self.rumours)]
        faults += [f"{name!r} is not among the people" for name in knowers if name not in names]
        faults += [f"the {h.place} has no {h.object!r}" for h in self.happenings if not self.room_of(h.place, h.object)]
        if self.gathering and self.gathering.fact not in [fact.name for fact in self.facts]:
            faults.append(f"the gathering's fact {self.gathering.fact!r} is not among the facts")
        faults += self._untimely()
        if not faults and not nx.is_connected(self.graph):
            faults.append(f"no road leads to {min(min(nx.connected_components(self.graph), key=len))!r}")
        if faults:
            raise ValueError(faults[0])
        return self

    def _untimely(self) -> list[str]:
        wake = minute_of(self.wake)
        if not (wake < min(self.bedtime, DAY) and minute_of(self.sleep) <= DAY):
            return ["wake and sleep must be two different times, up to 24:00"]
        outside = f"lies outside the waking day, {self.wake} to {self.sleep}. Move it, or change wake or sleep"
        timed = [("happening", h.at) for h in self.happenings] + [("rumour", r.at) for r in self.rumours]
        faults = [f"the {what} at {at} {outside}" for what, at in timed if not wake <= self.minute(at) < self.bedtime]
        if event := self.gathering:
            if self.minute(event.end) <= self.minute(event.start):
                faults.append(f"the gathering must end after it starts; got {event.start} to {event.end}")
            if not wake <= self.minute(event.start) < self.bedtime:
                faults.append(f"the gathering at {event.start} {outside}")
        return faults


def read_town(name: str | Path) -> Layout:
    return read_form(shipped_or_own(name, "towns"), Layout)
