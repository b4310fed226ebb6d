"""Records in JSON, JSON Lines or YAML, each flattened to named values."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from helpers.errors import InputError
from helpers.files.text import parse_json, read_data, read_text

ENDINGS = (".json", ".jsonl", ".ndjson", ".yaml", ".yml")


def read_records(path: Path) -> list[dict[str, Any]]:
    """The file's one list of records, which may stand under a key."""
    data = _json_lines(path) if path.suffix.lower() in (".jsonl", ".ndjson") else read_data(path, holds="rows")
    if isinstance(data, dict) and {"age", "gender", "backstory"} & set(data):  # one person, whose lists are no people
        data = [data]
    lists = [value for value in data.values() if isinstance(value, list)] if isinstance(data, dict) else [data]
    if len(lists) != 1 or not isinstance(lists[0], list) or not all(isinstance(r, dict) for r in lists[0]):
        raise InputError(f"{path.name} must hold one list of records, each with named fields.")
    return [dict(flattened(record)) for record in lists[0]]


def flattened(record: dict[Any, Any], within: str = "") -> Iterator[tuple[str, Any]]:
    """{"job": {"title": "baker"}} has the field "job title". A list becomes one text."""
    for key, value in record.items():
        name = f"{within} {str(key).strip().casefold().replace('_', ' ')}".strip()
        if isinstance(value, dict):
            yield from flattened(value, name)
        elif name.endswith("traits") and isinstance(value, list) and value and all(map(_label, value)):
            yield name, _in_words([trait[_label(trait)] for trait in value])
            yield f"{name} in full", _in_words(value) if any(len(trait) > 1 for trait in value) else None
        else:
            yield name, _in_words(value) if isinstance(value, list) else value


def _label(item: Any) -> str:
    """The field that says what a listed record is, if it has one."""
    return next((key for key in ("name", "trait", "label", "title") if isinstance(item, dict) and key in item), "")


def _in_words(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_in_words, value))
    if not isinstance(value, dict):
        return "" if value is None else str(value).strip()
    label = _label(value)
    rest = ", ".join(f"{name}: {_in_words(part)}" for name, part in value.items() if name != label)
    return f"{_in_words(value[label])} ({rest})".removesuffix(" ()") if label else rest


def _json_lines(path: Path) -> list[Any]:
    records = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            records += [parse_json(line)] if line.strip() else []
        except InputError as error:
            raise InputError(f"{path.name}, row {number}: {error} Put one record a line.") from None
    return records
