"""Mechanisms that the flaneur notebooks share. docs/architecture.md is the map."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from helpers.errors import FlaneurError
    from helpers.mind import Agent, MemoryStream, Persona, load_agent
    from helpers.models import load_embeddings, load_model
    from helpers.study import start

__all__ = ["Agent", "FlaneurError", "MemoryStream", "Persona", "load_agent", "load_embeddings", "load_model", "start"]
_HOMES = {"FlaneurError": "errors", "load_embeddings": "models", "load_model": "models", "start": "study"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'helpers' has no attribute {name!r}")
    return getattr(import_module(f"helpers.{_HOMES.get(name, 'mind')}"), name)
