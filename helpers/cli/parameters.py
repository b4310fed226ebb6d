"""Check what is passed to a notebook before it starts: papermill itself only warns.

A parameter takes values of its default's kind. Where that is not all, its comment opens with the kinds and a colon:

    members = 10  # count or path: how many, or a file of your own
    sight = "pixels"  # "pixels" or "description": what the rater is given
"""

import ast
import difflib
import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from helpers.errors import InputError
from helpers.files.text import parse_yaml
from helpers.notebooks import all_notebooks, code_cells, find_notebook

__all__ = ["all_notebooks", "checked", "defaults", "find_notebook"]

KINDS: dict[str, type] = {
    "flag": bool,
    "count": int,
    "number": float,
    "text": str,
    "path": str,
    "list": list,
    "paths": list,
    "mapping": dict,
}
WORDS = {
    "flag": "true or false",
    "count": "a whole number",
    "number": "a number",
    "text": "text",
    "path": "a path",
    "list": "a list such as [a, b]",
    "paths": "a list of paths",
    "mapping": "a mapping such as {a: 1}",
}
# What these names take in any notebook whose comment does not say.
USUAL = {
    "mode": '"auto" or "replay" or "fresh"',
    "max_calls": "count",
    "budget_usd": "number",
    "price": "list or mapping",
    "personas": "count or path",
    "branch_at": "count",
    "new_rules": "list",
}
FILES = ("world", "scenes", "photos", "human_ratings", "town", "scenarios", "human_traces")
_KIND = rf'(?:{"|".join(KINDS)}|None|"[^"]*")'
DECLARATION = re.compile(rf"#\s*({_KIND}(?:(?:,| or|, or) {_KIND})*):")


class Parameter(NamedTuple):
    """One line of a parameters cell. A kind is a key of KINDS, None, or one permitted text in quotes."""

    name: str
    default: Any
    kinds: list[str]


def declared(notebook: Path) -> dict[str, Parameter]:
    """The parameters of a notebook, by name."""
    source = "\n".join(code_cells(notebook, "parameters"))
    try:
        lines = [line for line in ast.parse(source).body if isinstance(line, ast.Assign)]
        values = [ast.literal_eval(line.value) for line in lines]
    except (ValueError, SyntaxError) as error:
        raise InputError(f"{notebook.name} must be a notebook whose parameters are plain literals ({error}).") from None
    found = {}
    for line, default in zip(lines, values, strict=True):
        name = ast.unparse(line.targets[0])
        comment = DECLARATION.search(source.split("\n")[(line.end_lineno or 1) - 1])
        found[name] = Parameter(name, default, kinds_of(name, default, comment[1] if comment else USUAL.get(name, "")))
    return found


def kinds_of(name: str, default: Any, words: str) -> list[str]:
    """The kinds in a declaration such as "count or path", and that of the default."""
    kinds, own = re.findall(_KIND + r"(?!\w)", words), kind_of(default)
    if name in FILES:
        own = {"text": "path", "list": "paths"}.get(own, own)
    classes = {KINDS.get(kind, str) for kind in kinds if kind != "None"}
    if not classes or (default is not None and KINDS[own] not in classes):
        kinds.append(own)
    return [*kinds, "None"] if default is None else kinds


def kind_of(value: Any) -> str:
    """The word for a value's kind. A tuple is a list, and None is text."""
    plain = list if isinstance(value, tuple) else type(value)
    return next((kind for kind, cls in KINDS.items() if cls is plain), "text")


def defaults(notebook: Path) -> dict[str, Any]:
    """The values in a notebook's parameters cell."""
    return {name: parameter.default for name, parameter in declared(notebook).items()}


