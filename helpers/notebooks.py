"""Finding a notebook by a word, and importing what it defines."""

import json
import linecache
import sys
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from helpers import paths
from helpers.chance import digest
from helpers.errors import InputError
from helpers.files import inputs


def all_notebooks(pattern: str = "[0-9][0-9]_*.ipynb") -> list[Path]:
    """Those in ./notebooks, where `flaneur init` puts a user's copies; else the shipped ones."""
    return sorted(Path("notebooks").resolve().glob(pattern)) or sorted(paths.NOTEBOOKS.glob(pattern))


def find_notebook(name: str | Path) -> Path:
    """The notebook for a path, a number or a name: `04`, `synthetic_runs`, `blank_study`.

    A user's own copy comes first: one in ./notebooks, then one in the working folder, as JupyterLab has it.
    """
    name = str(name)
    if name.endswith(".ipynb") and Path(name).expanduser().is_file():
        return Path(name).expanduser().resolve()
    known: list[str] = []
    for folder in (Path("notebooks"), Path(), paths.NOTEBOOKS):
        notebooks = sorted(folder.resolve().glob("*.ipynb"))
        matches = [n for n in notebooks if name.zfill(2) in (n.stem, n.name, *number_and_title(n))]
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise InputError(f"{name!r} fits {' and '.join(n.name for n in matches)}. Give one's whole name.")
        known += [notebook.stem for notebook in notebooks]
    raise InputError(f"{name!r} does not name one notebook. Give a path, or one of {', '.join(sorted(set(known)))}.")


def number_and_title(notebook: Path) -> tuple[str, ...]:
    """("04", "synthetic_runs"), or nothing for a notebook without a number."""
    return (notebook.stem[:2], notebook.stem[3:]) if notebook.stem[:2].isdigit() else ()


def code_cells(notebook: Path, tag: str | None = None) -> list[str]:
    """The source of each code cell, or of those with a tag."""
    try:
        cells = [cell for cell in json.loads(notebook.read_bytes())["cells"] if cell["cell_type"] == "code"]
        return ["".join(cell["source"]) for cell in cells if tag is None or tag in cell["metadata"].get("tags", [])]
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{notebook} is not a Jupyter notebook, or is damaged.") from None


def definitions(notebook: Path) -> str:
    """The source of the cells that are tagged `definitions`, as one module's."""
    return "".join(f"{cell}\n\n\n" for cell in code_cells(notebook, "definitions"))


def from_notebook(name: str | Path) -> Any:
    """A notebook's `definitions` cells, as a module. No other cell runs, so no study starts and no model loads.

        walking = from_notebook("02")
        walks = walking.send(errand, study.agents(cast))

    It reads the notebook as it was last saved. Until that changes, every call gives the same module.
    """
    notebook = inputs.reading(find_notebook(name), "design")
    if not (source := definitions(notebook)):
        raise InputError(f"{notebook.name} has no cell tagged `definitions`. Give that tag to the cells to import.")
    return _imported(notebook.stem, source)


@cache
def _imported(stem: str, source: str) -> ModuleType:
    module = ModuleType(f"notebook_{digest(stem, source)[:8]}")
    file = f"<definitions of {stem}, {module.__name__}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)  # for tracebacks
    sys.modules[module.__name__] = module  # dataclasses and pickle look a class's module up there
    try:
        exec(compile(source, file, "exec"), vars(module))
    except NameError as error:
        raise InputError(
            f"The `definitions` cells of {stem} do not stand alone: {error}. Import or define it in one of them."
        ) from error
    return module
