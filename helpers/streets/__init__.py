"""Agents that walk street graphs by photos and rate places (Verma, Mumm and Carlow 2023)."""

from typing import TYPE_CHECKING

from helpers import moved
from helpers.mind import NOBODY
from helpers.streets.seeing import Eyes, View
from helpers.streets.setting import load_eyes, load_world, scene_card
from helpers.streets.walks import Walk, steps_table, walks_table
from helpers.streets.world import World

if TYPE_CHECKING:
    from helpers.guided.perception import Scene, Senses, load_senses
    from helpers.guided.walking import Search

__all__ = [
    "NOBODY",
    "Eyes",
    "Scene",
    "Search",
    "Senses",
    "View",
    "Walk",
    "World",
    "load_eyes",
    "load_senses",
    "load_world",
    "scene_card",
    "steps_table",
    "walks_table",
]

__getattr__ = moved.names(
    __name__,
    Scene="helpers.guided.perception",
    Search="helpers.guided.walking",
    Senses="helpers.guided.perception",
    load_senses="helpers.guided.perception",
)
