"""Intervals and tests. Each is seeded, so a rerun gives the same figures. Intervals are 95%."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

RESAMPLES = 2000
FEWEST = 3  # replicates, for an interval
ANYWHERE = (-math.inf, math.inf)


class Interval(NamedTuple):
    """A figure and its 95% interval, which is NaN where there were too few values. `f"{interval:.1f}"` shows both."""

    mean: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        spec = re.sub(r"^(\+?)\.", r"\1z.", spec or ".2f")  # z drops the sign of a figure that rounds to zero
        if math.isnan(self.low):
            return "too few to test" if math.isnan(self.mean) else f"{self.mean:{spec}}"
        return f"{self.mean:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


UNKNOWN = Interval(math.nan, math.nan, math.nan)


def _around(value: float, draws: Any) -> Interval:
    draws = np.asarray(draws)[np.isfinite(draws)]
    low, high = np.percentile(draws, [2.5, 97.5]) if len(draws) else (math.nan, math.nan)
    return Interval(float(value), float(low), float(high))


def mean_interval(values: Any, clusters: Any = None, bounds: tuple[float, float] = ANYWHERE) -> Interval:
    """The mean, with an interval that holds from three values up. Fewer have none.

    Values that belong together, such as one agent's answers, are not independent. Name their `clusters`, and each
    cluster counts once, by its mean. `bounds` are the least and the most that the mean can be.

    It is Student's interval, stretched on the side that the values trail to. A share gets Clopper and Pearson's:
    say that it is one by giving true and false, or zeros and ones with `bounds=(0, 1)`.
    """
    is_share = tuple(bounds) == (0, 1) or np.asarray(values).dtype == bool
    x = np.asarray(values, dtype=float)
    if clusters is not None:
        x = pd.Series(x).groupby(np.asarray(clusters), sort=False).mean().to_numpy()
    x, bounds = x[~np.isnan(x)], (0, 1) if is_share else bounds
    n = len(x)
    if n < FEWEST:
        return UNKNOWN._replace(mean=float(x.mean())) if n else UNKNOWN
    mean = math.fsum(x) / n
    if is_share and set(x) <= {0, 1}:
        return _share(int(x.sum()), n, "exact")
    t, error = special.stdtrit(n - 1, 0.975), x.std(ddof=1) / math.sqrt(n)
    skew = (((x - mean) / x.std(ddof=1)) ** 3).sum() * n / (n - 1) / (n - 2) if error > 1e-9 * abs(mean) else 0.0
    stretch = skew * error * (2 * t * t + 1) / (6 * math.sqrt(n))  # the first term of Edgeworth's expansion
    low, high = mean - t * error + min(stretch, 0), mean + t * error + max(stretch, 0)
    if x.min() > 0:  # a few positive values often miss their own long tail, so allow for it as on a log scale
        high = max(high, mean * math.exp(min(t * error / mean, 1.5)))
    return Interval(mean, float(max(low, bounds[0])), float(min(high, bounds[1])))


def bootstrap(values: Any, seed: int = 0) -> Interval:
    """`mean_interval`, under its earlier name. It draws nothing, so `seed` has no effect."""
    return mean_interval(values)


def intervals(
    table: pd.DataFrame,
    by: str | list[str],
    column: str,
    cluster: str | None = None,
    bounds: tuple[float, float] = ANYWHERE,
) -> pd.DataFrame:
    """`mean_interval` for each group: a row of mean, low and high. `cluster` is a column, such as "agent"."""
    groups = table.groupby(by, sort=False)
    rows = [mean_interval(rows[column], rows[cluster] if cluster else None, bounds) for _, rows in groups]
    return pd.DataFrame(rows, index=groups.size().index, columns=list(Interval._fields))


def proportion(hits: Any) -> Interval:
    """The share of true values, with Wilson's interval, which stays honest at 0 and 1."""
    return _share(int(np.count_nonzero(hits)), len(hits), "wilson") if len(hits) else UNKNOWN


@lru_cache(1024)
def _share(hits: int, count: int, method: str) -> Interval:
    from scipy.stats import binomtest

    test = binomtest(hits, count)
    return Interval(float(test.statistic), *map(float, test.proportion_ci(method=method)))


