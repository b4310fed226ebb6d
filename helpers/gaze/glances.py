"""One decision. The agent first thinks aloud, and is only then asked for its target, its driver and their points."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from helpers.gaze.head import Action, hold_ticks
from helpers.mind import Agent, Group
from helpers.models import Choice, Picture, Template

LATEST, RELEVANT = 10, 10
AHEAD = "the way ahead"


class Motive(NamedTuple):
    """One of the paper's drivers in our words: what the agent knows it as, what that means, and it as an answer."""

    word: str
    meaning: str
    answer: str


MOTIVES = {
    "Interest": Motive("interest", "something is unusual or attractive", "to enjoy a sight"),
    "Information Seeking": Motive(
        "information", "something tells you what you need for your goal", "to find what I need"
    ),
    "Safety": Motive("safety", "something could hurt you", "to stay safe"),
    "Social Schema": Motive(
        "other people", "you take notice of others, and of what they look at", "to heed other people"
    ),
    "Habit": Motive("habit", "you glance about with nothing in mind", "to pass the time"),
}
ON_FOOT = Template("on foot", "You are on foot.{motives}\nYour goal: {goal}")
TOLD = Template("motives for a head turn", " You turn your head for any of these motives:\n{listing}")
THINK = Template("think about where to look", "You see:\n{seen}\nWhat do you want to look at next, and why?")
THOUGHT = Template("what was seen and thought", 'You see:\n{seen}\nYou think: "{thought}"\n')
WHICH = Template("what to look at", "Which do you look at?\n{listing}\n")
WHY = Template("which driver", "Why do you look?")
WEIGHT = Template(
    "a driver's weight",
    "How much is this look about each motive? 0 means not at all, and 9 means entirely.\nMotive: {motive}\n",
)
RELEVANCE = Template(
    "a memory's relevance to the goal",
    "How much does this matter for your goal? 1 means not at all, and 10 means that you cannot do without it.\n"
    "{memory}\n",
)


@dataclass(frozen=True)
class Glance(Action):
    """An action that an agent chose. `name` is the eye's word for the target, and `chances` are of each target."""

    name: str = ""
    reaction: bool = False
    chances: dict[str, float] = field(default_factory=dict)
    shares: dict[str, float] = field(default_factory=dict)  # of the drivers, before they were rounded to points

    def __str__(self) -> str:
        return f"look at {self.name}" if self.target else "search ahead"

    def details(self) -> dict[str, str]:
        """The stage that chose it, and the scene's own name for the target."""
        return {"stage": "reaction" if self.reaction else "plan", "entity": self.target}


class Option(NamedTuple):
    """Something that may be looked at: its key in the stage, the eye's name for it, and its whereabouts."""

    key: str
    name: str
    where: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.where})" if self.where else self.name


@dataclass
class Moment:
    """A moment at which an agent decides. With a `picture`, its eye decides in place of its language model."""

    agent: Agent
    tick: int
    options: list[Option]
    drivers: Sequence[str]
    sharpness: float
    rng: Random
    reaction: bool = False
    picture: Picture | None = None


def setting(goal: str, drivers: Sequence[str]) -> str:
    """What an agent is told throughout a walk."""
    listing = "\n".join(f"- {MOTIVES[driver].word}: {MOTIVES[driver].meaning}" for driver in drivers)
    return ON_FOOT(motives=TOLD(listing=listing) if drivers else "", goal=goal)


def in_mind(agent: Agent) -> list[int]:
    """The ids of the paper's 20 memories: the ten latest and, of the rest, the ten that matter most for the goal."""
    older = agent.memory[:-LATEST]
    if len(older) > RELEVANT:
        ratings = Group([agent] * len(older)).rate([RELEVANCE(memory=memory.text) for memory in older], k=0)
        older = sorted(older, key=lambda memory: (-ratings[memory.id].mean, -memory.id))[:RELEVANT]
    return sorted(memory.id for memory in older + agent.memory[-LATEST:])


def ten_points(shares: Mapping[str, float]) -> dict[str, int]:
    """Whole points for shares that sum to 1, by largest remainder."""
    exact = {name: round(10 * share, 9) for name, share in shares.items()}
    left = 10 - sum(map(math.floor, exact.values()))
    extra = sorted(exact, key=lambda name: (-round(exact[name] % 1, 9), name))[:left]
    return {name: math.floor(value) + (name in extra) for name, value in exact.items()}


def decide(moments: Sequence[Moment]) -> list[Glance]:
    """Each moment's glance, asked as one batch."""
    minds = [in_mind(moment.agent) for moment in moments]

    def asked(which: Sequence[int]) -> tuple[Group, dict[str, Any]]:
        recall = {"among": [minds[i] for i in which], "k": LATEST + RELEVANT, "cue": ""}
        return Group(moments[i].agent for i in which), {"picture": [moments[i].picture for i in which], **recall}

    group, context = asked(range(len(moments)))
    seen = ["\n".join(f"- {option}" for option in moment.options) for moment in moments]
    thoughts = group.say([THINK(seen=listing) for listing in seen], 1, **context)
    after = [THOUGHT(seen=listing, thought=thought) for listing, thought in zip(seen, thoughts, strict=True)]
    targets = group.choose(
        [text + WHICH(listing=_numbered(moment.options)) for text, moment in zip(after, moments, strict=True)],
        [[str(n + 1) for n in range(len(moment.options))] for moment in moments],
        ordered=True,
        **context,
    )
    driven = [i for i, moment in enumerate(moments) if moment.drivers]
    group, context = asked(driven)
    offered = [[MOTIVES[driver].answer for driver in moments[i].drivers] for i in driven]
    urges = dict(zip(driven, group.choose([after[i] + WHY() for i in driven], offered, **context), strict=True))
    weighed = [(i, driver) for i in driven for driver in moments[i].drivers]
    group, context = asked([i for i, _ in weighed])
    ratings = group.rate([after[i] + WEIGHT(motive=MOTIVES[driver].word) for i, driver in weighed], 0, 9, **context)
    weights: list[dict[str, float]] = [{} for _ in moments]
    for (i, driver), rating in zip(weighed, ratings, strict=True):
        weights[i][driver] = rating.mean
    return [_drawn(moment, thoughts[i], targets[i], urges.get(i), weights[i]) for i, moment in enumerate(moments)]


def _numbered(options: Sequence[Option]) -> str:
    """By number, as the model goes by an option's first words. Namesakes are told apart by their whereabouts."""
    named = [option.name for option in options]
    return "\n".join(f"{n}. {o if named.count(o.name) > 1 else o.name}" for n, o in enumerate(options, 1))


def _drawn(moment: Moment, thought: str, targets: Choice, urges: Choice | None, weights: dict[str, float]) -> Glance:
    hold = hold_ticks(moment.rng)
    target = moment.options[int(targets.draw(moment.rng, moment.sharpness)) - 1]
    drivers = {MOTIVES[driver].answer: driver for driver in moment.drivers}
    total = math.fsum(weights.values())
    shares = {driver: weight / total if total else 1 / len(weights) for driver, weight in weights.items()}
    return Glance(
        moment.tick,
        hold,
        target.key,
        driver=drivers[urges.draw(moment.rng, moment.sharpness)] if urges else "",
        reason=str(thought),
        points=ten_points(shares),
        name=target.name,
        reaction=moment.reaction,
        chances={option.key: chance for option, chance in zip(moment.options, targets.values(), strict=True)},
        shares=shares,
    )
