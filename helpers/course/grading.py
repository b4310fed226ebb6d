"""`flaneur grade`: each notebook runs in a process of its own, and then meets our checks, not its own copy of them.

This runs students' code with your rights. It limits time, and is no sandbox.
"""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil

from helpers import paths
from helpers.course.exercises import fault
from helpers.course.sources import sources
from helpers.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def opened(path: Path) -> tuple[list[str], list[str]]:
    """A submission's code cells, and the exercises that it is for."""
    notebook = json.loads(path.read_text(encoding="utf-8-sig"))
    code = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    called = re.search(r"check\(.(\d\d)\.", "\n".join(code))
    number = notebook.get("metadata", {}).get("flaneur", {}).get("exercises") or (
        called[1] if called else path.name[:2]
    )
    return code, list(sources()[number].exercises) if number in sources() else []


def sit(path: Path, results: Path) -> None:
    """In the child process. Each verdict is written at once, so that those before an endless loop count."""
    from IPython.core.interactiveshell import InteractiveShell

    code, exercises = opened(path)
    shell = InteractiveShell.instance()
    sys.modules["helpers.course.exercises"].check = lambda *_: None  # type: ignore[attr-defined]
    for cell in code:
        shell.run_cell(cell, silent=True)
    for exercise in exercises:
        verdict = fault(exercise, shell.user_ns)
        with results.open("a", encoding="utf-8") as file:
            file.write(json.dumps([exercise, verdict]) + "\n")


def end(child: psutil.Popen) -> None:
    """Kill a submission that still runs, with all that it started."""
    with contextlib.suppress(psutil.Error):
        for process in [*child.children(recursive=True), child]:
            with contextlib.suppress(psutil.Error):
                process.kill()
    child.wait()


def mark(path: Path, timeout: float) -> tuple[dict[str, bool], list[str]]:
    """Whether each exercise passed, and notes."""
    try:
        exercises = opened(path)[1]
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}, [f"{path.name}: not a readable notebook"]
    notes = [] if exercises else [f"{path.name}: not one of the exercise notebooks"]
    verdicts: dict[str, str] = {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        results, quiet = Path(scratch) / "results", subprocess.DEVNULL
        keyless = {
            name: value for name, value in os.environ.items() if not re.search("KEY|TOKEN|SECRET|PASSWORD", name)
        }
        command = [sys.executable, "-m", "helpers.course.grading", shutil.copy(path, scratch), str(results)]
        if exercises:
            child = psutil.Popen(
                command,
                cwd=scratch,
                env=keyless | {"IPYTHONDIR": scratch, "MPLBACKEND": "agg"},
                stdin=quiet,
                stdout=quiet,
                stderr=quiet,
            )
            try:
                child.wait(timeout)
            except psutil.TimeoutExpired:
                notes.append(f"{path.name}: timed out after {timeout:g} s")
            finally:
                end(child)
        with contextlib.suppress(OSError, ValueError):
            verdicts = dict(map(json.loads, results.read_text(encoding="utf-8").splitlines()))
    if len(verdicts) < len(exercises) and not notes:
        notes.append(f"{path.name}: its process ended early")
    notes += [f"{name}: {' '.join(why.split())[:300]}" for name, why in verdicts.items() if why]
    return {name: verdicts.get(name) == "" for name in exercises}, notes


def students(place: Path) -> list[Path]:
    """A student is a subfolder of notebooks, a notebook that lies in the folder, or the one notebook given."""
    if place.is_file() and place.suffix == ".ipynb":
        return [place]
    if not place.is_dir():
        raise InputError(f"{place} is neither a folder nor a notebook. Give a folder of submissions, or one .ipynb.")
    entries = [entry for entry in sorted(place.iterdir()) if not entry.name.startswith((".", "__"))]
    return [entry for entry in entries if entry.is_dir() or entry.suffix == ".ipynb"]


def grade(folder: Path, timeout: float, out: Path) -> "pd.DataFrame":
    """Mark a folder of submissions, or one notebook, and write a row for each student to `out`."""
    import pandas as pd

    from helpers.files.tables import to_csv

    if not timeout > 0:
        raise InputError(f"--timeout is {timeout:g}. Give seconds above 0.")
    if out.is_dir() or out.suffix == ".ipynb":
        raise InputError(f"--out is {out}. Name a CSV file for the grades.")
    rows: list[dict[str, Any]] = []
    for entry in students(folder):
        files = (
            [f for f in sorted(entry.rglob("*.ipynb")) if ".ipynb_checkpoints" not in f.parts]
            if entry.is_dir()
            else [entry]
        )
        marks: dict[str, bool] = {}
        notes = [] if files else ["no notebook"]
        for file in files:
            passed, said = mark(file, timeout)
            marks, notes = marks | {name: marks.get(name, False) or ok for name, ok in passed.items()}, notes + said
        student = entry.name if entry.is_dir() else entry.stem
        rows.append(
            {
                "student": student,
                "passed": sum(marks.values()),
                **{k: int(v) for k, v in marks.items()},
                "notes": " | ".join(notes),
            }
        )
    if not rows:
        raise InputError(f"{folder} holds no notebooks. Put in a notebook, or a folder of them, for each student.")
    set_work = sorted({name for row in rows for name in row} - {"student", "passed", "notes"})
    table = pd.DataFrame(rows).assign(total=len(set_work))[["student", "passed", "total", *set_work, "notes"]]
    table = table.fillna(0).astype(dict.fromkeys(set_work, int))
    paths.write_whole(out, to_csv(table))
    return table


if __name__ == "__main__":
    sit(Path(sys.argv[1]), Path(sys.argv[2]))
