"""What each kind of thing is built of. A part is a box or the ball inside one, in metres: right, forward and up.

What boxes cannot show is a drawing of data/things, which stands upright and always faces the eye.
"""

from typing import NamedTuple

OWN = ""  # the entity's own colour
SKIN, DARK, GLASS, WOOD = "#e0ac88", "#222222", "#a8d4ea", "#7a5230"


class Part(NamedTuple):
    centre: tuple[float, float, float]
    size: tuple[float, float, float]
    colour: str = OWN
    skin: str = ""  # ball, text, windows, stripes or drawing


def pair(
    x: float, y: float, z: float, size: tuple[float, float, float], colour: str = OWN, skin: str = ""
) -> list[Part]:
    return [Part((side * x, y, z), size, colour, skin) for side in (-1, 1)]


def body(hair: str = "#3b2a1a", trousers: str = "#2d3b55", arms_up: bool = False) -> list[Part]:
    return [
        *pair(0.11, 0, 0.43, (0.17, 0.2, 0.86), trousers),
        Part((0, 0, 1.16), (0.44, 0.26, 0.62)),
        *pair(0.29, 0, 1.68 if arms_up else 1.17, (0.11, 0.13, 0.56)),
        *pair(0.29, 0, 2.0 if arms_up else 0.84, (0.13, 0.13, 0.14), SKIN, "ball"),
        Part((0, 0.01, 1.62), (0.25, 0.26, 0.3), SKIN, "ball"),
        Part((0, -0.035, 1.68), (0.27, 0.26, 0.24), hair, "ball"),
        *pair(0.05, 0.125, 1.64, (0.035, 0.03, 0.035), DARK),
    ]


def wheels(x: float, y: float, size: float) -> list[Part]:
    return [part for end in (-y, y) for part in pair(x, end, size / 2, (0.3, size, size), DARK, "ball")]


def legs(x: float, y: float, height: float) -> list[Part]:
    return [part for end in (-y, y) for part in pair(x, end, height / 2, (0.05, 0.05, height), DARK)]


def drawing(width: float, height: float) -> list[Part]:
    return [Part((0, 0, height / 2), (width, width, height), skin="drawing")]


POLE = Part((0, -0.1, 1.1), (0.08, 0.08, 2.2), "#666666")
SHAPES: dict[str, list[Part]] = {
    "person": body(),
    "shouting person": body(arms_up=True),
    "lying person": [
        Part((x, z - 0.9, y + 0.15), (w, h, d), colour, skin) for (x, y, z), (w, d, h), colour, skin in body()
    ],
    "santa": drawing(1.3, 2.1),
    "fire": drawing(2.1, 2.45),
    "crash": drawing(6.4, 3.2),
    "quarrel": drawing(2.3, 2.1),
    "injured man": drawing(1.8, 1.17),
    "dog": drawing(1.1, 0.85),
    "bicycle": drawing(1.8, 1.1),
    "fountain": drawing(3, 2.6),
    "escalator": drawing(2.9, 4),
    "car": [
        Part((0, 0, 0.6), (1.75, 4.1, 0.6)),
        Part((0, -0.2, 1.12), (1.6, 2.1, 0.45), GLASS),
        Part((0, -0.2, 1.38), (1.62, 2.1, 0.08)),
        *pair(0.6, 2.05, 0.7, (0.3, 0.06, 0.15), "#fff6c0"),
        *wheels(0.82, 1.3, 0.68),
    ],
    "seat": [Part((0, 0, 0.45), (0.5, 0.5, 0.08)), Part((0, -0.23, 0.78), (0.5, 0.07, 0.6)), *legs(0.2, 0.2, 0.42)],
    "bench": [
        *(Part((0, y, 0.45), (1.7, 0.13, 0.05)) for y in (-0.16, 0, 0.16)),
        *(Part((0, -0.23, z), (1.7, 0.05, 0.12)) for z in (0.6, 0.75, 0.9)),
        *pair(0.75, -0.27, 0.7, (0.06, 0.05, 0.55), DARK),
        *pair(0.8, 0, 0.66, (0.06, 0.5, 0.05), DARK),
        *legs(0.8, 0.2, 0.66),
    ],
    "table": [
        Part((0, 0, 0.74), (0.9, 0.9, 0.06)),
        *legs(0.38, 0.38, 0.72),
        Part((0.1, 0, 0.82), (0.09, 0.09, 0.1), "#ffffff"),
    ],
    "counter": [
        Part((0, 0, 0.5), (2.6, 0.7, 1)),
        Part((0, 0.36, 0.6), (1.5, 0.04, 0.5), DARK, "text"),
        Part((0, 0, 1.03), (2.8, 0.8, 0.06), "#dddddd"),
        Part((0.7, 0, 1.28), (0.6, 0.4, 0.45), "#999999"),
        *pair(0.12, 0.2, 1.12, (0.1, 0.1, 0.12), "#ffffff"),
    ],
    "sign": [POLE, Part((0, 0, 2.2), (1.3, 0.08, 0.55), OWN, "text")],
    "board": [Part((0, 0, 0), (1.6, 0.08, 0.5), OWN, "text")],
    "traffic light": [
        POLE,
        Part((0, 0, 2.6), (0.5, 0.25, 1.35), DARK),
        Part((0, 0.1, 3.02), (0.34, 0.2, 0.34), "#c02020", "ball"),
        Part((0, 0.1, 2.6), (0.34, 0.2, 0.34), "#d9a520", "ball"),
        Part((0, 0.1, 2.18), (0.34, 0.2, 0.34), "#30ff60", "ball"),
    ],
    "door": [
        Part((0, 0, 1.1), (1.2, 0.08, 2.2), "#f2f2f2"),
        Part((0, 0, 1.05), (1, 0.12, 2.1)),
        *pair(0.19, 0, 1.55, (0.32, 0.14, 0.7), GLASS),
        *pair(0.19, 0, 0.5, (0.32, 0.14, 0.6), "#4a3018"),
        Part((-0.4, 0, 1), (0.11, 0.3, 0.11), "#f2c230", "ball"),
    ],
    "tree": [
        Part((0, 0, 1.2), (0.35, 0.35, 2.4), WOOD),
        Part((0, 0, 3.7), (2, 2, 1.9), "#3f8a3a", "ball"),
        *pair(0.85, 0.2, 2.9, (1.7, 1.7, 1.5), "#357a32", "ball"),
        *(Part((0, y, 2.8), (1.6, 1.6, 1.4), "#4a9a44", "ball") for y in (-0.7, 0.7)),
    ],
}
