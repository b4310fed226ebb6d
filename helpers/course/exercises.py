"""The instant check of an exercise: a student's functions against the solutions, on seeded inputs, with no model."""

import contextlib
import io
import math
from collections.abc import Callable, Mapping
from numbers import Real
from random import Random
from typing import Any, NamedTuple

from helpers.course.cases import Case
from helpers.course.sources import Source, sources
from helpers.errors import InputError

INPUTS = 100


class Outcome(NamedTuple):
    """What one call gave, as its case views it. For a call that raised, `value` is the class of the error."""

    value: Any
    words: str


def same(got: Any, wanted: Any) -> bool:
    """Equal up to rounding. Lists, tuples and arrays stand for each other."""
    got, wanted = (value.tolist() if hasattr(value, "tolist") else value for value in (got, wanted))
    if isinstance(wanted, list | tuple):
        return isinstance(got, list | tuple) and len(got) == len(wanted) and all(map(same, got, wanted))
    if isinstance(wanted, dict):
        return isinstance(got, dict) and all(key in got and same(got[key], value) for key, value in wanted.items())
    if isinstance(wanted, Real):
        return isinstance(got, Real) and math.isclose(got, wanted, abs_tol=1e-5)
    return isinstance(got, type(wanted)) and bool(got == wanted)


def outcomes(function: Callable[..., Any], case: Case) -> list[Outcome]:
    """A call for each seed. The input is drawn anew each time, since a student's code may change it."""
    found = []
    for seed in range(INPUTS):
        arguments = case.arguments(Random(seed))
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            try:
                result = function(*arguments)
                value, words = None if result is None else case.view(result), f"gave {result!r}"
            except (Exception, SystemExit) as error:  # the student's code may do anything
                value, words = type(error), f"raised {error!r}"
        found.append(Outcome(value, words + (f"\nand printed {printed.getvalue()}" if printed.tell() else "")))
    return found


def call(case: Case, seed: int) -> str:
    """The call for a seed, as a student would type it."""
    return f"{case.function.__name__}({', '.join(map(repr, case.arguments(Random(seed))))})"


def hint(source: Source, case: Case, failed: Mapping[int, Outcome]) -> str:
    """That of the usual mistake that explains most of the wrong results, if one explains nearly all."""
    if all(outcome.value is None for outcome in failed.values()):
        return "It returns nothing: is `return` missing?"
    best, most = "", 0.8 * len(failed)
    for right, wrong, why in case.mistakes:
        theirs = outcomes(source.mutant(right, wrong)[case.function.__name__], case)
        explained = sum(same(outcome.value, theirs[seed].value) for seed, outcome in failed.items())
        if explained > most:
            best, most = why, explained
    return best or "Work this input out on paper, and compare."


def fault(exercise: str, namespace: Mapping[str, Any]) -> str:
    """What is wrong with the student's functions, or nothing. The right value is never told."""
    source = sources().get(str(exercise)[:2])
    if source is None or exercise not in source.exercises:
        raise InputError(f'There is no exercise {exercise!r}. Name one as in check("04.1", globals()).')
    for case in source.exercises[exercise]:
        name = case.function.__name__
        if not callable(namespace.get(name)):
            return f"`{name}` is not defined. Run the cell above."
        got, wanted = outcomes(namespace[name], case), outcomes(case.function, case)
        if any(outcome.value is NotImplementedError for outcome in got):
            return f"`{name}`, or a function that it uses, is not written yet."
        if failed := {seed: got[seed] for seed in range(INPUTS) if not same(got[seed].value, wanted[seed].value)}:
            shortest = min(failed, key=lambda seed: len(call(case, seed)))
            return (
                f"{hint(source, case, failed)}\n`{name}` is wrong on {len(failed)} of {INPUTS} inputs, such as\n"
                f"    {call(case, shortest)}\nwhich {failed[shortest].words}"
            )
    return ""


def check(exercise: str, namespace: Mapping[str, Any]) -> None:
    """Pass an exercise, or stop the notebook with a hint: `check("04.1", globals())`."""
    if problem := fault(exercise, namespace):
        error = AssertionError(problem)
        # IPython shows these lines in place of a traceback.
        error._render_traceback_ = lambda: [f"Exercise {exercise}: {problem}"]  # type: ignore[attr-defined]
        raise error
    print(f"Exercise {exercise} passes.")
