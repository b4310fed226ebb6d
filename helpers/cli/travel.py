"""A run's code and inputs on another machine: where each file goes, and how a recording's own are found again."""

import json
import os
import shutil
import zipfile
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from helpers import paths
from helpers.cli.caps import Environment
from helpers.cli.job import RECORDED, Job, code_of, is_recorded, name_of, recording_beside, source_of
from helpers.cli.parameters import defaults
from helpers.errors import InputError
from helpers.files import inputs
from helpers.models import stamps
from helpers.notebooks import find_notebook, number_and_title
from helpers.run_folder import Record

MAX_BYTES = 2 * 10**9


def each_text(value: Any, change: Callable[[str], str]) -> Any:
    """A parameter's value with `change` applied to it, or to each of its items, where that is text."""
    if isinstance(value, list):
        return [each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) and value else value


def placed(job: Job, reads: list[Record], directory: Path) -> tuple[list[Record], dict[str, Any]]:
    """Give each input a `place` in a new working folder, or None where the code itself names its whole path.

    Also returns the parameters that must change, as they name a file by a path that holds only on this machine.
    """
    code = "\n".join(source_of(job.notebook))
    typed = code + json.dumps(job.parameters).replace("\\\\", "/")  # ours are never named by their whole path
    theirs = [read for read in reads if read["origin"] == "shipped" and Path(read["path"]).as_posix() in typed]
    reads = [read | {"origin": "own", "name": read["path"]} if read in theirs else read for read in reads]
    directory, own = directory.resolve(), [Path(read["path"]).resolve() for read in reads if read["origin"] == "own"]
    roots: dict[Path, Path] = {}

    def relocated(value: str, name: str) -> str:
        if not os.path.isabs(os.path.expanduser(value)) and ".." not in Path(value).parts:
            return value
        path = (directory / os.path.expanduser(value)).resolve()
        if not any(file.is_relative_to(path) for file in own):
            return value
        if path.is_relative_to(directory):
            return roots.setdefault(path, path.relative_to(directory)).as_posix()
        return roots.setdefault(path, Path(f"{name}-{len(roots) + 1}", path.name)).as_posix()

    values = {name: value for name, value in (defaults(job.notebook) | job.parameters).items() if name != "out"}
    moved = {name: each_text(value, lambda text, name=name: relocated(text, name)) for name, value in values.items()}  # type: ignore[misc]

    def place(read: Record) -> str | None:
        path = Path(read["path"]).resolve()
        beside = {root.parent: there.parent for root, there in roots.items() if read["holds"] == "photo"}
        beside |= {job.notebook.parent: Path()} if job.notebook.suffix == ".py" else {}
        if read["origin"] != "own":
            return inputs.place_of(read["name"], read["origin"])
        if not any(map(path.is_relative_to, roots)) and path.as_posix() in code:
            return None
        if not os.path.isabs(read["name"]):
            return str(read["name"])
        found = (
            there / path.relative_to(root) for root, there in (roots | beside).items() if path.is_relative_to(root)
        )
        return next((there.as_posix() for there in found), None)

    changed = {name: value for name, value in moved.items() if value != values[name]}
    return [read | {"place": place(read)} for read in reads], changed


def packed(reads: list[Record]) -> dict[str, bytes]:
    """The content of each input by its place. One that cannot go is refused by name."""
    files, size = {}, 0
    for read in reads:
        path = Path(read["path"])
        size += path.stat().st_size
        if read["place"] is None:
            cause = (
                "the code names it by a path outside the working folder. Move it there, or make its path a parameter"
            )
        elif inputs.checksum(path) != read["sha256"]:
            cause = "it changed during the run. Run again"
        elif size > MAX_BYTES:
            cause = f"with it the inputs pass {MAX_BYTES // 10**9} GB. Use fewer or smaller files"
        elif read["holds"] not in ("identifiers", "export"):
            files[read["place"]] = path.read_bytes()
            continue
        else:
            from helpers.files.copies import without_identifiers

            try:
                files[read["place"]] = without_identifiers(path, read["holds"] == "export")
                continue
            except InputError:
                cause = "it holds what could identify someone. Save it as CSV or xlsx, and use that"
        raise InputError(f"{path} cannot be taken along: {cause}.")
    return files


def recorded_jobs(path: Path) -> list[Job]:
    """The replays of a bundle, of a folder of recordings, or of one recording. Other paths have none."""
    folder = unzipped(path) if path.suffix == ".zip" else path if path.is_dir() else path.parent
    found = recorded_in(folder)
    if path.is_file() and path.suffix != ".zip":
        found = [notebook for notebook in found if path.name in (notebook.name, recording_beside(notebook).name)]
    if not found and path.suffix == ".zip":
        raise InputError(f"{path} is no bundle. `flaneur bundle` makes one.")
    if not found and path.suffix == ".jsonl":
        raise InputError(f"{path} has no notebook beside it. Name it in FLANEUR_RECORDINGS, and run {path.stem}.")
    return [Job(n, name_of(n), stamps.read_stamp(recording_beside(n)).parameters | {"mode": "replay"}) for n in found]


