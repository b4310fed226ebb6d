"""Check what is passed to a notebook before it starts: papermill itself only warns.

A parameter takes values of its default's kind. Where that is not all, its comment opens with the kinds and a colon:

    members = 10  # count or path: how many, or a file of your own
    sight = "pixels"  # "pixels" or "description": what the rater is given
"""

import ast
import difflib
import re
from collections.abc import Mapping
from functools import cache, lru_cache, reduce
from importlib.util import decode_source
from operator import or_
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import FiniteFloat, JsonValue, TypeAdapter, ValidationError

from helpers.cli.script import constants
from helpers.errors import InputError
from helpers.files.text import parse_yaml
from helpers.notebooks import all_notebooks, code_cells, find_notebook
from helpers.settings import at_least, check_length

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
# The parameters of `start`, which every script has.
COMMON: dict[str, Any] = {"model": "HuggingFaceTB/SmolLM3-3B", "seed": 0, "mode": "auto", "embedder": "", "out": "runs"}
COMMON |= dict.fromkeys(("base_url", "max_calls", "budget_usd", "price"))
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
    """The parameters of a notebook or a script, by name."""
    return _declared(notebook.absolute(), notebook.stat().st_mtime_ns, notebook.stat().st_size)


@lru_cache(64)
def _declared(notebook: Path, *_state: int) -> dict[str, Parameter]:
    script = notebook.suffix == ".py"
    try:
        source = decode_source(notebook.read_bytes()) if script else "\n".join(code_cells(notebook, "parameters"))
        tree = ast.parse(source)
        lines = constants(tree) if script else [line for line in tree.body if isinstance(line, ast.Assign)]
        values = [ast.literal_eval(line.value) for line in lines]
    except (ValueError, SyntaxError, TypeError) as error:
        must = "must be a Python script" if script else "must be a notebook whose parameters are plain literals"
        raise InputError(f"{notebook.name} {must} ({error}).") from None
    common = COMMON if script else {}
    found = {name: Parameter(name, value, kinds_of(name, value, USUAL.get(name, ""))) for name, value in common.items()}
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
        try:
            value = parse(given, KINDS[kind], parameter) if isinstance(given, str) else given
            value = adapter(KINDS[kind]).validate_python(value, strict=not isinstance(value, str))
        except ValueError:
            continue
        check_items(parameter, value)
        return value
    takes = [WORDS[kind] for kind in kinds if kind in WORDS] + ([f"one of {', '.join(choices)}"] if choices else [])
    raise InputError(f"{name} takes {' or '.join(takes)}; got {given!r:.200}.")


@cache
def adapter(*classes: type) -> TypeAdapter[Any]:
    """What validates a value of any of these classes."""
    exact = {float: FiniteFloat, list: list[JsonValue], dict: dict[str | int, JsonValue]}
    return TypeAdapter(reduce(or_, (exact.get(cls, cls) for cls in classes)))


def parse(text: str, cls: type, parameter: Parameter) -> Any:
    """Typed text as the list or the mapping that it spells out. Other kinds are left to pydantic."""
    if cls is list and not text.lstrip().startswith(("[", "{") if "mapping" in parameter.kinds else "["):
        return split(text, parameter)
    return parse_yaml(text) if cls in (list, dict) else text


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
    parts: list[tuple[str, Any, Any]] = []
    if isinstance(value, list):
        parts = [("item", value, examples(parameter))]
    elif isinstance(value, dict) and isinstance(parameter.default, dict):
        parts = [("key", value, parameter.default), ("value", value.values(), parameter.default.values())]
    for part, items, usual in parts:
        kinds = sorted({"number" if type(item) is int else kind_of(item) for item in usual if item is not None})
        for item in items if kinds else ():
            try:
                if item is not None or None not in usual:
                    adapter(*(KINDS[kind] for kind in kinds)).validate_python(item, strict=True)
            except ValidationError:
                quote = " Put it in quotes if it is meant as text." if "text" in kinds else ""
                must = " or ".join(WORDS[kind] for kind in kinds)
                raise InputError(f"Each {part} of {parameter.name} must be {must}; got {item!r}.{quote}") from None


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
            "base_url holds a password or a query, and parameters are saved. Put the key in the environment, as "
            "docs/models-and-cost.md#keys shows."
        )
    values = {}
    for name, value in given.items():
        check_length(name, value)
        values[name] = convert(known[name], value)
        check_length(name, values[name])
        if type(values[name]) is int and values[name] > 0:
            at_least(0, **{name: values[name]})  # which knows the limits
    return values
