"""Casts that a model writes. Code draws the facts and asks; the name, the backstory and the traits are the model's."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from helpers.errors import InputError, UnusableReply
from helpers.files.text import shipped_or_own
from helpers.mind.casts import read_cast
from helpers.mind.demographics import AGES, EDUCATION, GENDERS, draw_people, pronouns
from helpers.mind.persona import RESERVED, Persona
from helpers.models import Model, Template
from helpers.settings import at_least

MAX_WORDS, TRIES = 150, 8
NAME = Template(
    "name for a person", "Invent a first name and a surname for this person: {facts}{taken}\nGive only the name."
)
BACKSTORY = Template(
    "backstory from facts",
    "Invent an ordinary person's life, in three short, plain sentences: {parts}. Be specific.\nThe person: {facts}",
)
PARTS = {
    "streets": "their work or school, their pastimes, and which streets they like and avoid",
    "community": "their work, their pastimes, and one peculiar habit",
}
CHARACTER = Template(
    "traits from a backstory",
    "Give three adjectives for this person's character, the last one a fault. Write only the three, with commas.\n"
    "{backstory}",
)


def write_cast(
    count: int,
    model: Model,
    seed: object = 0,
    *,
    recipe: str = "streets",
    topic: str = "",
    ages: Mapping[str, float] = AGES,
    genders: Mapping[str, float] = GENDERS,
    education: Mapping[str, float] = EDUCATION,
) -> list[Persona]:
    """People of any age, with drawn demographics, whose names, backstories and traits the model writes.

        write_cast(6, study.model, ages={"10-15": 1, "70-90": 1})

    `topic` is an interest that all share. The `community` recipe draws adults' ages and traits as Merlo 2023 does.
    """
    people = draw_people(count, seed, recipe=recipe, ages=ages, genders=genders, education=education)
    named = [
        replace(person, name=name, anonymous=False)
        for person, name in zip(people, write_names(people, model, seed), strict=True)
    ]
    stories = write_stories(named, model, seed, PARTS[recipe], topic)
    cast = [replace(person, backstory=story) for person, story in zip(named, stories, strict=True)]
    if recipe == "community":
        return cast
    return [
        replace(person, traits=traits) for person, traits in zip(cast, write_traits(cast, model, seed), strict=True)
    ]


def choose_cast(personas: int | str | Path, model: Model, seed: int = 0) -> list[Persona]:
    """A notebook's `personas`: `"default"` for the cast of notebook 03, a file, or a count.

    A count takes the first so many of that cast. Above its size, the model writes a new one.
    """
    if isinstance(personas, str | Path):
        return read_cast(shipped_or_own("walkers" if personas == "default" else personas, "casts"))
    if isinstance(personas, bool) or not isinstance(personas, int) or personas < 0:
        raise InputError(f'personas is {personas!r}. Give "default", a count, or the path of a file.')
    at_least(0, personas=personas)
    shipped = choose_cast("default", model) if personas else []
    return shipped[:personas] if personas <= len(shipped) else write_cast(personas, model, seed)


def facts_of(person: Persona, topic: str = "") -> str:
    """All that the model is told about someone whom it writes."""
    who = ", ".join(filter(None, [person.name, person.gender, f"aged {person.age}", *person.traits]))
    return " ".join([f"{who}.", *person.described(), *([f"Interest: {topic}."] if topic else [])])


def contradiction(person: Persona, story: str) -> str:
    """How a backstory departs from the drawn facts, as far as a rule can tell. Empty if it does not."""
    first_age = re.search(r"(\d+)[- ]years?[- ]old|\baged (\d+)\b", story)  # a later one may be a relative's
    if first_age and first_age.start() < len(person.name) + 20 and int(first_age[1] or first_age[2]) != person.age:
        return "another age"
    if any(int(years) > int(person.age or 0) for years in re.findall(r"\bfor (?:over )?(\d+) years", story)):
        return "more years than the age allows"
    used, own = set(re.findall(r"\b(?:he|she)\b", story.lower())), pronouns(person.gender)[0]
    if own != "they" and used and own not in used:
        return "another gender"
    return "too long" if len(story.split()) > MAX_WORDS else ""


def write_until(
    model: Model,
    count: int,
    ask: Callable[[int], str],
    keep: Callable[[int, str], str],
    what: str,
    seed: object,
    sentences: int = 0,
) -> list[str]:
    """A text for each of `count` prompts `ask(i)`. `keep(i, reply)` gives the text, or nothing to ask again."""
    kept: dict[int, str] = {}
    for attempt in range(TRIES):
        waiting = [i for i in range(count) if i not in kept]
        replies = model.write(
            [ask(i) for i in waiting],
            sentences=sentences,
            max_tokens=30 + 45 * sentences,
            temperature=0.9,
            replicate=[[seed, i, attempt] for i in waiting],
        )
        for i, reply in zip(waiting, replies, strict=True):
            if text := keep(i, reply):
                kept[i] = text
        if len(kept) == count:
            return [kept[i] for i in range(count)]
    raise UnusableReply(
        f"{model.name} wrote no usable {what} in {TRIES} tries (last: {replies[-1]!r}). Use a stronger model."
    )


def write_names(people: Sequence[Persona], model: Model, seed: object) -> list[str]:
    """A name of their own for each. One whose name is taken is asked about again, with the latest names ruled out."""
    taken: dict[str, str] = {}

    def ask(i: int) -> str:
        latest = ", ".join(list(taken.values())[-20:])
        return NAME(facts=facts_of(people[i]), taken=f"\nIt must be unlike these: {latest}." if taken else "")

    def keep(_: int, reply: str) -> str:
        name = name_in(reply)
        # In a small cast the first names differ too, since that is what people call each other.
        mark = (name.split(" ")[0] if len(people) <= 12 else name).casefold()
        if len(name) < 2 or mark in taken or name.casefold() in RESERVED:
            return ""
        taken[mark] = name
        return name

    return write_until(model, len(people), ask, keep, "new name", seed)


def name_in(reply: str) -> str:
    """The name that a reply gives, without a lead-in, a title or marks. Empty if it is more than a name."""
    bare = re.sub(r"(?i)^.*?(name is|name:)|\b(mr|mrs|ms|dr)\.", "", reply)
    words = re.findall(r"[^\s\d\"“”*_:;!?]+", re.split(r"[,(]", bare)[0].strip(" ."))
    return " ".join(words) if len(words) <= 4 else ""


def write_stories(people: Sequence[Persona], model: Model, seed: object, parts: str, topic: str) -> list[str]:
    def ask(i: int) -> str:
        return BACKSTORY(parts=parts, facts=facts_of(people[i], topic))

    def keep(i: int, reply: str) -> str:
        return "" if contradiction(people[i], reply) else " ".join(reply.split())

    return write_until(model, len(people), ask, keep, "backstory", seed, sentences=3)


def write_traits(cast: Sequence[Persona], model: Model, seed: object) -> list[tuple[str, ...]]:
    def ask(i: int) -> str:
        return CHARACTER(backstory=cast[i].backstory)

    def keep(_: int, reply: str) -> str:
        return ",".join(adjectives_in(reply))

    return [tuple(text.split(",")) for text in write_until(model, len(cast), ask, keep, "list of traits", seed)]


def adjectives_in(reply: str) -> list[str]:
    """The first three items of a list, without a lead-in such as "Ann is", numbers, or remarks in brackets."""
    bare = re.sub(r"^[^,]*(:|\bis\b|\bare\b)|\(.*?\)", "", reply.lower())
    items = [" ".join(item.strip(' "*-0123456789').split()) for item in re.split(r"[,;|.]|\b(?:and|but)\b", bare)]
    return [item for item in dict.fromkeys(items) if 0 < len(item.split()) <= 4][:3]
