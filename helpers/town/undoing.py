"""A change to a town that is stopped halfway, by an interrupt, a cap or an error, is taken back."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from helpers.town.state import TownState


@contextmanager
def all_or_nothing(town: TownState) -> Iterator[None]:
    """If the block is stopped, the town is as before it. Its finished calls are in the journal, so none is lost."""
    agents = [resident.agent for resident in town.residents]
    things = [town, *town.residents, *agents]
    states = [
        {name: copy(value) if isinstance(value, list | dict | set) else value for name, value in vars(thing).items()}
        for thing in things
    ]
    memories = [list(agent.memory) for agent in agents]
    try:
        yield
    except BaseException:
        for thing, state in zip(things, states, strict=True):
            vars(thing).update(state)
        for agent, earlier in zip(agents, memories, strict=True):
            agent.memory.rewind(earlier)
        raise
