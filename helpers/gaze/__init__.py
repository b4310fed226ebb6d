"""Where a walking agent looks: SCORE (Hwang et al. 2025)."""

from typing import TYPE_CHECKING

from helpers import moved
from helpers.gaze import ucy
from helpers.gaze.baselines import BASELINES, baseline
from helpers.gaze.measures import (
    QUATERNION,
    Trial,
    against_people,
    decisions_table,
    head_table,
    looks_table,
    read_traces,
)
from helpers.gaze.quaternions import dtw
from helpers.gaze.scene import Stage, read_scene
from helpers.gaze.views import animation, plot_frames, plot_stages, plot_traces

if TYPE_CHECKING:
    from helpers.guided.score import DRIVERS, Score

__all__ = [
    "BASELINES",
    "DRIVERS",
    "QUATERNION",
    "Score",
    "Stage",
    "Trial",
    "against_people",
    "animation",
    "baseline",
    "decisions_table",
    "dtw",
    "head_table",
    "looks_table",
    "plot_frames",
    "plot_stages",
    "plot_traces",
    "read_scene",
    "read_traces",
    "ucy",
]

__getattr__ = moved.names(__name__, DRIVERS="helpers.guided.score", Score="helpers.guided.score")
