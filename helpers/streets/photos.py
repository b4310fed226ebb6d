"""A street photo with its credit, and the views that a walker gets of it."""

import hashlib
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path, PureWindowsPath

from PIL import Image

from helpers.chance import digest
from helpers.errors import InputError
from helpers.files.downloads import fetch, sources
from helpers.files.pictures import ENDINGS, cut_view, is_panorama, open_picture, whole_view
from helpers.files.tables import Row
from helpers.models import Picture

MAX_FILES = 200_000
OTHER_PICTURES = {".tif", ".tiff", ".bmp", ".gif", ".avif", ".dng", ".cr2", ".cr3", ".nef", ".arw", ".insp"}


@dataclass(frozen=True)
class Photo:
    """`heading` is the compass bearing of a panorama's centre, where it was taken at its node.

    Otherwise `facing` says where the street runs in it, in degrees right of the centre.
    """

    name: str
    checksum: str
    load: Callable[[], Image.Image] = field(compare=False, repr=False)
    credit: str = ""
    panorama: bool = True
    heading: float | None = None
    facing: float = 0.0
    source: str = ""  # how a saved world finds it again
    viewer: Callable[[int], Image.Image] | None = field(
        default=None, compare=False
    )  # for a service that cuts the views

    def view(self, bearing: float | None = None, turn: float = 0.0) -> Picture:
        """What a walker on that bearing sees with the head turned.

        Angles go in 15-degree steps, to be asked about once.
        """
        known = bearing is not None and self.heading is not None
        ahead = 15 * round((bearing - self.heading) / 15) if known else self.facing  # type: ignore[operator]
        yaw = round(ahead + turn) % 360 if self.panorama else 0

        def pixels() -> Image.Image:
            if self.viewer:
                return self.viewer(yaw)
            return cut_view(self.load(), yaw) if self.panorama else whole_view(self.load())

        return Picture(digest(self.checksum, "view 1" if self.panorama else "whole", yaw), pixels)

    def sides(self, bearing: float | None = None) -> list[Picture]:
        """Left and right; a flat photo has only the one view."""
        return [self.view(bearing, turn) for turn in ((-90, 90) if self.panorama else (0,))]


_opened = lru_cache(8)(lambda path, _checksum: open_picture(path, 2400))


def listed_photo(name: str, facing: float = 0.0) -> Photo:
    """A panorama of data/sources.csv. It is downloaded only when its pixels are needed."""
    row = sources()[name]
    credit = f"{row['credit']}; {row['licence']}"
    return Photo(Path(name).name, row["sha256"], lambda: _opened(fetch(name), ""), credit, facing=facing, source=name)


def file_photo(path: Path, credit: str = "", heading: float | None = None, facing: float = 0.0) -> Photo:
    if not path.is_file():
        raise InputError(f"There is no photo {path}. Correct its name.")
    panorama = is_panorama(open_picture(path, 512))
    with path.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    return Photo(
        path.name, checksum, lambda: _opened(path, checksum), credit, panorama, heading, facing, str(path.resolve())
    )


def _files(folder: Path, entered: set[Path]) -> Iterator[Path]:
    """All that is below a folder, through links too, less what the system and other programs keep there."""
    for path in sorted(folder.iterdir()):
        if not path.is_dir():
            if not path.name.startswith("._"):
                yield path
        elif not path.name.startswith(".") and path.name not in ("__MACOSX", "@eaDir"):
            if path.is_symlink():
                target = path.resolve()
                if any(target.is_relative_to(other) or other.is_relative_to(target) for other in entered):
                    continue  # it leads back to photos that are found anyway, or round in a circle
                entered.add(target)
            yield from _files(path, entered)


def folder_photos(folder: str | Path) -> tuple[dict[str, Photo], list[str]]:
    """The photos in a folder and below it, by name, and a line on each picture that had to be skipped."""
    folder = Path(folder).expanduser()
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. A relative path starts from {Path.cwd()}.")
    photos, broken = {}, []
    files = sorted(islice(_files(folder, {folder.resolve()}), MAX_FILES + 1))
    if len(files) > MAX_FILES:
        raise InputError(f"{folder} is over the limit of {MAX_FILES:,} files. Give a folder within it.")
    for path in files:
        name, ending = path.relative_to(folder).as_posix(), path.suffix.lower()
        if not path.exists():
            broken.append(f"{name} is a link to nothing. Mend or remove it.")
        elif ending in OTHER_PICTURES:
            broken.append(f"{name} is not a JPEG, PNG, WebP or HEIC. Convert it.")
        elif ending in ENDINGS and path.name.startswith("."):
            broken.append(f"{name} is hidden. Take the dot from its name.")
        elif ending in ENDINGS:
            try:
                photos[name] = file_photo(path)
            except InputError as error:
                broken.append(str(error))
    if not photos:
        raise InputError(f"{folder} has no usable JPEG, PNG, WebP or HEIC photo. {' '.join(broken[:3])}".strip())
    return photos, broken


def matcher(names: Sequence[str]) -> Callable[[Row], str]:
    """Finds the photo that a table's row means, in any case and with or without folder and ending. Empty if none."""

    def key(name: str) -> str:
        return unicodedata.normalize("NFC", PureWindowsPath(name).as_posix()).casefold()

    known: dict[str, str | None] = {}
    for name in names:
        for short in {key(Path(name).name), key(Path(name).stem)}:
            known[short] = None if short in known else name
    known |= {key(name): name for name in names}

    def match(row: Row) -> str:
        name = known.get(key(row["photo"]), known.get(key(row["photo"]).rpartition("/")[2], ""))
        if name is None:
            raise row.error(f"{row['photo']!r} could be several photos. Give its folder and whole name.")
        return name

    return match
