"""Agents that walk street graphs by photos and rate places (Verma, Mumm and Carlow 2023)."""

from typing import TYPE_CHECKING

from helpers import moved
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
from helpers.streets.errand import Errand, check_target
from helpers.streets.explaining import explain, extremes, remembering, to_explain
from helpers.streets.human_ratings import read_human_ratings
from helpers.streets.maps import export_map, map_ratings
from helpers.streets.picking import GO_THERE, AskTheWalker, any_exit, least_visited
from helpers.streets.plots import plot_routes, plot_values, plot_world
from helpers.streets.raters import rate_blended, rate_by_encoder, rate_descriptions, rate_pictures
from helpers.streets.rating_map import groups_of
from helpers.streets.rating_plots import plot_heat_maps, plot_learning_curve, plot_scene_means, plot_two_ratings
from helpers.streets.routes import consistency, named_route, overlaps, pull_of_the_known, route_score, street_use
from helpers.streets.scales import Scale, make_scales
from helpers.streets.seeing import DESCRIBE, Eyes, View
from helpers.streets.setting import load_eyes, load_world, scene_card
from helpers.streets.sites import Sites, load_sites
from helpers.streets.walks import WALKING, Walk, steps_table, walks_table
from helpers.streets.watching import watch_walks
from helpers.streets.world import World

if TYPE_CHECKING:
    from helpers.guided.perception import Scene, Senses, load_senses
    from helpers.guided.walking import Search

__all__ = [
    "DESCRIBE",
    "FEWEST_RATED",
    "GO_THERE",
    "NOBODY",
    "ROUTE",
    "WALKING",
    "AskTheWalker",
    "Errand",
    "Eyes",
    "Scale",
    "Scene",
    "Search",
    "Senses",
    "Sites",
    "View",
    "Walk",
    "World",
    "any_exit",
    "calibrate",
    "check_target",
    "consistency",
    "evidence",
    "explain",
    "export_map",
    "extremes",
    "groups_of",
    "learning_curve",
    "least_visited",
    "load_eyes",
    "load_senses",
    "load_sites",
    "load_world",
    "make_scales",
    "map_ratings",
    "named_route",
    "overlaps",
    "peoples_agreement",
    "plot_heat_maps",
    "plot_learning_curve",
    "plot_routes",
    "plot_scene_means",
    "plot_two_ratings",
    "plot_values",
    "plot_world",
    "pull_of_the_known",
    "rank_agreement",
    "rate_blended",
    "rate_by_encoder",
    "rate_descriptions",
    "rate_pictures",
    "read_human_ratings",
    "reasons",
    "recall_routes",
    "remembering",
    "route_score",
    "scene_card",
    "steps_table",
    "street_use",
    "to_explain",
    "walks_table",
    "watch_walks",
]

__getattr__ = moved.names(
    __name__,
    Scene="helpers.guided.perception",
    Search="helpers.guided.walking",
    Senses="helpers.guided.perception",
    load_senses="helpers.guided.perception",
)
