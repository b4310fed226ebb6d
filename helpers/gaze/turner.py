"""SCORE's two stages: deliberation plans the glances of a whole walk, and reaction corrects them on the way.

Each stage is a generator that yields the moments at which it needs a decision, so that many walks share a batch.
"""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from helpers.chance import dice, digest
from helpers.gaze import eyesight
from helpers.gaze.glances import AHEAD, MOTIVES, Glance, Moment, Option, decide, setting
from helpers.gaze.head import Action, Head
from helpers.gaze.panorama import Panorama
from helpers.gaze.scene import Stage
from helpers.gaze.sight import in_sight, is_novel, thing, whole_view
from helpers.mind import Agent
from helpers.models import Template
from helpers.settings import require, within

MOST_THINGS = 5  # the largest in a view
LAST_SECOND = 5  # ticks at the end of a walk, in which no glance begins
ABREAST = 12  # walks in a batch: few enough that a local model still holds their prompts for the next question
SAW = Template("saw things", "I saw: {things}.")
LOOKED = Template("looked at a thing", "I have looked at {name}.")
CAUGHT = Template("caught the eye", "{where}, has just caught your eye")

Walking = Generator[Moment, Glance, Head]


@dataclass
class HeadTurner:
    """An agent whose head turns. Each walk is made by a twin, so the agent itself does not change.

        turner = HeadTurner(study.agent())
        head = turner.act(stage, turner.plan(stage))

    Every draw follows the model's chances raised to `sharpness`. The ablations are fewer `drivers`,
    `eye_alone` (no language model) and `reactive=False`.
    """

    agent: Agent
    sharpness: float = 2.0
    drivers: Sequence[str] = tuple(MOTIVES)
    reactive: bool = True
    eye_alone: bool = False

    def __post_init__(self) -> None:
        require(isinstance(self.agent, Agent), "A HeadTurner holds an agent. Give it study.agent().")
        within(0, 100, sharpness=self.sharpness)
        known = set(self.drivers) <= set(MOTIVES) and len(set(self.drivers)) == len(self.drivers)
        require(known, f"drivers is {self.drivers!r}. Give a list with any of {', '.join(MOTIVES)}, each once.")

    def plan(self, stage: Stage, trial: int = 1) -> list[Action]:
        """The deliberative stage: the glances of one walk, chosen beforehand."""
        return plan_all([Outing(self, stage, trial)])[0]

    def act(self, stage: Stage, plan: Sequence[Action], trial: int = 1) -> Head:
        """Walk the stage, which may hold things that the plan never saw."""
        return act_all([Outing(self, stage, trial)], [plan])[0]


class Outing(NamedTuple):
    """Who walks which stage. Trials differ in their draws and in the agent's wording."""

    turner: HeadTurner
    stage: Stage
    trial: int = 1


def plan_all(outings: Sequence[Outing]) -> list[list[Action]]:
    """`HeadTurner.plan` for many outings, which is faster than one by one."""
    return [head.actions for head in _together([_Walk(*outing).deliberate() for outing in outings])]


def act_all(outings: Sequence[Outing], plans: Sequence[Sequence[Action]]) -> list[Head]:
    """`HeadTurner.act` for many outings, each with its plan."""
    return _together([_Walk(*outing).carry_out(plan) for outing, plan in zip(outings, plans, strict=True)])


def _together(walks: Sequence[Walking]) -> list[Head]:
    heads: dict[int, Head] = {}
    waiting: dict[int, Moment] = {}

    def advance(i: int, glance: Glance | None = None) -> None:
        try:
            waiting[i] = walks[i].send(glance) if glance else next(walks[i])
        except StopIteration as end:
            heads[i] = end.value

    for i in range(len(walks)):
        advance(i)
    while batch := list(waiting)[:ABREAST]:
        for i, glance in zip(batch, decide([waiting.pop(i) for i in batch]), strict=True):
            advance(i, glance)
    return [heads[i] for i in range(len(walks))]


