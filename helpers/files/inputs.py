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
    "export",  # the same, in a survey's export, where names and dates are left out too
]
RANKS = get_args(Holds)
PHOTOS = {".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".tif", ".tiff", ".avif", ".bmp"}
# Beyond the working folder, libraries read files of their own. There, only these kinds are taken for inputs.
DATA = PHOTOS | {".csv", ".tsv", ".txt", ".xlsx", ".json", ".jsonl", ".yaml", ".yml", ".parquet", ".ipynb", ".npy"}
NEVER = {".py", ".pyc", ".so", ".ttf", ".otf", ".ttc", ".pem", ".lock", ".reserve"}
WEIGHTS = {".safetensors", ".bin"}
SHIPPED = "shipped-with-flaneur"
MACHINERY = {"site-packages", "dist-packages", "__pycache__", "AppData", "Caches"}


class Input(NamedTuple):
    """A file that was read. Its `origin` is own, shipped or download."""

    name: str  # its place in the working folder, among the shipped files or the downloads, or else its whole path
    origin: str
    holds: Holds
    sha256: str
    path: Path


_read: dict[Path, Input] = {}
_listed: dict[str, str] = {}
_written: set[str] = set()
_copies: list[Path] = []  # a recording's folder of files
_asked_for: dict[Path, tuple[str, str]] = {}  # for each copy that stood in, the name and origin of the original
_busy = threading.local()


def reading(path: str | Path, holds: Holds = "rows") -> Path:
    """Note that a file, or all of a folder, is read. Returns where to read it: a recording may bring its own copy."""
    path = Path(os.path.expanduser(path))
    with suppress(OSError, ValueError):  # the reader has the better words for a path that cannot be read
        name, origin = known_as(path)
        for folder in _copies if origin == "shipped" or not path.exists() else []:
            if (copy := folder / place_of(name, origin)).exists() and not Path(name).is_absolute():
                for file in files_in(copy) if copy.is_dir() else [copy]:
                    _asked_for[file] = ((name / file.relative_to(copy)).as_posix(), origin)
                path = copy
        for file in files_in(path) if path.is_dir() else [path]:
            _note(file, holds)
    return path


def use_copies(folder: Path | None) -> None:
    """From now on, read a recording's copies in place of shipped files, and of files that are not here."""
    given = os.environ.get("FLANEUR_FILES") or folder
    _copies[:] = [Path(os.path.abspath(given))] if given else []


def place_of(name: str, origin: str) -> str:
    """Where an input goes in a recording's folder of files."""
    return f"{SHIPPED}/{name}" if origin == "shipped" else name


def was_read(path: Path) -> bool:
    """Whether this file is an input."""
    return Path(os.path.abspath(path)) in _read


def skip(path: Path) -> None:
    """A file that flaneur reads for itself, such as a recording, is no input."""
    _written.add(os.path.abspath(path))


def so_far() -> list[Input]:
    """The inputs, with the user's own modules among them."""
    script = getattr(sys.modules["__main__"], "__file__", "")
    theirs = tuple(os.path.join(folder, "") for folder in (os.getcwd(), os.path.dirname(script) or os.getcwd()))
    others = (os.path.join(sys.prefix, ""), os.path.dirname(os.__file__), os.path.join(paths.PACKAGE, ""))
    for module in list(sys.modules.values()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if not isinstance(file, str) or not file.endswith(".py"):
            continue
        if file.startswith(theirs) and not file.startswith(others) and not _machinery(Path(file)):
            with suppress(OSError):
                _note(Path(file), "design", again=False)
    return sorted(_read.copy().values())


def folders() -> dict[str, str]:
    """The user's folders that were listed and then read from, each with its `listing` at the time."""
    parents = {str(parent) for read in _read.copy().values() if read.origin == "own" for parent in read.path.parents}
    return {folder: listed for folder, listed in sorted(_listed.copy().items()) if folder in parents}


def listing(folder: Path) -> str:
    """A checksum of a folder's names, which shows that a file was added. In the working folder only photos count."""
    with suppress(OSError):
        names = [name for name in sorted(os.listdir(folder)) if not name.startswith(".") and name not in MACHINERY]
        if Path.cwd().is_relative_to(folder):
            names = [name for name in names if Path(name).suffix.lower() in PHOTOS]
        return hashlib.sha256(os.fsencode("/".join(names))).hexdigest()[:16]
    return ""


def forget() -> None:
    """Begin a new list, as a new process would."""
    _read.clear()
    _listed.clear()
    _written.clear()
    _asked_for.clear()
    use_copies(None)


def known_as(path: Path) -> tuple[str, str]:
    """The name and the origin. Ours are reached by their whole path, so `data/mine.csv` in a checkout is the user's."""
    whole = Path(os.path.abspath(path))
    if path.is_absolute() and (whole.is_relative_to(paths.DATA) or whole.parent == paths.NOTEBOOKS):
        return whole.relative_to(paths.ROOT).as_posix(), "shipped"
    downloads = [str(paths.cache() / "downloads"), *filter(None, [os.environ.get("FLANEUR_DATA")])]
    for folder in (Path(os.path.abspath(os.path.expanduser(each))) for each in downloads):
        if whole.is_relative_to(folder) and whole.relative_to(folder).as_posix() in _published():
            return whole.relative_to(folder).as_posix(), "download"
    return (whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole).as_posix(), "own"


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


def _note(given: Path, holds: Holds, again: bool = True) -> None:
    path = Path(os.path.abspath(given))
    if str(path) in _written or (path in _read and not again) or not path.is_file():
        return
    name, origin = _read[path][:2] if path in _read else _asked_for.get(path) or known_as(given)
    known: list[Holds] = [holds, _read[path].holds if path in _read else "unknown"]
    known += ["photo"] if path.suffix.lower() in PHOTOS else []
    _read[path] = Input(name, origin, max(known, key=RANKS.index), checksum(path), path)


def _machinery(path: Path) -> bool:
    """Whether a file belongs to Python, the system, a model, or flaneur's own bookkeeping."""
    if path.name in ("run.json", "journal.jsonl") or path.name.endswith((".stamp.json", ".controls.json")):
        return True
    if known_as(path)[1] != "own":
        return path.parent.name == "recordings" or path.name.startswith(("wording-", "sources."))
    near = path.is_relative_to(Path.cwd())
    parts = path.relative_to(Path.cwd()).parts if near else path.parts
    pythons = {sys.prefix, sys.base_prefix} - {"/usr", "/"}
    system = [paths.PACKAGE, *map(Path, [*pythons, "/proc", "/sys", "/etc", "/usr/share"])]
    stores = [
        paths.cache().absolute(),
        Path(os.environ.get("FLANEUR_JOURNAL", "")).expanduser().absolute() / "controls",
    ]
    system += [store for store in stores if not Path.cwd().is_relative_to(store)]
    return (
        any(part.startswith((".", "models--", "fontlist-")) or part in MACHINERY for part in parts)
        or any(path.is_relative_to(folder) for folder in system)
        or is_model(path.parent)
    )


def is_model(folder: Path) -> bool:
    """Whether a folder holds a network. run.json has its checksum among the revisions."""
    return os.path.exists(folder / "config.json") and any(file.suffix in WEIGHTS for file in folder.iterdir())


def _opened(given: Path, flags: int) -> None:
    path, suffix = Path(os.path.abspath(given)), given.suffix.lower()
    if flags & (os.O_TRUNC | os.O_EXCL):
        _written.add(str(path))
    elif suffix not in NEVER and not flags & (os.O_WRONLY | os.O_APPEND):
        likely = suffix in DATA or path.is_relative_to(Path.cwd()) or known_as(path)[1] != "own"
        if likely and not _machinery(path):
            _note(given, "design" if suffix == ".ipynb" else "unknown")


def _watch(event: str, arguments: tuple[Any, ...]) -> None:
    """Python calls this as it opens, renames or lists. What the process wrote itself is no input."""
    if event not in ("open", "os.rename", "os.listdir", "os.scandir") or getattr(_busy, "now", False):
        return
    _busy.now = True
    try:
        name = os.fsdecode(arguments[event == "os.rename"])
        if event == "open" and not name.endswith(".pyc"):
            _opened(Path(name), arguments[2])
        elif event == "os.rename":
            _written.add(os.path.abspath(name))
        elif event != "open" and not sys._getframe(1).f_code.co_filename.startswith("<frozen importlib"):
            _listed[os.path.abspath(name)] = listing(Path(os.path.abspath(name)))
    except (OSError, ValueError, TypeError):
        pass  # a number in place of a path, or trouble that whoever opens the file meets too
    finally:
        _busy.now = False


use_copies(None)
sys.addaudithook(_watch)
