"""A persona as the scratch.json of CS 222, genagents and Smallville, and back."""

import re
from pathlib import Path
from typing import Any

from helpers.errors import InputError
from helpers.files.text import read_data
from helpers.mind.persona import Persona

# The course's code reads every one of these, and converts the numbers.
TEXTS = (
    "first_name", "last_name", "sex", "census_division", "political_ideology", "political_party", "education", "race",
    "ethnicity", "address", "fact_sheet", "speech_pattern", "self_description", "private_self_description",
)  # fmt: skip
NUMBERS = ("age", "annual_income", "extraversion", "agreeableness", "conscientiousness", "neuroticism", "openness")
IN_WORDS = "_in_words"  # ends the field that keeps a value such as "65+", where the course needs a number


class _Name(str):
    """A name that knows where its first name ends, as in "Mary Ann Lee"."""

    parts = ("", "")


def scratch_in(folder: Path) -> Path | None:
    """An agent folder's scratch.json, if it has one."""
    files = [folder / "scratch.json", folder / "bootstrap_memory" / "scratch.json"]
    return next((file for file in files if file.is_file()), None)


def read_persona(folder: Path) -> Persona:
    """Who another project's agent is. Fields that a persona has no place for become its attributes."""
    file = scratch_in(folder)
    scratch = read_data(file, None) if file else {}
    meta = read_data(folder / "meta.json", None) if (folder / "meta.json").is_file() else {}
    if not isinstance(scratch, dict) or not isinstance(meta, dict):
        raise InputError(f"{folder}: scratch.json and meta.json must each hold named fields. See docs/formats.md.")
    filled = meta.get("filled", {})
    rest = {key: value for key, value in scratch.items() if key not in filled or filled[key] != value}
    for key in NUMBERS:
        if key not in rest:
            rest = {key if other == key + IN_WORDS else other: value for other, value in rest.items()}
    first, last = (str(rest.pop(key, "") or "") for key in ("first_name", "last_name"))
    name = _Name(rest.pop("name", "") or f"{first} {last}".strip() or folder.resolve().name)
    name.parts = (first, last)
    age = str(rest.pop("age", "") or "").removesuffix(".0")
    gender = str(rest.pop("gender", "") or rest.pop("sex", "") or "")
    listed = rest.pop("traits", None) or rest.pop("innate", None) or []
    traits = ",".join(map(str, listed if isinstance(listed, list) else [listed])).split(",")
    story = str(rest.pop("backstory", "") or "")
    if "learned" in rest:  # Smallville keeps the state of its simulation in the same file
        story, rest = " ".join(str(rest[key]) for key in ("learned", "currently", "lifestyle") if rest.get(key)), {}
    traits = [trait.strip() for trait in traits if trait.strip()]
    anonymous = bool(meta.get("anonymous"))
    return Persona(name, int(age) if age.isdecimal() else age or None, gender, traits, story, rest, anonymous)


def as_scratch(persona: Persona) -> tuple[dict[str, Any], dict[str, Any]]:
    """All that is known of a persona, and stand-ins for the other fields that the course's code reads."""
    first, _, last = persona.name.partition(" ")
    if isinstance(persona.name, _Name) and " ".join(persona.name.parts).strip() == persona.name:
        first, last = persona.name.parts
    own = {"age": persona.age, "traits": ", ".join(persona.traits), "backstory": persona.backstory}
    own["gender" if "sex" in persona.attributes else "sex"] = persona.gender
    facts = {"first_name": first, "last_name": last} | {key: value for key, value in own.items() if value}
    known = {}
    for key, value in (facts | dict(persona.attributes)).items():
        worded = key in NUMBERS and not re.fullmatch(r"-?\d+(\.\d+)?", str(value))
        known[key + IN_WORDS if worded else key] = value
    youngest = re.search(r"\d+", str(persona.age))
    stand_ins = dict.fromkeys(TEXTS, "") | dict.fromkeys(NUMBERS, 0.0) | {"age": int(youngest[0]) if youngest else 0}
    # The course's prompts show this field, and none that the course does not know.
    unseen = Persona(attributes={key: value for key, value in known.items() if key not in (*stand_ins, "backstory")})
    stand_ins["self_description"] = " ".join([persona.backstory, *unseen.described()]).strip()
    return known, {key: value for key, value in stand_ins.items() if key not in known}
