"""Measures of routes."""

import itertools
import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from helpers.report.stats import Interval

Path = Sequence[str]


def streets_of(path: Path) -> list[tuple[str, str]]:
    return [(min(a, b), max(a, b)) for a, b in itertools.pairwise(path)]


def street_use(paths: Sequence[Path]) -> pd.DataFrame:
    """A row for each walk, and a column for each street: 1 where the walk used it."""
    table = pd.DataFrame(
        [dict.fromkeys(("-".join(s) for s in streets_of(path)), 1) for path in paths], index=range(len(paths))
    )
    return table.fillna(0).sort_index(axis=1)


def consistency(groups: Sequence[Sequence[Path]], seed: int = 0) -> Interval:
    """The mean overlap (Jaccard, of streets used) between two runs of one walker, with runs resampled for the
    interval.
    """
    rng, means, draws = np.random.default_rng(seed), [], []
    for paths in (group for group in groups if len(group) > 1):
        used = street_use(paths).to_numpy()
        both = used @ used.T
        overlap = both / np.maximum(used.sum(1)[:, None] + used.sum(1) - both, 1)
        weights = np.vstack([np.ones(len(paths)), rng.multinomial(len(paths), [1 / len(paths)] * len(paths), 1000)])
        apart = 1 - np.eye(len(paths))  # a run drawn twice is not compared with itself
        with np.errstate(invalid="ignore"):
            values = ((weights @ (overlap * apart)) * weights).sum(1) / ((weights @ apart) * weights).sum(1)
        means.append(values[0])
        draws.append(np.nan_to_num(values[1:], nan=values[0]))
    if not means:
        return Interval(np.nan, np.nan, np.nan)
    return Interval(float(np.mean(means)), *np.percentile(np.mean(draws, 0), [2.5, 97.5]))


def named_route(text: str, nodes: Collection[str]) -> list[str]:
    """The nodes that a text names, in order. "I went" and "A street" name none."""
    words = re.finditer(r"(?<!Step )\b(?![AI](?:'| (?!to\b|and\b|then\b)[a-z]))\w+\b", text)
    return [node for node, _ in itertools.groupby(word[0] for word in words if word[0] in nodes)]


def route_score(recalled: Path, true: Path) -> float:
    """The longest common subsequence over the longer route: 1 for a perfect account."""
    row = [0] * (len(true) + 1)
    for node in recalled:
        above = row[:]
        for i, other in enumerate(true, 1):
            row[i] = above[i - 1] + 1 if node == other else max(row[i - 1], above[i])
    return row[-1] / max(len(recalled), len(true), 1)
