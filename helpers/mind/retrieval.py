"""The retrieval score: recency + importance + relevance, each scaled to 0..1 over all the memories."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
FLAT = 1e-6  # cosines closer than this differ by rounding alone


@dataclass(frozen=True)
class Preset:
    """The three weights, the decay of recency in an hour, and the top of the importance scale."""

    recency: float = 1.0
    importance: float = 1.0
    relevance: float = 1.0
    decay: float = 0.995
    top: float = 10.0


PRESETS = {
    "paper": Preset(),
    "cs222": Preset(recency=0.5, importance=0.5, relevance=3.0, decay=0.99, top=100.0),  # a step counts as an hour
    "streets": Preset(recency=0.0, importance=1.0, relevance=0.0),
}


def scaled(values: Floats, noise: float = 1e-12) -> Floats:
    """Min-max scaling. A factor that is the same for all tells nothing, and becomes 0.5."""
    low, high = values.min(), values.max()
    return (values - low) / (high - low) if high - low > noise else np.full(len(values), 0.5)


def recency(accessed_hours: Floats, decay: float) -> Floats:
    """Counted from the newest access. Counting from now only multiplies all by one number, which scaling removes."""
    return scaled(np.exp((accessed_hours.max() - accessed_hours) * np.log(decay)))


def relevance(vectors: Floats, query: Floats) -> Floats:
    return scaled(vectors.astype(np.float64) @ query, noise=FLAT)  # in float64, to rank alike on every processor


def best(scores: Floats, k: int) -> NDArray[np.intp]:
    """The places of the k highest scores. Of equal ones, the later memory comes first."""
    cut = np.partition(scores, -k)[-k] - 1e-8 if 0 < k < len(scores) else -np.inf
    places = np.flatnonzero(scores >= cut)
    return places[np.lexsort((-places, -scores[places].round(9)))][:k]