def _rank_correlation(a: Any, b: Any) -> Any:
    """Spearman's correlation along each row."""
    a, b = (pd.DataFrame(np.atleast_2d(v)).rank(axis=1).to_numpy() for v in (a, b))
    a, b = a - a.mean(1, keepdims=True), b - b.mean(1, keepdims=True)
    with np.errstate(invalid="ignore"):
        return (a * b).sum(1) / np.sqrt((a * a).sum(1) * (b * b).sum(1))


def spearman(a: Any, b: Any, seed: int = 0) -> Interval:
    """Rank correlation, with Bonett and Wright's interval, which needs five pairs. `seed` has no effect."""
    a, b = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    if len(a) < 3:
        return UNKNOWN
    rho = float(_rank_correlation(a, b)[0])
    if len(a) < 5 or math.isnan(rho):
        return UNKNOWN._replace(mean=rho)
    # A perfect order is taken as one swap short of it, or a few pairs would give an interval of no width.
    nearly = 1 - 12 / (len(a) ** 3 - len(a))
    centre = math.atanh(min(max(rho, -nearly), nearly))
    half = 1.959964 * math.sqrt((1 + rho**2 / 2) / (len(a) - 3))
    return Interval(rho, min(rho, math.tanh(centre - half)), max(rho, math.tanh(centre + half)))


def agreement(matrix: pd.DataFrame) -> float:
    """The mean rank correlation between pairs of rows (raters), over the columns (scenes)."""
    pairs = matrix.T.corr(method="spearman").to_numpy()[np.triu_indices(len(matrix), 1)]
    return float(np.nanmean(pairs)) if np.isfinite(pairs).any() else math.nan


def split_half(ratings: pd.DataFrame, item: str, value: str, rater: str | None = None, seed: int = 0) -> Interval:
    """Rank correlation between two random halves of the raters: its mean and range over 200 splits.

    Where raters are not named, each item's ratings are halved instead.
    """
    rng, draws = np.random.default_rng(seed), []
    for _ in range(200):
        if rater:
            names = ratings[rater].unique()
            first = ratings[rater].isin(rng.permutation(names)[: len(names) // 2])
        else:
            first = ratings.sample(frac=1, random_state=rng).groupby(item).cumcount().sort_index() % 2 == 0
        halves = pd.concat([part.groupby(item)[value].mean() for part in (ratings[first], ratings[~first])], axis=1)
        if len(halves := halves.dropna()) < 3:
            return UNKNOWN
        draws.append(_rank_correlation(*halves.to_numpy().T)[0])
    return _around(float(np.mean(draws)), draws)


def variance_shares(matrix: pd.DataFrame) -> dict[str, float]:
    """The shares of the sum of squares due to rows, to columns, and to the rest, in a table with no gaps."""
    values = matrix.to_numpy(dtype=float) - matrix.to_numpy(dtype=float).mean()
    total = float((values**2).sum()) or math.nan
    rows = float((values.mean(1) ** 2).sum() * values.shape[1]) / total
    columns = float((values.mean(0) ** 2).sum() * values.shape[0]) / total
    return {"rows": rows, "columns": columns, "rest": 1 - rows - columns}


class Permuted(NamedTuple):
    observed: float
    p: float
    null: Any


def permutation_test(labels: Any, statistic: Callable[[Any], float], seed: int = 0) -> Permuted:
    """How often shuffled labels give a statistic at least as large as the real ones do."""
    labels, rng = np.asarray(labels), np.random.default_rng(seed)
    observed = statistic(labels)
    null = np.array([statistic(rng.permutation(labels)) for _ in range(RESAMPLES - 1)])
    return Permuted(observed, (1 + int((null >= observed - 1e-12).sum())) / RESAMPLES, null)


def groups_differ(features: Any, labels: Any, seed: int = 0) -> Permuted:
    """Do rows with one label resemble each other? The statistic is the share of variance that lies between groups."""
    centred = np.asarray(features, dtype=float).reshape(len(labels), -1)
    centred = centred - centred.mean(0)
    codes = pd.factorize(np.asarray(labels))[0]
    total = float((centred**2).sum()) or 1.0

    def between(shuffled: Any) -> float:
        members = np.eye(codes.max() + 1)[shuffled]
        return float((((members.T @ centred) ** 2).sum(1) / members.sum(0)).sum() / total)

    return permutation_test(codes, between, seed)
