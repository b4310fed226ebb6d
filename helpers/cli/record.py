"""`flaneur record`: the only writer of recordings, and of the outputs and figures that are committed with them."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat

from helpers import paths
from helpers.cli.execute import execute, in_checkout
from helpers.errors import InputError

# A published run sees no photo and no private journal, so it shows what a reader with neither would get.
BARE = {"FLANEUR_DATA": None, "FLANEUR_OFFLINE": "1", "FLANEUR_RECORDINGS": None}


def record(notebook: Path, parameters: Mapping[str, Any], to: Path | None) -> dict[str, Any]:
    """Run the notebook, live where needed, and write every call that it used. Calls already journalled are reused."""
    if not to and (not in_checkout(notebook) or set(parameters) - {"mode"}):
        raise InputError("data/recordings holds the default runs of a checkout. Give --to FOLDER for one of your own.")
    target = ((to or paths.DATA / "recordings") / f"{notebook.stem}.jsonl").resolve()
    with tempfile.TemporaryDirectory() as scratch:
        run = execute(notebook, parameters, Path(scratch), {"FLANEUR_RECORD": str(target)})
    if not to:
        publish(notebook)
    return run


def publish(notebook: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        execute(notebook, {"mode": "replay"}, Path(scratch), {**BARE, "FLANEUR_CACHE": scratch})
        folder = Path(scratch) / notebook.stem
        paths.write_whole(notebook, nbformat.writes(tidy(nbformat.read(folder / notebook.name, 4))) + "\n")
        for old in (paths.ROOT / "figures").glob(f"{notebook.stem[:2]}_*"):
            old.unlink()
        for figure in folder.glob("*.png"):
            shutil.copy(figure, paths.ROOT / "figures")
        if (folder / "personas.csv").exists():
            shutil.copy(folder / "personas.csv", paths.DATA / "casts" / "default.csv")


def tidy(executed: Any) -> Any:
    """Take out what papermill adds: its parameters, paths and timings."""
    executed.metadata = {"kernelspec": executed.metadata.kernelspec, "language_info": {"name": "python"}}
    executed.cells = [cell for cell in executed.cells if "injected-parameters" not in cell.metadata.get("tags", [])]
    for cell in executed.cells:
        cell.metadata = {"tags": cell.metadata["tags"]} if cell.metadata.get("tags") else {}
    for count, cell in enumerate((c for c in executed.cells if c.cell_type == "code"), 1):
        cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        for numbered in (cell, *(output for output in cell.outputs if "execution_count" in output)):
            numbered.execution_count = count
    return executed
