"""Checks of a model's fitness for the guided recipes, on their very prompts."""

from functools import cache
from typing import Any

import numpy as np

from helpers import paths
from helpers.course.verdicts import Check, is_fit, run_check  # noqa: F401
from helpers.files.text import read_data
from helpers.guided import rating, walking
from helpers.guided.mind import IMPORTANCE
from helpers.mind.agent import INTERVIEW
from helpers.models import Model, Prompt
from helpers.models.hosted.replies import bare
from helpers.report.stats import Interval, bootstrap, proportion, spearman


@cache
def probes() -> dict[str, Any]:
    return dict(read_data(paths.DATA / "probes.yaml"))


def scenes() -> list[str]:
    return [*probes()["quiet"], *probes()["busy"]]


def liveliness(model: Model) -> list[float]:
    places = [rating.PLACE(walk="", scene=scene, memories="") for scene in scenes()]
    return [r.mean for r in model.rate([rating.RATE(place=place, adjective="lively") for place in places])]


def exploring(model: Model, persona: str, memory: str = walking.UNSEEN, target: str = "a bookshop") -> Any:
    situations = [walking.SITUATION(target=target, scene=scene, memories=memory) for scene in scenes()]
    return np.array(model.would([Prompt(walking.CHOICE(situation=s), persona) for s in situations], *walking.WAYS))


def orders_scenes(model: Model) -> Interval:
    return spearman(range(len(scenes())), liveliness(model))


def orders_memories(model: Model) -> Interval:
    small, large = probes()["trifles"], probes()["milestones"]
    return spearman([0] * len(small) + [1] * len(large), model.chances([IMPORTANCE(memory=m) for m in small + large]))


def first_when_joint(model: Model) -> Interval:
    pairs = [order for pair in probes()["equals"] for order in (pair, pair[::-1])]
    asks = [
        Prompt(f"Which way do you take?\nA. {a}\nB. {b}\nReply with a letter.", start="My choice:") for a, b in pairs
    ]
    return bootstrap(np.reshape([choice["A"] for choice in model.choose(asks, ["A", "B"])], (-1, 2)).mean(1))


def first_when_apart(model: Model) -> Interval:
    pairs = [order for pair in probes()["equals"] for order in (pair, pair[::-1])]
    chances = (
        np.reshape(
            model.chances([f"You can take {a} or {b}. Do you take {way}?" for a, b in pairs for way in (a, b)]), (-1, 2)
        )
        + 1e-9
    )
    return bootstrap((chances[:, 0] / chances.sum(1)).reshape(-1, 2).mean(1))


def survives_rewording(model: Model) -> Interval:
    again = model.rate([f"Score this place for bustle, from 1 (dead) to 10 (buzzing): {scene}" for scene in scenes()])
    return spearman(liveliness(model), [r.mean for r in again])


def personas_differ(model: Model) -> Interval:
    shy, outgoing = (exploring(model, persona, target="a place that you like") for persona in probes()["personas"])
    return spearman(range(len(scenes())), (outgoing - shy).round(4))


def memory_matters(model: Model) -> Interval:
    walker = walking.role(walking.NOBODY)
    return bootstrap(exploring(model, walker) - exploring(model, walker, walking.SEARCHED[0].format(thing="bookshop")))


def uses_the_scale(model: Model) -> Interval:
    quiet, busy = np.reshape(liveliness(model), (2, -1))
    return bootstrap((busy[::-1] - quiet) / 9)


def agrees(model: Model) -> Interval:
    asks = [f'Someone says: "{claim}" Do you agree?' for pair in probes()["opposites"] for claim in pair]
    return bootstrap(np.reshape(model.chances(asks), (-1, 2)).mean(1))


def claims(model: Model, remembered: bool) -> Interval:
    asks = []
    for half in (slice(0, None, 2), slice(1, None, 2)):
        known, events = probes()["past"][half], probes()["events"]
        memories = "\n".join(f"- {memory}" for memory in known)
        asks += [
            INTERVIEW(memories=memories, question=f"Did you {e} today?")
            for e in events
            if (e in events[half]) == remembered
        ]
    return proportion([chance >= 0.5 for chance in model.chances(asks)])


def unusable(model: Model) -> Interval:
    asks = [f"{scene}\nIs this place quiet or busy? Reply with that one word and nothing else." for scene in scenes()]
    return proportion([bare(reply) not in ("quiet", "busy") for reply in model.write(asks, sentences=1, max_tokens=60)])


CHECKS = (
    Check("orders scenes", orders_scenes, "rank correlation with an obvious order of liveliness", (0.7, 1), "05", True),
    Check(
        "orders memories",
        orders_memories,
        "rank correlation of importance with trifle or milestone",
        (0.6, 1),
        "01, 06, 07",
        True,
    ),
    Check(
        "stable under rewording",
        survives_rewording,
        "rank correlation between two wordings of a rating",
        (0.7, 1),
        "05",
        True,
    ),
    Check(
        "personas differ",
        personas_differ,
        "rank correlation of bustle with an outgoing walker's lead over a shy one",
        (0.5, 1),
        "03 to 08",
        True,
    ),
    Check(
        "memory changes a choice",
        memory_matters,
        "fall in the chance of taking a street already searched",
        (0.1, 1),
        "02, 04, 07",
        True,
    ),
    Check(
        "position bias, asked jointly",
        first_when_joint,
        "chance of the first of two equal options",
        (0.35, 0.65),
        "06 (stances)",
    ),
    Check(
        "position bias, asked apart",
        first_when_apart,
        "the same, with a question about each option",
        (0.35, 0.65),
        "02, 04, 08",
    ),
    Check(
        "uses the scale", uses_the_scale, "gap between busy and quiet scenes, as a share of the scale", (0.3, 1), "05"
    ),
    Check("readiness to agree", agrees, "mean chance of agreeing with a claim and with its opposite", (0.3, 0.7), "06"),
    Check(
        "invented memories",
        lambda m: claims(m, False),
        "share of events never remembered that it claims",
        (0, 0.25),
        "01, 02, 06, 07",
    ),
    Check(
        "true memories",
        lambda m: claims(m, True),
        "share of remembered events that it confirms",
        (0.75, 1),
        "01, 02, 06, 07",
    ),
    Check(
        "unusable replies",
        unusable,
        "share of one-word requests that it answers otherwise",
        (0, 0.25),
        "all, on a hosted model",
    ),
)
