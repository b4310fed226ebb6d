"""Make each student notebook and its solution from one source: python -m helpers.course.build"""

import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers import paths
from helpers.course.sources import EXERCISES, SOLUTION, Source, sources

HOW = "Write your code in place of each `raise NotImplementedError`, then run the check below it."


def notebook(source: Source, solved: bool) -> Any:
    """The student's notebook, or the one with the solutions."""
    number, title = source.number, source.path.stem[3:].replace("_", " ")
    cells = [
        new_markdown_cell(
            f"# {'Solutions' if solved else 'Exercises'} {number} · {title}\n\nRead notebook {number} first. {HOW}"
        )
    ]
    cells.append(new_code_cell("from helpers.course.exercises import check"))
    exercise = 0
    for prose, body in source.cells:
        if prose:
            cells.append(new_markdown_cell(re.sub(r"(?m)^# ?", "", body).strip()))
            continue
        cells.append(new_code_cell(SOLUTION.sub(r"\2" if solved else r"\1raise NotImplementedError", body).strip()))
        if SOLUTION.search(body):
            exercise += 1
            cells.append(new_code_cell(f'check("{number}.{exercise}", globals())'))
    for i, cell in enumerate(cells):
        cell.id = f"cell-{i:02d}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel, "flaneur": {"format": 1, "exercises": number}})


def versions() -> dict[Path, str]:
    """Every notebook that the sources give, by its path."""
    return {
        folder / f"{source.path.stem}_{kind}.ipynb": nbformat.writes(notebook(source, kind == "solutions")) + "\n"
        for source in sources().values()
        for folder, kind in ((EXERCISES, "exercises"), (EXERCISES / "solutions", "solutions"))
    }


if __name__ == "__main__":
    for path, text in versions().items():
        paths.write_whole(path, text)
