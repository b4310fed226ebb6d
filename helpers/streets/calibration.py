"""From people's ratings of some photos to what they would say of all, and how well that holds on photos left out."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers.report.stats import UNKNOWN, Interval, spearman, split_half

FEWEST = 10  # rated photos to calibrate on
FOLDS = 10
PENALTIES = np.logspace(-1, 3, 13)
SIZES = (10, 20, 40, 60, 100, 200, 500, 1000)  # of the learning curve


def rank_agreement(a: Any, b: Any) -> Interval:
    """Spearman's correlation. A rater who gives every scene one figure has no order, and gets 0."""
    a, b = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    if len(a) >= 3 and min(np.ptp(a), np.ptp(b)) < 1e-9:
        return UNKNOWN._replace(mean=0.0)
    return spearman(a, b)


def evidence(ratings: pd.Series, vectors: pd.DataFrame | None = None) -> pd.DataFrame:
    """What calibration may use of each scene: its rating, and the encoder's vector. Each has a variance of 1 in all."""
    parts = [ratings.to_frame()] + ([] if vectors is None else [vectors.loc[ratings.index]])
    centred = [part - part.mean() for part in parts]
    spreads = [math.sqrt((part**2).sum(axis=1).mean()) for part in centred]
    scaled = [part / spread if spread > 1e-9 else part * 0 for part, spread in zip(centred, spreads, strict=True)]
    return pd.concat(scaled, axis=1, ignore_index=True)


def ridge(known: pd.DataFrame, answers: pd.Series, wanted: pd.DataFrame) -> pd.Series:
    """Ridge regression, with the penalty that best predicts each of the known scenes from the others."""
    centre, y = known.to_numpy().mean(0), answers.to_numpy() - answers.mean()
    u, s, v = np.linalg.svd(known.to_numpy() - centre, full_matrices=False)

    def error_when_left_out(penalty: float) -> float:
        kept = s**2 / (s**2 + penalty)
        leverage = u**2 @ kept + 1 / len(y)
        return float(np.mean(((y - u @ (kept * (u.T @ y))) / (1 - leverage)) ** 2))

    penalty = min(PENALTIES, key=error_when_left_out)
    weights = v.T @ (s / (s**2 + penalty) * (u.T @ y))
    predicted = answers.mean() + (wanted.to_numpy() - centre) @ weights
    return pd.Series(predicted, wanted.index)


def held_out(features: pd.DataFrame, people: pd.Series, seed: int = 0, size: int | None = None) -> pd.Series:
    """Each rated scene as it is predicted from the other folds, or from `size` of their scenes."""
    order = np.random.default_rng(seed).permutation(len(people))
    predictions = []
    for fold in np.array_split(order, min(FOLDS, len(order))):
        others = np.random.default_rng([seed, fold[0]]).permutation(np.setdiff1d(order, fold))[:size]
        known = people.iloc[others]
        predictions.append(ridge(features.loc[known.index], known, features.loc[people.index[fold]]))
    return pd.concat(predictions).loc[people.index]


def calibrate(features: pd.DataFrame, people: pd.Series, seed: int = 0) -> pd.Series:
    """What people would say of every scene, on their own scale, given their mean ratings of some.

        calibrated = calibrate(evidence(ratings, vectors), people.groupby("scene")["rating"].mean())

    A rated scene gets its held-out prediction, so its agreement with people is not flattered. With fewer than
    FEWEST rated scenes nothing is predicted.
    """
    if len(people) < FEWEST:
        return pd.Series(math.nan, features.index)
    predicted = ridge(features.loc[people.index], people, features)
    predicted.loc[people.index] = held_out(features, people, seed)
    return predicted.round(4)


def learning_curve(
    features: pd.DataFrame, people: pd.Series, seed: int = 0, sizes: Sequence[int] = SIZES, repeats: int = 5
) -> pd.DataFrame:
    """Held-out agreement after calibrating on so many `rated` scenes: its mean, least and most over the repeats."""
    most = len(people) - math.ceil(len(people) / FOLDS)
    rows = []
    for size in [*(size for size in sizes if size < most), most] if len(people) >= FEWEST else []:
        found = [rank_agreement(held_out(features, people, seed + i, size), people).mean for i in range(repeats)]
        rows.append((size, np.mean(found), min(found), max(found)))
    return pd.DataFrame(rows, columns=["rated", "spearman", "least", "most"])


def peoples_agreement(ratings: pd.DataFrame, seed: int = 0) -> dict[str, float]:
    """`split_half`: one half of the raters against the other. `ceiling`: what a perfect rater reaches against all.

    A model is scored against the mean of all, so the ceiling is its yardstick. It is the root of that mean's
    reliability, by Spearman and Brown's formula. Both are NaN for a table of means.
    """
    several = ratings.groupby("scene").size().max() > 1
    named = ratings["rater"].ne("").all() and ratings["rater"].nunique() > 1
    halves = split_half(ratings, "scene", "rating", "rater" if named else None, seed).mean if several else math.nan
    return {"split_half": halves, "ceiling": math.sqrt(2 * halves / (1 + halves)) if halves > 0 else math.nan}
