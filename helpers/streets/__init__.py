"""Agents that walk street graphs by photos and rate places (Verma, Mumm and Carlow 2023)."""

from helpers.streets.perception import Scene, Senses
from helpers.streets.setting import load_senses, load_world, scene_card
from helpers.streets.walking import NOBODY, Search, Walk, steps_table, walks_table
from helpers.streets.world import World

__all__ = [
    "NOBODY",
    "Scene",
    "Search",
    "Senses",
    "Walk",
    "World",
    "load_senses",
    "load_world",
    "scene_card",
    "steps_table",
    "walks_table",
]
