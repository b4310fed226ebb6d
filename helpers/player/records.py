"""What the player shows, as plain records. Times are numbers on the replay's clock, and all else goes by name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from helpers.errors import InputError
from helpers.mind import Decision, Hit, Preset
from helpers.models import Prompt


@dataclass(frozen=True)
class Place:
    """A point of the map, with x to the east and y to the north. `kind` says how it is drawn."""

    name: str
    x: float
    y: float
    kind: Literal["building", "home", "green", "corner", "node"] = "building"


@dataclass(frozen=True)
class Span:
    """A stretch of time that is played, such as a day. What lies between two is skipped."""

    start: float
    end: float
    name: str = ""


@dataclass(frozen=True)
class Photo:
    """A picture as a `data:` address, and whose it is."""

    address: str
    credit: str = ""


@dataclass(frozen=True)
class Exit:
    """An option that is a way to go: where it leads, and what is seen down it."""

    place: str
    photo: Photo | None = None


@dataclass(frozen=True)
class Question:
    """A prompt of your own, for the `questions` of a `Decision` that you make by hand."""

    system: str
    text: str
    recalled: Sequence[Hit] = ()

    @property
    def prompt(self) -> Prompt:
        return Prompt(self.text, self.system)


@dataclass(frozen=True)
class Series:
    """A number or a text that changes: times, and its value from then on. With no `who`, it is the world's.

    `options` are the values that it could have taken, in order.
    """

    name: str
    points: Sequence[tuple[float, float | str]]
    who: str = ""
    options: Sequence[float | str] = ()


@dataclass(frozen=True)
class Plan:
    """A part of an actor's plan, from when it was `made` until it was `dropped`, if it ever was."""

    start: float
    end: float
    place: str
    activity: str
    made: float = 0
    dropped: float | None = None


@dataclass(frozen=True)
class Actor:
    """Someone on the map. `track` holds times and places, and between two the actor moves in a straight line.

    `doing` holds times and what was done from then on. The actors of one `group` share a colour. `exits` has the
    options of the decision at each time, where those are ways to go. `film` holds times, and the pictures that stand
    in the place of a map from then on.
    """

    name: str
    track: Sequence[tuple[float, str]]
    about: str = ""
    doing: Sequence[tuple[float, str]] = ()
    plan: Sequence[Plan] = ()
    decisions: Sequence[Decision] = ()
    group: str = ""
    scoring: str = ""  # how a memory's score is made of its three parts
    exits: Mapping[float, Mapping[str, Exit]] = field(default_factory=dict)
    film: Sequence[tuple[float, Sequence[Photo]]] = ()


@dataclass(frozen=True)
class Line:
    """What someone said, and from when."""

    at: float
    speaker: str
    words: str


@dataclass(frozen=True)
class Talk:
    """Lines that are spoken in one place. The last one lasts `until`."""

    place: str
    people: Sequence[str]
    lines: Sequence[Line]
    until: float


@dataclass(frozen=True)
class Event:
    """Anything else that is worth a line, such as a change of plan. `who` is an actor, or empty."""

    at: float
    who: str
    title: str
    text: str = ""


@dataclass(frozen=True)
class Telling:
    """`who` came to know a fact, from a `teller` in these `words`, or with no teller from the start."""

    at: float
    who: str
    teller: str = ""
    words: str = ""


@dataclass(frozen=True)
class Fact:
    """A piece of news and its way from one actor to the next. `note` says how it was traced."""

    name: str
    tellings: Sequence[Telling]
    note: str = ""


@dataclass(frozen=True)
class Replay:
    """A whole run. Its `clock` counts minutes from a midnight, or steps.

        places = [Place("mill", 0, 0), Place("inn", 1, 0)]
        ada = Actor("Ada", track=[(600, "mill"), (630, "mill"), (640, "inn")])
        watch(study, Replay("A morning", places, [("mill", "inn")], [ada], [Span(600, 720)]))

    A map that is not `to_scale` is stretched to fill the screen. With `trails`, each actor draws its way. With no
    `places`, a table of the decisions stands for the map. Each name among the `series` gets a chart, and the actors
    take their colours from the one named `colour`.
    """

    title: str
    places: Sequence[Place]
    roads: Sequence[tuple[str, str]]
    actors: Sequence[Actor]
    spans: Sequence[Span]
    talks: Sequence[Talk] = ()
    events: Sequence[Event] = ()
    facts: Sequence[Fact] = ()
    clock: Literal["minutes", "steps"] = "minutes"
    to_scale: bool = False
    trails: bool = False
    note: str = ""
    series: Sequence[Series] = ()
    colour: str = ""
    steps: Sequence[str] = ()  # the name of each step from 0, where it is not "step N"
    pace: float = 0.6  # steps that play in a second
    titles: Mapping[str, str] = field(default_factory=dict)  # for the kinds of decision
    asides: Sequence[str] = ()  # kinds that are listed, but never count as the current decision
    dated: Callable[[datetime], str] = lambda made: ""  # says when a memory was made

    def __post_init__(self) -> None:
        if not (self.actors and all(actor.track or not self.places for actor in self.actors)):
            raise InputError("A replay needs one actor or more, each with a time and a place in its track.")
        if not (self.spans and all(span.start < span.end for span in self.spans)):
            raise InputError("A replay needs one span or more, each of which ends after it starts.")
        actors = [actor.name for actor in self.actors]
        if len(set(actors)) < len(actors):
            raise InputError(f"Two actors are called {max(actors, key=actors.count)!r}. Give each a name of its own.")
        _all_among("places", [place.name for place in self.places], self._places_named())
        _all_among("actors", actors, self._actors_named())

    def _places_named(self) -> list[str]:
        named = [end for road in self.roads for end in road] + [talk.place for talk in self.talks]
        for actor in self.actors:
            named += [place for _, place in actor.track]
            named += [way.place for exits in actor.exits.values() for way in exits.values()]
        return named

    def _actors_named(self) -> list[str]:
        named = [each.who for each in self.events if each.who] + [each.who for each in self.series if each.who]
        for talk in self.talks:
            named += [*talk.people, *(line.speaker for line in talk.lines)]
        for fact in self.facts:
            named += [name for telling in fact.tellings for name in (telling.who, telling.teller) if name]
        return named


def _all_among(kind: str, known: Sequence[str], named: Sequence[str]) -> None:
    if unknown := set(named) - set(known):
        raise InputError(f"{min(unknown)!r} is not among the replay's {kind}. Add it, or correct the name.")


def scoring(preset: Preset) -> str:
    """How a memory's score is made, in words."""
    parts = [f"{getattr(preset, part):g} × {part}" for part in ("recency", "importance", "relevance")]
    return f"score = {' + '.join(parts)}"
