"""What an exercise is checked on. The cases stand in each exercise's source, after `# %% [checks]`."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple


class Case(NamedTuple):
    """How to check one function against its solution.

    `arguments` draws an input from the dice that it is given. A mistake is (a piece of the solution, a wrong piece in
    its place, a hint): a student whose results are those of the altered solution gets that hint. `view` picks what of
    a result is compared.

        Case(double, lambda dice: (dice.randint(1, 9),), [("2 * x", "x * x", "That squares it.")])
    """

    function: Callable[..., Any]
    arguments: Callable[[Random], tuple[Any, ...]]
    mistakes: Sequence[tuple[str, str, str]] = ()
    view: Callable[[Any], Any] = lambda result: result


class Shown:
    """A function to pass as an argument, which a hint shows as `text`: `Shown("len", len)`."""

    def __init__(self, text: str, function: Callable[..., Any]) -> None:
        self.text, self.function = text, function

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    def __repr__(self) -> str:
        return self.text


def __getattr__(name: str) -> Any:
    """`CASES`, the cases of every exercise, is read from the sources on first use."""
    if name != "CASES":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from helpers.course.sources import sources

    return {exercise: cases for source in sources().values() for exercise, cases in source.exercises.items()}
