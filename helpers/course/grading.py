"""Mark one notebook with `otter run`. This runs a student's code with your rights: it is no sandbox."""

import json
import os
import site
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from helpers import paths
from helpers.course.handouts import MASTERS, asked_for
from helpers.course.submissions import code
from helpers.errors import Unavailable

PASSED_ON = ("PATH", "PYTHONPATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "OMP_NUM_THREADS", "SYSTEMROOT")
HOMES = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "FLANEUR_CACHE")
OFFLINE = dict.fromkeys(("HF_HUB_OFFLINE", "FLANEUR_OFFLINE", "PIP_NO_INDEX", "PYTHONUTF8"), "1")


def mark(notebook: Any, master: Path, built: Path, timeout: float) -> tuple[list[dict[str, Any]], list[str]]:
    """Otter's `name`, `score`, `max_score` and `output` for each question, and notes on the cells that broke."""
    env = {name: os.environ[name] for name in PASSED_ON if name in os.environ} | OFFLINE
    closed = [str(path.resolve()) for path in (MASTERS, master, built, paths.cache())]
    with zipfile.ZipFile(built / "autograder.zip") as bundle:
        name = json.loads(bundle.read("otter_config.json")).get("assignment_name")
    kernel = {"name": "python3", "display_name": "Python 3"}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, tempfile.TemporaryFile() as log:
        desk, arguments = (
            Path(scratch),
            (code(notebook), [name.rstrip("(") for name in asked_for(master)], timeout, closed, scratch),
        )
        cell = new_code_cell(f"from helpers.course.proctor import sit\nsit{arguments!r}")
        sitting = new_notebook(cells=[cell], metadata={"kernelspec": kernel, "otter": {"assignment_name": name}})
        nbformat.write(sitting, desk / master.name)
        command = [sys.executable, "-m", "otter", "run", "--autograder", str(built / "autograder.zip"), master.name]
        env |= dict.fromkeys(HOMES, scratch) | {"PYTHONUSERBASE": site.getuserbase()}
        subprocess.run(command, cwd=desk, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        read = {
            file.name: file.read_text("utf-8")
            for file in map(desk.joinpath, ("place", "notes", "results.json"))
            if file.exists()
        }
        if "place" not in read:
            log.seek(0)
            raise Unavailable(f"`otter run` did not start the notebook:\n{log.read()[-1000:].decode(errors='replace')}")
    notes = list(dict.fromkeys(read.get("notes", "").splitlines()))
    results = [test for test in json.loads(read.get("results.json", "{}")).get("tests", []) if "score" in test]
    return results, notes + [f"{read['place']} ended Python, or would not stop, so no test ran."] * (not results)
