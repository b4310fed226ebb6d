"""`flaneur bundle`: one file of a finished run, which replays elsewhere and says how the run was made."""

import contextlib
import io
import json
import os
import tempfile
import zipfile
from pathlib import Path

from helpers import paths
from helpers.cli.job import Job, code_of, name_of
from helpers.cli.methods import methods
from helpers.cli.parameters import defaults
from helpers.cli.record import Consent, bare, take, write_for_others
from helpers.cli.stopping import Brake
from helpers.cli.travel import few
from helpers.errors import InputError, NotRecorded
from helpers.models.journal import recording
from helpers.models.stamps import read_stamp
from helpers.notebooks import find_notebook
from helpers.run_folder import WORK, Record, changed_inputs, defining, read_run

LOCAL = ("directory", "source", "recordings", "folders", "given", "executed")  # these hold this machine's paths


def bundle(word: Path, to: Path | None, consent: Consent, brake: Brake) -> Path:
    """Replay the run, and pack what the replay used. Nothing is spent, and the findings must be the run's."""
    folder = finished_run(word)
    run = read_run(folder)
    if changed := changed_inputs(folder):
        raise InputError(f"{few(changed)} changed after the run in {folder}. Run it again, and bundle that.")
    consent = Consent(*([file.absolute() for file in files] for files in consent))
    directory = folder / WORK if Path(run["directory"]).name == WORK and (folder / WORK).is_dir() else run["directory"]
    recordings = [file for file in [folder / "calls", *map(Path, run["recordings"])] if file.exists()]
    environment = {
        "FLANEUR_RECORDINGS": os.pathsep.join(map(str, recordings)),
        "FLANEUR_CACHE": str(paths.cache().absolute()),
    }
    with tempfile.TemporaryDirectory() as name, contextlib.chdir(directory if os.path.isdir(directory) else "."):
        scratch, packed = Path(name), Path(name, "bundle")
        job = job_of(run, folder, scratch)
        try:
            made = take(job, scratch, environment, brake)
        except NotRecorded as error:
            raise InputError(f"The run in {folder} no longer replays, so run it again. {error}") from None
        if made.run["checksums"].get("findings.csv") != run["checksums"].get("findings.csv"):
            raise InputError(f"A replay gives other findings than the run in {folder}. Run it again, and bundle that.")
        target = packed / f"{job.name}.jsonl"
        write_for_others(job, made, target, consent)
        stamp = read_stamp(target)
        public = {key: value for key, value in run.items() if key not in LOCAL}
        public["parameters"] = defining(run["parameters"] | job.parameters) | stamp.moved
        public["inputs"] = [read.model_dump() for read in stamp.inputs]
        public["inputs"] += [
            {k: i[k] for k in ("name", "origin", "sha256")} for i in run["inputs"] if i["origin"] == "download"
        ]
        shown = (
            []
            if any(read.origin == "own" and not read.here for read in stamp.inputs)
            else recording(made.calls).values()
        )
        paths.write_whole(packed / "methods.md", methods(public, stamp, list(shown), made.folder))
        paths.write_whole(packed / "run.json", json.dumps(public, indent=1, ensure_ascii=False))
        if (made.folder / "findings.csv").exists():
            paths.write_whole(packed / "findings.csv", (made.folder / "findings.csv").read_bytes())
        content = zipped(packed)
    file = to / f"{job.name}.zip" if to and (to.is_dir() or to.suffix != ".zip") else to or Path(f"{job.name}.zip")
    if file.exists() and file.read_bytes() != content:
        raise InputError(f"{file} exists, and holds something else. Delete it, or give another name with --to.")
    paths.write_whole(file, content)
    return file


def finished_run(word: Path) -> Path:
    """The folder that was named, or that of the named notebook in runs/."""
    folder = word.parent if word.name == "run.json" else word
    if not read_run(folder):
        known = word.suffix == ".py" or read_run(Path("runs", word.stem))
        folder = Path("runs", word.stem if known else find_notebook(word).stem)
    run = read_run(folder)
    if run.get("status") != "finished" or "calls" not in run:
        raise InputError(f"{folder} holds no finished study. Run it first, then name its folder of results.")
    if "inputs" not in run:
        raise InputError(f"The run in {folder} is from before flaneur 0.3.0. Run it again, which replays its calls.")
    return folder.absolute()


def job_of(run: Record, folder: Path, scratch: Path) -> Job:
    """The code as it was run, with the parameters that it was given."""
    source = Path(run["source"])
    if "code" in run and source.suffix != ".py" and not (source.is_file() and code_of(source) == run["code"]):
        source = scratch / f"{name_of(source)}.ipynb"
        paths.write_whole(source, bare(folder / run["executed"]))
    elif not (source.is_file() and source.suffix in (".py", ".ipynb")):
        source = find_notebook(run["notebook"])
    usual = {} if source.suffix == ".py" else defaults(source)
    changed = {name: value for name, value in run["parameters"].items() if usual.get(name, value) != value}
    return Job(source, name_of(source), defining(run.get("given", changed)) | {"mode": "replay"})


def zipped(folder: Path) -> bytes:
    """The same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            archive.writestr(
                zipfile.ZipInfo(file.relative_to(folder).as_posix()), file.read_bytes(), zipfile.ZIP_DEFLATED
            )
    return buffer.getvalue()
