"""Find a notebook, and check what is passed to it before it starts: papermill itself only warns."""

import ast
import difflib
import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from helpers import paths
from helpers.errors import InputError
from helpers.files.text import parse_yaml

# Parameters whose default does not show all that they take.
TYPES: dict[str, tuple[type, ...]] = {
    "base_url": (str,),
    "max_calls": (int,),
    "budget_usd": (float,),
    "price": (list,),
    "personas": (int, str),
    "branch_at": (int,),
    "new_rules": (list,),
}
CHOICES = {"mode": ("auto", "replay", "fresh"), "sight": ("description", "pixels"), "recipe": ("streets", "community")}
WORDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    list: "a list such as [a, b]",
    dict: "a mapping such as {a: 1}",
}


def all_notebooks() -> list[Path]:
    """Those in ./notebooks, where `flaneur init` puts a user's copies; else the shipped ones."""
    pattern = "[0-9][0-9]_*.ipynb"
    return sorted(Path("notebooks").resolve().glob(pattern)) or sorted(paths.NOTEBOOKS.glob(pattern))


def find_notebook(name: str) -> Path:
    if name.endswith(".ipynb") and Path(name).is_file():
        return Path(name).resolve()
    known = all_notebooks()
    matches = [n for n in known if name.zfill(2) in (n.stem[:2], n.stem[3:], n.stem, n.name)]
    if len(matches) != 1:
        raise InputError(
            f"{name!r} does not name one notebook. Give a path, or one of {', '.join(n.stem for n in known)}."
        )
    return matches[0]


def defaults(notebook: Path) -> dict[str, Any]:
    try:
        cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
        source = "\n".join("".join(c["source"]) for c in cells if "parameters" in c["metadata"].get("tags", []))
        lines = [line for line in ast.parse(source).body if isinstance(line, ast.Assign)]
        return {ast.unparse(line.targets[0]): ast.literal_eval(line.value) for line in lines}
    except (ValueError, KeyError, SyntaxError) as error:
        raise InputError(f"{notebook.name} must be a notebook whose parameters are plain literals ({error}).") from None


def convert(name: str, given: Any, default: Any) -> Any:
    """A typed or YAML value as the type that the parameter takes. Text stays as typed: 007 is not 7."""
    kinds = TYPES.get(name, (str,) if default is None else (type(default),))
    if default is None and (given is None or str(given).lower() in ("none", "null")):
        return None
    value = given
    if isinstance(given, str) and kinds != (str,):
        value = _parse(given, kinds)
    for kind in kinds:
        if kind is float and type(value) in (int, float) and math.isfinite(value):
            return float(value)
        if type(value) is kind and kind is not float:
            if name in CHOICES and value not in CHOICES[name]:
                raise InputError(f"{name} is {value!r}. Use one of {', '.join(CHOICES[name])}.")
            return value
    raise InputError(f"{name} takes {' or '.join(WORDS[kind] for kind in kinds)}; got {given!r}.")


def _parse(text: str, kinds: tuple[type, ...]) -> Any:
    import yaml

    if list in kinds and not text.lstrip().startswith("["):
        parts = [part.strip() for part in text.split(",") if part.strip()]
        return [float(part) if part.replace(".", "", 1).isdigit() else part for part in parts]
    try:
        value = float(text) if float in kinds else parse_yaml(text)
    except (ValueError, yaml.YAMLError):
        return text
    return value if type(value) in kinds else text


def checked(notebook: Path, given: Mapping[str, Any]) -> dict[str, Any]:
    known = defaults(notebook)
    for name in given:
        if name not in known:
            near = difflib.get_close_matches(name, known, 1, 0.5)
            hint = f"Did you mean {near[0]!r}?" if near else f"It takes {', '.join(known)}."
            raise InputError(f"{notebook.stem} has no parameter {name!r}. {hint}")
    if any(mark in str(given.get("base_url", "")) for mark in "@?"):
        raise InputError(
            "base_url holds a password or a query, and parameters are saved. Put the key in OPENAI_API_KEY."
        )
    return {name: convert(name, value, known[name]) for name, value in given.items()}
