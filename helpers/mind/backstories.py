"""Choosing a cast, and checking what a model writes of a person. Notebook 03 has the questions."""

import re
from pathlib import Path

from helpers.errors import InputError
from helpers.files.text import shipped_or_own
from helpers.mind.casts import read_cast
from helpers.mind.demographics import draw_people, pronouns
from helpers.mind.persona import Persona
from helpers.models import Model
from helpers.notebooks import from_notebook
from helpers.settings import at_least

MAX_WORDS = 150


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
    if personas <= len(shipped):
        return shipped[:personas]
    return list(from_notebook("03").write_cast(draw_people(personas, seed), model, seed))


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


def name_in(reply: str) -> str:
    """The name that a reply gives, without a lead-in, a title or marks. Empty if it is more than a name."""
    bare = re.sub(r"(?i)^.*?(name is|name:)|\b(mr|mrs|ms|dr)\.", "", reply)
    words = re.findall(r"[^\s\d\"“”*_:;!?]+", re.split(r"[,(]", bare)[0].strip(" ."))
    return " ".join(words) if len(words) <= 4 else ""


def adjectives_in(reply: str) -> list[str]:
    """The first three items of a list, without a lead-in such as "Ann is", numbers, or remarks in brackets."""
    bare = re.sub(r"^[^,]*(:|\bis\b|\bare\b)|\(.*?\)", "", reply.lower())
    items = [" ".join(item.strip(' "*-0123456789').split()) for item in re.split(r"[,;|.]|\b(?:and|but)\b", bare)]
    return [item for item in dict.fromkeys(items) if 0 < len(item.split()) <= 4][:3]
