"""A close-up of one thing in a drawn scene, for the eye to name and to judge."""

import math
import zlib
from functools import cache

import numpy as np
from PIL import Image

from helpers.chance import digest
from helpers.gaze.render import EYE_HEIGHT, drawn, parts, render
from helpers.gaze.scene import Block, Entity, SceneFile, Stage
from helpers.gaze.shapes import SHAPES
from helpers.models import Picture

FOV = 40.0
ASIDE = {"car": 65.0}  # degrees off a thing's front, where 20 would not show what it is
FLOOR = Block(x=(-99, 99), y=(-99, 99), z=(0, 0.01), colour="#b9b4aa")  # plain, or the eye describes the paving


def close_up(entity: Entity) -> Picture:
    """The thing alone, filling the picture. Things that look alike give the same picture, whatever their names."""
    return _close_up(entity.kind, entity.colour, entity.text, bool(entity.height))


@cache
def _close_up(kind: str, colour: str, text: str, hangs: bool) -> Picture:
    alone = Entity(name="it", kind=kind, at=(0, 0), colour=colour, text=text, height=1.6 if hangs else 0)
    looks = zlib.crc32(drawn(kind).tobytes()) if SHAPES[kind][0].skin == "drawing" else colour
    return Picture(digest("close-up 2", SHAPES[kind], looks, text, hangs), lambda: _rendered(alone))


def _rendered(entity: Entity) -> Image.Image:
    boxes, aside = parts(entity.kind, 2, entity.colour), ASIDE.get(entity.kind, 20.0)
    low, high = boxes[:, :3].min(0), boxes[:, 3:6].max(0)
    middle, size = (low + high) / 2, high - low
    distance = 0.6 * max(size[0], size[1], 1.45 * size[2]) / math.tan(math.radians(FOV / 2)) + min(size[:2]) / 4
    eye = middle[:2] - distance * np.array([math.sin(math.radians(aside)), math.cos(math.radians(aside))])
    pitch = math.degrees(math.atan2(entity.height + middle[2] - EYE_HEIGHT, distance))
    scene = SceneFile(name="close-up", goal="", path=[(0, 0), (0, 1)], scenery=[FLOOR], entities=[entity])
    return render(Stage(scene, track=[eye.tolist()]), 0, aside, pitch, 512, FOV).image()
