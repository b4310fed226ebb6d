"""The generative agent: memory, retrieval, reflection and persona."""

from helpers.mind.agent import Agent, Answer
from helpers.mind.casting import load_cast, make_cast
from helpers.mind.folders import load_agent
from helpers.mind.memory import Hit, Memory, MemoryStream
from helpers.mind.persona import Persona
from helpers.mind.retrieval import PRESETS, Preset
from helpers.mind.store import search_agents

__all__ = [
    "PRESETS",
    "Agent",
    "Answer",
    "Hit",
    "Memory",
    "MemoryStream",
    "Persona",
    "Preset",
    "load_agent",
    "load_cast",
    "make_cast",
    "search_agents",
]
