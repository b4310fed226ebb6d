"""A town's file: places with rooms and objects, roads, people, and the facts that a study traces."""

import re
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import networkx as nx
from pydantic import AfterValidator, Field, model_validator

from helpers.files.forms import Form, read_form
from helpers.files.text import shipped_or_own

TICK = 5  # minutes; every time in a town is a multiple of it
DAY = 1440


def minute_of(clock: str) -> int:
    match = re.fullmatch(r"([01]?\d|2[0-4]):([0-5][05])(:00)?", clock)
    if not match:
        raise ValueError(f"{clock!r} must be a time such as 17:30, on a multiple of {TICK} minutes")
    return int(match[1]) * 60 + int(match[2])


def spoken(minute: int) -> str:
    hour, past = divmod(minute % DAY, 60)
    return f"{hour % 12 or 12}{f':{past:02d}' if past else ''} {'am' if hour < 12 else 'pm'}"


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


class Fact(Form):
    name: str
    source: str
    words: list[Text] = Field(min_length=1)
    question: str

    def is_in(self, text: str) -> bool:
        return any(re.search(rf"\b{re.escape(word)}", text, re.IGNORECASE) for word in self.words)


class Gathering(Form):
    fact: str
    place: str
    start: Clock
    end: Clock


class Happening(Form):
    at: Clock
    place: str
    object: str
    state: str


class Layout(Form):
    format: int = 1
    name: str
    wake: Clock = "08:00"
    sleep: Clock = "20:00"
    places: dict[str, Place] = Field(min_length=1, max_length=500)
    roads: list[tuple[str, str, Annotated[int, Field(gt=0)]]] = Field(default=[])
    people: list[Person] = Field(min_length=1, max_length=1000)
    facts: list[Fact] = Field(default=[])
    gathering: Gathering | None = None
    happenings: list[Happening] = Field(default=[])

    @cached_property
    def graph(self) -> Any:
        graph: Any = nx.Graph()
        graph.add_nodes_from(self.places)
        graph.add_weighted_edges_from(self.roads)
        return graph

    def minutes(self, here: str, there: str) -> int:
        """By the shortest way, in whole ticks."""
        return int(-(-nx.dijkstra_path_length(self.graph, here, there) // TICK) * TICK)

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
        faults += [
            f"the source {fact.source!r} is not among the people" for fact in self.facts if fact.source not in names
        ]
        faults += [f"the {h.place} has no {h.object!r}" for h in self.happenings if not self.room_of(h.place, h.object)]
        if self.gathering and self.gathering.fact not in [fact.name for fact in self.facts]:
            faults.append(f"the gathering's fact {self.gathering.fact!r} is not among the facts")
        if not minute_of(self.wake) < minute_of(self.sleep) <= DAY:
            faults.append("wake must come before sleep, on the same day")
        if not faults and not nx.is_connected(self.graph):
            faults.append(f"no road leads to {min(min(nx.connected_components(self.graph), key=len))!r}")
        if faults:
            raise ValueError(faults[0])
        return self


def read_town(name: str | Path) -> Layout:
    return read_form(shipped_or_own(name, "towns"), Layout)
