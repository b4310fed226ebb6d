"""A first-person ray caster in NumPy. It needs no display, and knows which entity each pixel belongs to."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from helpers import paths
from helpers.gaze.shapes import SHAPES

EYE_HEIGHT, DT = 1.6, 0.2  # in metres, and the seconds in a tick
FOV = 90.0  # degrees across
SMALLEST = 0.002  # the share of the view that an entity must fill to count as seen
SKINS = ("", "ball", "text", "windows", "stripes", "drawing")
CORNERS = np.array([[(i >> axis) & 1 for axis in range(3)] for i in range(8)], bool)
EDGES = np.array([(i, i | 1 << axis) for i in range(8) for axis in range(3) if not (i >> axis) & 1])
NEAR = 0.02


class Staged(Protocol):
    """What drawing needs of a `Stage`."""

    scene: Any
    entities: Any
    track: Any


@dataclass(frozen=True)
class View:
    pixels: Any  # height x width x 3, uint8
    visible: dict[str, float]  # each entity's share of the picture, largest first

    def image(self) -> Image.Image:
        return Image.fromarray(self.pixels)


@cache
def rgb(colour: str) -> tuple[int, ...]:
    return ImageColor.getrgb(colour)[:3]


@cache
def parts(kind: str, quarter: int, colour: str) -> Any:
    """Rows of low corner, high corner, colour and skin.

    Things face the nearest compass point, so boxes stay aligned.
    """
    cos, sin = [(1, 0), (0, 1), (-1, 0), (0, -1)][quarter]
    turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    rows = []
    for part in SHAPES[kind]:
        centre, half = turn @ part.centre, np.abs(turn @ part.size) / 2
        rows.append([*(centre - half), *(centre + half), *rgb(part.colour or colour), SKINS.index(part.skin)])
    return np.array(rows)


@cache
def lettering(text: str) -> Any:
    image = Image.new("L", (192, 64))
    font = ImageFont.load_default(min(44, 290 // max(len(text), 1) + 1))
    ImageDraw.Draw(image).text((96, 32), text, 255, font, "mm")
    return np.asarray(image) > 100


@cache
def drawn(kind: str) -> Any:
    """Rows of pixels, each red, green, blue and opacity."""
    with Image.open(paths.DATA / "things" / f"{kind.replace(' ', '-')}.png") as image:
        return np.asarray(image.convert("RGBA"))


def on_drawing(kind: str, box: Any, rays: Any) -> tuple[Any, Any]:
    """How far each ray goes to a drawing that faces the eye from the middle of a box, and the colour that it meets."""
    east, north = (box[:2] + box[3:5]) / 2
    away, pixels = math.hypot(east, north) or 1e-6, drawn(kind)
    reach = away**2 / np.maximum(rays[:, 0] * east + rays[:, 1] * north, 1e-9)
    across = 0.5 + reach * (rays[:, 0] * north - rays[:, 1] * east) / away / (box[3] - box[0])
    down = (box[5] - reach * rays[:, 2]) / (box[5] - box[2])
    row, column = (
        np.clip(share * size, 0, size - 1) for share, size in zip((down, across), pixels.shape, strict=False)
    )
    met = pixels[row.astype(int), column.astype(int)]
    hit = (np.abs(across - 0.5) < 0.5) & (np.abs(down - 0.5) < 0.5) & (met[:, 3] > 127)
    return np.where(hit, reach, np.inf), met[:, :3]


def solids(stage: Staged, tick: int) -> tuple[Any, Any]:
    """Every part in the scene, measured from the eye, and the number of the entity that owns it (-1 for scenery)."""
    scenery = [
        [*map(min, (b.x, b.y, b.z)), *map(max, (b.x, b.y, b.z)), *rgb(b.colour), SKINS.index(b.skin)]
        for b in stage.scene.scenery
    ]
    rows = [np.array([[-500, -500, -1, 500, 500, 0, *rgb(stage.scene.ground), 0], *scenery], float)]
    owners = [-1] * len(rows[0])
    for number, entity in enumerate(stage.entities.values()):
        if pose := entity.pose(tick * DT):
            shift = [pose[0], pose[1], entity.height] * 2 + [0] * 4
            rows.append(parts(entity.kind, round(pose[2] / 90) % 4, entity.colour) + shift)
            owners += [number] * len(rows[-1])
    return np.vstack(rows) - ([*stage.track[tick], EYE_HEIGHT] * 2 + [0] * 4), np.array(owners)


def axes_of(yaw: float, pitch: float) -> Any:
    """The camera's right, up and forward, as rows."""
    y, p = math.radians(yaw), math.radians(pitch)
    forward = [math.sin(y) * math.cos(p), math.cos(y) * math.cos(p), math.sin(p)]
    return np.array(
        [[math.cos(y), -math.sin(y), 0], [-math.sin(y) * math.sin(p), -math.cos(y) * math.sin(p), math.cos(p)], forward]
    )


def candidates(boxes: Any, camera: Any, width: int, height: int, focal: float) -> tuple[Any, Any]:
    """The (part, pixel) pairs worth testing: each part against the rectangle that it covers on the screen."""
    points = np.where(CORNERS, boxes[:, None, 3:6], boxes[:, None, :3]) @ camera.T
    a, b = points[:, EDGES[:, 0]], points[:, EDGES[:, 1]]
    crosses = (a[..., 2] > NEAR) != (b[..., 2] > NEAR)
    clipped = a + (b - a) * ((NEAR - a[..., 2]) / np.where(crosses, b[..., 2] - a[..., 2], 1))[..., None]
    points, valid = np.hstack([points, clipped]), np.hstack([points[..., 2] > NEAR, crosses])[..., None]
    screen = points[..., :2] / np.maximum(points[..., 2:], NEAR) * [focal, -focal] + [width / 2, height / 2]
    low = np.clip(np.where(valid, screen, np.inf).min(1).round(), 0, [width, height]).astype(int)
    high = np.clip(np.where(valid, screen, -np.inf).max(1).round(), 0, [width, height]).astype(int)
    across, down = np.maximum(high - low, 0).T
    part = np.repeat(np.arange(len(boxes)), across * down)
    row, column = np.divmod(np.arange(len(part)) - (np.cumsum(across * down) - across * down)[part], across[part])
    return part, (low[part, 1] + row) * width + low[part, 0] + column


