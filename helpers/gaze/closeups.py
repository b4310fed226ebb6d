"""A close-up of one thing in a drawn scene, for the eye to name and to judge."""

import math

import numpy as np
from PIL import Image

from helpers.chance import digest
from helpers.gaze.render import EYE_HEIGHT, parts, render
from helpers.gaze.scene import Block, Entity, SceneFile, Stage
from helpers.models import Picture

ASIDE = 25.0  # degrees off its front or back, so that its depth shows
FOV = 40.0
FLOOR = Block(x=(-99, 99), y=(-99, 99), z=(0, 0.01), colour="#b9b4aa")  # plain, or the eye describes the paving


def close_up(entity: Entity, from_behind: bool = False) -> Picture:
    """The thing alone, filling the picture. Things that look alike give the same picture, whatever their names."""
    alone = Entity(name="it", kind=entity.kind, at=(0, 0), colour=entity.colour, text=entity.text)
    alone = alone.model_copy(update={"facing": 0 if from_behind else 180, "height": 1.6 if entity.height else 0})
    return Picture(digest("close-up 1", alone.model_dump(exclude={"hazard", "name"})), lambda: _drawn(alone))


def _drawn(entity: Entity) -> Image.Image:
    boxes = parts(entity.kind, round(entity.facing / 90), entity.colour)
    low, high = boxes[:, :3].min(0), boxes[:, 3:6].max(0)
    middle = (low + high) / 2
    distance = 0.68 * float(np.linalg.norm(high - low)) / math.tan(math.radians(FOV / 2))
    eye = middle[:2] - distance * np.array([math.sin(math.radians(ASIDE)), math.cos(math.radians(ASIDE))])
    pitch = math.degrees(math.atan2(entity.height + middle[2] - EYE_HEIGHT, distance))
    scene = SceneFile(name="close-up", goal="", path=[(0, 0), (0, 1)], scenery=[FLOOR], entities=[entity])
    stage = Stage(scene, track=[eye.tolist()])
    return render(stage, 0, ASIDE, pitch, 512, FOV).image()
