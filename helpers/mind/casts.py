"""Casts read from users' tables, and from folders of agents."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from helpers.errors import InputError
from helpers.files.identifiers import redact
from helpers.files.tables import MISSING, Row, Table, full_name, read_table
from helpers.files.text import existing
from helpers.mind.persona import RESERVED, Persona
from helpers.mind.populations import TROUPE, read_population
from helpers.settings import MOST

MAX_NAME, MAX_BACKSTORY, MAX_ATTRIBUTE, MAX_PERSONA = 200, 4_000, 10_000, 50_000  # characters

# The columns that can give each field. The first that a table has is taken, and any other is an attribute.
FIELDS = {
    "name": (
        "name",
        "full_name",
        "fullname",
        "realname",
        "real_name",
        "first_name",
        "firstname",
        "given_name",
        "name_full",
        "name_first",
        "name_given",
    ),
    "surname": ("surname", "last_name", "lastname", "family_name", "name_last", "name_family"),
    "age": ("age", "age_band", "age_group", "age_range"),
    "gender": ("gender", "sex"),
    "backstory": ("backstory", "back_story", "persona", "description", "story", "biography", "bio", "background"),
    "anonymous": ("anonymous",),
}
TRAITS = r"(personality|(personality_)?traits?)_?\d*"
LABELS = ("id", "pid", "respondent", "respondent_id", "participant", "participant_id")  # of people with no names
USUAL = ("group", "party", "income", "occupation", "education", "region", "country", "personality", "agent")
COLUMNS: dict[str, tuple[()]] = dict.fromkeys(
    ["name", "id", "age", "gender", "traits", "backstory", *sum(FIELDS.values(), ()), *LABELS, *USUAL], ()
)
BAND = (
    r"((under|over|below|above|less than|more than|[<>≤≥]=?) ?\d+|\d+ ?(-|–|—|to) ?\d+|\d+ ?(\+|'?s)"
    r"|\d+( years)? (and|or) (over|older|above|up|more|under|younger))( years( old)?)?"
)
THOUSANDS = r"-?[1-9]\d{0,2}(,\d{3}|\.\d\d0)"  # 31,000 and 31.000 may not be 31, so such a column stays as typed
UNKNOWN = (MISSING - {"none"}) | {"#div/0!", "#value!", "#ref!"}  # "none" is an answer, as for a religion


def read_cast(path: str | Path) -> list[Persona]:
    """The people in a table, or in a population: a folder with a folder for each agent.

        read_cast("panel.csv")[0].attributes["party"]

    Any column that is not a name, age, gender, trait or backstory becomes an attribute.
    """
    path = Path(os.path.expanduser(path))
    if os.path.isdir(path) or path.name.endswith(TROUPE):
        return [_within_limits(persona, path) for persona in read_population(path)]
    rows = read_table(existing(path, holds="design"), COLUMNS, [])
    _check_count(rows)
    ids = [row[label] for row in rows] if (label := _fields(rows).get("label", "")) else []
    rows = rows.screened(keep=[label] if ids and redact(ids) == ids else [])  # tables need it, and no prompt shows it
    cast = cast_from(rows)
    rows.report(used=[name for name in rows.header.names if not _is_index(name)])
    return cast


def cast_from(rows: Table) -> list[Persona]:
    """A persona for each row of a table that has been read and screened."""
    _check_count(rows)
    fields = _fields(rows)
    traits = [name for name in rows.header.names if re.fullmatch(TRAITS, name)]
    attributes = _attributes(rows, taken=[*fields.values(), *traits])
    in_years = any(row[fields.get("age", "?")].isdecimal() for row in rows)
    named = any(row[fields[field]] for field in ("name", "surname") if field in fields for row in rows)
    cast: dict[str, Persona] = {}
    for i, row in enumerate(rows):
        cell = {field: row[fields[field]] if field in fields else "" for field in (*FIELDS, "label")}
        name = " ".join(f"{cell['name']} {cell['surname']}".split())
        anonymous = not named or cell["anonymous"].lower() in ("true", "yes", "1")
        if not (name or anonymous):
            raise row.error("the name is empty, though others have one. Give one, or remove the row.")
        if i == len(rows) - 1 and name.casefold() in ("total", "totals", "sum", "mean", "average"):
            raise row.error(f"{name!r} seems to be a row of totals, and not a person. Remove it.")
        label = cell["label"] or str(i + 1)
        name = name or (f"Person {label}" if label.isdecimal() else label)
        if name.casefold() in cast or name.casefold() in RESERVED:
            raise row.error(f"the name {name!r} is repeated or kept for a control. Give each their own.")
        if len(cell["backstory"]) > MAX_BACKSTORY:
            raise row.error(f"the backstory is over {MAX_BACKSTORY:,} characters, and goes into every prompt. Cut it.")
        listed = [part.strip(" .") for column in traits for part in re.split(r"[,;|\n]", row[column])]
        cast[name.casefold()] = Persona(
            name,
            _age(row, fields["age"], in_years) if "age" in fields else None,
            "" if cell["gender"].lower() in UNKNOWN else cell["gender"],
            [trait for trait in listed if trait],
            cell["backstory"],
            {title: values[i] for title, values in attributes.items() if values[i] is not None},
            anonymous,
        )
    return [_within_limits(persona, rows.header.path) for persona in cast.values()]


def _check_count(rows: Table) -> None:
    if len(rows) > MOST["people"]:
        raise InputError(f"{rows.header.path.name} is over the limit of {MOST['people']:,} people. Take a sample.")


def _within_limits(persona: Persona, path: Path) -> Persona:
    parts = {"age": persona.age, "gender": persona.gender, "traits": persona.traits, **persona.attributes}
    lengths = {name: len(str(value)) for name, value in parts.items()}
    longest = max(lengths, key=lengths.__getitem__)
    for what, length, limit in [
        ("name", len(persona.name), MAX_NAME),
        (longest, lengths[longest], MAX_ATTRIBUTE),
        ("whole description", sum(lengths.values()) + len(persona.backstory), MAX_PERSONA),
    ]:
        if length > limit:
            cause = f"the {what} of {persona.name[:40]} is over {limit:,} characters, and goes into every prompt"
            raise InputError(f"{path.name}: {cause}. Shorten it.")
    return persona


def _fields(rows: Table) -> dict[str, str]:
    """The column that gives each field."""
    present = list(rows.header.names)
    fields: dict[str, str] = {}
    if not set(FIELDS["name"]) & set(present):
        for column in ("persona", "agent"):  # these hold a name in some projects, and a paragraph in others
            if column in present and all(_could_be_a_name(row[column]) for row in rows):
                fields["name"] = column
                present.remove(column)
                break
    for field, columns in FIELDS.items():
        if found := [column for column in columns if column in present]:
            fields[field] = found[0]
    if "name" in fields and "surname" in fields:
        name, surname = fields["name"], fields["surname"]
        if all(f" {row[name]}".endswith(f" {row[surname]}") for row in rows):  # the name already holds it
            del fields["surname"]
    labels = [column for column in LABELS if column in present and len({row[column] for row in rows}) == len(rows)]
    if labels and not {"name", "surname"} & set(fields):
        fields["label"] = labels[0]
    return fields


def _could_be_a_name(text: str) -> bool:
    words = text.split()
    return len(words) <= 5 and len(text) <= 60 and not (len(words) > 2 and words[-1].islower())


def _age(row: Row, column: str, in_years: bool) -> int | str | None:
    """Whole years, a band, or nothing. A word such as "young" counts as a band only where nobody has years."""
    text = " ".join(row[column].split())
    if row.blank(column):
        return None
    if re.fullmatch(BAND, text.lower()) or not (in_years or re.search(r"\d", text)):
        return text
    if years := re.fullmatch(r"(\d+) ?(years?|yrs?)( old)?", text.lower()):
        row = replace(row, cells={column: years[1]})
    age = row.number(column, 0, 120)
    if age % 1:
        raise row.error(f"age is {text}. Give whole years, or a band such as 18-29.")
    return int(age)


def _is_index(name: str) -> bool:
    """Whether a column has no title, like the row numbers that pandas and R save."""
    return bool(re.fullmatch(r"(unnamed_\d+(#\d+)?)?", name))


def _attributes(rows: Table, taken: list[str]) -> dict[str, list[Any]]:
    """Each further column's values, which are numbers or flags only if the whole column is."""
    attributes = {}
    for column, title in zip(rows.header.names, rows.header.titles, strict=True):
        if column in taken or _is_index(column):
            continue
        if "#" in column or full_name(title) in attributes:
            raise InputError(f"{rows.header.path.name} has two columns called {title!r}. Rename one.")
        texts = [row[column] for row in rows if row[column].lower() not in UNKNOWN]
        values: dict[str, Any] = {text: text for text in texts}
        point = r"\." if rows.header.separator == "," else "[.,]"
        plain = all(re.fullmatch(rf"-?(0|[1-9]\d{{0,14}})({point}\d+)?", text) for text in texts)
        if plain and not any(re.fullmatch(THOUSANDS, text) for text in texts):
            numbers = {text: float(text.replace(",", ".")) for text in texts}
            values = {text: int(number) if number.is_integer() else number for text, number in numbers.items()}
        elif all(text.lower() in ("true", "false") for text in texts):
            values = {text: text.lower() == "true" for text in texts}
        attributes[full_name(title)] = [values.get(row[column]) for row in rows]
    return attributes
