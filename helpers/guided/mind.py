"""Importance from a yes or no, and reflections that begin with our words."""

from collections.abc import Sequence
from datetime import datetime

from helpers.guided.reflection import reflect
from helpers.mind import Agent, Memory, insights
from helpers.mind.recipes import Recipe
from helpers.models import Model, Template

IMPORTANCE = Template("importance", "Event: {memory}\nIs this big news?")


def importance(model: Model, texts: Sequence[str]) -> list[float]:
    """Small models rank by a yes/no question far better than by digits."""
    return [1 + 9 * p for p in model.chances([IMPORTANCE(memory=text) for text in texts])]


def reflect_each(agents: Sequence[Agent], now: datetime, topic: str) -> list[list[Memory]]:
    if topic:  # no guided recipe takes one
        return insights.reflect(agents, now, topic)
    return [reflect(a.memory, a.model, a.persona.first_name, now, a.questions, a.seed) for a in agents]


RECIPE = Recipe("guided", importance, reflect_each, recall_is_access=True)
