"""The append-only record of model calls: cache, checkpoint and audit trail in one. docs/formats.md has the format."""

import errno
import json
import os
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from helpers import paths
from helpers.errors import InputError, Unavailable
from helpers.files import inputs
from helpers.models.appending import Appender
from helpers.models.entries import FORMAT, Entry, Lines, compact, line_of, without_prompt
from helpers.models.index import IndexedFile
from helpers.models.meter import Meter
from helpers.models.progress import Progress

__all__ = ["FORMAT", "MODES", "Entry", "Journal", "line_of", "recording", "recordings"]

MODES = ("auto", "replay", "fresh")
RESERVE_BYTES = 4 << 20


def recordings() -> list[Path]:
    """The user's shared recordings (`FLANEUR_RECORDINGS`), then the shipped ones."""
    places = [Path(p).expanduser() for p in os.environ.get("FLANEUR_RECORDINGS", "").split(os.pathsep) if p]
    for place in places:
        if not place.exists():
            raise InputError(f"FLANEUR_RECORDINGS names {place}, which does not exist. Correct it or unset it.")
    places.append(paths.DATA / "recordings")
    return [file for place in places for file in (sorted(place.glob("*.jsonl")) if place.is_dir() else [place])]


def recording(file: Path) -> dict[str, Entry]:
    """Every entry of a recording, by key."""
    lines = _lines(file)
    return {key: entry for key in lines.by_key if (entry := lines.find(key))}


def holds(file: Path, model: str) -> bool:
    """Whether a recording has any call to this model."""
    return model in _lines(file).by_model


def _lines(file: Path) -> Lines:
    return _read(file.resolve(), file.stat().st_mtime_ns)


@lru_cache(64)
def _read(file: Path, _changed: int) -> Lines:
    lines = Lines()
    inputs.skip(file)
    with file.open("rb") as stream:
        for line in stream:
            lines.add(line, file.name)
    return lines


@cache
def _usual_size(name: str | None) -> int:
    usual = paths.DATA / "recordings" / f"{name}.jsonl"
    return len(_lines(usual).by_key) if usual.exists() else 0


class Kind(NamedTuple):
    """What run.json counts calls by."""

    model: str
    verb: str
    method: str
    temperature: float | None
    served: str | None


class Journal:
    """One run's view of the recordings and of the user's journal, which other processes may share."""

    rehearsing = False

    def __init__(self, mode: str = "auto", meter: Meter | None = None, folder: Path | None = None) -> None:
        if mode not in MODES:
            raise InputError(f"mode is {mode!r}. Use one of {', '.join(MODES)}.")
        self.mode, self.meter = mode, meter or Meter()
        self.file = Path(folder or os.environ.get("FLANEUR_JOURNAL") or paths.cache()).expanduser() / "journal.jsonl"
        self.used: dict[str, Entry] = {}
        self.replayed = 0
        self.progress = Progress(self._to_come)
        self.usual_run: str | None = None  # the recording whose size suggests how long this run is
        self._hidden: set[str] = set()
        self._hiding = False
        self._places: list[Lines | IndexedFile] = []
        for file in (self.file, self.file.with_suffix(".index")):
            with suppress(OSError):  # it holds every prompt, so it is its owner's alone
                if file.stat().st_mode & 0o077:
                    file.chmod(file.stat().st_mode & 0o700)
        self._stored, self._appender = IndexedFile(self.file), Appender(self.file)
        self._tally: Counter[Kind] = Counter()
        self._tallying = threading.Lock()
        if mode != "fresh":
            self._places = [*map(_lines, recordings()), self._stored]

    def find(self, key: str) -> Entry | None:
        """The answer to a call, if this run, a recording or the user's journal has it."""
        if self._hiding:
            self._hidden.add(key)
        if key not in self.used:
            for place in self._places:
                if entry := place.find(key):
                    self.used[key] = compact(entry)
                    self.replayed += 1
                    break
        return self.used.get(key)

    def example(self, model: str) -> Entry | None:
        """Any answer of this model that could be replayed."""
        return next(filter(None, (place.example(model) for place in self._places)), None)

    @contextmanager
    def private(self) -> Iterator[None]:
        """Keep the prompts of the calls made inside out of recordings. They replay all the same.

            with study.journal.private():
                answers = model.choose(prompts_with_peoples_rows, ["agree", "disagree"])

        The answer is recorded, with any options that it names. The user's own journal keeps the whole call.
        """
        before, self._hiding = self._hiding, True
        try:
            yield
        finally:
            self._hiding = before

    def recorded(self, prompts: bool = True) -> bytes:
        """Every call that this run used, as the lines of a recording."""
        entries = sorted(self.used.values(), key=lambda entry: (entry["model"], entry["key"]))
        return b"".join(line_of(e if prompts and e["key"] not in self._hidden else without_prompt(e)) for e in entries)

    def tally(self) -> Counter[Kind]:
        """This run's calls by kind. Only the new ones are looked at."""
        with self._tallying:
            for entry in list(islice(self.used.values(), self._tally.total(), None)):
                verb, heat = entry["ask"].get("verb", ""), entry["ask"].get("temperature")
                self._tally[Kind(entry["model"], verb, entry["method"], heat, entry.get("served"))] += 1
            return self._tally.copy()

    def methods(self) -> dict[str, dict[str, int]]:
        """For each model, how many of this run's choices and ratings were read by each method."""
        counts: dict[str, Counter[str]] = {}
        for kind, count in self.tally().items():
            if kind.verb in ("choose", "rate"):
                counts.setdefault(kind.model, Counter())[kind.method] += count
        return {model: dict(sorted(methods.items())) for model, methods in sorted(counts.items())}

    def prepare(self) -> None:
        """Before paying for calls, make sure that their answers can be written, and set disk space aside."""
        reserve = self.file.with_suffix(".reserve")
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            if not os.access(self.file if self.file.exists() else self.file.parent, os.W_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            with FileLock(self.file.with_suffix(".lock")):
                if not reserve.exists():
                    paths.write_whole(reserve, os.urandom(RESERVE_BYTES))
        except OSError as error:
            raise self._no_space(error) from None
        self.meter.refusal = None

    def add(self, entry: Entry) -> None:
        """Keep an answer. If another process answered the same call first, that answer stands for both."""
        key, line = entry["key"], line_of(entry)
        try:
            with self._appender.locked() as size:
                if key in self.used or (not self._stored.still_lacks(key, size) and self.find(key)):
                    return
                self._stored.appended(key, size, self._keep(entry, line))
        except OSError as error:
            raise self._no_space(error) from None
        self.used[key] = compact(json.loads(line))

    def _keep(self, entry: Entry, line: bytes) -> int:
        """On a full disk no more calls are sent. Those on their way go into the space set aside, less their prompts."""
        if self.meter.refusal is None:
            try:
                return self._append(line)
            except OSError as error:
                if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                    raise
                self.meter.refusal = self._no_space(error)
        self.file.with_suffix(".reserve").unlink(missing_ok=True)
        return self._append(line_of(without_prompt(entry)))

    def _append(self, line: bytes) -> int:
        return self._appender.append(line)

    def _to_come(self) -> int:
        return _usual_size(self.usual_run) - len(self.used)

    def _no_space(self, error: OSError) -> Unavailable:
        fix = "Free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Make it writable"
        return Unavailable(
            f"Cannot write the journal in {self.file.parent}: {error.strerror}. "
            f"{fix} or set FLANEUR_CACHE to another folder, then run again to go on."
        )
