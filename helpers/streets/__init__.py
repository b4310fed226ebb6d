"""Worlds in which agents walk street graphs by photos and rate places (Verma, Mumm and Carlow 2023)."""

from helpers.mind import NOBODY
from helpers.streets.ratings.calibration import (
    FEWEST_RATED,
    calibrate,
    evidence,
    learning_curve,
    peoples_agreement,
    rank_agreement,
)
from helpers.streets.ratings.maps import map_ratings
from helpers.streets.ratings.people import read_human_ratings
from helpers.streets.ratings.places import groups_of
from helpers.streets.ratings.plots import plot_heat_maps, plot_learning_curve, plot_scene_means, plot_two_ratings
from helpers.streets.ratings.scales import Scale, make_scales
from helpers.streets.ratings.sites import Sites, load_sites
from helpers.streets.ratings.tables import extremes, ratings_table, remembering, to_explain
from helpers.streets.seeing import DESCRIBE, FEATURE, FEATURES, Eyes, View, with_article
from helpers.streets.setting import load_eyes, load_world, scene_card
from helpers.streets.walks.errand import Errand, Junction, any_exit, check_target, least_visited
from helpers.streets.walks.maps import export_map
from helpers.streets.walks.plots import plot_routes, plot_values, plot_world
from helpers.streets.walks.record import WALKING, Step, Walk, choice_tag, steps_table, view_tag, visit_tag, walks_table
from helpers.streets.walks.routes import (
    consistency,
    named_route,
    overlaps,
    pull_of_the_known,
    route_score,
    street_use,
    way_back_score,
)
from helpers.streets.walks.watching import watch_walks
from helpers.streets.world import World
