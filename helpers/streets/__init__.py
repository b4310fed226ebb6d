"""Agents that walk street graphs by photos and rate places (Verma, Mumm and Carlow 2023)."""

from typing import TYPE_CHECKING

from helpers import moved
from helpers.mind import NOBODY
from helpers.streets.accounts import reasons, recall_routes
from helpers.streets.errand import Errand, check_target
from helpers.streets.picking import AskTheWalker, any_exit, least_visited
from helpers.streets.plots import plot_routes, plot_values, plot_world
from helpers.streets.routes import consistency, named_route, route_score, street_use
from helpers.streets.seeing import Eyes, View
from helpers.streets.setting import load_eyes, load_world, scene_card
from helpers.streets.walks import WALKING, Walk, steps_table, walks_table
from helpers.streets.world import World

if TYPE_CHECKING:
    from helpers.guided.perception import Scene, Senses, load_senses
    from helpers.guided.walking import Search

__all__ = [
    "NOBODY",
    "WALKING",
    "AskTheWalker",
    "Errand",
    "Eyes",
    "Scene",
    "Search",
    "Senses",
    "View",
    "Walk",
    "World",
    "any_exit",
    "check_target",
    "consistency",
    "least_visited",
    "load_eyes",
    "load_senses",
    "load_world",
    "named_route",
    "plot_routes",
    "plot_values",
    "plot_world",
    "reasons",
    "recall_routes",
    "route_score",
    "scene_card",
    "steps_table",
    "street_use",
    "walks_table",
]

__getattr__ = moved.names(
    __name__,
    Scene="helpers.guided.perception",
    Search="helpers.guided.walking",
    Senses="helpers.guided.perception",
    load_senses="helpers.guided.perception",
)
