"""Every file that this process has read as input, with its checksum and what it holds.

flaneur's readers call `reading`. Python itself reports the files that a notebook opens in any other way.
"""

import hashlib
import os
import sys
import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from helpers import paths

# What a file holds, from the least to the most that can be known of it. A later word replaces an earlier one.
Holds = Literal[
    "unknown",  # none of our readers opened it
    "rows",  # a table or a text, which may be people's
    "design",  # code, a cast, a world, a town or questions
    "photo",
    "people",  # real people's answers, words or movements
    "identifiers",  # a reader left something out of it: an e-mail address, say, or hidden cells
]
RANKS = get_args(Holds)
PHOTOS = {".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".tif", ".tiff", ".avif", ".bmp"}
# Beyond the working folder, libraries read files of their own. There, only these kinds are taken for inputs.
DATA = PHOTOS | {".csv", ".tsv", ".txt", ".xlsx", ".json", ".jsonl", ".yaml", ".yml", ".parquet", ".ipynb", ".npy"}
NEVER = {".py", ".pyc", ".so", ".ttf", ".otf", ".ttc", ".pem", ".lock", ".reserve"}
MACHINERY = {"site-packages", "dist-packages", "__pycache__", "AppData", "Caches"}


class Input(NamedTuple):
    """A file that was read. Its `origin` is own, shipped or download."""

    path: Path
    origin: str
    holds: Holds
    sha256: str


_read: dict[Path, Input] = {}
_written: set[str] = set()
_copies: dict[str, Path] = {}
_busy = threading.local()


def reading(path: str | Path, holds: Holds = "rows") -> Path:
    """Note that a file, or all of a folder, is read. Returns where to read it: a recording may bring its own copy."""
    path = Path(path).expanduser()
    with suppress(OSError, ValueError):  # the reader has the better words for a path that cannot be read
        if _copies and (origin(path.resolve()) == "shipped" or not path.exists()):
            path = _copies.get(name_of(path.resolve()), path)
        for file in files_in(path) if path.is_dir() else [path]:
            _note(Path(os.path.abspath(file)), holds)
    return path


def use_copies(copies: dict[str, Path]) -> None:
    """From now on, read a recording's copies in place of shipped files, and of files that are not here."""
    _copies.clear()
    _copies.update(copies)


def so_far() -> list[Input]:
    """The inputs, with the user's own modules among them."""
    places = (os.getcwd(), *sys.path[:1])
    for module in list(sys.modules.values()):
        file = getattr(module, "__dict__", {}).get("__file__")
        near = isinstance(file, str) and file.endswith(".py") and os.path.dirname(file) and file.startswith(places)
        if near and not file.startswith((sys.prefix, str(paths.PACKAGE))) and not _machinery(Path(file)):
            with suppress(OSError):
                _note(Path(file), "design", again=False)
    return sorted(_read.copy().values())


def forget() -> None:
    """Begin a new list."""
    _read.clear()
    _written.clear()
    _copies.clear()


def name_of(path: Path) -> str:
    """A shipped file's place in the project, another's in the working folder, or else its whole path."""
    if origin(path) == "shipped":
        return path.relative_to(paths.ROOT).as_posix()
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


def origin(path: Path) -> str:
    """A file of the user's is their own, even if they keep it among ours."""
    if path.is_relative_to(paths.DATA) or path.parent == paths.NOTEBOOKS:
        return "shipped"
    downloads = [paths.cache() / "downloads", *filter(None, [os.environ.get("FLANEUR_DATA")])]
    for folder in (Path(os.path.abspath(os.path.expanduser(each))) for each in downloads):
        if path.is_relative_to(folder) and path.relative_to(folder).as_posix() in _published():
            return "download"
    return "own"


def files_in(folder: Path) -> list[Path]:
    """All but the hidden files, such as .env."""
    inside = (file for file in sorted(folder.rglob("*")) if file.is_file())
    return [file for file in inside if not any(part.startswith(".") for part in file.relative_to(folder).parts)]


def checksum(path: Path) -> str:
    """The SHA-256 of a file. Taking it does not count as reading the file."""
    was, _busy.now = getattr(_busy, "now", False), True
    try:
        status = path.stat()
        return _checksum(path.absolute(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    finally:
        _busy.now = was


@lru_cache(50_000)
def _checksum(path: Path, *_state: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@lru_cache(1)
def _published() -> set[str]:
    return {line.partition(",")[0] for line in (paths.DATA / "sources.csv").read_text("utf-8").splitlines()}


def _note(path: Path, holds: Holds, again: bool = True) -> None:
    if str(path) in _written or (path in _read and not again) or not path.is_file():
        return
    known: list[Holds] = [holds, _read[path].holds if path in _read else "unknown"]
    known += ["photo"] if path.suffix.lower() in PHOTOS else []
    _read[path] = Input(path, origin(path), max(known, key=RANKS.index), checksum(path))


def _machinery(path: Path) -> bool:
    """Whether a file belongs to Python, the system, a model, or flaneur's own bookkeeping."""
    near = path.is_relative_to(Path.cwd())
    parts = path.relative_to(Path.cwd()).parts if near else path.parts
    journal = path.name in ("run.json", "journal.jsonl") or path.name.endswith((".stamp.json", ".controls.json"))
    if origin(path) != "own":
        return path.parent.name == "recordings" or path.name.startswith(("wording-", "sources."))
    system = [paths.PACKAGE, paths.cache().absolute(), "/proc", "/sys", "/etc", "/usr/share", "/usr/lib"]
    return (
        journal
        or any(part.startswith(".") or part in MACHINERY or part.startswith("models--") for part in parts)
        or any(path.is_relative_to(folder) for folder in system)
        or any(path.is_relative_to(folder) for folder in (sys.prefix, sys.base_prefix) if folder not in ("/usr", "/"))
        or ((path.parent / "config.json").exists() and any(path.parent.glob("*.safetensors")))
    )


def _watch(event: str, arguments: tuple[Any, ...]) -> None:
    """Python calls this as it opens or renames a file. What the process wrote itself is no input."""
    if event not in ("open", "os.rename") or getattr(_busy, "now", False) or isinstance(arguments[0], int):
        return
    _busy.now = True
    try:
        name = os.path.abspath(os.fsdecode(arguments[event == "os.rename"]))
        suffix = os.path.splitext(name)[1].lower()
        if event == "os.rename" or arguments[2] & (os.O_TRUNC | os.O_EXCL):
            _written.add(name)
        elif suffix not in NEVER and not arguments[2] & (os.O_WRONLY | os.O_APPEND):
            path = Path(name)
            if (suffix in DATA or path.is_relative_to(Path.cwd()) or origin(path) != "own") and not _machinery(path):
                _note(path, "design" if suffix == ".ipynb" else "unknown")
    except (OSError, ValueError, TypeError):
        pass  # whoever opens the file meets the same trouble
    finally:
        _busy.now = False


def skip(path: Path) -> None:
    """A file that flaneur reads for itself, such as a recording, is no input."""
    _written.add(os.path.abspath(path))


sys.addaudithook(_watch)
