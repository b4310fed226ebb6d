"""`flaneur record`: the only writer of recordings, and of the outputs and figures that are committed with them."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

import nbformat

from helpers import paths
from helpers.cli.execute import execute, in_checkout
from helpers.cli.job import Job
from helpers.cli.stopping import Brake
from helpers.errors import InputError
from helpers.models.journal import Journal, line_of, recording
from helpers.models.stamps import read_stamp, write_stamp

SHIPPED = paths.DATA / "recordings"
# A published run sees no photo and no private journal, so it shows what a reader with neither would get.
BARE = {"FLANEUR_DATA": None, "FLANEUR_OFFLINE": "1", "FLANEUR_RECORDINGS": None}
WITH_DATA = ("10_survey",)  # these show only figures computed from other people's data, so they are published with it


def record(job: Job, to: Path | None, brake: Brake | None = None) -> dict[str, Any]:
    """Run the notebook, live where needed, and write every call that it used. Calls already journalled are reused."""
    notebook, name, parameters = job
    target = ((to or SHIPPED).expanduser() / f"{name}.jsonl").resolve()
    defining = {
        key: value for key, value in parameters.items() if key not in ("mode", "max_calls", "budget_usd", "out")
    }
    if not to and (not in_checkout(notebook) or defining):
        raise InputError("data/recordings holds the default runs of a checkout. Give --to FOLDER for one of your own.")
    target.parent.mkdir(parents=True, exist_ok=True)
    source = nbformat.read(notebook, 4)
    with tempfile.TemporaryDirectory() as scratch:
        calls = Path(scratch) / f"{name}.jsonl"
        run = execute(notebook, parameters, Path(scratch), {"FLANEUR_RECORD": str(calls)}, name=name, brake=brake)
        if not calls.exists():
            raise InputError(f"{notebook.name} never calls study.finish(), so there is nothing to record.")
        if not to:
            add_calls_without_downloads(job, calls, brake)
        kept = f"{name}.recorded.ipynb" if to else f"notebooks/{notebook.name}"
        if to:
            paths.write_whole(target.with_name(kept), nbformat.writes(without_outputs(source)) + "\n")
        stamp = read_stamp(calls)
        stamp.notebook, stamp.parameters = kept, defining
        if not to:  # it is shipped with today's prompts, so it needs only the words that differ
            stamp.wording = run["wording"]
        write_stamp(target, stamp)
        paths.write_whole(target, calls.read_bytes())
    if not to:
        publish(notebook, brake)
    return run


def add_calls_without_downloads(job: Job, calls: Path, brake: Brake | None) -> None:
    """A reader who can download nothing may make other calls, and a shipped recording holds those too."""
    more = calls.with_name("more.jsonl")
    cut_off = {"FLANEUR_CACHE": str(calls.parent), "FLANEUR_JOURNAL": str(Journal().file.parent)}
    environment = BARE | cut_off | {"FLANEUR_RECORDINGS": str(calls), "FLANEUR_RECORD": str(more)}
    execute(job.notebook, job.parameters | {"mode": "auto"}, calls.parent, environment, name=job.name, brake=brake)
    entries = (recording(more) | recording(calls)).values()
    calls.write_bytes(b"".join(map(line_of, sorted(entries, key=lambda entry: (entry["model"], entry["key"])))))


def without_outputs(notebook: Any) -> Any:
    """The code and the text alone: the outputs may be those of other parameters."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def publish(notebook: Path, brake: Brake | None = None) -> None:
    """Renew the committed outputs and figures from a replay, and for notebook 03 the cast."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = {"FLANEUR_RECORDINGS": None} if notebook.stem in WITH_DATA else BARE
        execute(notebook, {"mode": "replay"}, Path(scratch), environment | {"FLANEUR_CACHE": scratch}, brake=brake)
        folder = Path(scratch) / notebook.stem
        paths.write_whole(notebook, nbformat.writes(tidy(nbformat.read(folder / notebook.name, 4))) + "\n")
        for old in (paths.ROOT / "figures").glob(f"{notebook.stem[:2]}_*"):
            old.unlink()
        for figure in folder.glob("*.png"):
            shutil.copy(figure, paths.ROOT / "figures")
        if notebook.stem == "03_personas":
            shutil.copy(folder / "personas.csv", paths.DATA / "casts" / "walkers.csv")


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
