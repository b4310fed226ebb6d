"""Trials as tables, what they looked at, and their distance from people's head traces."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.gaze.head import Head
from helpers.gaze.quaternions import dtw
from helpers.gaze.scene import DT, signed
from helpers.gaze.traces import QUATERNION

CONE = 12.0  # degrees from the line of sight


class Trial(NamedTuple):
    variant: str
    trial: int
    head: Head

    def labels(self) -> dict[str, Any]:
        stage = self.head.stage
        return {
            "scenario": stage.scene.name,
            "condition": stage.condition,
            "variant": self.variant,
            "trial": self.trial,
        }


def head_table(trials: Sequence[Trial]) -> pd.DataFrame:
    traces = [(trial.labels(), trial.head.trace()) for trial in trials]
    return pd.concat([trace.assign(**labels)[[*labels, *trace]] for labels, trace in traces], ignore_index=True)


def decisions_table(trials: Sequence[Trial]) -> pd.DataFrame:
    return pd.DataFrame(
        trial.labels()
        | {"t": round(a.tick * DT, 1), "action": str(a), "driver": a.driver, "reason": a.reason}
        | {"points": "; ".join(f"{name} {n}" for name, n in a.points.items())}
        | {"stage": a.decision.kind if a.decision else "", "entity": a.target}
        for trial in trials
        for a in trial.head.actions
    )


def first_look(head: Head, name: str) -> float:
    """When an entity, really visible, was first within the cone for two ticks running. NaN if never."""
    run = 0
    for tick, (t, yaw, pitch, *_) in enumerate(head.rows):
        aim = head.stage.towards(name, tick)
        centred = aim and math.hypot(signed(aim[0] - yaw), aim[1] - pitch) <= CONE
        run = run + 1 if centred and name in head.stage.view(tick, round(yaw), round(pitch)).visible else 0
        if run == 2:
            return round(t - DT, 1)
    return math.nan


def looks_table(trials: Sequence[Trial]) -> pd.DataFrame:
    """A row for each trial and each distractor, hazard or ordinary newcomer in it."""
    rows = []
    for trial in trials:
        stage = trial.head.stage
        for name, entity in stage.entities.items():
            kinds = entity in stage.scene.distractors, entity.hazard, entity in stage.scene.newcomers
            if any(kinds):
                t = first_look(trial.head, name)
                rows.append((*trial.labels().values(), name, *kinds, not math.isnan(t), t))
    flags = ["distractor", "hazard", "newcomer", "looked"]
    columns = ["scenario", "condition", "variant", "trial", "entity", *flags, "seconds"]
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(flags, bool))


def human_floor(traces: Sequence[Any], seed: int = 0) -> float:
    """The mean DTW between two random halves of the people, over ten splits: the least that a model can hope for."""
    if len(traces) < 2:
        return math.nan
    rng, half, distances = np.random.default_rng(seed), len(traces) // 2, {}
    pairs = [
        sorted(pair)
        for order in (rng.permutation(len(traces)) for _ in range(10))
        for pair in product(order[:half], order[half : 2 * half])
    ]
    for a, b in pairs:
        if (a, b) not in distances:
            distances[a, b] = dtw(traces[a], traces[b])
    return float(np.mean([distances[a, b] for a, b in pairs]))


def against_people(trials: Sequence[Trial], people: dict[tuple[str, str], list[Any]]) -> pd.DataFrame:
    """Each trial's mean DTW to the people in its scenario and condition. A trace that names neither fits any."""
    rows = []
    floors: dict[tuple[str, str], float] = {}
    for trial in trials:
        key = (trial.head.stage.scene.name.lower(), trial.head.stage.condition)
        if theirs := [
            trace for (s, c), traces in people.items() if s in ("", key[0]) and c in ("", key[1]) for trace in traces
        ]:
            ours = trial.head.trace()[QUATERNION]
            floors[key] = floors[key] if key in floors else human_floor(theirs)
            rows.append(
                trial.labels() | {"dtw": np.mean([dtw(ours, trace) for trace in theirs]), "human_floor": floors[key]}
            )
    return pd.DataFrame(rows)
