"""SCORE's two stages: deliberation plans the glances of a whole walk, and reaction corrects them on the way."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from skimage.metrics import structural_similarity

from helpers.chance import dice, digest, draw, sharpen
from helpers.gaze.head import Action, Head, hold_ticks
from helpers.gaze.render import View, render
from helpers.gaze.scene import DT, Stage
from helpers.gaze.shapes import AGENTS
from helpers.models import Model, Picture, Prompt, Template

NOVELTY = 0.60
LATEST, RELEVANT = 10, 10
LOOKAHEAD = round(2 / DT)
MOST_ENTITIES = 5  # the largest in a view
# For each driver: whether it is active, and whether an entity would serve it.
DRIVERS = {
    "Interest": ("Is anything here unusual or fun to watch?", "Is {name} unusual or fun to watch?"),
    "Information Seeking": ("Do you need to find something out?", "Would {name} tell you what you need to know?"),
    "Safety": ("Could anything here hurt you?", "Could {name} hurt you?"),
    "Social Schema": ("Is there someone you should be polite to?", "Is it polite to take notice of {name}?"),
    "Habit": ("Is this just a routine walk?", "Would you glance at {name} out of habit?"),
}
DESCRIBE = Template("describe an entity", "Describe {name} in a few words.")
CONTEXT = Template("what the walker knows", "You are walking. Your goal: {goal}\n{earlier}Now you see:\n{seen}\n")
PLAIN = Template("look, with no drivers", "Should you look at {name}?")
RELEVANCE = Template("relevance to the goal", "Your goal: {goal}\nYou saw: {seen}.\nDoes that matter for your goal?")
WHY = Template(
    "reason for a glance", "You are walking. Your goal: {goal}\nYou {action}{motive}. Say why in at most ten words."
)
INTERRUPT = Template(
    "reactive check", "You plan to {action}. Now {name} comes into view. Would people stare at {name}?"
)
AHEAD = "the way ahead"


@dataclass
class Sighting:
    tick: int
    entities: tuple[str, ...]
    action: Action | None = None


def trimmed(memory: list[Sighting], relevance: Callable[[list[Sighting]], list[float]]) -> list[Sighting]:
    """The ten latest entries and, of the rest, the ten most relevant to the goal."""
    if len(memory) <= LATEST + RELEVANT:
        return memory
    older = memory[:-LATEST]
    scores = relevance(older)
    kept = sorted(range(len(older)), key=lambda i: (-scores[i], -i))[:RELEVANT]
    return [older[i] for i in sorted(kept)] + memory[-LATEST:]


def ten_points(weights: Mapping[str, float]) -> dict[str, int]:
    """Whole points in proportion to the weights, by largest remainder."""
    total = math.fsum(weights.values())
    exact = {name: 10 * (weight / total if total else 1 / len(weights)) for name, weight in weights.items()}
    extra = sorted(exact, key=lambda name: (-round(exact[name] % 1, 9), name))[: 10 - sum(map(int, exact.values()))]
    return {name: int(value) + (name in extra) for name, value in exact.items()}


def is_novel(view: View, last: View | None) -> bool:
    return (
        last is None
        or round(structural_similarity(view.pixels.mean(2), last.pixels.mean(2), data_range=255), 4) < NOVELTY
    )


def picture(stage: Stage, tick: int, yaw: float, pitch: float) -> Picture:
    return Picture(
        digest(stage.checksum, tick, f"{yaw + 0:.0f} {pitch + 0:.0f}"),
        lambda: render(stage, tick, yaw, pitch, 512).image(),
    )


@dataclass
class Score:
    """The ablations are fewer `drivers`, `model=None` (the eye decides alone), and `reactive=False`."""

    model: Model | None
    eye: Model
    seed: int = 0
    drivers: Sequence[str] = tuple(DRIVERS)
    reactive: bool = True
    memory: list[Sighting] = field(default_factory=list, repr=False)  # of the last plan

    def plan(self, stage: Stage, trial: int = 1) -> list[Action]:
        """The deliberative stage. New views go to memory; a decision follows one as soon as the head is free."""
        head, last, self.memory = Head(stage), None, []
        for tick in range(stage.ticks):
            head.move(tick)
            pose = (tick, round(head.yaw), round(head.pitch))
            if head.perceiving and is_novel(view := stage.view(*pose), last):
                last = view
                self.memory = trimmed(
                    [*self.memory, Sighting(tick, tuple(view.visible))], lambda old: self.relevance(stage, old)
                )
            if head.phase == "ahead" and self.memory[-1].action is None and tick < stage.ticks - 5:
                rng = dice(self.seed, stage.scene.name, trial, len(head.actions))
                self.memory[-1].action = self.decide(stage, tick, picture(stage, *pose), stage.view(*pose), rng)
                head.begin(self.memory[-1].action)
        return self.explained(stage, head.actions)

    def relevance(self, stage: Stage, sightings: list[Sighting]) -> list[float]:
        asks = [
            RELEVANCE(goal=stage.scene.goal, seen=", ".join(sorted(s.entities[:MOST_ENTITIES])) or "nothing")
            for s in sightings
        ]
        return (self.model or self.eye).chances(asks)

    def describe(self, stage: Stage, seen: Picture, view: View) -> dict[str, str]:
        """A line for each visible entity. One that names a thing that is not in view is dropped."""
        names = list(view.visible)[:MOST_ENTITIES]
        present = " ".join(f"{name} {stage.entities[name].kind}" for name in view.visible).lower()
        everyone = stage.scene.entities + stage.scene.distractors
        absent = {word for e in everyone for word in (e.name.lower(), e.kind) if word not in present}
        prompts = [Prompt(DESCRIBE(name=name), picture=seen, start=f"{name[0].upper()}{name[1:]} is") for name in names]
        texts = self.eye.write(prompts, sentences=1, max_tokens=30)
        return {
            name: name
            if any(re.search(rf"\b{re.escape(word)}", text.lower()) for word in absent)
            else " ".join(text.split()[:18])
            for name, text in zip(names, texts, strict=True)
        }

    def decide(self, stage: Stage, tick: int, seen: Picture, view: View, rng: Random) -> Action:
        """Share ten points among the drivers, draw one by its points, then draw what to look at for its sake."""
        hold, names, points, driver = hold_ticks(rng), [*list(view.visible)[:MOST_ENTITIES], AHEAD], {}, ""
        if self.model is None:
            chances = self.eye.chances(
                [Prompt(f"Your goal: {stage.scene.goal}\n{PLAIN(name=n)}", picture=seen) for n in names]
            )
        else:
            looked = list(dict.fromkeys(s.action.target for s in self.memory if s.action and s.action.target))
            gone = [
                n
                for n in dict.fromkeys(n for s in self.memory for n in s.entities[:2])
                if n not in [*view.visible, *looked]
            ]
            earlier = f"You passed {', '.join(gone[-3:])}.\n" * bool(
                gone
            ) + f"You have already looked at {', '.join(looked)}.\n" * bool(looked)
            lines = (
                "\n".join(f"- {line}" for line in self.describe(stage, seen, view).values())
                or "- nothing in particular"
            )
            context = CONTEXT(goal=stage.scene.goal, earlier=earlier, seen=lines)
            if self.drivers:
                urges = self.model.chances([context + DRIVERS[name][0] for name in self.drivers])
                points = ten_points(dict(zip(self.drivers, urges, strict=True)))
                driver = draw(points, rng)
            chances = self.model.chances(
                [context + (DRIVERS[driver][1].format(name=n) if driver else PLAIN(name=n)) for n in names]
            )
        target = draw(sharpen(dict(zip(names, chances, strict=True)), 3), rng)
        return Action(tick, hold, "" if target == AHEAD else target, driver=driver, points=points)

    def explained(self, stage: Stage, actions: list[Action]) -> list[Action]:
        """The reasons, in one batch after the plan: the model's account of each action, not its cause."""
        motives = [f", for the sake of {action.driver.lower()}" if action.driver else "" for action in actions]
        asks = [
            Prompt(WHY(goal=stage.scene.goal, action=a, motive=m), start=f"I {a} because")
            for a, m in zip(actions, motives, strict=True)
        ]
        reasons = (self.model or self.eye).write(asks, sentences=1, max_tokens=40)
        return [replace(action, reason=reason) for action, reason in zip(actions, reasons, strict=True)]

    def act(self, stage: Stage, plan: Sequence[Action], trial: int = 1) -> Head:
        """Walk the stage, which may hold things that the plan never saw.

        An action that finds the head busy is skipped.
        """
        head, planned = Head(stage), {action.tick: action for action in plan}
        urgent: dict[int, Action] = {}
        known: set[str] = set()
        for tick in range(-LOOKAHEAD, stage.ticks):
            then = tick + LOOKAHEAD
            if self.reactive and then < stage.ticks:
                scheduled = next((action for action in reversed(plan) if action.tick <= then), None)
                if replacement := self.check(stage, then, scheduled, known, trial):
                    urgent[then] = replacement
            if tick >= 0:
                head.move(tick)
                reacting = head.phase in ("turn", "hold") and head.action and head.action.driver == "Reactive"
                if tick in urgent:
                    head.begin(urgent[tick])
                elif tick in planned and not reacting:
                    head.begin(planned[tick])
        return head

    def check(self, stage: Stage, tick: int, scheduled: Action | None, known: set[str], trial: int) -> Action | None:
        """The reactive stage: keep the plan (None) or replace it. No call is made unless someone new is in view."""
        pose = (tick, round(stage.headings[tick]), 0)
        new = [name for name in stage.view(*pose).visible if name not in known and stage.entities[name].kind in AGENTS]
        known.update(new)
        new = new[:MOST_ENTITIES]
        asks = [
            Prompt(INTERRUPT(action=scheduled or "walk on", name=name), picture=picture(stage, *pose)) for name in new
        ]
        chance, name = max(zip(self.eye.chances(asks), new, strict=True), default=(0.0, ""))
        if chance < 0.5 or (scheduled and scheduled.target == name):
            return None
        hold = hold_ticks(dice(self.seed, stage.scene.name, trial, name))
        return Action(
            tick,
            hold,
            name,
            driver="Reactive",
            reason=f"The fast check found that people would stare at {name} ({chance:.2f}).",
        )
