"""Mechanisms that the flaneur notebooks share. Begin with `start`; docs/architecture.md is the map."""

import sys
from typing import TYPE_CHECKING

from helpers import moved, paths

if TYPE_CHECKING:
    from helpers.errors import FlaneurError, Unavailable
    from helpers.mind import Agent, Group, MemoryStream, Persona, converse, load_agent, read_cast
    from helpers.models import load_embeddings, load_model
    from helpers.settings import at_least, parameters, require, within
    from helpers.study import Study, start

__all__ = [
    "Agent",
    "FlaneurError",
    "Group",
    "MemoryStream",
    "Persona",
    "Study",
    "Unavailable",
    "at_least",
    "converse",
    "load_agent",
    "load_embeddings",
    "load_model",
    "parameters",
    "paths",
    "read_cast",
    "require",
    "start",
    "within",
]

sys.meta_path.append(moved.OldPaths())
# Imported on first use, so that the command line starts at once.
__getattr__ = moved.names(
    __name__,
    **dict.fromkeys(["FlaneurError", "Unavailable"], "helpers.errors"),
    **dict.fromkeys(["Agent", "Group", "MemoryStream", "Persona", "converse", "load_agent"], "helpers.mind"),
    read_cast="helpers.mind",
    **dict.fromkeys(["load_embeddings", "load_model"], "helpers.models"),
    **dict.fromkeys(["at_least", "parameters", "require", "within"], "helpers.settings"),
    **dict.fromkeys(["Study", "start"], "helpers.study"),
)
