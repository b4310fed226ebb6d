"""Forward, left, right and back, from compass bearings and the walker's heading."""

import math
from collections import Counter
from collections.abc import Mapping

# Each quarter's name, and the names of further exits that lie to the left and right of its best one.
QUARTERS = (
    ("forward", "slight left", "slight right"),
    ("right", "half right", "sharp right"),
    ("back", "back right", "back left"),
    ("left", "sharp left", "half left"),
)


def bearing(a: tuple[float, float], b: tuple[float, float], geographic: bool = False) -> float:
    """Degrees clockwise from north, from one (x, y) or (longitude, latitude) to another nearby."""
    east, north = b[0] - a[0], b[1] - a[1]
    if geographic:
        east = signed(east) * math.cos(math.radians((a[1] + b[1]) / 2))
    return round(math.degrees(math.atan2(east, north)), 3) % 360


def metres(a: tuple[float, float], b: tuple[float, float]) -> float:
    """The distance between two nearby (longitude, latitude) points."""
    return 111_195 * math.hypot(signed(b[0] - a[0]) * math.cos(math.radians((a[1] + b[1]) / 2)), b[1] - a[1])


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
