"""Where a walking agent looks: SCORE (Hwang et al. 2025)."""

from helpers.gaze.quaternions import dtw
from helpers.gaze.scene import Stage, read_scene
from helpers.gaze.score import Score

__all__ = ["Score", "Stage", "dtw", "read_scene"]