def recorded_in(folder: Path) -> list[Path]:
    """The notebooks and scripts that came with the recordings in a folder."""
    return sorted(file.resolve() for file in folder.glob(f"*{RECORDED}.*") if is_recorded(file))


def unzipped(bundle: Path) -> Path:
    """The folder in the cache that holds a bundle's files."""
    folder = paths.cache() / "bundles" / inputs.checksum(bundle)[:16]
    try:
        with zipfile.ZipFile(bundle) as archive:
            if sum(member.file_size for member in archive.infolist()) > 2 * MAX_BYTES:
                raise InputError(f"{bundle} holds over {2 * MAX_BYTES // 10**9} GB, which is more than a bundle can.")
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise InputError(f"{bundle} is damaged, or is no bundle. Copy it again from whoever made it.") from None
    return folder


def shared_notebook(word: str) -> Path | None:
    """The notebook of that name which came with one of FLANEUR_RECORDINGS. A user's edited copy comes before it."""
    name = Path(word).stem.zfill(2)
    with suppress(InputError):
        own = find_notebook(word)
        if not (paths.NOTEBOOKS / own.name).is_file() or code_of(own) != code_of(paths.NOTEBOOKS / own.name):
            return None
        name = own.stem
    for recording in stamps.shared_recordings():
        if name in (recording.stem, recording.stem.zfill(2), *number_and_title(recording)):
            return next((file for file in recorded_in(recording.parent) if name_of(file) == recording.stem), None)
    return None


def runnable(notebook: Path) -> Path:
    """Today's form of a notebook of 0.2.0 that needs that release's code. All but 10 make the same calls."""
    name = json.loads(stamps.WORDING_OF_0_2.read_bytes())["notebooks"].get(code_of(notebook))
    return paths.NOTEBOOKS / name if name else notebook


class Laid(NamedTuple):
    """How to run a recording's notebook. The `hint` is for a run that then misses a file."""

    notebook: Path
    parameters: dict[str, Any]
    environment: Environment
    directory: Path | None
    hint: str


def lay_out(job: Job, work: Path, environment: Environment) -> Laid:
    """Make a working folder of the recording's inputs. One that stayed with its owner is looked for in the user's."""
    recording = recording_beside(job.notebook)
    stamp, files = stamps.read_stamp(recording), stamps.files_folder(recording)
    others = {**os.environ, **environment}.get("FLANEUR_RECORDINGS") or ""
    brought = {"FLANEUR_RECORDINGS": f"{recording}{os.pathsep}{others}", "FLANEUR_FILES": str(files)}
    if lost := [i.name for i in stamp.inputs if i.here and not (files / inputs.place_of(i.name, i.origin)).is_file()]:
        raise InputError(f"{files} lacks {lost[0]}. Copy the recording's whole folder again.")
    if not (own := [read for read in stamp.inputs if read.origin == "own"]):
        return Laid(runnable(job.notebook), job.parameters, brought, None, "")
    work.mkdir()
    if files.is_dir():
        shutil.copytree(files, work, ignore=shutil.ignore_patterns(inputs.SHIPPED), dirs_exist_ok=True)
    missing = []
    for name in (Path(read.name) for read in own if not read.here):
        mine = next((path for path in (name, Path(*name.parts[1:])) if path.parts and path.exists()), None)
        if mine is None or not (work / name).resolve().is_relative_to(work.resolve()):
            missing.append(name.name)
            continue
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        if mine.is_dir():  # a model
            (work / name).symlink_to(mine.resolve())
        else:
            shutil.copyfile(mine, work / name)
    hint = f" The recording lacks {few(missing)}, which its maker kept. Put your own copy here, or give it with -p."
    notebook = (work / stamp.place).absolute() if stamp.place else job.notebook
    if stamp.place and notebook.is_relative_to(work.absolute()) and ".." not in notebook.parts:
        paths.write_whole(notebook, job.notebook.read_bytes())
    return Laid(notebook, stamp.moved | job.parameters, brought, work, hint if missing else "")


def own_files_first(notebook: Path, given: Mapping[str, Any]) -> dict[str, Any]:
    """A recording's notebook runs in another folder. A path that the user gives means their file, or else its copy."""
    stamp = stamps.read_stamp(recording_beside(notebook))
    places = [Path(read.name) for read in stamp.inputs if read.origin == "own"]
    copies = {part.name: part.as_posix() for place in places for part in (*place.parents[:-1], place)}

    def found(value: str) -> str:
        path = Path(os.path.expanduser(value))
        if os.path.isfile(path) or (os.path.isdir(path) and (path.name in copies or any(path.glob("*.*")))):
            return str(path.absolute())
        return copies.get(path.name, value)

    return {name: each_text(value, found) if places and name != "out" else value for name, value in given.items()}


def few(names: list[str]) -> str:
    """A list in words, cut short."""
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
