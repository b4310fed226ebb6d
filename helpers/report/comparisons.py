"""Tests of a difference. They rearrange the data, so they hold for few values, and are exact where that is quick."""

import math
from typing import Any, NamedTuple

import numpy as np

from helpers.report.stats import FEWEST, UNKNOWN, Interval

ARRANGEMENTS = 9999  # all are tried where there are no more than this


class Difference(NamedTuple):
    """A difference of means, its two-sided p, and the size of a true one that such a run would find 4 times in 5."""

    effect: Interval
    p: float = math.nan
    detectable: float = math.nan

    def __format__(self, spec: str) -> str:
        if math.isnan(self.p):
            return "too few to test"
        return f"{self.effect:{spec or '+.2f'}}, p = {self.p:.2g}"

    def __str__(self) -> str:
        return format(self)


def difference(a: Any, b: Any, paired: bool = False, seed: int = 0) -> Difference:
    """The mean of `a` less that of `b`. Give one value for each independent unit, such as each agent's mean.

        difference(framed["mean"], plain["mean"], paired=True)

    `paired` says that both hold the same units in the same order.
    """
    from scipy import stats

    a, b = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    samples = [x[~np.isnan(x)] for x in ([a - b] if paired else [a, b])]

    def gap(first: Any, *second: Any, axis: int = 0) -> Any:
        return first.mean(axis) - (second[0].mean(axis) if second else 0)

    fewest = min(map(len, samples))
    if fewest < FEWEST:
        return Difference(UNKNOWN._replace(mean=float(gap(*samples))) if fewest else UNKNOWN)
    variances = [x.var(ddof=1) / len(x) for x in samples]
    error, mean = math.sqrt(math.fsum(variances)), float(gap(*samples))
    # Welch's degrees of freedom; with one sample of differences they are n - 1.
    spread = math.fsum(v**2 / (len(x) - 1) for v, x in zip(variances, samples, strict=True))
    freedom = error**4 / spread if spread else fewest - 1
    t, power = stats.t.ppf([0.975, 0.8], freedom).tolist()
    kind = "samples" if paired else "independent"
    test = stats.permutation_test(samples, gap, permutation_type=kind, n_resamples=ARRANGEMENTS, rng=seed)
    return Difference(Interval(mean, mean - t * error, mean + t * error), float(test.pvalue), (t + power) * error)


def association(a: Any, b: Any, seed: int = 0) -> float:
    """The two-sided p of a rank correlation, from rearranging `a`. NaN if there are too few pairs or no variation."""
    from scipy import stats

    a, b = stats.rankdata(a), stats.rankdata(b)
    if len(a) < FEWEST or not a.std() or not b.std():
        return math.nan

    def strength(ranks: Any, axis: int = -1) -> Any:
        return abs((ranks * (b - b.mean())).sum(axis))

    options = {"permutation_type": "pairings", "alternative": "greater", "n_resamples": ARRANGEMENTS, "rng": seed}
    return float(stats.permutation_test([a], strength, **options).pvalue)


def holm(p_values: Any) -> list[float]:
    """The p-values, corrected for how many tests were made. NaN stays NaN, and does not count."""
    p = np.asarray(p_values, dtype=float)
    tested = [i for i in np.argsort(p, kind="stable") if not np.isnan(p[i])]
    corrected, highest = [math.nan] * len(p), 0.0
    for rank, i in enumerate(tested):
        highest = max(highest, min(1.0, float(p[i]) * (len(tested) - rank)))
        corrected[i] = highest
    return corrected
