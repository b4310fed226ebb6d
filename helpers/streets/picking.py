"""Ways to pick an exit, for `Errand`: two rules, and asking the walker."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from helpers.chance import sharpen
from helpers.errors import InputError
from helpers.mind import Agent, Group, Hit, MemoryStream, asking
from helpers.mind.memory import listed
from helpers.models import Template
from helpers.settings import at_least, within
from helpers.streets.errand import Errand, Junction, view_tag, visit_tag
from helpers.streets.seeing import View
from helpers.streets.walks import Option

MEMORY_BUDGET = 400  # tokens of memories in a choice, however long the walk
LOOKED = Template("memory of a look", "Down the street to {place} I saw: {scene}")
NO_PICTURE = "There is no picture of it."
GO_THERE = Template("go this way", "Is {place} worth exploring now?")
WHAT_IS_NEW = Template(
    "what is new in a scene", "Where you stand: {here}\nThe next street: {there}\nWhat is new there?"
)


def any_exit(junctions: Sequence[Junction], errand: Errand) -> list[dict[str, Option]]:
    """The random walk: every exit has the same chance."""
    return [{way: Option(there, 1 / len(at.exits)) for way, there in at.exits.items()} for at in junctions]


def least_visited(junctions: Sequence[Junction], errand: Errand) -> list[dict[str, Option]]:
    """The self-avoiding walk: any of the exits that lead where it has been least often."""
    offers = []
    for at in junctions:
        visits = Counter(at.walk.path)
        fewest = min(visits[there] for there in at.exits.values())
        best = [there for there in at.exits.values() if visits[there] == fewest]
        offers.append({way: Option(there, (there in best) / len(best)) for way, there in at.exits.items()})
    return offers


class Exit(NamedTuple):
    """One way out of a junction, as its walker has it in view."""

    walker: Agent
    at: Junction
    direction: str
    node: str
    view: View | None


@dataclass(frozen=True)
class AskTheWalker:
    """The walker looks down each exit, remembers the sight, and is asked whether to go there.

    Each exit is asked about alone, since a small model leans to whichever option comes first. The draw is in
    proportion to the odds of a yes, raised to `sharpness`: 0 is a random walk.

    The walker is given perfect recognition of places: its latest look down an exit, and its latest visit there, always
    come to mind. `recall` more come by their scores. With `novel_only` it says what is new in each street, and
    remembers that alone. Without `remember` it forgets everything before each step.
    """

    sharpness: float = 2.0
    recall: int = 0
    novel_only: bool = False
    remember: bool = True

    def __post_init__(self) -> None:
        within(0, sharpness=self.sharpness)
        at_least(0, recall=self.recall)

    def __call__(self, junctions: Sequence[Junction], errand: Errand) -> list[dict[str, Option]]:
        if not self.remember:
            for at in junctions:
                forget(walker_at(at))
        exits = look(junctions, errand)
        self.remember_looks(exits)
        recalled = self.bring_to_mind(junctions, errand.goal)
        questions = [
            asking.Question(
                way.walker,
                GO_THERE(place=way.node),
                recall={"memories": [hit.memory for hit in hits], "budget": MEMORY_BUDGET},
            )
            for way, hits in zip(exits, recalled, strict=True)
        ]
        answers = iter(zip(exits, recalled, asking.choose(questions, [["yes", "no"]] * len(exits)), strict=True))
        offers = []
        for at in junctions:
            asked = {direction: next(answers) for direction in at.exits}
            shares = sharpen({direction: choice["yes"] for direction, (_, _, choice) in asked.items()}, self.sharpness)
            options = {}
            for direction, (way, hits, choice) in asked.items():
                choice.recalled = tuple(hits)
                share, picture = round(shares[direction], 6), at.pictures.get(direction)
                options[direction] = Option(way.node, share, choice.prompt.text, choice, tuple(hits), picture, way.view)
            offers.append(options)
        return offers

    def remember_looks(self, exits: Sequence[Exit]) -> None:
        """A sight becomes a memory, unless it is the one that the walker already has of that street."""
        scenes = (
            whats_new(exits) if self.novel_only else [way.view.summary() if way.view else NO_PICTURE for way in exits]
        )
        fresh = []
        for way, scene in zip(exits, scenes, strict=True):
            text, tag = LOOKED(place=way.node, scene=scene), view_tag(way.node)
            if text != next((memory.text for memory in way.walker.memory[::-1] if memory.about == tag), ""):
                fresh.append((way.walker, scene, text, tag))
        if fresh:
            walkers, seen, texts, tags = map(list, zip(*fresh, strict=True))
            group = Group(walkers)
            group.observe(texts, exits[0].at.now, group.importance(seen), tags)

    def bring_to_mind(self, junctions: Sequence[Junction], goal: str) -> list[list[Hit]]:
        """For each exit of each junction, the memories that the walker has before it. They are scored for the goal."""
        asking.embed_together([asking.Question(walker_at(at), goal, recall={"k": 1}) for at in junctions])
        recalled = []
        for at in junctions:
            memory = walker_at(at).memory
            ranked = memory.retrieve(goal, at.now, len(memory), touch=False)
            latest = {hit.memory.about: hit for hit in sorted(ranked, key=lambda hit: hit.memory.id)}
            for there in at.exits.values():
                own = [latest[tag] for tag in (view_tag(there), visit_tag(there)) if tag in latest]
                others = [hit for hit in ranked[: self.recall + len(own)] if hit not in own]
                recalled.append(within_budget(own + others[: self.recall]))
        return recalled


def walker_at(junction: Junction) -> Agent:
    if junction.walk.walker is None:
        raise InputError("AskTheWalker needs agents. Use `errand.send(agents, ...)`, and `errand.control` for a rule.")
    return junction.walk.walker


def forget(walker: Agent) -> None:
    old = walker.memory
    walker.memory = MemoryStream(old.embeddings, old.preset, old.model, old.owner, old.recipe.name)
    walker.unreflected = 0.0


def look(junctions: Sequence[Junction], errand: Errand) -> list[Exit]:
    """Every exit of every junction, with the eye's view of it."""
    pictures = [picture for at in junctions for picture in at.pictures.values()]
    views = dict(zip(pictures, errand.eyes.describe(pictures), strict=True))
    return [
        Exit(walker_at(at), at, direction, there, views[at.pictures[direction]] if direction in at.pictures else None)
        for at in junctions
        for direction, there in at.exits.items()
    ]


def whats_new(exits: Sequence[Exit]) -> list[str]:
    """What each walker says is new down an exit, beside the street that it came by. At the start, all is new."""
    scenes = [way.view.summary() if way.view else NO_PICTURE for way in exits]
    questions = {}
    for i, way in enumerate(exits):
        here = way.at.walk.steps[-1].taken.view if way.at.walk.steps else None
        if here and way.view:
            questions[i] = WHAT_IS_NEW(here=here.summary(), there=scenes[i])
    answers = Group(exits[i].walker for i in questions).say(list(questions.values()), 1, temperature=0, k=0)
    for i, words in zip(questions, answers, strict=True):
        scenes[i] = str(words)
    return scenes


def within_budget(hits: list[Hit]) -> list[Hit]:
    """The first hits, as far as they fit in a choice's prompt."""
    shown = {memory.id for memory in listed([hit.memory for hit in hits], MEMORY_BUDGET)[1]}
    return [hit for hit in hits if hit.memory.id in shown]
