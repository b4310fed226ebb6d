"""Agents that walk street graphs by photos and rate places (Verma, Mumm and Carlow 2023)."""

from helpers.mind import NOBODY
from helpers.streets.accounts import ROUTE, reasons, recall_routes
from helpers.streets.calibration import (
    FEWEST_RATED,
    calibrate,
    evidence,
    learning_curve,
    peoples_agreement,
    rank_agreement,
)
from helpers.streets.errand import Errand, Junction, any_exit, check_target, least_visited
from helpers.streets.explaining import explain, extremes, remembering, to_explain
from helpers.streets.human_ratings import read_human_ratings
from helpers.streets.maps import export_map, map_ratings
from helpers.streets.plots import plot_routes, plot_values, plot_world
from helpers.streets.raters import rate_blended, rate_by_encoder, rate_descriptions, rate_pictures
from helpers.streets.rating_map import groups_of
from helpers.streets.rating_plots import plot_heat_maps, plot_learning_curve, plot_scene_means, plot_two_ratings
from helpers.streets.routes import consistency, named_route, overlaps, pull_of_the_known, route_score, street_use
from helpers.streets.scales import Scale, make_scales
from helpers.streets.seeing import DESCRIBE, Eyes, View, with_article
from helpers.streets.setting import load_eyes, load_world, scene_card
from helpers.streets.sites import Sites, load_sites
from helpers.streets.walks import WALKING, Walk, steps_table, view_tag, visit_tag, walks_table
from helpers.streets.watching import watch_walks
from helpers.streets.world import World
