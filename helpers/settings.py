"""A notebook's parameters: gathered from its parameters cell, and checked before any work begins."""

import ast
import math
from numbers import Integral, Real
from typing import Any

from IPython import get_ipython

from helpers.errors import InputError

# The most that a count of each name may be, in any notebook or function. docs/formats.md lists them.
MOST = {
    "shuffles": 1_000,
    **dict.fromkeys(("runs", "trials", "seeds", "what_if_seeds", "interviews", "rounds", "turns", "coins"), 1_000),
    **dict.fromkeys(("recall", "recalls", "reads", "window", "ablate", "crowd_walkers"), 1_000),
    **dict.fromkeys(("count", "personas", "members", "what_if_readers", "agents", "steps", "max_steps"), 10_000),
    **dict.fromkeys(("people", "sample", "answered", "reasons", "walks"), 100_000),
    "days": 366,
}
MAX_TEXT, MAX_ITEMS = 10_000, 1_000  # of a parameter


def parameters() -> dict[str, Any]:
    """The names that the parameters cell sets, with their present values: `start("my_study", **parameters())`.

    That cell is the one that sets both `model` and `seed`. The values go into run.json, so keep keys out of it.
    """
    shell = get_ipython()
    cells = [assigned(cell) for cell in shell.user_ns.get("_ih", [])] if shell else []
    names = [name for cell in cells if {"model", "seed"} <= set(cell) for name in cell]
    require(
        names,
        "parameters() found no cell that sets `model` and `seed`. Run the parameters cell first. "
        "Outside a notebook, pass the values to `start` by name.",
    )
    values = {name: shell.user_ns[name] for name in names if name in shell.user_ns}
    for name, value in values.items():
        check_length(name, value)
    return values


def check_length(name: str, value: Any) -> None:
    """Refuse a parameter that holds a text, a list or a mapping of great length."""
    if isinstance(value, str):
        require(len(value) <= MAX_TEXT, f"{name} has a text of over {MAX_TEXT:,} characters. Shorten it.")
    elif isinstance(value, list | tuple | dict):
        require(len(value) <= MAX_ITEMS, f"{name} has over {MAX_ITEMS:,} items. Split them over several runs.")
        for item in value.items() if isinstance(value, dict) else value:
            check_length(name, item)


def assigned(cell: str) -> list[str]:
    """The names that a cell sets, if it does nothing else."""
    try:
        statements = [line for line in ast.parse(cell).body if not isinstance(line, ast.Import | ast.ImportFrom)]
    except SyntaxError:
        return []
    targets: list[ast.expr] = []
    for statement in statements:
        if not isinstance(statement, ast.Assign | ast.AnnAssign):
            return []
        targets += statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    return [target.id for target in targets if isinstance(target, ast.Name)]


def require(condition: object, message: str) -> None:
    """Refuse a parameter, with a message that names the fix: `require(target.strip(), "Name a target.")`."""
    if not condition:
        raise InputError(message)


def at_least(lowest: int, **counts: Any) -> None:
    """Refuse all but whole numbers from `lowest` up, and up to the limit in `MOST`: `at_least(1, runs=runs)`."""
    for name, count in counts.items():
        whole = isinstance(count, Integral) and not isinstance(count, bool)
        require(whole and count >= lowest, f"{name} is {count!r}. Give a whole number, {lowest} or more.")
        most = MOST.get(name, math.inf)
        require(count <= most, f"{name} is {count:,}, and the limit is {most:,}. Split the work over several runs.")


def within(lowest: float, highest: float = math.inf, **numbers: Any) -> None:
    """Refuse all but numbers from `lowest` to `highest`: `within(0, 1, share=share)`."""
    span = f"from {lowest:g} to {highest:g}" if highest < math.inf else f"of {lowest:g} or more"
    for name, number in numbers.items():
        real = isinstance(number, Real) and not isinstance(number, bool)
        require(real and lowest <= number <= highest, f"{name} is {number!r}. Give a number {span}.")
