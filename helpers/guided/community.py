"""Founding a forum, with a description whose first words are ours."""

import itertools
from collections.abc import Sequence

from langchain_core.embeddings import Embeddings

from helpers.chance import dice
from helpers.community.forum import CONDUCTS, Community, Forum
from helpers.errors import InputError
from helpers.mind import Persona
from helpers.models import Model, Prompt, Template

DESCRIPTION = Template(
    "community description",
    "An online community is called {name}. Its goal: {goal}\nIt is for: {population}\nIts rules: {rules}\n"
    "Describe it in two sentences.",
)
TOPIC = Template(
    "community topic", "{description}\nIts goal: {goal}\nName the concrete subject of its debates in two words."
)


def describe(name: str, goal: str, population: str, rules: Sequence[str], model: Model) -> Community:
    """The model writes the description from the design, and the topic from the description."""
    if isinstance(rules, str) or not all(isinstance(t, str) and t.strip() for t in (name, goal, population, *rules)):
        raise InputError("A community needs a name, a goal and a population as text, and its rules as a list of texts.")
    asked = DESCRIPTION(name=name, goal=goal, population=population, rules=" ".join(rules) or "none")
    description = model.write(Prompt(asked, start=f"{name} is"), sentences=2)
    topic = model.write(Prompt(TOPIC(description=description, goal=goal), start="Subject:"), sentences=0, max_tokens=30)
    topic = " ".join(topic.removeprefix("Subject:").strip(' ."*').split()[:5])
    return Community(name, goal, population, tuple(rules), description, topic or name)


def found(
    community: Community,
    cast: Sequence[Persona],
    model: Model,
    embeddings: Embeddings,
    disruptive: float = 0.0,
    **options: object,
) -> Forum:
    """A forum with these members, a seeded share of whom are disruptive. `options` are fields of `Forum`."""
    if not 0 <= disruptive <= 1:
        raise InputError(f"disruptive is {disruptive}. Give a share from 0 to 1.")
    forum = Forum(community, model, embeddings, **options)  # type: ignore[arg-type]
    chosen = dice(forum.seed, "disruptive").sample(range(len(cast)), round(disruptive * len(cast)))
    conducts = dict(zip(chosen, itertools.cycle(CONDUCTS), strict=False))
    for i, persona in enumerate(cast):
        forum.join(persona, conducts.get(i, ""))
    return forum
