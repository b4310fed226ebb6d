"""Set up .venv if needed, then use it. This file needs only Python's standard library.

python run.py          run every notebook, into runs/
python run.py test     lint, types and tests
python run.py lab      open JupyterLab
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
RECIPE = ("environment.yml", "constraints.txt", "pyproject.toml")


def python() -> Path | None:
    places = ("bin/python", "Scripts/python.exe", "python.exe")
    return next((VENV / place for place in places if (VENV / place).exists()), None)


def call(*command: object) -> None:
    folders = [str(VENV / name) for name in ("bin", "Scripts", "Library/bin", ".") if (VENV / name).is_dir()]
    path = os.pathsep.join([*folders, os.environ.get("PATH", "")])
    status = subprocess.call([str(part) for part in command], cwd=ROOT, env={**os.environ, "PATH": path})
    if status:
        sys.exit(status)


def set_up() -> None:
    stamp = VENV / "flaneur-set-up"
    recipe = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in RECIPE) + bytes(ROOT)).hexdigest()
    if python() and stamp.exists() and stamp.read_text() == recipe:
        return
    print("Setting up .venv. This takes a few minutes, once.", flush=True)
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if not python():
        shutil.rmtree(VENV, ignore_errors=True)  # what an interrupted set-up left
        if conda:
            call(conda, "env", "create", "--yes", "--quiet", "--prefix", VENV, "--file", "environment.yml")
        elif sys.version_info < (3, 11):  # noqa: UP036
            sys.exit("flaneur needs Python 3.11 or later. Install it, or put micromamba, mamba or conda on PATH.")
        else:
            call(sys.executable, "-m", "venv", VENV)
    # conda has supplied torch already. PyPI's build is held to the pair that was tested with pip.
    torch = [] if (VENV / "conda-meta").exists() else ["torch==2.14.1", "torchvision==0.29.1"]
    call(
        python(), "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "--editable", ".[test]", *torch
    )
    stamp.write_text(recipe)


def main(task: str = "run", *rest: str) -> None:
    tasks = {
        "run": [["helpers.cli.main", "run", *(rest or ["--all", "--workers", "2"])]],
        "test": [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["pytest", *rest]],
        "lab": [["jupyterlab", "--ContentsManager.preferred_dir=notebooks", *rest]],
    }
    if task not in tasks:
        sys.exit(__doc__)
    for name in ("FLANEUR_DATA", "FLANEUR_CACHE"):  # a notebook in JupyterLab runs in another folder
        if os.environ.get(name):
            os.environ[name] = str(Path(os.environ[name]).expanduser().resolve())
    set_up()
    for command in tasks[task]:
        call(python(), "-m", *command)


if __name__ == "__main__":
    main(*sys.argv[1:])
