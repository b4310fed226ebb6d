"""The generative agent: persona, memory, asking, reflection and talk."""

from typing import TYPE_CHECKING

from helpers import moved
from helpers.mind.agent import Agent, Answer
from helpers.mind.asking import Words
from helpers.mind.backstories import BACKSTORY, choose_cast, write_cast
from helpers.mind.casts import read_cast
from helpers.mind.demographics import draw_people
from helpers.mind.folders import load_agent
from helpers.mind.group import Answers, Group
from helpers.mind.importance import IMPORTANCE
from helpers.mind.insights import INSIGHT
from helpers.mind.memory import Hit, Memory, MemoryStream
from helpers.mind.persona import NOBODY, Persona, cast_table, with_attributes
from helpers.mind.retrieval import PRESETS, Preset
from helpers.mind.store import search_agents
from helpers.mind.talk import Talk, converse, hold

if TYPE_CHECKING:
    from helpers.guided.casting import load_cast, make_cast
    from helpers.mind.plots import plot_shares, plot_tree

__all__ = [
    "BACKSTORY",
    "IMPORTANCE",
    "INSIGHT",
    "NOBODY",
    "PRESETS",
    "Agent",
    "Answer",
    "Answers",
    "Group",
    "Hit",
    "Memory",
    "MemoryStream",
    "Persona",
    "Preset",
    "Talk",
    "Words",
    "cast_table",
    "choose_cast",
    "converse",
    "draw_people",
    "hold",
    "load_agent",
    "load_cast",
    "make_cast",
    "plot_shares",
    "plot_tree",
    "read_cast",
    "search_agents",
    "with_attributes",
    "write_cast",
]

__getattr__ = moved.names(
    __name__,
    load_cast="helpers.guided.casting",
    make_cast="helpers.guided.casting",
    plot_shares="helpers.mind.plots",
    plot_tree="helpers.mind.plots",
)
