"""The generative agent: persona, memory, asking, reflection and talk."""

from helpers.mind.agent import Agent, Answer
from helpers.mind.asking import Words
from helpers.mind.backstories import choose_cast
from helpers.mind.casts import read_cast
from helpers.mind.decisions import Decision, Decisions
from helpers.mind.demographics import draw_people
from helpers.mind.folders import load_agent
from helpers.mind.group import Answers, Group
from helpers.mind.importance import IMPORTANCE
from helpers.mind.insights import INSIGHT
from helpers.mind.memory import Hit, Memory, MemoryStream
from helpers.mind.persona import NOBODY, Persona, cast_table, with_attributes
from helpers.mind.plots import plot_shares, plot_tree
from helpers.mind.retrieval import PRESETS, Preset
from helpers.mind.store import search_agents
from helpers.mind.talk import converse
