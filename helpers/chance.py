"""Seeded randomness that is the same on every machine and in any order of use."""

import hashlib
import json
import math
import random
from collections.abc import Mapping


def digest(*parts: object) -> str:
    """A stable name for any JSON values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]


def dice(*parts: object) -> random.Random:
    """A generator of its own for each purpose, such as `dice(seed, "walk", name, run)`."""
    return random.Random(int(digest(*parts), 16))


def raised(chances: Mapping[str, float], sharpness: float) -> dict[str, float]:
    """The chances of one question's options, in proportion to chance ** sharpness."""
    best = max(chances.values())
    weights = {name: (chance / best) ** sharpness for name, chance in chances.items()}
    total = math.fsum(weights.values())
    return {name: weight / total for name, weight in weights.items()}


def log_odds(chance: float) -> float:
    """Kept within a thousand to one, so that no single answer is final."""
    clipped = min(max(chance, 1e-3), 1 - 1e-3)
    return math.log(clipped / (1 - clipped))


def by_scores(scores: Mapping[str, float]) -> dict[str, float]:
    """A distribution in proportion to exp(score)."""
    weights = {name: math.exp(score - max(scores.values())) for name, score in scores.items()}
    return {name: weight / math.fsum(weights.values()) for name, weight in weights.items()}


def draw(weights: Mapping[str, float], rng: random.Random) -> str:
    """One key, with a chance in proportion to its weight, whatever the order of the keys."""
    names = sorted(weights)
    return rng.choices(names, [weights[name] for name in names])[0]
