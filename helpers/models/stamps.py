"""The stamp beside a recording: which release, notebook and parameters made it. docs/teaching.md has the format."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from helpers import paths
from helpers.errors import InputError
from helpers.models.journal import recording, recordings

FORMAT = 1
RELEASE = "0.2.0"
UNSTAMPED_RELEASE = "0.1.0"  # the only one that wrote no stamps


def stamp_file(recording: Path) -> Path:
    """Where the stamp of NAME.jsonl is."""
    return recording.with_suffix(".stamp.json")


def write_stamp(recording: Path, notebook: str, parameters: Mapping[str, Any]) -> None:
    """Say that this release made the recording, from that notebook file with those parameters."""
    stamp = {"format": FORMAT, "release": RELEASE, "notebook": notebook, "parameters": dict(parameters)}
    paths.write_whole(stamp_file(recording), json.dumps(stamp, indent=1, ensure_ascii=False) + "\n")


def read_stamp(recording: Path) -> dict[str, Any] | None:
    """The recording's stamp, or None if it has none."""
    file = stamp_file(recording)
    if not file.exists():
        return None
    try:
        stamp = json.loads(file.read_bytes())
        if stamp["format"] <= FORMAT:
            return {"release": stamp["release"], "notebook": stamp["notebook"], "parameters": dict(stamp["parameters"])}
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{file} is damaged. Copy it again from whoever made the recording.") from None
    raise InputError(f"{file} has format {stamp['format']}; this flaneur reads {FORMAT}. Upgrade flaneur.")


def shared_recordings() -> list[Path]:
    """The recordings that `FLANEUR_RECORDINGS` adds to the shipped ones."""
    return [file for file in recordings() if file.resolve().parent != paths.DATA / "recordings"]


def recorded_wording(name: str, model: str) -> dict[str, str]:
    """The words in which the recording of this study asked this model, where they differ from today's."""
    for file in recordings():
        if file.stem == name and any(entry["model"] == model for entry in recording(file).values()):
            return dict(json.loads((paths.DATA / "wording-0.2.0.json").read_bytes())["wording"])
    return {}


def origins() -> str:
    """For a replay that misses: what made the recordings that it was likely meant to use."""
    running = [file for file in recordings() if file.stem == os.environ.get("FLANEUR_NOTEBOOK")]
    sentences = []
    for file in running[:1] or shared_recordings()[:3]:
        if stamp := read_stamp(file):
            changed = ", ".join(f"{name}={value!r}" for name, value in stamp["parameters"].items())
            made = f"{stamp['release']}, from {stamp['notebook']} with {changed or 'its defaults'}"
        else:
            made = UNSTAMPED_RELEASE
        sentences.append(f" {file.name} was recorded by flaneur {made}.")
    return "".join(sentences) + f" This is flaneur {RELEASE}." if sentences else ""