class _Walk:
    """One pass over a stage, by a twin who knows the goal. As in the paper, it neither weighs nor reflects."""

    def __init__(self, turner: HeadTurner, stage: Stage, trial: int) -> None:
        agent, self.turner, self.stage, self.head = turner.agent, turner, stage, Head(stage)
        self.seed = int(digest(agent.seed, stage.scene.name, trial)[:8], 16)
        told = "\n".join(filter(None, [agent.setting, setting(stage.scene.goal, turner.drivers)]))
        model = agent.eye if turner.eye_alone and agent.eye else agent.model
        self.agent = replace(agent.copy(), model=model, setting=told, threshold=math.inf, seed=self.seed)
        self.noted: set[str] = set()

    def deliberate(self) -> Walking:
        """Decide whenever the head is free. What a new view brings goes to memory."""
        head, last = self.head, None
        for tick in range(self.stage.ticks - LAST_SECOND):
            head.move(tick)
            if not head.perceiving:
                continue
            pose = (tick, round(head.yaw), round(head.pitch))
            keys = in_sight(self.stage, *pose)[:MOST_THINGS]
            glance = (yield self.moment(tick, keys)) if head.phase == "ahead" else None
            if not self.noted.issuperset(keys) and is_novel(view := self.stage.view(*pose), last):
                last = view
                self.note(tick, keys)
            if glance:
                self.begin(glance)
        return head

    def carry_out(self, plan: Sequence[Action]) -> Walking:
        """Follow the plan. If the eye finds a newcomer unusual, the agent decides anew, and that glance goes first."""
        head, planned = self.head, {action.tick: action for action in plan}
        checked: set[str] = set()
        for tick in range(self.stage.ticks):
            head.move(tick)
            if head.phase in ("turn", "hold") and isinstance(head.action, Glance) and head.action.reaction:
                continue
            action = planned.get(tick)
            if self.turner.reactive and tick < self.stage.ticks - LAST_SECOND:
                keys = in_sight(self.stage, tick, round(self.stage.headings[tick]))
                looked = {each.target for each in [*head.actions, action] if each}
                caught = self.catching(tick, [key for key in keys if key not in checked | looked])
                checked.update(keys)
                if caught:
                    action = yield self.moment(tick, list(dict.fromkeys(caught + keys))[:MOST_THINGS], caught)
            if action:
                self.begin(action)
        return head

    def catching(self, tick: int, keys: list[str]) -> list[str]:
        """Those of these things that catch the eye, drawn from its judgement of each picture."""
        checks = eyesight.unusual(self.agent, [thing(self.stage, key, tick).picture for key in keys]) if keys else []
        return [
            key
            for key, check in zip(keys, checks, strict=True)
            if check.draw(dice(self.seed, "check", key), self.turner.sharpness) == "yes"
        ]

    def options(self, tick: int, keys: list[str]) -> list[Option]:
        things = [thing(self.stage, key, tick) for key in keys]
        names = eyesight.names(self.agent, [each.picture for each in things])
        return [Option(each.key, name, each.where) for each, name in zip(things, names, strict=True)]

    def moment(self, tick: int, keys: list[str], caught: Sequence[str] = ()) -> Moment:
        """The options are shuffled, since a model favours the first."""
        turner, reaction = self.turner, bool(caught)
        purpose = (self.seed, len(self.head.actions), reaction)
        options = [o._replace(where=CAUGHT(where=o.where)) if o.key in caught else o for o in self.options(tick, keys)]
        options.sort(key=lambda option: digest(*purpose, option.key))
        if not isinstance(self.stage, Panorama):
            options.append(Option("", AHEAD))
        picture = whole_view(self.stage, tick) if turner.eye_alone else None
        return Moment(self.agent, tick, options, turner.drivers, turner.sharpness, dice(*purpose), reaction, picture)

    def note(self, tick: int, keys: list[str]) -> None:
        new = self.options(tick, [key for key in keys if key not in self.noted])
        self.agent.observe(SAW(things="; ".join(option.name for option in new)), importance=1)
        self.noted.update(keys)

    def begin(self, action: Action) -> None:
        self.head.begin(action)
        if isinstance(action, Glance):
            self.agent.observe(LOOKED(name=action.name), importance=1)
