"""Members who fit a forum, written by the model, and the forum that they open."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from helpers.chance import dice
from helpers.community.forum import Community, Forum
from helpers.mind import Agent, Persona
from helpers.models import Model, Prompt, Template
from helpers.settings import at_least, within

if TYPE_CHECKING:
    from helpers.study import Study

DESIGN = Template(
    "forum to be cast", "You invent realistic members for a forum.\nIts goal: {goal}\nIt is for: {population}"
)
KINDS = Template(
    "kinds of member",
    "List {count} very different members, whose interests or opinions clash. "
    "One line each, under ten words: who they are and what they want. No names, no heading.",
)
NAME = Template("member's name", "Member: {kind}\nGive only their first and last name. It begins with {letter}.")
STORY = Template(
    "member's story",
    "Member: {kind}\nIn two short sentences, say what {name} personally has at stake, and what they firmly believe.",
)
# A troublemaker is a persona with one more sentence. What they then do is the model's choice.
HABITS = {
    "rude": Template("rude member", "Online, {name} is a troll who mocks and insults people."),
    "self-promoting": Template(
        "self-promoting member", "Online, {name} uses every message to advertise a side business."
    ),
    "off topic": Template("off-topic member", "Online, {name} ignores the subject and chats about TV, pets or dinner."),
}
AT_ONCE = 10  # kinds of member in one list
INITIALS = "ABCDEFGHIJKLMNOPRSTVW"


def write_members(community: Community, count: int, model: Model, seed: int = 0) -> list[Persona]:
    """Personas from the community's population, each with a stake in its goal and a view of their own.

    The model first lists them together, since members who are invented one by one come out alike.
    """
    at_least(1, count=count)
    design = DESIGN(goal=community.goal, population=community.population)

    def write(texts: list[str], **options: Any) -> list[str]:
        takes = [[seed, i] for i in range(len(texts))]
        return model.write([Prompt(text, design) for text in texts], temperature=0.7, replicate=takes, **options)

    sizes = [min(AT_ONCE, count - first) for first in range(0, count, AT_ONCE)]
    lists = write([KINDS(count=size) for size in sizes], max_tokens=40 + 30 * sizes[0])
    listed = [kind for text in lists for kind in lines(text)] or [community.population]
    kinds = list(itertools.islice(itertools.cycle(listed), count))
    letters = itertools.cycle(dice(seed, "initials").sample(INITIALS, len(INITIALS)))
    names = distinct(write([NAME(kind=kind, letter=next(letters)) for kind in kinds], sentences=0, max_tokens=30))
    asks = [STORY(kind=kind, name=name) for kind, name in zip(kinds, names, strict=True)]
    stories = write(asks, sentences=2, max_tokens=110)
    return [Persona(name, backstory=" ".join(story.split())) for name, story in zip(names, stories, strict=True)]


def lines(text: str) -> list[str]:
    """The items of a list, without its heading, numbers, bullets or bold type."""
    items = [re.sub(r"^\s*(\d+[.)]|[-•])\s*", "", line.replace("*", "")).strip() for line in text.splitlines()]
    return [item for item in items if item and not item.endswith(":")]


def distinct(replies: Sequence[str]) -> list[str]:
    """A name from each reply. One that is taken gets a number, as it would on a real forum."""
    names: dict[str, None] = {}
    for reply in replies:
        name = " ".join(reply.split(":")[-1].strip(' ."*').split()[:4]) or "Member"
        numbered = (f"{name} {number}" for number in itertools.count(2))
        names[next(each for each in itertools.chain([name], numbered) if each not in names)] = None
    return list(names)


def open_forum(
    study: "Study",
    community: Community,
    cast: Sequence[Persona],
    disruptive: float = 0.0,
    model: Model | None = None,
    window: int = 2,
    threshold: float = 45.0,
) -> Forum:
    """An empty forum whose members are the study's agents. A seeded share of them are troublemakers.

        forum = open_forum(study, community, write_members(community, 6, study.model), disruptive=0.3)

    A cast that has a `conduct` attribute, as members.csv does, names its own troublemakers. Members read the last
    `window` comments of a thread, and reflect once the importance of their new memories sums to `threshold`.
    """
    within(0, 1, disruptive=disruptive)
    within(0, threshold=threshold)
    at_least(1, window=window)

    def recruit(persona: Persona, conduct: str) -> Agent:
        habit = HABITS[conduct](name=persona.first_name) if conduct else ""
        story = persona.backstory if habit in persona.backstory else f"{persona.backstory} {habit}".strip()
        return study.agent(replace(persona, backstory=story), model, threshold=threshold, questions=1)

    forum = Forum(community, model or study.model, study.embeddings, study.seed, recruit=recruit)
    forum.window, forum.threshold = window, threshold
    if any("conduct" in persona.attributes for persona in cast):
        conducts = {i: persona.attributes.get("conduct") or "" for i, persona in enumerate(cast)}
    else:
        chosen = dice(study.seed, "disruptive").sample(range(len(cast)), round(disruptive * len(cast)))
        conducts = dict(zip(chosen, itertools.cycle(HABITS), strict=False))
    for i, persona in enumerate(cast):
        attributes = {name: value for name, value in persona.attributes.items() if name != "conduct"}
        forum.join(replace(persona, name=persona.name or f"Person {i + 1}", attributes=attributes), conducts.get(i, ""))
    return forum
