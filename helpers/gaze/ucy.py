"""The UCY crowds (Lerner, Chrysanthou and Lischinski 2007) as scenes, seen by one of their pedestrians."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.ndimage import binary_opening

from helpers.errors import InputError
from helpers.files.downloads import fetch
from helpers.files.text import read_text
from helpers.gaze.quaternions import from_angles
from helpers.gaze.scene import DT, Entity, SceneFile, Stage

CROWDS = ("zara01", "zara02", "students03")
FPS, SECONDS = 25, 8
AWAY, LEAST = 15.0, 3  # a head is turned from so many degrees off the walking direction, for so many ticks running


class Walker(NamedTuple):
    """A pedestrian, tick by tick: where, the head's annotated yaw, and whether it is turned away."""

    number: int
    times: Any
    track: Any
    yaw: Any
    turned: Any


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


def pedestrians(name: str) -> list[Walker]:
    """All who are in a video for at least 2 s."""
    homography, found = np.loadtxt(fetch(f"ucy/{name}/H.txt")), []
    for number, spline in enumerate(read_vsp(fetch(f"ucy/{name}/annotation.vsp"))):
        times = np.arange(spline[0, 2] / FPS, spline[-1, 2] / FPS, DT)
        if len(times) < 2 / DT:
            continue
        columns = spline[:, 0], spline[:, 1], np.unwrap(np.radians(spline[:, 3]))
        x, y, angle = (np.interp(times, spline[:, 2] / FPS, column) for column in columns)
        track = to_metres(name, homography, x, y)
        gaze = to_metres(name, homography, x - np.sin(angle), y + np.cos(angle)) - track  # 0 is up, anticlockwise
        steps = np.gradient(track, axis=0)
        yaw, course = (np.degrees(np.arctan2(*way.T)) for way in (gaze, steps))
        away = (np.abs((yaw - course + 180) % 360 - 180) > AWAY) & (np.hypot(*steps.T) > 0.3 * DT)
        found.append(Walker(number, times, track, yaw, binary_opening(away, np.ones(LEAST))))
    return found


def rarity(name: str) -> dict[str, Any]:
    """How many pedestrians ever turn their heads away, and for what share of everyone's time."""
    everyone = pedestrians(name)
    share = np.concatenate([walker.turned for walker in everyone]).mean()
    turning = sum(walker.turned.any() for walker in everyone)
    return {"scenario": name, "pedestrians": len(everyone), "who turn": int(turning), "share of time": round(share, 4)}


def crowd(name: str, walkers: int) -> Iterator[tuple[Stage, Any, Any]]:
    """Some of those who turn their heads away, evenly spaced through the file.

    For each: up to 8 s around the first turn as a stage, the annotated head trace, and the ticks at which it is turned.
    """
    everyone = pedestrians(name)
    turning = [walker for walker in everyone if walker.turned.any()]
    count = min(walkers, len(turning))
    for walker in (turning[(2 * n + 1) * len(turning) // (2 * count)] for n in range(count)):
        first = max(0, int(walker.turned.argmax()) - round(2 / DT))
        shown = slice(first, first + round(SECONDS / DT))
        start, end = walker.times[shown][[0, -1]]
        others = [
            Entity(name=f"passer-by {other.number}", kind="person", transient=True, moves=moves(other, start))
            for other in everyone
            if other is not walker and other.times[0] < end and other.times[-1] > start
        ]
        scene = SceneFile(
            name=name, goal="Walk on without bumping into anyone.", path=[(0, 0), (0, 1)], entities=others
        )
        yaw = walker.yaw[shown]
        yield Stage(scene, track=walker.track[shown].round(3)), from_angles(yaw, 0 * yaw), walker.turned[shown]


def moves(walker: Walker, start: float) -> list[tuple[float, float, float]]:
    """Time from `start`, x and y, once a second."""
    return [(t, x, y) for t, x, y in np.column_stack([walker.times - start, walker.track])[::5].round(2).tolist()]
