"""The lines of a journal or a recording, each of which holds one call. docs/formats.md has the format."""

import json
import re
import sys
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from helpers.errors import InputError

FORMAT = 1
Entry = dict[str, Any]
_ENCODER = json.JSONEncoder(separators=(",", ":"))
_HEAD = re.compile(rb'\{"format":%d,"key":"([0-9a-f]+)","model":"([ !#-\[\]-~]*)"' % FORMAT)


def line_of(entry: Entry) -> bytes:
    """An entry as it is stored."""
    return _ENCODER.encode(entry).encode() + b"\n"


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is no answer")


_DECODER = json.JSONDecoder(parse_constant=_refuse)


def entry_of(line: bytes, origin: object = "A journal") -> Entry | None:
    """What a line holds, or None if it is torn or damaged."""
    try:
        entry: Entry = _DECODER.decode(line.decode("utf-8-sig"))
        key, version, _ = entry["key"], entry["format"], entry["answer"]
    except (ValueError, KeyError, TypeError):
        return None
    if not isinstance(version, int | float):
        return None
    if version > FORMAT:
        raise InputError(f"{origin} has journal format {version}; this flaneur reads {FORMAT}. Upgrade flaneur.")
    whole = isinstance(key, str) and isinstance(entry.get("model"), str) and isinstance(entry.get("ask"), dict)
    return entry if whole and entry["answer"] is not None and "method" in entry else None


def names_in(line: bytes, origin: object) -> tuple[str, str] | None:
    """A line's key and model. They open each line that we write, so the rest is not read, and may prove torn."""
    if head := _HEAD.match(line):
        return head[1].decode(), head[2].decode()
    entry = entry_of(line, origin)
    return (entry["key"], entry["model"]) if entry else None


def first_whole(lines: Iterable[bytes]) -> Entry | None:
    """The first entry among the lines that is neither torn nor damaged."""
    return next(filter(None, map(entry_of, lines)), None)


def compact(part: Any) -> Any:
    """An equal entry that shares its texts with others, so that a persona is held once and not for every call."""
    kind = type(part)
    if kind is dict:
        return {sys.intern(name): value if type(value) is float else compact(value) for name, value in part.items()}
    if kind is list:
        return _shared(*part) if {*map(type, part)} <= {str, int} else [compact(value) for value in part]
    return sys.intern(part) if kind is str else part


@lru_cache(4096)
def _shared(*items: str | int) -> list[str | int]:
    """One list for all the calls with these options, or these counts of tokens."""
    return list(items)


def without_prompt(entry: Entry) -> Entry:
    """The form in which a private call is recorded. It still replays, since the key is a hash of the prompt."""
    return entry | {"ask": {"verb": entry["ask"]["verb"], "private": True}}


class Lines:
    """Lines held in memory, by key and by model. Each is parsed only when it is asked for."""

    def __init__(self) -> None:
        self.by_key: dict[str, list[bytes]] = {}
        self.by_model: dict[str, list[bytes]] = {}

    def add(self, line: bytes, origin: object) -> None:
        """Hold a line of the file `origin`."""
        if names := names_in(line, origin):
            self.by_key.setdefault(names[0], []).append(line)
            self.by_model.setdefault(names[1], []).append(line)

    def find(self, key: str) -> Entry | None:
        """The first answer to a call."""
        return first_whole(self.by_key[key]) if key in self.by_key else None

    def example(self, model: str) -> Entry | None:
        """Any answer of a model."""
        return first_whole(self.by_model.get(model, ()))
