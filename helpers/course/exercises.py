"""The instant check of an exercise. It needs no model and no network."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

from helpers.course.cases import CASES


def same(got: Any, wanted: Any) -> bool:
    got = got.tolist() if hasattr(got, "tolist") else got
    if isinstance(wanted, list | tuple):
        return isinstance(got, list | tuple) and len(got) == len(wanted) and all(map(same, got, wanted))
    if isinstance(wanted, dict):
        return isinstance(got, dict) and all(key in got and same(got[key], value) for key, value in wanted.items())
    return (
        math.isclose(got, wanted, abs_tol=1e-5)
        if isinstance(got, Real) and isinstance(wanted, Real)
        else bool(got == wanted)
    )


def fault(exercise: str, namespace: Mapping[str, Any]) -> str:
    """What is wrong with the student's functions, or nothing."""
    for case in CASES[exercise]:
        if not callable(namespace.get(case.function)):
            return f"`{case.function}` is not defined. Run the cell above."
        try:
            got = case.view(namespace[case.function](*case.arguments()))
            said = f"`{case.function}` gave {got!r}, where {case.expected!r} is right."
        except NotImplementedError:
            return f"`{case.function}`, or a function that it uses, is not written yet."
        except (Exception, SystemExit) as error:  # the student's code may do anything
            got, said = type(error), f"`{case.function}` raised {error!r}."
        if not same(got, case.expected):
            hint = (
                "It returns nothing: is `return` missing?"
                if got is None
                else f"It was called with {case.arguments()!r}."
            )
            return f"{next((why for wrong, why in case.mistakes if same(got, wrong)), hint)} {said}"
    return ""


def check(exercise: str, namespace: Mapping[str, Any]) -> None:
    if problem := fault(exercise, namespace):
        raise AssertionError(problem)
    print(f"Exercise {exercise} passes.")
