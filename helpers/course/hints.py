"""For an assignment's tests: call a student's function, and name the likely mistake. `env` is otter's namespace."""

import math
import reprlib
from collections.abc import Sequence
from numbers import Real
from typing import Any

KINDS = {Real: "a number", str: "a text", dict: "a dictionary", list | tuple: "a list or tuple", set: "a set"}
brief = reprlib.Repr()
brief.maxlist = brief.maxtuple = brief.maxdict = brief.maxset = 12
brief.maxstring = brief.maxother = 200


def run(env: dict[str, Any], call: str, **names: Any) -> Any:
    """What a call gives, as in `run(env, "answer(ada, 'Why?')", ada=agent)`. It fails if that is nothing."""
    name = call.partition("(")[0]
    assert callable(env.get(name)), f"`{name}` is {brief.repr(env.get(name))}, not a function. Run the cell with it."
    try:
        got = eval(call, env | names)
    except (Exception, SystemExit) as error:  # the student's code may do anything
        raise AssertionError(f"{call}\nraised {type(error).__name__}: {error}") from error
    assert got is not None, f"`{name}` returns nothing. It is not written yet, or `return` is missing."
    return got.tolist() if hasattr(got, "tolist") else got


def same(got: Any, right: Any) -> bool:
    """Equal up to rounding. Lists and tuples stand for each other."""
    if isinstance(right, list | tuple):
        return isinstance(got, list | tuple) and len(got) == len(right) and all(map(same, got, right))
    if isinstance(right, dict):
        return isinstance(got, dict) and got.keys() == right.keys() and all(same(got[k], right[k]) for k in right)
    if isinstance(right, Real):
        return isinstance(got, Real) and math.isclose(got, right, abs_tol=1e-5)
    return isinstance(got, type(right)) and bool(got == right)


def likely(got: Any, right: Any) -> str:
    """What the difference alone suggests."""
    kind: Any = next((kind for kind in KINDS if isinstance(right, kind)), object)  # type: ignore[arg-type]
    if not issubclass(type(got), kind):
        return f"Give {KINDS[kind]}, not a {type(got).__name__}."
    if isinstance(right, list | tuple | dict) and len(got) != len(right):
        return f"That has {len(got)} items, and should have {len(right)}."
    if isinstance(right, list | tuple):
        if all(any(same(ours, theirs) for theirs in got) for ours in right):
            return "The items are right, but not their order."
        place = [same(*pair) for pair in zip(got, right, strict=True)].index(False)
        return f"Item {place} is the first that differs. {likely(got[place], right[place])}"
    if isinstance(right, int | float) and right:
        slips = {"The sign is wrong.": -right, "Give a share, not a percentage.": 100 * right}
        slips |= {"That is 1 minus the right value.": 1 - right, "That is upside down: swap the division.": 1 / right}
        slips |= {"It is 1 too high.": right + 1, "It is 1 too low.": right - 1}
        slips |= {f"Do not round to {digits} places.": round(right, digits) for digits in range(5)}
        return next((why for why, value in slips.items() if same(got, value)), f"It is off by {got - right:+.3g}.")
    return "Follow your code by hand on this input."


def expect(env: dict[str, Any], examples: Sequence[tuple[Any, ...]]) -> None:
    """Each example is a call, its right value, and any wrong values, or classes of error, with their hints.

    expect(env, [("double(3)", 6, (9, "That squares it.")), ("double(0)", 0)])
    """
    failures = []
    for call, right, *mistakes in examples:
        try:
            got = run(env, call)
        except AssertionError as error:
            hints = [hint for wrong, hint in mistakes if wrong is type(error.__cause__)]
            raise AssertionError("\n".join([*hints[:1], str(error)])) from None
        if not same(got, right):
            hint = next((hint for wrong, hint in mistakes if same(got, wrong)), "")
            shown = f"{call}\ngave {brief.repr(got)}\nin place of {right!r}"
            failures.append((not hint, f"{hint or likely(got, right)}\n{shown}"))
    assert not failures, min(failures, key=lambda failure: failure[0])[1]
