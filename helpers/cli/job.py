"""What a command is to run."""

from pathlib import Path
from typing import Any, NamedTuple

from helpers.chance import digest
from helpers.notebooks import code_cells

RECORDED = ".recorded"  # NAME.recorded.ipynb, or .py, is the code that travels with the recording NAME.jsonl


class Job(NamedTuple):
    """A notebook or a script to run. Its folder of results and its recording are called `name`."""

    notebook: Path
    name: str
    parameters: dict[str, Any]


def name_of(notebook: Path) -> str:
    """What its folder of results and its recording are called."""
    return notebook.stem.removesuffix(RECORDED)


def recording_beside(notebook: Path) -> Path:
    """The recording that a recorded notebook came with."""
    return notebook.with_name(f"{name_of(notebook)}.jsonl")


def is_recorded(notebook: Path) -> bool:
    """Whether this is a recording's own copy of its notebook."""
    return notebook.stem.endswith(RECORDED) and recording_beside(notebook).is_file()


def source_of(notebook: Path) -> list[str]:
    """The code of each cell, or of the whole script."""
    return [notebook.read_text("utf-8", "replace")] if notebook.suffix == ".py" else code_cells(notebook)


def code_of(notebook: Path) -> str:
    """A checksum of the code alone, whatever the text and the outputs."""
    return digest(source_of(notebook))[:16]
