"""A folder of results holds one run. The run before it is set aside, unless the new one repeats it exactly."""

import itertools
import json
import os
import shutil
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from helpers import paths
from helpers.errors import InputError, Unavailable
from helpers.files import inputs

Record = dict[str, Any]  # what a run.json holds
INCIDENTAL = ("mode", "max_calls", "budget_usd", "out")  # the parameters that do not say which run it is
WORK = "inputs"  # within a run's folder: where a recording's files are laid out, and its notebook runs


def read_run(folder: Path) -> Record:
    """The folder's run.json, or nothing if it has none that can be read."""
    try:
        return dict(json.loads((folder / "run.json").read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError):
        return {}


def write_run(folder: Path, run: Record) -> None:
    """Replace the folder's run.json."""
    paths.write_whole(folder / "run.json", json.dumps(run, indent=1, ensure_ascii=False))


def defining(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters that say which run it is."""
    return {name: value for name, value in parameters.items() if name not in INCIDENTAL}


def this_process() -> list[float]:
    """Names the process for run.json. Its number alone may be given out again."""
    return [os.getpid(), psutil.Process().create_time()]


def changed_inputs(folder: Path) -> list[str]:
    """The names of the files that this run read, and that are now gone or different."""
    changed = []
    for read in read_run(folder).get("inputs", []):
        places = [folder / WORK / read["name"], Path(read["path"]), paths.ROOT / read["name"]]
        places = places if read["origin"] == "shipped" else places[:2]
        if read["origin"] != "download" and not any(
            place.is_file() and inputs.checksum(place) == read["sha256"] for place in places
        ):
            changed.append(read["name"])
    return changed


def open_folder(home: Path) -> Path:
    """Where a new run writes: in `home` if that is empty, and otherwise in HOME.unfinished until it has finished."""
    drafts = (home.with_name(f"{home.name}.unfinished{f'-{n}' if n > 1 else ''}") for n in itertools.count(1))
    try:
        if not _in_use(home) and (run := read_run(home)) and run.get("status") != "finished":
            _set_aside(home, _entries(run), home)
        if home.exists() and any(home.iterdir()):
            folder = next(draft for draft in drafts if not _in_use(draft))
            _set_aside(folder, [entry.name for entry in folder.glob("*")], home)
        else:
            folder = home
        write_run(folder, {"status": "running", "process": this_process()})
    except OSError as error:
        raise InputError(f"Cannot write in {home}: {error.strerror}. Give another folder as `out`.") from None
    return folder


def close_folder(folder: Path, **last: Any) -> Record:
    """Complete run.json. With the checksum of every file in the folder, a later edit can be told."""
    run = read_run(folder) | last
    run.pop("process", None)
    run["checksums"] = _checksums(folder) | run.get("checksums", {})
    write_run(folder, run)
    return run


def settle(folder: Path, home: Path) -> Path:
    """Move the run that has finished in `folder` into `home`. Returns where it is: another run may be busy there."""
    if folder != home and _in_use(home):
        print(f"Another run is under way in {home}, so these results are in {folder}.")
        return folder
    aside = None
    if folder != home:
        staying = _spare_inputs(folder, home)
        new = sorted((entry.name for entry in folder.iterdir()), key=lambda name: name == "run.json")
        old = _entries(read_run(home))
        leaving = [name for name in sorted({*old, *new} - staying) if (home / name).exists()]
        aside = earlier_folder(home.with_name(f"{home.name}.earlier"))
        try:
            move([(home / name, aside / name) for name in leaving] + [(folder / name, home / name) for name in new])
        except Unavailable as error:
            raise Unavailable(f"{error} {home} is as it was, and the new results are in {folder}.") from None
        folder.rmdir()
        for name in staying & old:
            (shutil.copytree if (home / name).is_dir() else shutil.copy2)(home / name, aside / name)
    newest = read_run(home)
    for earlier in sorted(home.with_name(f"{home.name}.earlier").glob("*/")):
        if (earlier == aside or read_run(earlier).get("status") != "finished") and _repeats(newest, earlier):
            _discard(earlier)
    if aside and aside.exists():
        print(f"What {home} held before is now in {aside}.")
    return home


def earlier_folder(shelf: Path) -> Path:
    """A new name on the shelf of earlier results."""
    now = time.strftime("%Y-%m-%d-%H%M%S")
    names = (f"{now}-{n}" if n > 1 else now for n in itertools.count(1))
    return next(shelf / name for name in names if not (shelf / name).exists())


def move(moves: Iterable[tuple[Path, Path]]) -> None:
    """Make all the moves or none. Windows cannot move a file that another program has open."""
    done: list[tuple[Path, Path]] = []
    for source, target in moves:
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
        except OSError as error:
            for came_from, went_to in reversed(done):
                went_to.replace(came_from)
            for made in {went_to.parent for _, went_to in [*done, (source, target)]}:
                with suppress(OSError):
                    made.rmdir()
            fix = "If it is open in Excel or another program, close it and run again."
            raise Unavailable(f"{source} cannot be moved: {error.strerror}. {fix}") from None
        done.append((source, target))


def _spare_inputs(folder: Path, home: Path) -> set[str]:
    """The entries of `home` that the new run read. They stay, and a result of that name becomes NAME.result.SUFFIX."""
    run = read_run(folder)
    read = [Path(path).resolve() for path in [run.get("source"), *(i["path"] for i in run.get("inputs", []))] if path]
    staying = {path.relative_to(home.resolve()).parts[0] for path in read if path.is_relative_to(home.resolve())}
    for name in sorted(staying):
        if (folder / name).exists():
            other = f"{Path(name).stem}.result{Path(name).suffix}"
            (folder / name).replace(folder / other)
            print(f"{home / name} is an input of this run, so the result of that name is {other}.")
            run["files"] = [other if file == name else file for file in run.get("files", [])]
            run |= {"executed": other} if run.get("executed") == name else {}
            run["checksums"] = _checksums(folder)
            write_run(folder, run)
    return staying


def _set_aside(folder: Path, names: Iterable[str], home: Path) -> None:
    """Clear an unfinished run away. One that left no result is not kept."""
    run, aside = read_run(folder), earlier_folder(home.with_name(f"{home.name}.earlier"))
    move((folder / name, aside / name) for name in sorted(names) if (folder / name).exists())
    if aside.exists() and _repeats({}, aside) and run.get("status") != "finished":
        _discard(aside)


def _repeats(newer: Record, folder: Path) -> bool:
    """Whether nothing would be lost with the run in this folder, given the newer one."""
    older, found = read_run(folder), _checksums(folder)
    unedited = found.items() <= older.get("checksums", {}).items()
    results = {name: checksum for name, checksum in found.items() if name != older.get("executed")}
    made = newer.get("checksums", {})
    remade = results.items() <= made.items()
    same = defining(older.get("parameters", {})) == defining(newer.get("parameters", {}))
    same = same and older.get("code") == newer.get("code")
    again = same and "code" in older and _read(older) <= _read(newer)
    if older.get("status") != "finished":
        return (remade and (unedited or results == found)) or (unedited and again)
    if again and not newer.get("calls", {}).get("live"):  # a saved agent's folder differs each time that it is written
        remade = all(made.get(name) == checksum for name, checksum in results.items() if "/" not in name)
    return unedited and same and remade


def _read(run: Record) -> set[str]:
    return {read["sha256"] for read in run.get("inputs", [])}


def _discard(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.parent.rmdir()


def _entries(run: Record) -> set[str]:
    """The files and folders that a run made. What else the user keeps beside them is not the run's."""
    names = ["run.json", run.get("executed", ""), *run.get("files", []), *run.get("checksums", {})]
    return {Path(name).parts[0] for name in names if Path(name).parts and not Path(name).anchor} - {".."}


def _checksums(folder: Path) -> dict[str, str]:
    files = (file for file in sorted(folder.rglob("*")) if file.is_file() and file != folder / "run.json")
    return {file.relative_to(folder).as_posix(): inputs.checksum(file) for file in files}


def _in_use(folder: Path) -> bool:
    """Whether another process, which is still alive, has an unfinished run here."""
    with suppress(psutil.Error, KeyError, ValueError, TypeError):
        number, began = read_run(folder)["process"]
        process = psutil.Process(number)
        return number != os.getpid() and process.create_time() == began and process.status() != psutil.STATUS_ZOMBIE
    return False
