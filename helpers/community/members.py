"""Members who fit a forum, written by the model, and the forum that they open."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from helpers.chance import dice
from helpers.community.forum import Community, Forum
from helpers.mind import Agent, Persona
from helpers.mind.insights import separate
from helpers.models import Model, Prompt, Template
from helpers.settings import at_least, within

if TYPE_CHECKING:
    from helpers.study import Study

DESIGN = Template(
    "forum to be cast", "You invent realistic members for a forum.\nIts goal: {goal}\nIt is for: {population}"
)
KINDS = Template(
    "kinds of member",
    "List {count} very different members, whose interests or opinions clash. Number them, one person to a line, "
    "in under ten words: who they are and what they want. No names, no heading.",
)
NAME = Template(
    "member's name",
    "Invent an ordinary full name, of two words. The first name begins with {first} and the surname with {last}. "
    "Give only the name.",
)
STORY = Template(
    "member's story",
    "Write two short sentences of plain prose about a member, under 40 words: what in their own daily life is at "
    "stake, and what they firmly believe. They are one of: {population}\nThe member is {name}. {kind}",
)
# A troublemaker is a persona with one more sentence. What they then do is the model's choice.
HABITS = {
    "rude": Template("rude member", "Online, {name} is a troll who mocks and insults people."),
    "self-promoting": Template(
        "self-promoting member", "Online, {name} is a spammer who plugs a business in every message."
    ),
    "off topic": Template("off-topic member", "Online, {name} ignores the subject and chats about TV, pets or dinner."),
}
AT_ONCE = 10  # kinds of member in one list
NAMELESS, TRIES = "Member", 3
INITIALS = "ABCDEFGHIJKLMNOPRSTVW"


def write_members(community: Community, count: int, model: Model, seed: int = 0) -> list[Persona]:
    """Personas from the community's population, each with a stake in its goal and a view of their own.

    The model first lists them together, since members who are invented one by one come out alike.
    """
    at_least(1, count=count)
    who = community.population
    design = DESIGN(goal=community.goal, population=who)

    def write(texts: list[str], **options: Any) -> list[str]:
        takes = [[seed, i] for i in range(len(texts))]
        return model.write([Prompt(text, design) for text in texts], temperature=0.7, replicate=takes, **options)

    sizes = [min(AT_ONCE, count - first) for first in range(0, count, AT_ONCE)]
    lists = write([KINDS(count=size) for size in sizes], max_tokens=40 + 30 * sizes[0])
    listed = [kind for text, size in zip(lists, sizes, strict=True) for kind in items(text, size)]
    kinds = list(itertools.islice(itertools.cycle(listed or [community.population]), count))
    letters = itertools.cycle(dice(seed, "initials").sample(INITIALS, len(INITIALS)))
    names = [NAMELESS] * count
    for _take in range(TRIES):  # a reply with no name in it is asked for again, with other letters
        waiting = {i: (next(letters), next(letters)) for i, name in enumerate(names) if name == NAMELESS}
        replies = write([NAME(first=first, last=last) for first, last in waiting.values()], sentences=0, max_tokens=20)
        for (i, (first, _)), reply in zip(waiting.items(), replies, strict=True):
            names[i] = name_in(as_prose(reply), first)
    names = distinct(names)
    asks = [STORY(population=who, name=name, kind=kind) for name, kind in zip(names, kinds, strict=True)]
    stories = [as_prose(story) for story in write(asks, sentences=2, max_tokens=110)]
    # A story that stopped short of the member's view gets it from the list.
    stories = [s if len(s.split()) > 12 else f"{s} {kind}" for s, kind in zip(stories, kinds, strict=True)]
    return [Persona(name, backstory=story) for name, story in zip(names, stories, strict=True)]


def as_prose(story: str) -> str:
    """On one line, without a label before it or bold type."""
    lines = [" ".join(line.split()) for line in story.replace("**", "").splitlines() if line.strip()]
    return re.sub(r"^[\w'’ -]{1,20}: ", "", " ".join(f"{line}." if line[-1].isalnum() else line for line in lines))


def name_in(story: str, initial: str) -> str:
    """Two capitalised words, by preference the first pair that begins with `initial`. Else one word, or "Member"."""
    tokens = re.findall(r"\w+(?:[-'’]\w+)*|[^\w\s]", re.sub(r"['’]s\b| [\"“]\w+[\"”]|^Meet ", "", story))
    names = [f"{a} {b}" for a, b in itertools.pairwise(tokens) if a[0].isupper() and b[0].isupper()]
    alone = next((token for token in tokens if token[0] == initial and len(token) > 2), NAMELESS)
    return min(names, key=lambda name: name[0] != initial, default=alone)


def items(text: str, count: int) -> list[str]:
    """The lines of a list, or its sentences if it was written as a paragraph."""
    lines = [sentences for line in text.replace("**", "").splitlines() if (sentences := separate(line))]
    if len(lines) >= count:
        return [" ".join(sentences) for sentences in lines]
    return [sentence for sentences in lines for sentence in sentences]


def distinct(wanted: Sequence[str]) -> list[str]:
    """A name that is taken gets a number, as it would on a real forum."""
    names: dict[str, None] = {}
    for reply in wanted:
        name = " ".join(reply.split()) or NAMELESS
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
        return study.agent(replace(persona, backstory=story), model, threshold=threshold, questions=1, seed=study.seed)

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
