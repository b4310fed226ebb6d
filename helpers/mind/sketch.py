"""Exact retrieval from a long stream, without reading every vector at full width.

An 8-bit copy of the vectors is a quarter of the size, and gives each cosine to within a known error. That rules
out most memories for certain, and the rest are scored as usual.
"""

import numpy as np
import simsimd
from numpy.typing import NDArray

from helpers.mind.retrieval import FLAT, Floats

WORTHWHILE = 2000  # memories; a shorter stream is as quickly scored whole


def coarse(vectors: Floats) -> tuple[NDArray[np.int8], Floats, float]:
    """Whole numbers and a step for each row, and the length of the largest rounding error."""
    steps = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-12) / 127
    codes = np.rint(vectors / steps)
    lost = vectors - codes * steps
    return codes.astype(np.int8), steps[:, 0], float(np.vecdot(lost, lost).max()) ** 0.5


class Sketch:
    def __init__(self) -> None:
        self.codes, self.steps, self.error, self.count = np.empty((0, 0), np.int8), np.empty(0), 0.0, 0

    def follow(self, vectors: Floats) -> None:
        """Take in the rows that are new."""
        if len(vectors) > len(self.codes):
            room = len(vectors) * 5 // 4
            self.codes, self.steps = np.resize(self.codes, (room, vectors.shape[1])), np.resize(self.steps, room)
        if len(vectors) > self.count:
            new = slice(self.count, len(vectors))
            self.codes[new], self.steps[new], error = coarse(vectors[new])
            self.error, self.count = max(self.error, error), len(vectors)

    def contenders(self, vectors: Floats, query: Floats, rest: Floats, weight: float, k: int) -> NDArray[np.intp]:
        """Every row that could be among the k best by `rest` + `weight` x relevance.

        The least and the most relevant rows come too, so that relevance scales over these as it does over all.
        """
        self.follow(vectors)
        code, step, error = coarse(query[None])
        rough = np.asarray(simsimd.dot(self.codes[: self.count], code[0])) * self.steps[: self.count]
        # By Cauchy-Schwarz each cosine is off by at most half of this. `rough` is in units of the query's step.
        doubt = 2 * (self.error + error + self.error * error + 1e-6) / step[0]
        keep = (rough <= rough.min() + doubt) | (rough >= rough.max() - doubt)
        extremes = vectors[keep.nonzero()].astype(np.float64) @ query
        span = extremes.max() - extremes.min()
        worth = weight * step[0] / span if span > FLAT else 0.0
        rough *= worth
        rough += rest
        keep |= rough >= np.partition(rough, -k)[-k] - doubt * abs(worth) - 1e-8
        return keep.nonzero()[0]