def render(stage: Staged, tick: int, yaw: float, pitch: float, width: int = 80, fov: float = FOV) -> View:
    height, focal, camera = width * 3 // 4, width / 2 / math.tan(math.radians(fov / 2)), axes_of(yaw, pitch)
    row, column = np.divmod(np.arange(width * height), width)
    # The odd offsets keep rays off the exact edges of boxes with round sizes, where machines could round apart.
    rays = camera.T @ np.stack(
        [(column + 0.50137 - width / 2) / focal, (height / 2 - row - 0.50291) / focal, np.ones(len(row))]
    )
    rays[rays == 0] = 1e-12
    boxes, owners = solids(stage, tick)
    part, pixel = candidates(boxes, camera, width, height, focal)

    enter, leave, face = np.full(len(part), -np.inf), np.full(len(part), np.inf), np.zeros(len(part), int)
    for axis in range(3):
        along = (1 / rays[axis])[pixel]
        one, other = boxes[:, axis][part] * along, boxes[:, 3 + axis][part] * along
        near = np.minimum(one, other)
        face[near > enter] = axis
        enter, leave = np.maximum(enter, near), np.minimum(leave, np.maximum(one, other))
    depth = np.where((enter <= leave) & (enter > 0), enter, np.inf)
    light = np.array([0.78, 0.9, 1.0])[face]
    ball = np.flatnonzero((boxes[:, 9] == 1)[part])
    radii = (boxes[part[ball], 3:6] - boxes[part[ball], :3]) / 2
    centre, ray = (boxes[part[ball], :3] + radii) / radii, rays.T[pixel[ball]] / radii
    square, middle = (ray**2).sum(1), (ray * centre).sum(1)
    room = middle**2 - square * ((centre**2).sum(1) - 1)
    reach = (middle - np.sqrt(np.abs(room))) / square
    depth[ball], light[ball] = (
        np.where((room >= 0) & (reach > 0), reach, np.inf),
        0.85 + 0.15 * (ray[:, 2] * reach - centre[:, 2]),
    )

    colours, kinds = boxes[part, 6:9], [entity.kind for entity in stage.entities.values()]
    for number in np.flatnonzero(boxes[:, 9] == SKINS.index("drawing")):
        own = np.flatnonzero(part == number)
        depth[own], colours[own] = on_drawing(kinds[owners[number]], boxes[number], rays.T[pixel[own]])
        light[own] = 1

    depth += part * 1e-7  # of two surfaces in one plane, the earlier part wins everywhere
    nearest = np.full(width * height, np.inf)
    np.minimum.at(nearest, pixel, depth)
    won = np.flatnonzero((depth == nearest[pixel]) & np.isfinite(depth))
    part, pixel = part[won], pixel[won]
    picture = np.tile(np.array(rgb(stage.scene.sky), float), (width * height, 1))
    points = rays.T[pixel] * depth[won, None]
    picture[pixel] = paint(stage, tick, boxes[part], owners[part], points, face[won], colours[won]) * light[won, None]
    shares = np.bincount(owners[part] + 1, minlength=len(stage.entities) + 1)[1:] / (width * height)
    seen = sorted(
        (-share, name) for name, share in zip(stage.entities, shares.tolist(), strict=True) if share >= SMALLEST
    )
    return View(
        picture.reshape(height, width, 3).round().clip(0, 255).astype(np.uint8), {name: -share for share, name in seen}
    )


def paint(stage: Staged, tick: int, boxes: Any, owners: Any, points: Any, face: Any, colours: Any) -> Any:
    """The colour of each point that was hit: its own, or that of paving, windows, stripes or letters."""
    skin = boxes[:, 9]
    x, y, z = (points + [*stage.track[tick], EYE_HEIGHT]).T
    paved = (np.abs(z) < 1e-3) & (face == 2) & (np.abs(points[:, :2]).max(1) < 15)
    colours[paved & ((np.floor(x) + np.floor(y)) % 2 == 0)] *= 0.88
    along = np.where(face == 0, y, x)
    colours[(skin == 3) & (face < 2) & (np.abs(along % 2 - 1) < 0.65) & (np.abs(z % 3 - 1.6) < 0.55)] = rgb("#a8d4ea")
    colours[(skin == 4) & (y % 1 < 0.5)] = 245
    entities = list(stage.entities.values())
    for owner in np.unique(owners[skin == 2]):
        sizes = boxes[:, 3:6] - boxes[:, :3]
        on = np.flatnonzero((owners == owner) & (skin == 2) & (face == sizes.argmin(1)))
        share, side = (points[on] - boxes[on, :3]) / sizes[on], face[on]
        rightwards = np.where(side == 1, points[on, 1] > 0, points[on, 0] < 0)
        across = np.where(side == 1, share[:, 0], share[:, 1])
        u, v = np.where(rightwards, across, 1 - across), 1 - share[:, 2]
        colours[
            on[lettering(entities[owner].text)[(v * 63).astype(int).clip(0, 63), (u * 191).astype(int).clip(0, 191)]]
        ] = 255
    return colours
