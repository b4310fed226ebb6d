"""Head turns, as the player's records. A step of its clock is a tick."""

import base64
import io
from collections.abc import Sequence
from dataclasses import replace

from PIL import Image

from helpers import player
from helpers.gaze.head import Action
from helpers.gaze.measures import Trial
from helpers.gaze.scene import DT
from helpers.gaze.views import first_person, plan_view
from helpers.settings import require
from helpers.study import Study

WIDE = 320  # pixels
MOST_FRAMES = 160  # of a trial


def watch_heads(study: Study, trials: Sequence[Trial]) -> None:
    """Save some trials as replay.html, and show that player. Each takes some seconds to draw, and about 1 MB."""
    player.watch(study, heads_replay(trials))


def heads_replay(trials: Sequence[Trial]) -> player.Replay:
    require(len(trials) > 0, "There are no trials to show. Make some with notebook 08's `plan` and `walk`.")
    named = {"{scenario}, {condition}: {variant} {trial}".format(**trial.labels()): trial for trial in trials}
    ticks = max(trial.head.stage.ticks for trial in trials)
    return player.Replay(
        "Where the walker looks",
        [],
        [],
        [actor(name, trial) for name, trial in named.items()],
        [player.Span(0, ticks)],
        events=[player.Event(a.tick, name, f"{a}.", a.reason) for name, t in named.items() for a in t.head.actions],
        clock="steps",
        steps=[f"{tick * DT:.1f} s" for tick in range(ticks)],
        pace=1 / DT,
        titles={"plan": "Planned: what to look at", "reaction": "On the way: is it worth a look?"},
        note="The walker is simulated. In the plan, distractors are red, and a ring marks what is looked at.",
    )


def actor(name: str, trial: Trial) -> player.Actor:
    head = trial.head
    ticks = range(0, head.stage.ticks, -(-head.stage.ticks // MOST_FRAMES))
    views = {"first-person view": first_person, "plan": plan_view}
    return player.Actor(
        name,
        [],
        about=f"Goal: {head.stage.scene.goal}",
        doing=[(tick, in_words(head.doing(tick))) for tick in range(head.stage.ticks)],
        decisions=[replace(action.decision, at=action.tick) for action in head.actions if action.decision],
        film=[(tick, [as_photo(view(head, tick, WIDE), label) for label, view in views.items()]) for tick in ticks],
    )


def in_words(action: Action | None) -> str:
    """A glance, its reason, and the drivers that have points."""
    if action is None:
        return "The head returns to the walking direction."
    points = sorted(action.points.items(), key=lambda pair: -pair[1])
    lines = [str(action), action.reason and f"“{action.reason}”", " · ".join(f"{name} {n}" for name, n in points if n)]
    return "\n".join(filter(None, lines))


def as_photo(image: Image.Image, label: str) -> player.Photo:
    buffer = io.BytesIO()
    image.quantize(64, Image.Quantize.FASTOCTREE).save(buffer, "PNG")
    return player.Photo(f"data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}", label)
