"""`flaneur record`: the only writer of recordings, and of the outputs and figures that are committed with them."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import nbformat

from helpers import paths
from helpers.cli import travel
from helpers.cli.caps import Caps, Environment
from helpers.cli.execute import execute, in_checkout
from helpers.cli.job import RECORDED, Job
from helpers.cli.parameters import defaults
from helpers.cli.stopping import Brake
from helpers.errors import InputError
from helpers.files import inputs
from helpers.models.entries import Entry, line_of, without_prompt
from helpers.models.journal import Journal, recording
from helpers.models.stamps import Carried, controls_file, files_folder, read_stamp, write_stamp
from helpers.run_folder import Record, defining

SHIPPED = paths.DATA / "recordings"
# A published run sees no photo and no private journal, so it shows what a reader with neither would get.
BARE = {"FLANEUR_DATA": None, "FLANEUR_OFFLINE": "1", "FLANEUR_RECORDINGS": None}
WITH_DATA = ("10_survey", "11_games")  # these show only figures computed from people's data, so are published with it
CODE = (".py", ".ipynb")


class Consent(NamedTuple):
    """The files and folders after --with and --without."""

    taken: Sequence[Path] = ()
    left: Sequence[Path] = ()


class Take(NamedTuple):
    """A run in a scratch folder, with its calls written down."""

    run: Record
    folder: Path
    calls: Path


def record(job: Job, to: Path | None, consent: Consent, brake: Brake, caps: Caps) -> Record:
    """Run the notebook, live where needed, and write every call that it used. Calls already journalled are reused."""
    if not to and (not in_checkout(job.notebook) or defining(job.parameters)):
        raise InputError("data/recordings holds the default runs of a checkout. Give --to FOLDER for one of your own.")
    (to or SHIPPED).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        made = take(job, Path(scratch), {} if to else {"FLANEUR_RECORDINGS": None}, brake, caps)
        if to:
            write_for_others(job, made, to / f"{job.name}.jsonl", consent)
        else:
            write_shipped(job, made, brake, caps)
    if not to:
        publish(job.notebook, brake)
    return made.run


def take(job: Job, scratch: Path, environment: Environment, brake: Brake, caps: Caps | None = None) -> Take:
    """Do the run whose calls are to be kept."""
    calls, out = scratch / f"{job.name}.jsonl", scratch / "out"
    environment = {**environment, "FLANEUR_RECORD": str(calls)}
    run = execute(job.notebook, job.parameters, out, environment, name=job.name, brake=brake, caps=caps)
    if not calls.exists():
        raise InputError(f"{job.notebook.name} never calls study.finish(), so there is nothing to record.")
    return Take(run, out / job.name, calls)


def write_for_others(job: Job, made: Take, target: Path, consent: Consent) -> None:
    """Write the recording with its notebook, its wording and the inputs that may travel."""
    reads = [read for read in made.run["inputs"] if read["origin"] != "download" and Path(read["path"]).exists()]
    reads, moved = travel.placed(job, reads + own_models(job, made.run), Path(made.run["directory"]))
    files, stamp = travel.packed([read for read in reads if goes(read, consent)]), read_stamp(made.calls)
    stamp.notebook, stamp.revisions = f"{job.name}{RECORDED}{job.notebook.suffix}", made.run["revisions"]
    stamp.moved, stamp.parameters = moved, defining(job.parameters) | moved
    for read in reads:
        name = read["name"] if read["origin"] == "shipped" else read["place"] or Path(read["path"]).name
        here = read["place"] in files
        stamp.inputs.append(Carried(name=name, origin=read["origin"], sha256=read["sha256"], here=here))
        if job.notebook.suffix == ".py" and read["sha256"] == inputs.checksum(job.notebook):
            stamp.place = name
    own = [read for read in stamp.inputs if read.origin == "own" and not read.name.endswith(CODE)]
    private = any(read.sha256 for read in own)  # any prompt may hold a row of the user's file
    code = job.notebook.read_bytes() if job.notebook.suffix == ".py" else bare(job.notebook)

    shutil.rmtree(files_folder(target), ignore_errors=True)
    for place, content in files.items():
        paths.write_whole(files_folder(target) / place, content)
    paths.write_whole(target.with_name(stamp.notebook), code)
    write_stamp(target, stamp)
    write_calls(target, [without_prompt(e) if private else e for e in recording(made.calls).values()], made)
    if taken := travel.few([read.name for read in own if read.here]):
        print(f"{job.name} takes along {taken}.")
    if kept := travel.few([Path(read.name).name for read in own if not read.here]):
        print(f"{job.name} leaves {kept} with you, so a replay needs a copy. --with FILE takes a file along.")


def goes(read: Record, consent: Consent) -> bool:
    """A study's design travels. People's rows and photos go only when asked for, and other files must be decided."""
    path = Path(read["path"]).resolve()
    if read["holds"] == "model" or any(path.is_relative_to(left.resolve()) for left in consent.left):
        return False
    if any(path.is_relative_to(taken.resolve()) for taken in consent.taken):
        return True
    if read["holds"] == "unknown" and read["origin"] == "own":
        raise InputError(
            f"The run read {read['name']} by itself, so flaneur cannot tell whether it holds people's rows or a key. "
            f"Give --with {read['name']} to take it along, or --without {read['name']} to keep it. The calls are kept."
        )
    return read["holds"] == "design" or (read["origin"], read["holds"]) == ("shipped", "rows")


def own_models(job: Job, run: Record) -> list[Record]:
    """A model in a folder is too large to travel, and a replay knows it by its files."""
    values = (defaults(job.notebook) | job.parameters).values()
    named = [item for value in values for item in (value if isinstance(value, list) else [value])]
    folders = [Path(run["directory"], os.path.expanduser(name)) for name in named if isinstance(name, str) and name]
    return [
        {"name": os.path.relpath(folder, run["directory"]) if folder.is_relative_to(run["directory"]) else str(folder)}
        | {"origin": "own", "holds": "model", "sha256": "", "path": str(folder)}
        for folder in folders
        if os.path.isdir(folder) and inputs.is_model(folder)
    ]


def write_shipped(job: Job, made: Take, brake: Brake, caps: Caps) -> None:
    """A reader who can download nothing may make other calls, and a shipped recording holds those too."""
    if own := [i["name"] for i in made.run["inputs"] if i["origin"] == "own" and not i["name"].endswith(CODE)]:
        raise InputError(
            f"{job.name} read {own[0]}, which is not shipped. Give --to FOLDER for a recording of your own."
        )
    scratch, target = made.calls.parent, SHIPPED / f"{job.name}.jsonl"
    cut_off = {"FLANEUR_CACHE": str(scratch), "FLANEUR_JOURNAL": str(Journal().file.parent)}
    environment = BARE | cut_off | {"FLANEUR_RECORDINGS": str(made.calls)}
    more = take(job._replace(parameters=job.parameters | {"mode": "auto"}), scratch / "bare", environment, brake, caps)
    stamp = read_stamp(made.calls)
    stamp.notebook, stamp.revisions = f"notebooks/{job.notebook.name}", made.run["revisions"]
    stamp.wording = more.run["wording"] | made.run["wording"]  # today's prompts are shipped with it
    write_stamp(target, stamp)
    write_calls(target, list((recording(more.calls) | recording(made.calls)).values()), made)


def write_calls(target: Path, entries: list[Entry], made: Take) -> None:
    """The calls in a fixed order, and beside them the controls' figures."""
    controls_file(target).unlink(missing_ok=True)
    if (made.folder / "controls.json").exists():
        shutil.copyfile(made.folder / "controls.json", controls_file(target))
    paths.write_whole(target, b"".join(map(line_of, sorted(entries, key=lambda entry: (entry["model"], entry["key"])))))


def bare(notebook: Path) -> str:
    """The code and the text alone. Outputs may be those of other parameters, or show people's rows."""
    cells = nbformat.read(notebook, 4)
    cells.metadata.pop("widgets", None)
    cells.metadata.pop("papermill", None)
    cells.cells = [cell for cell in cells.cells if "injected-parameters" not in cell.metadata.get("tags", [])]
    for cell in cells.cells:
        cell.metadata.pop("papermill", None)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return str(nbformat.writes(cells)) + "\n"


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
