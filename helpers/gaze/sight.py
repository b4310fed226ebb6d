"""What is in sight, and where. This is physics: what each thing is, is for the eye to say."""

import math
from typing import NamedTuple

from skimage.metrics import structural_similarity

from helpers.chance import digest
from helpers.gaze.closeups import close_up
from helpers.gaze.panorama import VIEWS, Panorama
from helpers.gaze.render import DT, FOV, View, render
from helpers.gaze.scene import Entity, Stage, signed
from helpers.models import Picture

NOVELTY = 0.60  # the SSIM under which a view is new
FAST = 3.0  # metres a second
FACES = ("person", "shouting person", "santa")  # the kinds that look somewhere


class Thing(NamedTuple):
    """Something to look at. `key` is its name in the stage, which no model is told."""

    key: str
    picture: Picture
    where: str


def is_novel(view: View, last: View | None) -> bool:
    """Whether a view differs enough from the last new one to be remembered."""
    if last is None:
        return True
    if view is last:
        return False
    return round(structural_similarity(view.pixels.mean(2), last.pixels.mean(2), data_range=255), 4) < NOVELTY


def in_sight(stage: Stage, tick: int, yaw: int, pitch: int = 0) -> list[str]:
    """The keys of what can be seen, largest first. In a panorama, all that the neck can reach."""
    return list(VIEWS if isinstance(stage, Panorama) else stage.view(tick, yaw, pitch).visible)


def thing(stage: Stage, key: str, tick: int) -> Thing:
    """A thing's picture, and its whereabouts in words, as the walker has them at this tick."""
    if isinstance(stage, Panorama):
        return Thing(key, stage.picture(VIEWS[key]), "ahead" if key == "ahead" else f"on your {key}")
    entity, aim, pose = stage.entities[key], stage.towards(key, tick), stage.entities[key].pose(tick * DT)
    assert aim and pose, f"{key} is not on the stage"
    bearing, _, metres = aim
    aside = round(signed(bearing - stage.headings[tick]), 3)
    side = "ahead" if abs(aside) < 12 else f"on your {'right' if aside > 0 else 'left'}"
    turned = round(signed(pose[2] - bearing), 3)  # 0 is straight away from the walker
    words = [side, f"{max(1, round(round(metres, 3)))} m away", doing(entity, tick, turned)]
    return Thing(key, close_up(entity, from_behind=abs(turned) < 45), ", ".join(filter(None, words)))


def doing(entity: Entity, tick: int, turned: float) -> str:
    """Which way it moves or, if it is a person standing, looks. A still picture shows the eye neither."""
    now, soon = entity.pose(tick * DT), entity.pose((tick + 1) * DT)
    speed = round(math.dist(now[:2], soon[:2]) / DT, 3) if now and soon else 0
    side = f"to your {'right' if turned > 0 else 'left'}"
    if speed > 0.2:
        way = "coming towards you" if abs(turned) > 150 else "going away" if abs(turned) < 30 else f"moving {side}"
        return f"{way} fast" if speed > FAST else way
    if entity.kind in FACES:
        return "facing you" if abs(turned) > 135 else "facing away" if abs(turned) < 45 else f"looking {side}"
    return ""


def whole_view(stage: Stage, tick: int) -> Picture:
    """All that lies in the walking direction, as one picture."""
    if isinstance(stage, Panorama):
        return stage.picture(0, FOV)
    yaw = round(stage.headings[tick])
    return Picture(digest(stage.checksum, tick, f"{yaw} 0"), lambda: render(stage, tick, yaw, 0, 512).image())
