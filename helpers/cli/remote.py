"""One run on a machine that shares no disk with ours: its inputs travel out, and its folder comes back."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from helpers import paths
from helpers.cli.parameters import declared
from helpers.errors import InputError
from helpers.files.text import read_data
from helpers.models.stamps import shared_recordings
from helpers.run_folder import open_folder

MAX_BYTES = 2 * 10**9


def file_parameters(notebook: Path, parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters that may name a file, as they are given or by default."""
    known = declared(notebook).values()
    return {p.name: parameters.get(p.name, p.default) for p in known if {"path", "paths"} & set(p.kinds)}


def inputs(notebook: Path, parameters: Mapping[str, Any]) -> dict[str, list[Path]]:
    """For each value that names a file or folder of the user's, all the files that it needs."""
    found = {}
    for name, given in file_parameters(notebook, parameters).items():
        for value in given if isinstance(given, list) else [given]:
            if isinstance(value, str) and value and os.path.exists(path := Path(value).expanduser().resolve()):
                found[value] = sorted(f for f in path.rglob("*") if f.is_file()) if path.is_dir() else [path]
                if name in ("world", "scenes") and path.suffix.lower() in (".json", ".yaml", ".yml"):
                    found[value] += photos_of(path)
    return found


def photos_of(world: Path) -> list[Path]:
    """The photos that a world file names. What is wrong with the file is left for the run to say."""
    try:
        names = [str(node.get("photo")).replace("\\", "/") for node in read_data(world)["nodes"].values()]
    except (InputError, AttributeError, KeyError, TypeError):
        return []
    return [(world.parent / name).resolve() for name in names if (world.parent / name).is_file()]


class Parcel(NamedTuple):
    """All that a run needs."""

    notebook: str
    parameters: dict[str, Any]
    files: dict[str, bytes]  # the notebook, the calls made so far, and the inputs
    moved: dict[str, str]  # where among the files each path of the parameters now is


def within_limit(what: object, files: Sequence[Path]) -> None:
    """Refuse what is too large to travel."""
    if sum(file.stat().st_size for file in files) > MAX_BYTES:
        raise InputError(f"{what} holds over 2 GB, too much to send with each run. Shrink it, or sweep locally.")


def pack(notebook: Path, parameters: Mapping[str, Any], journals: Sequence[Path]) -> Parcel:
    """The journals and shared recordings go too, so that no call in them is paid for again."""
    known = [] if parameters.get("mode") == "fresh" else [*shared_recordings(), *filter(Path.exists, journals)]
    within_limit(f"The journal {journals[0]}", known)
    calls = b"".join(file.read_bytes() + b"\n" for file in known)
    files, moved = {notebook.name: notebook.read_bytes(), "journal.jsonl": calls}, {}
    for i, (value, needed) in enumerate(inputs(notebook, parameters).items()):
        within_limit(value, needed)
        path = Path(value).expanduser().resolve()
        root = os.path.commonpath([path.parent, *(file.parent for file in needed)])
        files |= {f"in{i}/{file.relative_to(root).as_posix()}": file.read_bytes() for file in needed}
        moved[value] = f"in{i}/{path.relative_to(root).as_posix()}"
    return Parcel(notebook.name, dict(parameters), files, moved)


def unpack(parcel: Parcel, home: Path) -> tuple[Path, dict[str, Any]]:
    """On the worker. Returns the notebook, and the parameters with the paths that their files have here."""
    for name, content in parcel.files.items():
        paths.write_whole(home / name, content)

    def here(value: Any) -> Any:
        if isinstance(value, list):
            return [here(item) for item in value]
        return str(home / parcel.moved[value]) if value in parcel.moved else value

    notebook = home / parcel.notebook
    return notebook, parcel.parameters | {k: here(v) for k, v in file_parameters(notebook, parcel.parameters).items()}


def deliver(files: Mapping[str, bytes], folder: Path, name: str) -> None:
    """Write a run that came back in place of any earlier try. run.json goes last, since it says that all is there."""
    open_folder(folder / name)
    for file in sorted(files, key=lambda file: file.endswith("run.json")):
        paths.write_whole(folder / file, files[file])
