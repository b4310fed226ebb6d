"""Make each student notebook and its solution from one source: python -m helpers.course.build"""

import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers import paths

EXERCISES = paths.NOTEBOOKS / "exercises"
SOLUTION = re.compile(r"^( *)# BEGIN SOLUTION\n(.*?)\n *# END SOLUTION", re.DOTALL | re.MULTILINE)
HOW = "Write your code in place of each `raise NotImplementedError`, then run the check below it."


def notebook(source: Path, solved: bool) -> Any:
    number, title = source.stem[:2], source.stem[3:].replace("_", " ")
    cells = [
        new_markdown_cell(
            f"# {'Solutions' if solved else 'Exercises'} {number} · {title}\n\nRead notebook {number} first. {HOW}"
        )
    ]
    cells.append(new_code_cell("from helpers.course.exercises import check"))
    exercise = 0
    for prose, body in re.findall(
        r"^# %%( \[markdown\])?\n(.*?)(?=^# %%|\Z)", source.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    ):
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
    return {
        folder / f"{source.stem}_{kind}.ipynb": nbformat.writes(notebook(source, kind == "solutions")) + "\n"
        for source in sorted((EXERCISES / "source").glob("*.py"))
        for folder, kind in ((EXERCISES, "exercises"), (EXERCISES / "solutions", "solutions"))
    }


if __name__ == "__main__":
    for path, text in versions().items():
        paths.write_whole(path, text)
