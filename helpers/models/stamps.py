"""The stamp beside a recording: what made it, and in which words it asked. docs/formats.md has the format."""

import json
import os
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from helpers import paths
from helpers.errors import InputError
from helpers.models.journal import holds, recordings

FORMAT = 2
RELEASE = "0.3.0"
UNSTAMPED_RELEASE = "0.1.0"  # the only one that wrote no stamps
WORDING_OF_0_2 = paths.DATA / "wording-0.2.0.json"  # stamps of format 1 hold none


class Carried(BaseModel):
    """A file that the recorded run read. One that is not `here` stayed with its owner."""

    name: str
    origin: str
    sha256: str
    here: bool


class Stamp(BaseModel):
    """All that a recording needs besides its calls."""

    format: int = FORMAT
    release: str = RELEASE
    notebook: str = ""
    parameters: dict[str, Any] = {}
    study: str = ""  # the name that was given to `start`
    model: str = ""
    wording: dict[str, str] = {}  # by the prompt's name. One that is not here is asked as today
    revisions: dict[str, str | None] = {}
    place: str = ""  # of a script, within the folder that it ran in
    moved: dict[str, Any] = {}  # the parameters that named a file outside that folder, with its place here
    inputs: list[Carried] = []


def stamp_file(recording: Path) -> Path:
    """Where the stamp of NAME.jsonl is."""
    return recording.with_suffix(".stamp.json")


def files_folder(recording: Path) -> Path:
    """Where its copies of the inputs are."""
    return recording.with_suffix(".files")


def controls_file(recording: Path) -> Path:
    """Where the controls' figures are kept, so that a replay need not compute them again."""
    return recording.with_suffix(".controls.json")


def write_stamp(recording: Path, stamp: Stamp) -> None:
    """Put the stamp beside the recording."""
    paths.write_whole(stamp_file(recording), json.dumps(stamp.model_dump(), indent=1, ensure_ascii=False) + "\n")


def read_stamp(recording: Path) -> Stamp:
    """The recording's stamp. One of 0.2.0 or earlier is given that release's wording."""
    file = stamp_file(recording)
    stored: dict[str, Any]
    try:
        stored = json.loads(file.read_bytes()) if file.exists() else {"format": 1, "release": UNSTAMPED_RELEASE}
        stamp = Stamp(**stored) if stored["format"] <= FORMAT else None
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{file} is damaged. Copy it again from whoever made the recording.") from None
    if stamp is None:
        raise InputError(f"{file} has format {stored['format']}; this flaneur reads {FORMAT}. Upgrade flaneur.")
    if stamp.format == 1 and stamp.release.startswith(("0.1.", "0.2.")):
        stamp.wording = json.loads(WORDING_OF_0_2.read_bytes())["wording"]
    return stamp


def shared_recordings() -> list[Path]:
    """The recordings that `FLANEUR_RECORDINGS` adds to the shipped ones."""
    return [file for file in recordings() if file.resolve().parent != paths.DATA / "recordings"]


def recording_of(name: str, model: str) -> Path | None:
    """The recording of this study on this model, if there is one. A shared one comes before ours."""
    for file in recordings():
        stamp = read_stamp(file)
        if name in (file.stem, stamp.study) and (model == stamp.model or holds(file, model)):
            return file
    return None


def recorded_wording(name: str, model: str) -> dict[str, str]:
    """The words in which the recording of this study asked this model."""
    return read_stamp(file).wording if (file := recording_of(name, model)) else {}


def origins() -> str:
    """For a replay that misses: what made the recordings that it was likely meant to use."""
    running = [file for file in recordings() if file.stem == os.environ.get("FLANEUR_NOTEBOOK")]
    sentences = []
    for file in running[:1] or shared_recordings()[:3]:
        stamp = read_stamp(file)
        changed = ", ".join(f"{name}={value!r}" for name, value in stamp.parameters.items())
        source = f", from {stamp.notebook} with {changed or 'its defaults'}" if stamp.notebook else ""
        sentences.append(f" {file.name} was recorded by flaneur {stamp.release}{source}.")
        if stamp.inputs:
            sentences.append(f" `flaneur run {file}` replays it by its own notebook and inputs.")
    return "".join(sentences) + f" This is flaneur {RELEASE}." if sentences else ""
