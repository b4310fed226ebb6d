"""A decision in the words and figures that the page shows. Each figure is rounded once, here."""

import math
from dataclasses import dataclass, replace
from typing import Any

from helpers.mind import Decision, Hit
from helpers.player.records import Actor, Exit, Photo, Replay


@dataclass(frozen=True)
class Figure:
    text: str
    length: float  # of its bar, from 0 to 1


@dataclass(frozen=True)
class Option:
    label: str
    taken: bool
    model: Figure | None
    draw: Figure | None
    leads_to: str | None


@dataclass(frozen=True)
class Recalled:
    text: str
    note: str
    parts: list[Figure]  # recency, importance and relevance, if it was retrieved


@dataclass(frozen=True)
class Asked:
    system: str
    prompt: str
    recalled: list[Recalled]
    label: str
    chances: str
    photo: Photo | None


@dataclass(frozen=True)
class Card:
    at: float
    about: float | None
    kind: str
    answer: str
    question: str
    options: list[Option]
    how: str
    asked: list[Asked]


def as_shown(replay: Replay) -> dict[str, Any]:
    """The replay with a card for each decision."""
    actors = []
    for actor in replay.actors:
        cards: Any = [card(decision, actor, replay) for decision in actor.decisions]
        actors.append(replace(actor, decisions=cards, exits={}))
    return {name: value for name, value in vars(replay).items() if name != "dated"} | {"actors": actors}


def card(made: Decision, actor: Actor, replay: Replay) -> Card:
    exits = actor.exits.get(made.at, {})
    names = sorted(made.drawn_by or made.chances, key=lambda name: -(made.drawn_by or made.chances)[name])
    options = [
        Option(
            label(name, exits.get(name)),
            name == made.answer,
            percent(made.chances[name]) if made.chances else None,
            percent(made.drawn_by[name]) if made.drawn_by else None,
            exits[name].place if name in exits else None,
        )
        for name in names
    ]
    one_each = made.all_asked if made.one_by_one and made.chances else {}
    groups = sorted(one_each.items(), key=lambda pair: pair[0] != made.answer) or [("", made.questions)]
    asked = []
    for name, questions in groups:
        way = exits.get(name or made.answer)
        for number, question in enumerate(questions):
            chances = question if name and isinstance(question, dict) else {}
            asked.append(
                Asked(
                    question.prompt.system,
                    question.prompt.text,
                    [recalled(hit, replay) for hit in question.recalled],
                    "" if number else label(name, exits.get(name)),
                    ", ".join(f"{reply} {percent(chance).text}" for reply, chance in chances.items()),
                    way.photo if way and not number else None,
                )
            )
    answer = label(made.answer, exits.get(made.answer))
    return Card(made.at, made.about, made.kind, answer, "" if one_each else made.question, options, how(made), asked)


def label(option: str, way: Exit | None) -> str:
    return f"{option}, to {way.place}" if way else option


def how(made: Decision) -> str:
    """From the model's chances to the answer, in words."""
    if not made.chances:
        return "Drawn by the chances of a rule." if made.drawn_by else ""
    if not made.drawn_by:
        return "The likeliest answer was taken." if made.chances.get(made.answer) == max(made.chances.values()) else ""
    power = "" if made.sharpness == 1 else f", sharpened to the power {made.sharpness:g}"
    if made.one_by_one:
        joined = ", and its answers were joined into one chance" if len(made.questions) > len(made.chances) else ""
        way = f"Each option was asked about alone{joined}. The draw shares 100% among them by their odds{power}."
    else:
        way = f"Drawn by the model's chances{power}."
    was_luck = made.drawn_by[made.answer] < max(made.drawn_by.values())
    return f"{way} The draw did not fall on the likeliest." if was_luck else way


def percent(chance: float) -> Figure:
    """Whole percent, but for chances so near to 0 or 1 that it would hide them."""
    text = f"{chance:.0%}" if 0.01 <= chance <= 0.99 or chance in (0, 1) else f"{chance:.1%}"
    return Figure({"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text), round(chance, 2))


def recalled(hit: Hit, replay: Replay) -> Recalled:
    memory = hit.memory
    if math.isnan(memory.importance):  # a part of the page that is no memory
        return Recalled(memory.text, "", [])
    notes = [memory.kind, replay.dated(memory.created), f"rated {memory.importance:.1f}"]
    if math.isnan(hit.score):
        return Recalled(memory.text, " · ".join(filter(None, notes)), [])
    parts = [Figure(f"{part:.2f}", round(part, 2)) for part in (hit.recency, hit.importance, hit.relevance)]
    return Recalled(memory.text, " · ".join(filter(None, [*notes, f"score {hit.score:.2f}"])), parts)
