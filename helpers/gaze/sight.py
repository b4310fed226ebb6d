"""What is in sight, and where. This is physics: what each thing is, is for the eye to say."""

import math
from functools import lru_cache
from typing import NamedTuple

from skimage.metrics import structural_similarity

from helpers.gaze.closeups import close_up
from helpers.gaze.head import NECK_YAW
from helpers.gaze.panorama import VIEWS, Panorama
from helpers.gaze.render import DT
from helpers.gaze.scene import Entity, Stage, signed
from helpers.models import Picture

NOVELTY = 0.60  # the SSIM under which a view is new
MOST_THINGS = 6  # the largest in a view
CLOSE, WITHIN_REACH = 5.0, 12.0  # metres
FAST = 3.0  # metres a second
LAG = 1.5  # seconds that the paper's fast check takes
FACES = ("person", "shouting person")  # the kinds that look somewhere


class Thing(NamedTuple):
    """Something to look at. `key` is its name in the stage, which no model is told.

    Its `place` and its `doing` are in few and coarse words, so that like moments give equal prompts.
    """

    key: str
    picture: Picture | None
    place: str = ""
    doing: str = ""


AHEAD = Thing("the way ahead", None)


@lru_cache(65536)
def is_novel(stage: Stage, tick: int, last: int | None) -> bool:
    """Whether the view ahead differs enough from that of an earlier tick to be remembered."""
    if last is None:
        return True
    now, then = (stage.view(at, round(stage.headings[at]), 0).pixels.mean(2) for at in (tick, last))
    return round(structural_similarity(now, then, data_range=255), 4) < NOVELTY


@lru_cache(65536)
def in_view(stage: Stage, tick: int) -> tuple[Thing, ...]:
    """What can be seen in the walking direction, largest first. In a panorama, all that the neck can reach."""
    if isinstance(stage, Panorama):
        return tuple(Thing(key, stage.picture(turn), "to one side" if turn else "ahead") for key, turn in VIEWS.items())
    keys = list(stage.view(tick, round(stage.headings[tick]), 0).visible)
    return tuple(thing(stage, key, tick) for key in keys[:MOST_THINGS])


def foreseen(stage: Stage, tick: int, look_ahead: float) -> list[Thing]:
    """What the fast check has answered for by this tick.

    The check takes LAG seconds, so it is given the view as it will be in `look_ahead` seconds. That view cannot hold
    what has yet to appear.
    """
    began = tick - round(max(look_ahead, LAG) / DT)
    shown = in_view(stage, max(0, began + round(look_ahead / DT)))
    return [each for each in shown if stage.towards(each.key, max(0, began)) and stage.towards(each.key, tick)]


def within_reach(stage: Stage, key: str, tick: int) -> bool:
    """Whether a thing is near, and the neck can turn to it."""
    aim = stage.towards(key, tick)
    return bool(
        aim and round(aim[2], 3) < WITHIN_REACH and abs(round(signed(aim[0] - stage.headings[tick]))) < NECK_YAW
    )


@lru_cache(65536)
def thing(stage: Stage, key: str, tick: int) -> Thing:
    """A thing of a drawn scene, as the walker has it at this tick."""
    entity, aim, pose = stage.entities[key], stage.towards(key, tick), stage.entities[key].pose(tick * DT)
    assert aim and pose, f"{key} is not on the stage"
    bearing, _, metres = aim
    side = "ahead" if abs(round(signed(bearing - stage.headings[tick]), 3)) < 20 else "to one side"
    place = f"close by, {side}" if round(metres, 3) < CLOSE else "further off"
    turned = abs(round(signed(pose[2] - bearing), 3))  # 0 is straight away from the walker
    watched = "several people are looking towards it" if onlookers(stage, entity, tick) > 1 else ""
    return Thing(key, close_up(entity), place, ", ".join(filter(None, [doing(entity, tick, turned), watched])))


def speed_of(entity: Entity, tick: int) -> float:
    now, soon = entity.pose(tick * DT), entity.pose((tick + 1) * DT)
    return round(math.dist(now[:2], soon[:2]) / DT, 3) if now and soon else 0


def doing(entity: Entity, tick: int, turned: float) -> str:
    """Which way it moves or, if it is a person standing, faces. A still picture shows the eye neither."""
    if (speed := speed_of(entity, tick)) > 0.2:
        way = "coming towards you" if turned > 150 else "going away" if turned < 30 else "going past"
        return f"{way} fast" if speed > FAST else way
    if entity.kind in FACES:
        return "facing you" if turned > 135 else "facing away" if turned < 45 else "facing sideways"
    return ""


def onlookers(stage: Stage, sight: Entity, tick: int) -> int:
    """How many people stand near a thing, and face it."""
    at, count = sight.pose(tick * DT), 0
    for other in stage.entities.values():
        if at and other is not sight and other.kind in FACES and (pose := other.pose(tick * DT)):
            east, north = at[0] - pose[0], at[1] - pose[1]
            faces_it = abs(round(signed(math.degrees(math.atan2(east, north)) - pose[2]), 3)) < 35
            count += faces_it and round(math.hypot(east, north), 3) < WITHIN_REACH and speed_of(other, tick) <= 0.2
    return count
