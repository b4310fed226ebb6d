"""Casts read from users' files."""

import re
from pathlib import Path

from helpers.files.tables import read_table
from helpers.mind.persona import Persona

RESERVED = ("no persona", "random walk", "self-avoiding walk", "moderator")


def read_cast(path: str | Path) -> list[Persona]:
    columns = {
        "name": ["full name", "persona", "agent"],
        "age": [],
        "gender": ["sex"],
        "traits": ["personality", "personality traits"],
        "backstory": ["back story", "description", "story", "bio", "background"],
    }
    cast: dict[str, Persona] = {}
    for row in read_table(path, columns, ["name", "age"]):
        name = " ".join(row["name"].split())
        if not name or name.casefold() in cast or name.casefold() in RESERVED:
            raise row.error(f"the name {name!r} is empty, repeated or kept for a control. Give each their own.")
        age = row.number("age", 18, 120)
        if age % 1:
            raise row.error(f"age is {row['age']}. Give whole years.")
        traits = tuple(trait.strip() for trait in re.split(r"[,;|\n]", row["traits"]) if trait.strip())
        if len(row["backstory"]) > 4000:
            raise row.error("the backstory is over 4,000 characters, and goes into every prompt. Shorten it.")
        cast[name.casefold()] = Persona(name, int(age), row["gender"], traits, row["backstory"])
    return list(cast.values())
