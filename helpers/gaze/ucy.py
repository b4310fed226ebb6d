"""The UCY crowds (Lerner, Chrysanthou and Lischinski 2007) as scenes, seen by one of their pedestrians."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from helpers.errors import InputError
from helpers.files.downloads import fetch
from helpers.files.text import read_text
from helpers.gaze.quaternions import from_angles
from helpers.gaze.scene import DT, Entity, SceneFile, Stage

CROWDS = ("zara01", "zara02", "students03")
FPS, SECONDS = 25, 8
SHIRTS = {
    "blue": "#3a6ea5",
    "red": "#b5403a",
    "green": "#3f8a5a",
    "yellow": "#d9b630",
    "grey": "#777777",
    "white": "#eeeeee",
}


def read_vsp(path: Path) -> list[Any]:
    """For each pedestrian, rows of x and y in pixels, frame, and gaze angle. What follows the splines is ignored."""
    lines = (line.split(" - ")[0].split() for line in read_text(path).splitlines() if line.strip())
    try:
        return [
            np.array([next(lines)[:4] for _ in range(int(next(lines)[0]))], float) for _ in range(int(next(lines)[0]))
        ]
    except (StopIteration, ValueError, IndexError):
        raise InputError(f"{path.name} is not a whole .vsp file. Fetch it again.") from None


def to_metres(name: str, homography: Any, x: Any, y: Any) -> Any:
    ground = homography @ np.stack(
        [288 - y, x + 360, np.ones(len(x))] if name.startswith("zara") else [x, y, np.ones(len(x))]
    )
    return (ground[:2] / ground[2]).T


def crowd(name: str, walkers: int) -> Iterator[tuple[Stage, Any]]:
    """For some pedestrians, evenly spaced through the file: their first 8 s as a stage, and their annotated
    head trace.
    """
    splines = read_vsp(fetch(f"ucy/{name}/annotation.vsp"))
    homography = np.loadtxt(fetch(f"ucy/{name}/H.txt"))
    paths = [np.column_stack([s[:, 2] / FPS, to_metres(name, homography, s[:, 0], s[:, 1])]) for s in splines]
    long = [
        i
        for i, path in enumerate(paths)
        if path[-1, 0] - path[0, 0] >= SECONDS and np.ptp(path[:, 1:], axis=0).max() > 5
    ]
    for i in (long[(2 * n + 1) * len(long) // (2 * walkers)] for n in range(walkers)):
        start = paths[i][0, 0]
        times = start + np.arange(round(SECONDS / DT)) * DT
        x, y, angle = (
            np.interp(times, paths[i][:, 0], v) for v in (*splines[i].T[:2], np.unwrap(np.radians(splines[i][:, 3])))
        )
        track = to_metres(name, homography, x, y)
        east, north = (
            to_metres(name, homography, x - np.sin(angle), y + np.cos(angle)) - track
        ).T  # 0 is up, anticlockwise
        others = [
            Entity(
                name=f"passer-by {j} in {shirt}", kind="person", colour=SHIRTS[shirt], transient=True,
                moves=list({t: (t, x, y) for t, x, y in (path - [start, 0, 0]).round(2).tolist()}.values()),
            )
            for j, path in enumerate(paths)
            for shirt in [list(SHIRTS)[j % len(SHIRTS)]]
            if j != i and len(path) > 1 and path[0, 0] < times[-1] and path[-1, 0] > start
        ]  # fmt: skip
        scene = SceneFile(
            name=name, goal="Walk on without bumping into anyone.", path=[(0, 0), (0, 1)], entities=others
        )
        yield Stage(scene, track=track.round(3)), from_angles(np.degrees(np.arctan2(east, north)), np.zeros(len(times)))
