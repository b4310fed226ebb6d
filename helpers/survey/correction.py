"""Prediction-powered inference (Angelopoulos et al. 2023): the agents' estimate, corrected by some people's answers."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.chance import dice
from helpers.report import Interval, mean_interval
from helpers.report.stats import ANYWHERE, FEWEST
from helpers.survey.weights import as_unweighted, mean


class Corrected(NamedTuple):
    """A mean, and the number of further respondents that the agents were `worth`. That is 0 if they told nothing."""

    estimate: Interval
    worth: float


def corrected(
    agents: pd.Series, people: pd.Series, bounds: tuple[float, float] = ANYWHERE, weights: pd.Series | None = None
) -> Corrected:
    """The mean answer of those whom the sample stands for, from every agent's score and some people's own.

        corrected(ours["carbon tax"], theirs["carbon tax"], bounds=(1, 5)).estimate

    It is the people's mean, moved by how far the agents of those people lie from all agents. The move is scaled by how
    well the agents predict, so wrong agents cost almost nothing. Those who answered must be a random part of all.
    """
    agents = agents.dropna()
    people = people.reindex(agents.index).dropna()
    x, y = (as_unweighted(values, weights).to_numpy() for values in (agents[people.index], people))
    plain, everyone = mean_interval(y, bounds=bounds), len(agents)
    if len(y) < FEWEST:
        return Corrected(plain, 0.0)
    if np.ptp(y) == 0:  # a share of up to this may answer otherwise, and go unseen
        unseen = 1 - 0.025 ** (1 / len(y))
        return Corrected(Interval(y[0], *(y[0] + unseen * (end - y[0]) for end in bounds)), 0.0)
    dx, dy = x - x.mean(), y - y.mean()
    trust = float(slope(dx @ dy, dx @ dx))
    if not trust or len(y) == everyone:
        return Corrected(plain, 0.0)
    # Each person's error comes from a line that was fitted without them, or it would look smaller than it is.
    apart = len(y) / (len(y) - 1)
    errors = apart * (dy - slope(dx @ dy - apart * dx * dy, dx @ dx - apart * dx * dx) * dx)
    missed, asked = mean_interval(errors), len(y) / everyone

    def reach(left: float, whole: float) -> float:
        """What stays unknown of those who did not answer, and what would if all had."""
        return math.sqrt((1 - asked) * left**2 + asked * whole**2)

    centre = float(np.clip(y.mean() + trust * (mean(agents, weights) - x.mean()), *bounds))
    low = centre - reach(missed.mean - missed.low, plain.mean - plain.low)
    high = centre + reach(missed.high - missed.mean, plain.high - plain.mean)
    spread = y.std(ddof=1) * apart  # of the same errors with no agents
    worth = len(y) * (spread / reach(errors.std(ddof=1), spread)) ** 2 - len(y)
    return Corrected(Interval(centre, max(low, bounds[0]), min(high, bounds[1])), float(worth))


def slope(products: Any, squares: Any) -> Any:
    """How far people's answers rise with their agents', from 0 to 1, given those sums about their means."""
    return np.where(squares > 1e-9, products / np.maximum(squares, 1e-9), 0).clip(0, 1)


def hide_answers(people: pd.Series, kept: int, *seed: object) -> pd.Series:
    """So many of the answers, drawn at random, as if only those people had been asked."""
    given = people.dropna()
    return given.iloc[dice("kept", *seed).sample(range(len(given)), min(kept, len(given)))]