def convert(parameter: Parameter, given: Any) -> Any:
    """A typed or YAML value as a kind that the parameter takes. Text stays as typed: 007 is not 7."""
    name, kinds = parameter.name, parameter.kinds
    if "None" in kinds and str(given).lower() in ("none", "null"):
        return None
    choices = [kind.strip('"') for kind in kinds if kind.startswith('"')]
    if given in choices:
        return given
    for kind in sorted(set(kinds) & set(KINDS), key=lambda kind: (KINDS[kind] is str, list(KINDS).index(kind))):
        value = parse(given, KINDS[kind], parameter) if isinstance(given, str) else given
        if kind == "number" and type(value) in (int, float) and math.isfinite(value):
            return float(value)
        if kind != "number" and type(value) is KINDS[kind]:
            check_items(parameter, value)
            return value
    takes = [WORDS[kind] for kind in kinds if kind in WORDS] + ([f"one of {', '.join(choices)}"] if choices else [])
    raise InputError(f"{name} takes {' or '.join(takes)}; got {given!r}.")


def parse(text: str, cls: type, parameter: Parameter) -> Any:
    """Typed text as a value of that class if it can be, and otherwise as it is."""
    if cls is str:
        return text
    if cls is list and not text.lstrip().startswith(("[", "{") if "mapping" in parameter.kinds else "["):
        return split(text, parameter)
    try:
        return float(text) if cls is float else parse_yaml(text)
    except (ValueError, yaml.YAMLError):
        return text


def split(text: str, parameter: Parameter) -> list[Any]:
    """`a,b` as a list. Among sentences, a comma and a space divide two only after a full stop."""
    usual = examples(parameter)
    if usual and all(isinstance(item, str) for item in usual):
        prose = text.rstrip().endswith((".", "!", "?")) or any(item.endswith(".") for item in usual)
        parts = re.split(r"(?<=[.!?]),|(?<!\d),(?!\s)|,(?![\s\d])" if prose else ",", text)
        return [part.strip() for part in parts if part.strip()]
    if not usual and text.rstrip().endswith((".", "!", "?")):
        return split(text, parameter._replace(default=["A sentence."]))
    whole = bool(usual) and all(isinstance(item, int) for item in usual)
    return [number(part.strip(), whole) for part in text.split(",") if part.strip()]


def number(text: str, whole: bool) -> Any:
    """The number that a text is, or the text."""
    if not re.fullmatch(r"-?(\d+\.?\d*|\.\d+)", text):
        return text
    return int(text) if whole and "." not in text else float(text)


def examples(parameter: Parameter) -> list[Any]:
    """Items like those that a list should hold."""
    if isinstance(parameter.default, list | tuple):
        return list(parameter.default)
    return {"price": [0.0], "new_rules": ["A sentence."]}.get(parameter.name, [])  # type: ignore[return-value]


def check_items(parameter: Parameter, value: Any) -> None:
    """Refuse a list or a mapping that holds other kinds of things than the default does."""

    def sort(item: Any) -> str:
        return "nothing" if item is None else WORDS["number" if type(item) is int else kind_of(item)]

    parts: list[tuple[str, Any, Any]] = []
    if isinstance(value, list):
        parts = [("item", value, examples(parameter))]
    elif isinstance(value, dict) and isinstance(parameter.default, dict):
        parts = [("key", value, parameter.default), ("value", value.values(), parameter.default.values())]
    for part, items, usual in parts:
        sorts = sorted({sort(item) for item in usual})
        for item in items:
            if sorts and sort(item) not in sorts:
                quote = " Put it in quotes if it is meant as text." if "text" in sorts else ""
                raise InputError(f"Each {part} of {parameter.name} must be {' or '.join(sorts)}; got {item!r}.{quote}")


def checked(notebook: Path, given: Mapping[str, Any]) -> dict[str, Any]:
    """The given values, converted. An unknown name or a wrong kind is refused."""
    known = declared(notebook)
    for name in given:
        if name not in known:
            near = difflib.get_close_matches(name, known, 1, 0.5)
            hint = f"Did you mean {near[0]!r}?" if near else f"It takes {', '.join(known)}."
            raise InputError(f"{notebook.stem} has no parameter {name!r}. {hint}")
    if any(mark in str(given.get("base_url", "")) for mark in "@?"):
        raise InputError(
            "base_url holds a password or a query, and parameters are saved. Put the key in OPENAI_API_KEY."
        )
    return {name: convert(known[name], value) for name, value in given.items()}
