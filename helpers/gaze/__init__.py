"""Where a walking agent looks: SCORE (Hwang et al. 2025)."""

from helpers.gaze import ucy
from helpers.gaze.baselines import BASELINES, baseline
from helpers.gaze.eyesight import sights_table, view_names
from helpers.gaze.glances import MOTIVES, Glance
from helpers.gaze.measures import (
    QUATERNION,
    Trial,
    against_people,
    decisions_table,
    head_table,
    looks_table,
    read_traces,
)
from helpers.gaze.pairs import pairs_table, read_pair
from helpers.gaze.panorama import Panorama, read_panoramas
from helpers.gaze.quaternions import dtw
from helpers.gaze.scene import Stage, read_scene
from helpers.gaze.turner import HeadTurner, Outing, act_all, plan_all
from helpers.gaze.views import animation, plot_frames, plot_panorama, plot_stages, plot_traces
