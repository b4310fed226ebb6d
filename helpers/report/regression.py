"""Ridge regression, and its predictions for rows that it was not fitted to."""

from typing import Any

import numpy as np
import pandas as pd

FOLDS = 10
PENALTIES = np.logspace(-1, 3, 13)


def ridge(x: Any, y: Any) -> Any:
    """The weights, with the penalty that best predicts each row from the others. `y` may have several columns."""
    y = (y - y.mean(0)).T
    u, s, v = np.linalg.svd(x - x.mean(0), full_matrices=False)

    def error_when_left_out(penalty: float) -> float:
        kept = s**2 / (s**2 + penalty)
        leverage = u**2 @ kept + 1 / len(x)
        return float(np.mean(((y - (y @ u * kept) @ u.T) / (1 - leverage)) ** 2))

    penalty = min(PENALTIES, key=error_when_left_out)
    return ((y @ u * s / (s**2 + penalty)) @ v).T


def held_out(features: pd.DataFrame, known: Any, seed: int = 0, size: int | None = None) -> Any:
    """Each row of `known`, a series or a table, by weights that were fitted to the other folds, or to `size` of them.

    All folds share one level. Each fold's own would fall as its rows' values rise, and so reverse their order.
    """
    x, y = features.loc[known.index].to_numpy(), known.to_numpy(dtype=float)
    order, predicted = np.random.default_rng(seed).permutation(len(y)), known.astype(float)
    for fold in np.array_split(order, min(FOLDS, len(y))):
        others = np.random.default_rng([seed, fold[0]]).permutation(np.setdiff1d(order, fold))[:size]
        predicted.iloc[fold] = y.mean(0) + (x[fold] - x.mean(0)) @ ridge(x[others], y[others])
    return predicted
