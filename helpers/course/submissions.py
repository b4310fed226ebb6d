"""Who handed in what: from a folder, or from Canvas's or Gradescope's download. A zip is read, and never unpacked."""

import importlib.util
import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jupytext

from helpers.course.handouts import defined
from helpers.errors import InputError
from helpers.files.text import parse_yaml

MAX_BYTES = 100_000_000  # of one file
CANVAS = re.compile(r"(?P<name>.+?)_(?P<late>LATE_)?(?P<id>\d{3,})_(?P<upload>\d{3,}|text|link)(_.+|\.html)")
COPY = re.compile(r"(.+?)(?: ?\((\d+)\)|-(\d))")  # as a browser or Canvas names a second upload


@dataclass
class Student:
    """`works` holds each readable file as (which upload, its name, the notebook)."""

    name: str
    id: str = ""
    notes: list[str] = field(default_factory=list)
    works: list[tuple[int, str, Any]] = field(default_factory=list)

    def take(self, entry: Any, upload: int = 0, depth: int = 0) -> None:
        """Read a file, or all that lie in a folder or a zip."""
        try:
            if depth < 8 and (entry.is_dir() or entry.name.lower().endswith(".zip")):
                for part in listing(entry if entry.is_dir() else zipfile.Path(io.BytesIO(content(entry)))):  # type: ignore[arg-type]
                    self.take(part, upload, depth + 1)
            elif entry.name.lower().endswith(".py"):
                self.works.append(
                    (upload, entry.name, jupytext.reads(importlib.util.decode_source(content(entry)), "py"))
                )
            elif ".ipynb" in entry.name.lower():
                notebook = json.loads(content(entry))
                code(notebook)
                self.works.append((upload, entry.name, notebook))
        except Exception as error:  # a file may be damaged in any way, and stops nobody else's marks
            self.notes.append(f"{entry.name} cannot be read: {type(error).__name__}: {error}")

    def versions(self, names: set[str], rivals: Iterable[set[str]] = ()) -> list[tuple[int, str, Any]]:
        """The files that define half of these names, and no more of a rival's. The newest, or the fullest, is last."""
        fitting = []
        for work in self.works:
            has = defined(list(code(work[2]).values()))
            shares = [len(has & wanted) / len(wanted) if wanted else 1 for wanted in (names, *rivals)]
            fitting += [work] * (shares[0] >= max(0.5, *shares))
        return sorted(fitting, key=lambda work: (work[0], len("".join(code(work[2]).values()))))


def code(notebook: Any) -> dict[int, str]:
    """The code cells to run, by their places among all the cells, from 1."""
    return {
        number: "".join(cell["source"])
        for number, cell in enumerate(notebook["cells"], 1)
        if cell["cell_type"] == "code" and "otter_ignore" not in cell.get("metadata", {}).get("tags", [])
    }


def content(file: Any) -> bytes:
    with file.open("rb") as opened:
        data: bytes = opened.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{file.name} is over {MAX_BYTES // 10**6} MB.")
    return data


def listing(folder: Any) -> list[Any]:
    entries = [entry for entry in folder.iterdir() if not entry.name.startswith((".", "__", "Thumbs.db"))]
    return sorted(entries, key=lambda entry: entry.name)


def uploads(entries: list[Any]) -> Iterator[tuple[Student, Any, int]]:
    """Whose each entry is, and which of their uploads."""
    named = {entry.name: entry for entry in entries}
    if roll := named.get("submission_metadata.yml"):  # Gradescope's, with the last upload of each student or group
        for folder, about in parse_yaml(content(roll).decode()).items():
            for who in about[":submitters"] or [{":name": folder}]:
                yield Student(str(who[":name"]), str(who.get(":sid") or who.get(":email") or "")), named.get(folder), 0
        return
    stems = {name: name if named[name].is_dir() else re.sub(r"(?i)(\.ipynb)?\.\w+$", "", name) for name in named}
    for name, entry in named.items():
        if canvas := CANVAS.fullmatch(name):
            upload = int(canvas["upload"]) if canvas["upload"].isdigit() else 0
            yield Student(canvas["name"], canvas["id"], ["Canvas marks it late."] * bool(canvas["late"])), entry, upload
        elif (copy := COPY.fullmatch(stems[name])) and copy[1] in stems.values():
            yield Student(copy[1]), entry, int(copy[2] or copy[3])
        else:
            yield Student(stems[name]), entry, 0


def students(place: Path, skip: str = "") -> list[Student]:
    """Everyone in a folder or a zip, once, or the author of one file. Names that match `skip` are no student's."""
    if not place.exists() or (place.suffix.lower() == ".zip" and not zipfile.is_zipfile(place)):
        raise InputError(f"{place} is missing or damaged. Give a folder or a zip of submissions, or one notebook.")
    entries = (
        listing(place)
        if place.is_dir()
        else listing(zipfile.Path(place))
        if place.suffix.lower() == ".zip"
        else [place]
    )
    if len(entries) == 1 and entries[0].is_dir() and (place.is_file() or entries[0].name.endswith("_export")):
        entries = listing(entries[0])  # the folder that was zipped
    everyone: dict[tuple[str, str], Student] = {}
    for found, entry, upload in uploads([entry for entry in entries if not re.fullmatch(skip, entry.name)]):
        student = everyone.setdefault((found.name, found.id), found)
        student.notes += [note for note in found.notes if note not in student.notes]
        if entry is not None:
            student.take(entry, upload)
    return list(everyone.values())
