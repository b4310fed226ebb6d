"""One run on a machine that shares no disk with ours: its inputs travel out, and its folder and journal back."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from helpers import paths
from helpers.cli.execute import attempt
from helpers.errors import InputError
from helpers.files.text import read_data

FILE_PARAMETERS = ("personas", "world", "scenes", "photos", "human_ratings", "town", "scenarios", "human_traces")
MAX_BYTES = 2 * 10**9


def inputs(parameters: Mapping[str, Any]) -> dict[str, list[Path]]:
    """For each value that names a file or folder of the user's, all the files that it needs."""
    found = {}
    values = [parameters[name] for name in FILE_PARAMETERS if name in parameters]
    for value in (v for given in values for v in (given if isinstance(given, list) else [given])):
        if isinstance(value, str) and value and (path := Path(value).expanduser().resolve()).exists():
            found[value] = sorted(f for f in path.rglob("*") if f.is_file()) if path.is_dir() else [path]
            if path.is_file() and value in (parameters.get("world"), parameters.get("scenes")):
                photos = [path.parent / node.get("photo", "") for node in read_data(path).get("nodes", {}).values()]
                found[value] += [photo.resolve() for photo in photos if photo.is_file()]
    return found


class Parcel(NamedTuple):
    notebook: str
    parameters: dict[str, Any]
    files: dict[str, bytes]  # the notebook, the journal so far, and the inputs
    moved: dict[str, str]  # where among the files each path of the parameters now is


def pack(notebook: Path, parameters: Mapping[str, Any], journal: Path) -> Parcel:
    files = {notebook.name: notebook.read_bytes(), "journal.jsonl": journal.read_bytes() if journal.exists() else b""}
    moved = {}
    for i, (value, needed) in enumerate(inputs(parameters).items()):
        if sum(file.stat().st_size for file in needed) > MAX_BYTES:
            raise InputError(f"{value} holds over 2 GB, too much to send with each run. Shrink it, or sweep locally.")
        path = Path(value).expanduser().resolve()
        root = os.path.commonpath([path.parent, *(file.parent for file in needed)])
        files |= {f"in{i}/{file.relative_to(root).as_posix()}": file.read_bytes() for file in needed}
        moved[value] = f"in{i}/{path.relative_to(root).as_posix()}"
    return Parcel(notebook.name, dict(parameters), files, moved)


def run_parcel(parcel: Parcel) -> tuple[str, dict[str, bytes], bytes]:
    """On the worker. Returns the failure if any, the run's files, and the journal's new lines."""
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        for name, content in parcel.files.items():
            paths.write_whole(home / name, content)

        def here(value: Any) -> Any:
            return (
                [here(v) for v in value]
                if isinstance(value, list)
                else str(home / parcel.moved[value])
                if value in parcel.moved
                else value
            )

        parameters = {k: here(v) if k in FILE_PARAMETERS else v for k, v in parcel.parameters.items()}
        failure = attempt(home / parcel.notebook, parameters, home / "out", {"FLANEUR_JOURNAL": scratch})
        results = {
            f.relative_to(home / "out").as_posix(): f.read_bytes() for f in (home / "out").rglob("*") if f.is_file()
        }
        return failure, results, (home / "journal.jsonl").read_bytes()[len(parcel.files["journal.jsonl"]) :]
