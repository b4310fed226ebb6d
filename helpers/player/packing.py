"""Records as one list in which nothing stands twice. page/records.js reads it back.

Prompts repeat their lines, and decisions their memories, so this is far smaller than plain JSON. Unlike compressed
bytes, it is the same on every machine, which keeps a notebook's saved output the same.
"""

from collections.abc import Mapping
from dataclasses import is_dataclass
from typing import Any

LIST, LINES, RECORD, PAIRS = range(4)


def pack(whole: Any) -> list[Any]:
    """Each entry is a plain value, or a kind and the places of earlier entries. The last entry is the whole."""
    places: dict[Any, int] = {}

    def place_of(value: Any) -> int:
        entry = entry_for(value)
        return places.setdefault((isinstance(entry, bool), entry), len(places))  # True would pass for 1

    def entry_for(value: Any) -> Any:
        if isinstance(value, str):
            return (LINES, *map(place_of, value.split("\n"))) if "\n" in value else str(value)
        if is_dataclass(value):
            return (RECORD, place_of(list(vars(value))), *map(place_of, vars(value).values()))
        if isinstance(value, Mapping):  # as pairs, since a script would put keys that look like numbers first
            return (PAIRS, *(place_of(part) for pair in value.items() for part in pair))
        if isinstance(value, list | tuple):
            return (LIST, *map(place_of, value))
        return value if value is None or isinstance(value, int) else float(f"{value:.10g}")

    place_of(whole)
    return [entry for _, entry in places]
