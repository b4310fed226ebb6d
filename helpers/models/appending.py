"""Adding lines to a file that other processes add to as well. It stays open, since a run may add very many."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

if sys.platform != "win32":
    import fcntl


class Appender:
    """A new file is its owner's alone."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._threads = threading.Lock()
        self._handle = -1
        self._opened = (0, 0)  # by which process, and which file it is
        self._end = 0  # of our last line

    @contextmanager
    def locked(self) -> Iterator[int]:
        """Keep other writers out, and give the file's size."""
        with self._threads:
            if sys.platform == "win32":  # where an open file could not be deleted or moved
                with FileLock(self.file.with_suffix(".lock")):
                    self._open()
                    try:
                        yield os.lseek(self._handle, 0, os.SEEK_END)
                    finally:
                        self.close()
            else:  # FileLock would take several times as long as all the rest
                if not os.path.exists(self.file) or self._opened != (os.getpid(), os.stat(self.file).st_ino):
                    self._open()
                fcntl.flock(self._handle, fcntl.LOCK_EX)
                try:
                    yield os.lseek(self._handle, 0, os.SEEK_END)
                finally:
                    fcntl.flock(self._handle, fcntl.LOCK_UN)

    def append(self, line: bytes) -> int:
        """While it is locked, write a line, on a line of its own even if the last was torn. Returns the new size."""
        size = os.lseek(self._handle, 0, os.SEEK_END)
        if size and size != self._end:
            os.lseek(self._handle, -1, os.SEEK_END)
            line = line if os.read(self._handle, 1) == b"\n" else b"\n" + line
        end = size + len(line)
        while line:
            line = line[os.write(self._handle, line) :]
        self._end = end
        return end

    def _open(self) -> None:
        self.close()
        self._handle = os.open(self.file, os.O_RDWR | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0), 0o600)
        self._opened, self._end = (os.getpid(), os.fstat(self._handle).st_ino), 0

    def close(self) -> None:
        """It opens again when it is next needed."""
        if self._handle >= 0:
            os.close(self._handle)
        self._handle, self._opened = -1, (0, 0)

    __del__ = close
