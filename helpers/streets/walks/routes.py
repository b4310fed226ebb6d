"""Measures of routes."""

import itertools
import math
import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers.report.stats import Interval, mean_interval
from helpers.streets.walks.record import Walk

Path = Sequence[str]


def streets_of(path: Path) -> list[tuple[str, str]]:
    """The streets of a path, each as its two ends in order of name."""
    return [(min(a, b), max(a, b)) for a, b in itertools.pairwise(path)]


def street_use(paths: Sequence[Path]) -> pd.DataFrame:
    """A row for each walk, and a column for each street: 1 where the walk used it."""
    table = pd.DataFrame(
        [dict.fromkeys(("-".join(s) for s in streets_of(path)), 1) for path in paths], index=range(len(paths))
    )
    return table.fillna(0).sort_index(axis=1)


def overlaps(paths: Sequence[Path]) -> Any:
    """For each pair of paths, the streets that both used as a share of those that either did (Jaccard)."""
    used = street_use(paths).to_numpy(dtype=float)
    both = used @ used.T
    return both / np.maximum(used.sum(1)[:, None] + used.sum(1) - both, 1)


def consistency(groups: Sequence[Sequence[Path]], seed: int = 0) -> Interval:
    """The mean overlap between two runs of one walker, given each walker's paths. `seed` has no effect.

    Several walkers count once each. For a single one, the interval comes from leaving out one run at a time.
    """
    shared = [overlaps(paths) for paths in groups if len(paths) > 1]
    means = [mean_of_pairs(matrix) for matrix in shared]
    if len(shared) != 1 or (runs := len(shared[0])) < 4:
        return mean_interval(means, bounds=(0, 1))
    without = np.array([mean_of_pairs(np.delete(np.delete(shared[0], i, 0), i, 1)) for i in range(runs)])
    return mean_interval(runs * means[0] - (runs - 1) * without, bounds=(0, 1))


def mean_of_pairs(matrix: Any) -> float:
    return float(matrix[np.triu_indices(len(matrix), 1)].mean())


def pull_of_the_known(walk: Walk) -> float:
    """The chance that exits to visited places got, over their even share: 0 is avoidance, and 1 indifference.

    It counts the junctions that had both known and new exits, and is NaN for a walk with none.
    """
    given, even, visited = 0.0, 0.0, set()
    for step in walk.steps:
        visited.add(step.node)
        known = [option for option in step.options.values() if option.node in visited]
        if 0 < len(known) < len(step.options):
            given += sum(option.probability for option in known)
            even += len(known) / len(step.options)
    return given / even if even else math.nan


def named_route(text: str, nodes: Collection[str]) -> list[str]:
    """The nodes that a text names, in order. "I went" and "A street" name none."""
    names = "|".join(map(re.escape, sorted((node for node in nodes if node in text), key=len, reverse=True)))
    mere_word = r"[AI](?:['’]| (?!to\b|and\b|then\b|at\b)[a-z])"
    found = re.findall(rf"(?<!Step )(?<!\w)(?!{mere_word})(?:{names})(?!\w)", text) if names else []
    return [node for node, _ in itertools.groupby(found)]


def route_score(recalled: Path, true: Path) -> float:
    """The longest common subsequence over the longer route: 1 for a perfect account."""
    row = [0] * (len(true) + 1)
    for node in recalled:
        above = row[:]
        for i, other in enumerate(true, 1):
            row[i] = above[i - 1] + 1 if node == other else max(row[i - 1], above[i])
    return row[-1] / max(len(recalled), len(true), 1)


def without_loops(path: Path) -> list[str]:
    """A path with every circle cut out of it."""
    kept: list[str] = []
    for node in path:
        kept = kept[: kept.index(node) + 1] if node in kept else [*kept, node]
    return kept


def way_back_score(named: Path, true: Path) -> float:
    """`route_score` against a walk turned round, with its circles or without, whichever fits better."""
    return max(route_score(named, path[::-1]) for path in (true, without_loops(true)))
