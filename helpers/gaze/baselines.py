"""Heads that use no model. They move by the same rules as SCORE's."""

import math

import numpy as np
from scipy.ndimage import gaussian_filter

from helpers.chance import dice
from helpers.gaze.head import Action, Head, hold_ticks
from helpers.gaze.render import FOV, View
from helpers.gaze.scene import Stage

BASELINES = ("look where you walk", "random glances", "saliency")


def most_salient(view: View) -> tuple[float, float]:
    """Degrees right and up of the strongest centre-surround contrast in colour. This is not the paper's Track model."""
    pixels = view.pixels.astype(float)
    contrast = np.linalg.norm(
        gaussian_filter(pixels, (1.5, 1.5, 0)) - gaussian_filter(pixels, (8, 8, 0)), axis=2
    ).round(3)
    row, column = np.unravel_index(contrast.argmax(), contrast.shape)
    focal = contrast.shape[1] / 2 / math.tan(math.radians(FOV / 2))
    right, up = (column + 0.5 - contrast.shape[1] / 2) / focal, (contrast.shape[0] / 2 - row - 0.5) / focal
    return math.degrees(math.atan(right)), math.degrees(math.atan2(up, math.hypot(1, right)))


def baseline(name: str, stage: Stage, trial: int = 1, seed: int = 0) -> Head:
    head, rng = Head(stage), dice(seed, name, stage.scene.name, trial)
    for tick in range(stage.ticks):
        head.move(tick)
        if head.phase == "ahead" and name == "saliency":
            head.begin(Action(tick, hold_ticks(rng), offset=most_salient(stage.view(tick, round(head.yaw), 0))))
        elif head.phase == "ahead" and name == "random glances":
            head.begin(Action(tick, hold_ticks(rng), offset=(rng.uniform(-60, 60), rng.uniform(-15, 15))))
    return head
