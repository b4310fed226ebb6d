"""Which notebook a word on the command line means, and what its results are called."""

import json
import sys
from pathlib import Path
from typing import Any, NamedTuple

from helpers import paths
from helpers.errors import InputError

GUIDED = "guided"


class Job(NamedTuple):
    """A notebook to run. Its folder of results and its recording are called `name`."""

    notebook: Path
    name: str
    parameters: dict[str, Any]


def all_notebooks(folder: str = "", pattern: str = "[0-9][0-9]_*.ipynb") -> list[Path]:
    """Those in ./notebooks, where `flaneur init` puts a user's copies; else the shipped ones."""
    own, shipped = Path("notebooks", folder).resolve(), paths.NOTEBOOKS / folder
    return sorted(own.glob(pattern)) or sorted(shipped.glob(pattern))


def find_notebook(name: str) -> Path:
    """The notebook for a path, a number or a name: `04`, `synthetic_runs`, `guided/04`, `blank_study`."""
    if name.endswith(".ipynb") and Path(name).is_file():
        return Path(name).resolve()
    if name.startswith(f"{GUIDED}/"):
        known, word = all_notebooks(GUIDED), name.removeprefix(f"{GUIDED}/")
    else:
        known, word = all_notebooks(pattern="*.ipynb"), name
        known += [notebook for notebook in all_notebooks() if notebook not in known]
    matches = [n for n in known if word.zfill(2) in (n.stem, n.name, *number_and_title(n))]
    if len(matches) != 1:
        raise InputError(
            f"{name!r} does not name one notebook. Give a path, or one of {', '.join(n.stem for n in known)}."
        )
    return matches[0]


def number_and_title(notebook: Path) -> tuple[str, ...]:
    """("04", "synthetic_runs"), or nothing for a notebook without a number."""
    return (notebook.stem[:2], notebook.stem[3:]) if notebook.stem[:2].isdigit() else ()


def name_of(notebook: Path) -> str:
    """A guided notebook's results stand beside those of its namesake, and never replace them."""
    return f"{GUIDED}_{notebook.stem}" if notebook.parent.name == GUIDED else notebook.stem


def code_cells(notebook: Path, tag: str | None = None) -> list[str]:
    """The source of each code cell, or of those with a tag."""
    try:
        cells = [cell for cell in json.loads(notebook.read_bytes())["cells"] if cell["cell_type"] == "code"]
        return ["".join(cell["source"]) for cell in cells if tag is None or tag in cell["metadata"].get("tags", [])]
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{notebook} is not a Jupyter notebook, or is damaged.") from None


def as_recorded(notebook: Path) -> Path:
    """The guided form of an unedited notebook, if `FLANEUR_RECORDINGS` holds its recording by the first release."""
    from helpers.models import stamps

    shipped, guided = paths.NOTEBOOKS / notebook.name, paths.NOTEBOOKS / GUIDED / notebook.name
    if notebook.parent.name == GUIDED or not guided.exists() or code_cells(notebook) != code_cells(shipped):
        return notebook
    recording = next((file for file in stamps.shared_recordings() if file.stem == notebook.stem), None)
    if recording is None or stamps.read_stamp(recording):
        return notebook
    print(
        f"{recording} has no stamp, so flaneur {stamps.UNSTAMPED_RELEASE} made it: running that release's notebook, "
        f"{GUIDED}/{notebook.stem[:2]}. Unset FLANEUR_RECORDINGS to run the present one.",
        file=sys.stderr,
    )
    return guided
