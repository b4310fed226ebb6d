"""Walks, as the player's records. Step n lasts from n to n + 1: the walker weighs the exits, and then goes."""

import base64
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np

from helpers import player
from helpers.errors import Unavailable
from helpers.mind import Decision
from helpers.mind.asking import who_and_where
from helpers.models import Picture
from helpers.player.records import scoring
from helpers.settings import require
from helpers.streets.directions import in_metres
from helpers.streets.seeing import with_article
from helpers.streets.walks.errand import Errand
from helpers.streets.walks.record import NOON, Step, Walk
from helpers.streets.world import World
from helpers.study import Study

LEAVES, ARRIVES = 0.4, 0.9  # how far into a step
MOST_WALKS = 120  # more hide one another
MOST_PHOTOS = 300
PHOTO_SIZE = (480, 480)
SMALL_WORLD = 400  # nodes; of a larger one, only the part that was walked is drawn
Photos = dict[Picture, player.Photo]


def watch_walks(study: Study, errand: Errand, walks: Sequence[Walk]) -> None:
    """Save some walks as replay.html, and show that player. It holds the photos that are at hand, but none of Google's.

    walks = from_notebook("02").send(errand, study.agents(cast, preset=WALKING), runs=5)
    watch_walks(study, errand, walks)
    """
    player.watch(study, walks_replay(errand, walks))


def walks_replay(errand: Errand, walks: Sequence[Walk]) -> player.Replay:
    """All that the player shows of some walks. Of very many, it takes everyone's first runs."""
    require(len(walks) > 0, "There are no walks to show. Make some with notebook 02's `send`, or `errand.control`.")
    first_runs = sorted(range(len(walks)), key=lambda i: walks[i].run)[:MOST_WALKS]
    shown, world = [walks[i] for i in sorted(first_runs)], errand.world
    named, places, photos = dict(zip(names(shown), shown, strict=True)), corners(world, shown), at_hand(world, shown)
    drawn, target = {place.name for place in places}, with_article(errand.target)
    models = ", ".join(dict.fromkeys(walk.walker.model.name for walk in shown if walk.walker))
    notes = [
        f"The walkers are simulated. Their choices come from the model {models}." if models else "",
        f"These are {len(shown)} of {len(walks)} walks." if len(shown) < len(walks) else "",
        world.note,
    ]
    return player.Replay(
        f"Looking for {target}",
        places,
        [(a, b) for a, b in world.graph.edges if a < b and {a, b} <= drawn],
        [actor(name, walk, target, photos) for name, walk in named.items()],
        [player.Span(1, max(1, *(len(walk.steps) for walk in shown)) + 1)],
        events=[event for name, walk in named.items() for event in events(name, walk, target)],
        clock="steps",
        to_scale=True,
        trails=True,
        note=" ".join(filter(None, notes)),
        dated=lambda made: f"step {step_at(made)}" if made >= NOON else "before the walk",
    )


def names(walks: Sequence[Walk]) -> Iterator[str]:
    """A name for each walk. Those of two conditions may share their agent and run, and are then numbered."""
    seen: Counter[str] = Counter()
    for walk in walks:
        name = f"{walk.agent}, run {walk.run}"
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} ({seen[name]})"


def corners(world: World, walks: Sequence[Walk]) -> list[player.Place]:
    nodes = list(world.graph)
    points = np.array([world.position(node) for node in nodes], float)
    if world.geographic:
        points = in_metres(points).round(1)
    near = {there for walk in walks for here in walk.path for there in (here, *world.graph[here])}
    walked = points if len(nodes) <= SMALL_WORLD else points[[node in near for node in nodes]]
    inside = ((walked.min(0) <= points) & (points <= walked.max(0))).all(1)
    return [player.Place(nodes[i], points[i, 0], points[i, 1], "corner") for i in np.flatnonzero(inside)]


def at_hand(world: World, walks: Sequence[Walk]) -> Photos:
    """The views that were looked at most, as far as they can be had. Google forbids storing its pictures."""
    options = [option for walk in walks for step in walk.steps for option in step.options.values()]
    looks = Counter((option.picture, option.node) for option in options if option.picture)
    photos = {}
    for picture, node in sorted((look for look, _ in looks.most_common(MOST_PHOTOS)), key=lambda look: look[1]):
        source = world.photos[node]
        if source.source.startswith("google:") or picture in photos:
            continue
        try:
            image, buffer = picture.load().convert("RGB"), io.BytesIO()
        except Unavailable:
            continue
        image.thumbnail(PHOTO_SIZE)
        image.save(buffer, "JPEG", quality=70)
        address = f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
        photos[picture] = player.Photo(address, source.credit)
    return photos


def actor(name: str, walk: Walk, target: str, photos: Photos) -> player.Actor:
    track: list[tuple[float, str]] = [(1, walk.start)]
    doing: list[tuple[float, str]] = []
    for step in walk.steps:
        track += [(step.number + LEAVES, step.node), (step.number + ARRIVES, step.taken.node)]
        doing.append((step.number, f"Going from {step.node} to {step.taken.node}"))
    doing.append((track[-1][0], f"{'Found' if walk.found else 'Has not found'} {target}, at {walk.path[-1]}"))
    return player.Actor(
        name,
        track,
        about=who_and_where(walk.walker) if walk.walker else "A rule, with no agent.",
        doing=doing,
        decisions=[decision(step) for step in walk.steps],
        exits={step.number: exits(step, photos) for step in walk.steps},
        group=walk.agent,
        scoring=scoring(walk.walker.memory.preset) if walk.walker else "",
    )


def decision(step: Step) -> Decision:
    """A step's decision, on the player's clock. A rule makes none, so its chances are put into one."""
    chances = {direction: option.probability for direction, option in step.options.items()}
    made = step.decision or Decision(0, "", step.direction, drawn_by=chances)
    return replace(made, at=step.number, kind=f"Which way from {step.node}")


def exits(step: Step, photos: Photos) -> dict[str, player.Exit]:
    return {way: player.Exit(o.node, photos.get(o.picture) if o.picture else None) for way, o in step.options.items()}


def step_at(when: datetime) -> int:
    return (when - NOON) // timedelta(minutes=1)


def events(name: str, walk: Walk, target: str) -> Iterator[player.Event]:
    for memory in walk.walker.memory if walk.walker else ():
        if memory.kind == "reflection" and memory.created >= NOON:
            yield player.Event(max(1, step_at(memory.created)), name, "reflects:", memory.text)
    outcome = f"finds {target}" if walk.found else "runs out of steps"
    yield player.Event(max(1, len(walk.steps) + ARRIVES), name, f"{outcome} at {walk.path[-1]}.")
