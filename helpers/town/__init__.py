"""A day in a town: planning, reacting and talking (Park et al. 2023)."""

from helpers.town.layout import Layout, read_town
from helpers.town.simulation import Town

__all__ = ["Layout", "Town", "read_town"]
