"""A folder of results holds one run, and a finished run stands until another has finished."""

import json
import shutil
from pathlib import Path
from typing import Any

from helpers import paths
from helpers.errors import InputError


def read_run(folder: Path) -> dict[str, Any]:
    """The folder's run.json, or nothing if it has none that can be read."""
    try:
        return dict(json.loads((folder / "run.json").read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError):
        return {}


def write_run(folder: Path, run: dict[str, Any]) -> None:
    """Replace the folder's run.json."""
    paths.write_whole(folder / "run.json", json.dumps(run, indent=1, ensure_ascii=False))


def open_folder(home: Path) -> Path:
    """Where a new run writes: in `home`, or in HOME.unfinished while `home` holds a finished run."""
    draft = home.with_name(f"{home.name}.unfinished")
    try:
        shutil.rmtree(draft, ignore_errors=True)
        folder = draft if read_run(home).get("status") == "finished" else home
        folder.mkdir(parents=True, exist_ok=True)
        remove_run(folder)
    except OSError as error:
        raise InputError(f"Cannot write in {home}: {error.strerror}. Give another folder as `out`.") from None
    return folder


def settle(folder: Path, home: Path) -> None:
    """Put the run that has finished in `folder` in place of the one in `home`."""
    if folder == home:
        return
    home.mkdir(parents=True, exist_ok=True)
    remove_run(home)
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name == "run.json"):
        if (home / entry.name).is_dir():
            shutil.rmtree(home / entry.name)
        entry.replace(home / entry.name)
    folder.rmdir()


def remove_run(folder: Path) -> None:
    """Delete run.json and the files that it lists. What else the user keeps there stays."""
    run = read_run(folder)
    for name in ["run.json", *run.get("files", []), run.get("executed", "")]:
        file = folder / name
        if file.is_file() and file.resolve().is_relative_to(folder.resolve()):
            file.unlink()
