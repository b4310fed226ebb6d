"""Standing in a real panorama, where the things to look at are five views from left to right."""

import hashlib
import math
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from PIL import Image

from helpers.chance import digest
from helpers.errors import InputError
from helpers.files.downloads import fetch, sources
from helpers.files.pictures import ENDINGS, cut_view, is_panorama, open_picture
from helpers.files.text import tell
from helpers.gaze.render import DT
from helpers.gaze.scene import SceneFile, Stage
from helpers.models import Picture
from helpers.settings import require, within

APART = 35  # degrees from one view to the next
VIEWS = {name: APART * i for i, name in enumerate(["far left", "left", "ahead", "right", "far right"], -2)}
WIDTH, PITCH = 45, 3  # of each view, in degrees
SECONDS = 14
SHIPPED = {"amsterdam/pano_0000_001241.jpg": 94}  # with where the street runs in each

_opened = lru_cache(2)(lambda path, _checksum: open_picture(path, 3600))


class Panorama(Stage):
    """A stage on which someone with a goal stands still, facing `facing` degrees right of a panorama's centre.

    `load` gives the pixels. It is called only for a live look, so a replay needs no photo.
    """

    def __init__(
        self, name: str, checksum: str, load: Callable[[], Image.Image], goal: str, facing: float = 0, credit: str = ""
    ) -> None:
        super().__init__(SceneFile(name=name, goal=goal, path=[(0, 0), (0, 1)]), track=[(0, 0)] * round(SECONDS / DT))
        self.condition, self.credit = "panorama", credit
        self._photo, self._load, self._facing = checksum, load, facing

    def picture(self, turn: float, width: float = WIDTH) -> Picture:
        """The view `turn` degrees to the right."""
        yaw = round(self._facing + turn) % 360
        return Picture(digest(self._photo, "gaze 1", yaw, width), lambda: cut_view(self._load(), yaw, width, PITCH))

    def towards(self, name: str, tick: int) -> tuple[float, float, float] | None:
        """Yaw, pitch and distance to one of the views."""
        return (VIEWS[name], 0.0, math.inf) if name in VIEWS else None


def read_panoramas(path: str | Path | None, goals: list[str], facing: float = 0) -> list[list[Panorama]]:
    """For each panorama in a file or a folder, a stage for each goal. None is a street in Amsterdam.

    `facing` is where the body faces in your own, in degrees right of their centre.
    """
    worded = isinstance(goals, list) and all(isinstance(goal, str) and goal.strip() for goal in goals)
    require(worded, f'goals is {goals!r}. Give a list of sentences, such as ["Find a cafe."].')
    within(-360, 360, facing=facing)
    if path is None:
        return [[_shipped(name, goal) for goal in goals] for name in SHIPPED if goals]
    return [_own(name, file, goals, facing) for name, file in _files(Path(path).expanduser()).items() if goals]


def _shipped(name: str, goal: str) -> Panorama:
    row = sources()[name]
    credit = f"{row['credit']}; {row['licence']}"
    return Panorama(Path(name).name, row["sha256"], lambda: _opened(fetch(name), ""), goal, SHIPPED[name], credit)


def _own(name: str, file: Path, goals: list[str], facing: float) -> list[Panorama]:
    with file.open("rb") as opened:
        checksum = hashlib.file_digest(opened, "sha256").hexdigest()
    return [Panorama(name, checksum, lambda: _opened(file, checksum), goal, facing) for goal in goals]


def _files(path: Path) -> dict[str, Path]:
    """The panoramas at a path, by name. What a folder holds besides is named, and passed over."""
    if not path.exists():
        raise InputError(f"There is no panorama or folder {path}. A relative path starts from {Path.cwd()}.")
    if not path.is_dir():
        _check(path)
        return {path.name: path}
    found, faults = {}, []
    for file in sorted(path.rglob("*")):
        name = file.relative_to(path)
        if file.suffix.lower() in ENDINGS and file.is_file() and not any(part[0] == "." for part in name.parts):
            try:
                _check(file)
                found[name.as_posix()] = file
            except InputError as error:
                faults.append(str(error))
    if not found:
        raise InputError(f"{path} holds no panorama. {faults[0] if faults else 'Add a JPEG, PNG, WebP or HEIC.'}")
    if faults:
        tell(path, f"passed over {len(faults)} pictures. {' '.join(faults[:3])}")
    return found


def _check(file: Path) -> None:
    flat = f"{file.name} is a flat photo, with no sides to turn to. Give a 360° panorama, twice as wide as high."
    require(is_panorama(open_picture(file, 512)), flat)
