"""Prediction-powered inference (Angelopoulos et al. 2023): the agents' estimate, corrected by some people's answers."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.chance import dice
from helpers.report import Interval, mean_interval
from helpers.report.stats import ANYWHERE, FEWEST


class Corrected(NamedTuple):
    """A mean, and the number of further respondents that the agents were `worth`. That is 0 if they told nothing."""

    estimate: Interval
    worth: float


def corrected(agents: pd.Series, people: pd.Series, bounds: tuple[float, float] = ANYWHERE) -> Corrected:
    """The mean answer of those whom the sample stands for, from every agent's score and some people's own.

        corrected(ours["carbon tax"], theirs["carbon tax"], bounds=(1, 5)).estimate

    It is the people's mean, moved by how far the agents of those people lie from all agents. That is weighted by how
    well the agents predict, so wrong agents cost almost nothing. Those who answered must be a random part of all.
    """
    people = people.reindex(agents.index).dropna()
    x, y, everyone = agents[people.index].to_numpy(), people.to_numpy(), len(agents)
    plain = mean_interval(y, bounds=bounds)
    if len(y) < FEWEST:
        return Corrected(plain, 0.0)
    if np.ptp(y) == 0:  # a share of up to this may answer otherwise, and go unseen
        unseen = 1 - 0.025 ** (1 / len(y))
        return Corrected(Interval(y[0], *(y[0] + unseen * (end - y[0]) for end in bounds)), 0.0)
    weight = slope(x, y)
    if not weight or len(y) == everyone:
        return Corrected(plain, 0.0)
    # Each person's error comes from a weight that was fitted without them, or it would look smaller than it is.
    others = ~np.eye(len(y), dtype=bool)
    errors = np.array([y[i] - y[o].mean() - slope(x[o], y[o]) * (x[i] - x[o].mean()) for i, o in enumerate(others)])
    missed, asked = mean_interval(errors), len(y) / everyone

    def reach(left: float, whole: float) -> float:
        """What stays unknown of those who did not answer, and what would if all had."""
        return math.sqrt((1 - asked) * left**2 + asked * whole**2)

    mean = float(np.clip(y.mean() + weight * (agents.mean() - x.mean()), *bounds))
    low = mean - reach(missed.mean - missed.low, plain.mean - plain.low)
    high = mean + reach(missed.high - missed.mean, plain.high - plain.mean)
    spread = y.std(ddof=1) * len(y) / (len(y) - 1)  # of the same errors with no agents
    worth = len(y) * (spread / reach(errors.std(ddof=1), spread)) ** 2 - len(y)
    return Corrected(Interval(mean, max(low, bounds[0]), min(high, bounds[1])), float(worth))


def slope(x: np.ndarray, y: np.ndarray) -> float:
    """How far people's answers rise with their agents', from 0 to 1."""
    x = x - x.mean()
    return float(np.clip(x @ y / (x @ x), 0, 1)) if x @ x > 1e-9 else 0.0


def hide_answers(people: pd.Series, kept: int, *seed: object) -> pd.Series:
    """So many of the answers, drawn at random, as if only those people had been asked."""
    given = people.dropna()
    return given.iloc[dice("kept", *seed).sample(range(len(given)), min(kept, len(given)))]
