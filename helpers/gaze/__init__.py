"""Scenes in which an agent walks and turns its head (Hwang et al. 2025). Notebook 08 has the agent."""

from helpers.gaze import ucy
from helpers.gaze.baselines import BASELINES, baseline
from helpers.gaze.closeups import close_up
from helpers.gaze.head import LAST_SECOND, Action, Head, hold_ticks
from helpers.gaze.measures import Trial, against_people, decisions_table, head_table, looks_table
from helpers.gaze.pairs import read_pair
from helpers.gaze.panorama import Panorama, read_panoramas
from helpers.gaze.quaternions import dtw
from helpers.gaze.scene import DT, Stage, read_scene
from helpers.gaze.sight import AHEAD, LAG, Thing, foreseen, in_view, is_novel, thing, within_reach
from helpers.gaze.traces import QUATERNION, read_traces
from helpers.gaze.views import plot_frames, plot_panorama, plot_stages, plot_traces
from helpers.gaze.watching import watch_heads
