"""From people's ratings of some photos to what they would say of all, and how well that holds on photos left out."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers.report.regression import FOLDS, held_out, ridge
from helpers.report.stats import UNKNOWN, Interval, spearman, split_half

FEWEST_RATED = 10  # photos to calibrate on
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


def calibrate(features: pd.DataFrame, people: pd.Series, seed: int = 0) -> pd.Series:
    """What people would say of every scene, on their own scale, given their mean ratings of some.

        calibrated = calibrate(evidence(ratings, vectors), people.groupby("scene")["rating"].mean())

    A rated scene gets its held-out prediction, so its agreement with people is not flattered. With fewer than
    FEWEST_RATED rated scenes nothing is predicted.
    """
    if len(people) < FEWEST_RATED:
        return pd.Series(math.nan, features.index)
    rated = features.loc[people.index].to_numpy()
    predicted = people.mean() + (features - rated.mean(0)) @ ridge(rated, people.to_numpy(dtype=float))
    predicted.loc[people.index] = held_out(features, people, seed)
    return predicted.round(4)


def learning_curve(
    features: pd.DataFrame, people: pd.Series, seed: int = 0, sizes: Sequence[int] = SIZES, repeats: int = 5
) -> pd.DataFrame:
    """Held-out agreement after calibrating on so many `rated` scenes: its mean, least and most over the repeats."""
    most = len(people) - math.ceil(len(people) / FOLDS)
    rows = []
    for size in [*(size for size in sizes if size < most), most] if len(people) >= FEWEST_RATED else []:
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
