"""Casts that are folders of agents: ours, CS 222's, genagents', Smallville's or TinyTroupe's."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from helpers.errors import InputError
from helpers.files import identifiers
from helpers.files.records import flattened
from helpers.files.tables import full_name
from helpers.files.text import read_data, tell
from helpers.mind.persona import RESERVED, Persona, in_words
from helpers.mind.saving import FORMAT
from helpers.mind.scratch import read_persona, scratch_in
from helpers.settings import at_least

TROUPE = ".agent.json"  # how TinyTroupe's files end


def read_population(path: Path) -> list[Persona]:
    """The personas of the agents in a folder, in the order of their own folders' or files' names."""
    homes = _homes(path) if path.is_dir() else [path]
    at_least(1, people=len(homes))
    cast, seen = [], Counter(RESERVED)
    for home in homes:
        persona = _troupe_persona(home) if home.is_file() else read_persona(home) if scratch_in(home) else _ours(home)
        seen[persona.name.casefold()] += 1
        if (number := seen[persona.name.casefold()]) > 1:
            persona = replace(persona, name=f"{persona.name} {number}")
        cast.append(persona)
    if repeats := len(cast) + len(RESERVED) - len(seen):
        tell(path, f"put a number after each repeated name ({repeats} in all).")
    return screened(path, cast)


def screened(path: Path, cast: list[Persona]) -> list[Persona]:
    """The personas less their identifiers, by the rule for a table's columns."""
    columns: dict[str, list[str]] = {}
    for persona in cast:
        for name, value in persona.attributes.items():
            columns.setdefault(name, []).append(in_words(value))
    left = [name for name, values in columns.items() if identifiers.is_identifier(name, values)]
    texts = [text for name, values in columns.items() if name not in left for text in values]
    texts += [text for persona in cast for text in (persona.name, persona.backstory, *persona.traits)]
    changed = {text: after for text, after in zip(texts, identifiers.redact(texts), strict=True) if text != after}
    identifiers.report(path, left, len(changed))
    return [
        replace(
            persona,
            name=f"Person {number}" if persona.name in changed else persona.name,
            anonymous=persona.anonymous or persona.name in changed,
            traits=tuple(changed.get(trait, trait) for trait in persona.traits),
            backstory=changed.get(persona.backstory, persona.backstory),
            attributes={n: changed.get(in_words(v), v) for n, v in persona.attributes.items() if n not in left},
        )
        for number, persona in enumerate(cast, 1)
    ]


def _homes(folder: Path) -> list[Path]:
    if (folder / "personas").is_dir():  # one of Smallville's simulations
        folder = folder / "personas"
    if _is_an_agent(folder):
        return [folder]
    inside = sorted(each for each in folder.iterdir() if not each.name.startswith((".", "__")))
    homes = [each for each in inside if _is_an_agent(each)]
    if not homes:
        raise InputError(
            f"{folder} has no *{TROUPE}, nor a folder with a scratch.json or agent.json. Give a population or a table."
        )
    if strays := [each.name for each in inside if each.is_dir() and not _is_an_agent(each)]:
        tell(folder, f"left {', '.join(strays)}, with no scratch.json or agent.json.")
    return homes


def _is_an_agent(path: Path) -> bool:
    return bool(scratch_in(path)) or (path / "agent.json").is_file() or (path.is_file() and path.name.endswith(TROUPE))


def _ours(home: Path) -> Persona:
    try:
        return Persona(**read_data(home / "agent.json", FORMAT)["persona"])
    except (KeyError, TypeError):
        raise InputError(f"{home / 'agent.json'} holds no persona. Save the agent again.") from None


def _troupe_persona(file: Path) -> Persona:
    """Its traits are whole sentences, so they stay an attribute, as does all but the name, the age and the gender."""
    data = read_data(file)
    if not isinstance(data, dict) or not isinstance(data.get("persona"), dict):
        raise InputError(f"{file.name} has no `persona` with named fields. Save the agent again.")
    facts: dict[str, Any] = {full_name(name): value for name, value in flattened(data["persona"]) if in_words(value)}
    name, age, gender = (in_words(facts.pop(field, "")) for field in ("name", "age", "gender"))
    years = int(age) if age.isdecimal() and len(age) <= 3 else age or None
    return Persona(name or file.name.removesuffix(TROUPE), years, gender, attributes=facts)
