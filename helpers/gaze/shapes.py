"""What each kind of thing is built of. A part is a box, or the ball inside one, in metres: right, forward and up."""

from typing import NamedTuple

OWN = ""  # the entity's own colour
SKIN, DARK, GLASS, WOOD = "#e0ac88", "#222222", "#a8d4ea", "#7a5230"


class Part(NamedTuple):
    centre: tuple[float, float, float]
    size: tuple[float, float, float]
    colour: str = OWN
    skin: str = ""  # ball, text, windows or stripes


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


POLE = Part((0, -0.1, 1.1), (0.08, 0.08, 2.2), "#666666")
SHAPES: dict[str, list[Part]] = {
    "person": body(),
    "shouting person": body(arms_up=True),
    "lying person": [
        Part((x, z - 0.9, y + 0.15), (w, h, d), colour, skin) for (x, y, z), (w, d, h), colour, skin in body()
    ],
    "santa": [
        *body("#ffffff", "#c81e1e"),
        Part((0, 0.05, 1.08), (0.56, 0.46, 0.62), "#c81e1e", "ball"),
        Part((0, 0.03, 0.98), (0.56, 0.46, 0.08), DARK),
        Part((0, 0.12, 1.47), (0.24, 0.16, 0.28), "#ffffff", "ball"),
        Part((0, 0, 1.85), (0.22, 0.22, 0.34), "#c81e1e", "ball"),
        Part((0, 0, 2.03), (0.1, 0.1, 0.1), "#ffffff", "ball"),
    ],
    "car": [
        Part((0, 0, 0.6), (1.75, 4.1, 0.6)),
        Part((0, -0.2, 1.12), (1.6, 2.1, 0.45), GLASS),
        Part((0, -0.2, 1.38), (1.62, 2.1, 0.08)),
        *pair(0.6, 2.05, 0.7, (0.3, 0.06, 0.15), "#fff6c0"),
        *wheels(0.82, 1.3, 0.68),
    ],
    "fire": [
        Part((0, 0, 1.3), (1.2, 1.2, 1.6), "#f26a1b", "ball"),
        Part((0.1, 0.3, 1.2), (0.9, 0.9, 1.1), "#ffd23f", "ball"),
        Part((0.2, 0, 2.6), (1.5, 1.5, 1.3), "#555555", "ball"),
    ],
    "seat": [Part((0, 0, 0.45), (0.5, 0.5, 0.08)), Part((0, -0.23, 0.78), (0.5, 0.07, 0.6)), *legs(0.2, 0.2, 0.42)],
    "bench": [Part((0, 0, 0.45), (1.7, 0.5, 0.08)), Part((0, -0.23, 0.8), (1.7, 0.07, 0.35)), *legs(0.75, 0.2, 0.42)],
    "table": [
        Part((0, 0, 0.74), (0.9, 0.9, 0.06)),
        *legs(0.38, 0.38, 0.72),
        Part((0.1, 0, 0.82), (0.09, 0.09, 0.1), "#ffffff"),
    ],
    "counter": [
        Part((0, 0, 0.5), (2.6, 0.7, 1)),
        Part((0, 0, 1.03), (2.8, 0.8, 0.06), "#dddddd"),
        Part((0.7, 0, 1.28), (0.6, 0.4, 0.45), "#999999"),
    ],
    "sign": [POLE, Part((0, 0, 2.2), (1.3, 0.08, 0.55), OWN, "text")],
    "board": [Part((0, 0, 0), (1.6, 0.08, 0.5), OWN, "text")],
    "traffic light": [
        POLE,
        Part((0, 0, 2.6), (0.36, 0.25, 0.95), DARK),
        Part((0, 0.1, 2.85), (0.24, 0.2, 0.24), "#552222", "ball"),
        Part((0, 0.1, 2.35), (0.24, 0.2, 0.24), "#30ff60", "ball"),
    ],
    "door": [Part((0, 0, 1.05), (1.1, 0.1, 2.1)), Part((0, 0, 1.45), (0.8, 0.13, 0.9), GLASS)],
    "tree": [Part((0, 0, 1.2), (0.3, 0.3, 2.4), WOOD), Part((0, 0, 3.3), (2.6, 2.6, 2.6), "#3f8a3a", "ball")],
    "escalator": [
        *(
            Part((0, -0.4 * i, 0.15 + 0.15 * i), (1.3, 0.4, 0.3 + 0.3 * i), "#8a8f96" if i % 2 else "#5f646b")
            for i in range(9)
        ),
        *(part for i in range(5) for part in pair(0.72, -0.75 * i, 0.6 + 0.57 * i, (0.1, 0.8, 1.2), GLASS)),
    ],
}
AGENTS = ("person", "shouting person", "lying person", "santa", "car", "fire")  # what the reactive stage watches for
