"""One run on a machine that shares no disk with ours: its inputs travel out, and its folder comes back.

A rehearsal on this machine, which spends nothing, shows which files and which stored answers the run needs.
Only those go.
"""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from helpers import paths
from helpers.cli import travel
from helpers.cli.execute import attempt
from helpers.cli.job import Job, code_of, is_recorded
from helpers.cli.parameters import defaults
from helpers.cli.record import bare
from helpers.cli.stopping import Brake
from helpers.errors import InputError
from helpers.files import inputs
from helpers.files.text import read_data
from helpers.models import stamps
from helpers.models.entries import line_of, without_prompt
from helpers.models.journal import recording
from helpers.run_folder import Record, open_folder, read_run, settle, write_run

CALLS = "journal.jsonl"


class Parcel(NamedTuple):
    """All that a run needs. `job.notebook` is a place among the files."""

    job: Job
    files: dict[str, bytes]  # the calls made so far, a recording's wording, and under work/ the code and the inputs


def pack(job: Job, brake: Brake) -> tuple[Parcel, list[Record]]:
    """Returns the parcel, and the inputs as they are on this machine."""
    with tempfile.TemporaryDirectory() as scratch:
        calls = Path(scratch, f"{job.name}.jsonl")
        run, error = attempt(job, Path(scratch), {"FLANEUR_ESTIMATE": "1", "FLANEUR_RECORD": str(calls)}, brake)
        if isinstance(error, KeyboardInterrupt):
            raise error
        reads = [read for read in run.get("inputs", []) if read["origin"] == "own" or read["holds"] == "design"]
        reads = [read for read in reads if Path(read["path"]).exists()]
        reads, moved = travel.placed(job, reads + unopened(job, reads, bool(error)), Path(run.get("directory", ".")))
        files = {f"work/{place}": content for place, content in travel.packed(reads).items()} | stored(job, calls)
    if job.notebook.suffix == ".py":
        place = next(f"work/{read['place']}" for read in reads if read["sha256"] == inputs.checksum(job.notebook))
    else:
        place = f"{job.name}.ipynb"
        files[place] = bare(travel.runnable(job.notebook) if is_recorded(job.notebook) else job.notebook).encode()
    return Parcel(Job(Path(place), job.name, job.parameters | moved), files), reads


def stored(job: Job, calls: Path) -> dict[str, bytes]:
    """The real answers that the rehearsal used, less their prompts, and the wording of a shared recording."""
    if not calls.exists():
        return {CALLS: b""}
    real = (entry for entry in recording(calls).values() if entry["method"] != "stand-in")
    files = {CALLS: b"".join(line_of(without_prompt(entry)) for entry in real)}
    rehearsed = stamps.read_stamp(calls)
    own = travel.recording_beside(job.notebook) if is_recorded(job.notebook) else None
    if source := own or stamps.recording_of(rehearsed.study, rehearsed.model):
        rehearsed.wording = stamps.read_stamp(source).wording
        files |= {"recording/run.jsonl": b"", "recording/run.stamp.json": rehearsed.model_dump_json().encode()}
        if stamps.controls_file(source).exists():
            files["recording/run.controls.json"] = stamps.controls_file(source).read_bytes()
    return files


def unopened(job: Job, reads: list[Record], broke_off: bool) -> list[Record]:
    """What parameters name, and the rehearsal did not open: photos, and any file if it broke off."""
    found: dict[Path, str] = {}
    known = {Path(read["path"]).resolve() for read in reads}
    for name, given in (defaults(job.notebook) | job.parameters).items():
        for value in given if isinstance(given, list) else [given]:
            if not (isinstance(value, str) and name != "out" and os.path.exists(os.path.expanduser(value))):
                continue
            path = Path(value).expanduser()
            if broke_off or any(file.is_relative_to(path.resolve()) for file in known):
                inside = inputs.files_in(path) if path.is_dir() else photos_of(path)
                found |= {file: "photo" for file in inside if file.suffix.lower() in inputs.PHOTOS}
            if broke_off and path.is_file():  # a table goes as if it held identifiers, since none has looked
                found[path] = "identifiers" if path.suffix.lower() in (".csv", ".tsv", ".xlsx") else "unknown"
    return [
        {"name": inputs.known_as(file)[0], "origin": "own", "holds": holds}
        | {"sha256": inputs.checksum(file), "path": os.path.abspath(file)}
        for file, holds in found.items()
        if file.resolve() not in known
    ]


def photos_of(world: Path) -> list[Path]:
    """The photos that a world file names. Any other file has none."""
    try:
        nodes = read_data(world)["nodes"].values() if world.suffix.lower() in (".json", ".yaml", ".yml") else []
        names = [str(node.get("photo")).replace("\\", "/") for node in nodes]
    except (InputError, AttributeError, KeyError, TypeError):
        return []
    return [world.parent / name for name in names if (world.parent / name).is_file()]


def unpack(parcel: Parcel, home: Path) -> tuple[Job, dict[str, Any]]:
    """On the worker. Returns the job, and its variables. It runs in HOME/work."""
    for folder in ("work", "recording"):
        (home / folder).mkdir()
    for name, content in parcel.files.items():
        paths.write_whole(home / name, content)
    places = {"FLANEUR_JOURNAL": home, "FLANEUR_RECORDINGS": home / "recording", "FLANEUR_FILES": home / "work"}
    return parcel.job._replace(notebook=home / parcel.job.notebook), {k: str(v) for k, v in places.items()}


def deliver(files: Mapping[str, bytes], job: Job, reads: list[Record], home: Path) -> None:
    """Write a run that came back, with this machine's paths in its run.json."""
    folder = open_folder(home)
    for name in sorted(files, key=lambda name: name == "run.json"):
        paths.write_whole(folder / name, files[name])
    run = read_run(folder)
    here = [{key: value for key, value in read.items() if key != "place"} for read in reads if read["origin"] == "own"]
    run["inputs"] = [read for read in run.get("inputs", []) if read["origin"] != "own"] + here
    run |= {"source": str(job.notebook), "code": code_of(job.notebook), "given": job.parameters}
    run |= {"directory": os.getcwd(), "recordings": [str(file.absolute()) for file in stamps.shared_recordings()]}
    write_run(folder, run)
    if run.get("status") == "finished":
        settle(folder, home)
