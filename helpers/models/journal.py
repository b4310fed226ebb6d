"""The append-only record of model calls: cache, checkpoint and audit trail in one. docs/formats.md has the format."""

import errno
import json
import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from filelock import FileLock

from helpers import paths
from helpers.errors import InputError, Unavailable
from helpers.models.meter import Meter

FORMAT = 1
MODES = ("auto", "replay", "fresh")
RESERVE_BYTES = 4 << 20
Entry = dict[str, Any]


def line_of(entry: Entry) -> bytes:
    return json.dumps(entry, separators=(",", ":")).encode() + b"\n"


def parse(lines: Iterable[bytes], origin: object) -> dict[str, Entry]:
    """Entries by key. The first answer to a call stands, and a torn line is passed over."""
    entries: dict[str, Entry] = {}
    for line in lines:
        try:
            entry = json.loads(line)
            key, version, _ = entry["key"], entry["format"], entry["answer"]
        except (ValueError, KeyError, TypeError):
            continue
        if version > FORMAT:
            raise InputError(f"{origin} has journal format {version}; this flaneur reads {FORMAT}. Upgrade flaneur.")
        entries.setdefault(key, entry)
    return entries


def recordings() -> list[Path]:
    """The user's shared recordings (`FLANEUR_RECORDINGS`), then the shipped ones."""
    places = [Path(p).expanduser() for p in os.environ.get("FLANEUR_RECORDINGS", "").split(os.pathsep) if p]
    for place in places:
        if not place.exists():
            raise InputError(f"FLANEUR_RECORDINGS names {place}, which does not exist. Correct it or unset it.")
    places.append(paths.DATA / "recordings")
    return [file for place in places for file in (sorted(place.glob("*.jsonl")) if place.is_dir() else [place])]


def recording(file: Path) -> dict[str, Entry]:
    return _parsed(file.resolve(), file.stat().st_mtime_ns)


@lru_cache(64)
def _parsed(file: Path, _changed: int) -> dict[str, Entry]:
    return parse(file.read_bytes().splitlines(), file.name)


class Journal:
    """One run's view of the recordings and of the user's journal, which other processes may share."""

    def __init__(self, mode: str = "auto", meter: Meter | None = None, folder: Path | None = None) -> None:
        if mode not in MODES:
            raise InputError(f"mode is {mode!r}. Use one of {', '.join(MODES)}.")
        self.mode, self.meter = mode, meter or Meter()
        self.file = Path(folder or os.environ.get("FLANEUR_JOURNAL") or paths.cache()) / "journal.jsonl"
        self.used: dict[str, Entry] = {}
        self.replayed = 0
        self._known: dict[str, Entry] = {}
        self._offset = 0
        if mode != "fresh":
            for file in recordings():
                self._known = recording(file) | self._known

    def find(self, key: str) -> Entry | None:
        if key not in self.used and self.mode != "fresh":
            if key not in self._known:
                self._catch_up()
            if key in self._known:
                self.used[key] = self._known[key]
                self.replayed += 1
        return self.used.get(key)

    def example(self, model: str) -> Entry | None:
        """Any answer of this model that could be replayed."""
        if self.mode != "fresh":
            self._catch_up()
        return next((entry for entry in self._known.values() if entry["model"] == model), None)

    def prepare(self) -> None:
        """Before paying for calls, set disk space aside for their answers."""
        reserve = self.file.with_suffix(".reserve")
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            if not reserve.exists():
                paths.write_whole(reserve, os.urandom(RESERVE_BYTES))
        except OSError as error:
            raise self._no_space(error) from None

    def add(self, entry: Entry) -> None:
        """Keep an answer. If another process answered the same call first, that answer stands for both."""
        key = entry["key"]
        with FileLock(self.file.with_suffix(".lock")):
            if self.find(key):
                return
            try:
                self._append(line_of(entry))
            except OSError as error:
                if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                    raise self._no_space(error) from None
                # The calls in flight go into the space set aside; `prepare` then refuses to start more.
                self.file.with_suffix(".reserve").unlink(missing_ok=True)
                try:
                    self._append(line_of(entry))
                except OSError as again:
                    raise self._no_space(again) from None
        self.used[key] = json.loads(line_of(entry))

    def _append(self, line: bytes) -> None:
        with self.file.open("ab+") as file:
            if file.seek(0, os.SEEK_END):
                file.seek(-1, os.SEEK_END)
                line = line if file.read(1) == b"\n" else b"\n" + line
            file.write(line)

    def _catch_up(self) -> None:
        if not self.file.is_file() or self.file.stat().st_size <= self._offset:
            return
        with self.file.open("rb") as file:
            file.seek(self._offset)
            fresh = file.read()
        self._offset += fresh.rfind(b"\n") + 1
        for key, entry in parse(fresh.splitlines(), self.file).items():
            self._known.setdefault(key, entry)

    def _no_space(self, error: OSError) -> Unavailable:
        return Unavailable(
            f"Cannot write the journal in {self.file.parent}: {error.strerror}. "
            "Free some space or set FLANEUR_CACHE to another folder, then run again to go on."
        )
