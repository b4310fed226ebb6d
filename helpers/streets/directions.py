"""Distances and bearings, and from them forward, left, right and back."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

Position = tuple[float, float]
METRES_A_DEGREE = 111_195

# Each quarter's name, and the names of further exits that lie to the left and right of its best one.
QUARTERS = (
    ("forward", "slight left", "slight right"),
    ("right", "half right", "sharp right"),
    ("back", "back right", "back left"),
    ("left", "sharp left", "half left"),
)


def bearing(a: Position, b: Position, geographic: bool = False) -> float:
    """Degrees clockwise from north, from one (x, y) or (longitude, latitude) to another nearby."""
    east, north = b[0] - a[0], b[1] - a[1]
    if geographic:
        east = signed(east) * math.cos(math.radians((a[1] + b[1]) / 2))
    return round(math.degrees(math.atan2(east, north)), 3) % 360


def metres(a: Position, b: Position) -> float:
    """The distance between two nearby (longitude, latitude) points."""
    return METRES_A_DEGREE * math.hypot(signed(b[0] - a[0]) * math.cos(math.radians((a[1] + b[1]) / 2)), b[1] - a[1])


def in_metres(positions: Any, origin: Position | None = None) -> Any:
    """Longitudes and latitudes as metres east and north of `origin`, by default the first of them."""
    lon, lat = np.reshape(positions, (-1, 2)).T
    lon0, lat0 = origin or (lon[0], lat[0])
    east = ((lon - lon0 + 180) % 360 - 180) * np.cos(np.radians(lat0))
    return METRES_A_DEGREE * np.column_stack([east, lat - lat0])


def signed(angle: float) -> float:
    return (angle + 180) % 360 - 180


def label_exits(bearings: Mapping[str, float], heading: float) -> dict[str, str]:
    """A label of its own for each exit, however many there are: label to node, from left to right."""
    turns = {node: signed(angle - heading) for node, angle in bearings.items()}
    labels: dict[str, str] = {}
    for quarter, (main, before, after) in enumerate(QUARTERS):
        offsets = {n: signed(turn - 90 * quarter) for n, turn in turns.items() if int((turn + 45) // 90) % 4 == quarter}
        ranked = sorted(offsets, key=lambda node: (abs(offsets[node]), node))
        used: Counter[str] = Counter()
        for node in ranked:
            label = main if node == ranked[0] else before if offsets[node] < offsets[ranked[0]] else after
            used[label] += 1
            labels[node] = label if used[label] == 1 else f"{label} {used[label]}"
    return {labels[node]: node for node in sorted(turns, key=lambda node: (turns[node], node))}
