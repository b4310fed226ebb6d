"""Read notebooks/exercises/source/NN_name.py: the text, the solutions and the checks of one notebook's exercises."""

import re
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from helpers import paths
from helpers.course.cases import Case

EXERCISES = paths.NOTEBOOKS / "exercises"
SOLUTION = re.compile(r"^( *)# BEGIN SOLUTION\n(.*?)\n *# END SOLUTION", re.DOTALL | re.MULTILINE)
CELL = re.compile(r"^# %%( \[markdown\])?\n(.*?)(?=^# %%|\Z)", re.DOTALL | re.MULTILINE)


class Source:
    """One such file. Each code cell with a solution in it is an exercise, and they are numbered in order."""

    def __init__(self, path: Path) -> None:
        self.path, self.number = path, path.stem[:2]
        self.text = path.read_text(encoding="utf-8")
        self.lesson = self.text.partition("# %% [checks]")[0]
        self.cells = [(bool(prose), body) for prose, body in CELL.findall(self.lesson)]

    @cached_property
    def exercises(self) -> dict[str, list[Case]]:
        """The cases of each exercise, such as "04.1"."""
        cases = self._run(self.text)["CHECKS"]
        bodies = [body for prose, body in self.cells if not prose and SOLUTION.search(body)]
        return {
            f"{self.number}.{i}": [case for case in cases if f"def {case.function.__name__}(" in body]
            for i, body in enumerate(bodies, 1)
        }

    def mutant(self, right: str, wrong: str) -> dict[str, Any]:
        """The solutions, with one piece of them replaced."""
        altered = SOLUTION.sub(lambda block: block[0].replace(right, wrong), self.lesson)
        if altered == self.lesson:
            raise ValueError(f"No solution in {self.path.name} holds {right!r}. Correct that mistake in its CHECKS.")
        return self._run(altered)

    def _run(self, code: str) -> dict[str, Any]:
        namespace: dict[str, Any] = {}
        exec(compile(code, self.path.name, "exec"), namespace)
        return namespace


@cache
def sources() -> dict[str, Source]:
    """Every source, by its notebook's number."""
    return {path.stem[:2]: Source(path) for path in sorted((EXERCISES / "source").glob("[0-9][0-9]_*.py"))}
