"""Look-ups in a journal of any length, which other processes may be adding to.

An SQLite file beside the journal says where each line starts, and the newest lines are held in memory. The journal
alone is the record: an index that is missing, damaged or another journal's is made again.
"""

import hashlib
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock

from helpers.models.entries import Entry, Lines, first_whole, names_in

UNINDEXED_BYTES = 1 << 20  # the index is extended once the journal is this far ahead of it
VERSION = 1
TABLES = """
    CREATE TABLE IF NOT EXISTS keys (name TEXT, start INTEGER, PRIMARY KEY (name, start)) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS models (name TEXT, start INTEGER, PRIMARY KEY (name, start)) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS reach (version INTEGER, bytes INTEGER, mark TEXT);
"""


class IndexedFile:
    """The entries of the user's journal."""

    def __init__(self, file: Path) -> None:
        self.file, self.index = file, file.with_suffix(".index")
        self._connection: sqlite3.Connection | None = None
        self._lacking: set[str] = set()  # keys that were not in the journal when it had `_lacking_at` bytes
        self._lacking_at = 0
        self._forget()

    def find(self, key: str) -> Entry | None:
        """The first answer to a call."""
        self._catch_up()
        entry = self._look_up("keys", key) or self._newest.find(key)
        size = self._seen[0] if self._seen else 0
        if size != self._lacking_at:
            self._lacking, self._lacking_at = set(), size
        if entry is None:
            self._lacking.add(key)
        return entry

    def still_lacks(self, key: str, size: int) -> bool:
        """Whether this call was not found, and all that the journal has gained since is our own."""
        return size == self._lacking_at and key in self._lacking

    def appended(self, key: str, start: int, end: int) -> None:
        """Note a line of our own."""
        self._lacking.discard(key)
        if start == self._lacking_at:
            self._lacking_at = end

    def example(self, model: str) -> Entry | None:
        """Any answer of a model."""
        self._catch_up()
        return self._look_up("models", model) or self._newest.example(model)

    def _forget(self) -> None:
        self._newest = Lines()
        self._indexed = self._read = 0  # bytes of the journal: covered by the index, and by it and `_newest`
        self._mark = ""
        self._seen: tuple[int, int] | None = None
        self._lacking, self._lacking_at = set(), 0
        self._disconnect()

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def __del__(self) -> None:
        self._disconnect()

    def _catch_up(self) -> None:
        try:
            status = self.file.stat()
        except (FileNotFoundError, NotADirectoryError):
            if self._seen:
                self._forget()
            return
        if self._seen == (status.st_size, status.st_mtime_ns):
            return
        with self.file.open("rb") as journal:
            if _mark(journal, self._read) != self._mark:
                self._forget()
            if status.st_size - self._indexed > UNINDEXED_BYTES and (reach := self._extend(journal)) > self._indexed:
                self._newest, self._indexed, self._read = Lines(), reach, reach
            for start, line in _lines(journal, self._read):
                self._newest.add(line, self.file)
                if line.endswith(b"\n"):
                    self._read = start + len(line)
            self._mark = _mark(journal, self._read)
        self._seen = (status.st_size, status.st_mtime_ns)

    def _extend(self, journal: BinaryIO) -> int:
        """Bring the index up to date if it can be written. Returns the bytes that it covers."""
        with suppress(OSError, sqlite3.Error), FileLock(self.file.with_suffix(".index.lock")):
            if not (reach := self._reach(journal)):
                self._disconnect()
                self.index.unlink(missing_ok=True)
            if self.file.stat().st_size - reach > 100 * UNINDEXED_BYTES:
                print(f"Indexing {self.file}. This is done once.", file=sys.stderr)
            if self.file.stat().st_size - reach > UNINDEXED_BYTES:
                self._write(journal, reach)
        return self._reach(journal)

    def _write(self, journal: BinaryIO, reach: int) -> None:
        examples: dict[str, list[int]] = {}

        def keys() -> Iterator[tuple[str, int]]:
            nonlocal reach
            for start, line in _lines(journal, reach):
                if not line.endswith(b"\n"):  # it may be being written
                    return
                if names := names_in(line, self.file):
                    yield names[0], start
                    if len(examples.setdefault(names[1], [])) < 3:
                        examples[names[1]].append(start)
                reach = start + len(line)

        self.index.touch(0o600)
        with closing(sqlite3.connect(self.index, timeout=60)) as index, index:
            index.executescript("PRAGMA cache_size = -32000;" + TABLES)
            index.executemany("INSERT OR IGNORE INTO keys VALUES (?, ?)", keys())
            rows = [(model, start) for model, starts in examples.items() for start in starts]
            index.executemany("INSERT OR IGNORE INTO models VALUES (?, ?)", rows)
            index.execute("DELETE FROM reach")
            index.execute("INSERT INTO reach VALUES (?, ?, ?)", (VERSION, reach, _mark(journal, reach)))

    def _reach(self, journal: BinaryIO) -> int:
        """The bytes that the index covers: 0 unless it is sound, and was made from this journal."""
        self._disconnect()  # another process may have made it anew
        with suppress(sqlite3.Error):
            for reach, mark in self._query("SELECT bytes, mark FROM reach WHERE version = ?", VERSION):
                return int(reach) if _mark(journal, reach) == mark else 0
        return 0

    def _look_up(self, table: str, name: str, again: bool = True) -> Entry | None:
        if not self._indexed:
            return None
        try:
            starts = self._query(f"SELECT start FROM {table} WHERE name = ? ORDER BY start LIMIT 20", name)
            if not starts:
                return None
            with self.file.open("rb") as journal:
                lines = [next(_lines(journal, start), (0, b""))[1] for (start,) in starts]
            if all(name in (names_in(line, self.file) or ()) for line in lines):
                return first_whole(lines)
        except sqlite3.Error:
            pass
        # The index is gone, damaged or out of step with an edited journal.
        self._forget()
        with suppress(OSError):
            self.index.unlink()
        self._catch_up()
        return self._look_up(table, name, again=False) if again else None

    def _query(self, question: str, value: object) -> list[tuple[int, ...]]:
        if self._connection is None:
            address = f"{self.index.absolute().as_uri()}?mode=rw"
            self._connection = sqlite3.connect(address, timeout=60, uri=True, check_same_thread=False)
        return self._connection.execute(question, (value,)).fetchall()


def _lines(journal: BinaryIO, start: int) -> Iterator[tuple[int, bytes]]:
    journal.seek(start)
    for line in journal:
        yield start, line
        start += len(line)


def _mark(journal: BinaryIO, end: int) -> str:
    """A checksum of the bytes just before `end`, which tells a journal that has grown from one that was replaced."""
    journal.seek(max(0, end - 4096))
    return hashlib.sha256(journal.read(min(end, 4096))).hexdigest() if end else ""
