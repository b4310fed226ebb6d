"""How alike texts are."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np


def words(text: str) -> list[str]:
    return re.findall(r"\w+(?:['’]\w+)?", text.lower())


def opening(text: str, most: int) -> str:
    """At most so many words, on one line. It stops at the end of a sentence, if that keeps half of them."""
    found = text.split()
    ends = [count for count, word in enumerate(found[:most], 1) if word[-1] in ".!?" and count >= most / 2]
    return " ".join(found) if len(found) <= most else " ".join(found[: ends[-1]] if ends else [*found[:most], "…"])


def ngrams(text: str, n: int) -> list[tuple[str, ...]]:
    found = words(text)
    return [tuple(found[i : i + n]) for i in range(len(found) - n + 1)]


def distinct_share(texts: Sequence[str], n: int) -> float:
    """The share of all n-grams that are different. It falls as text grows, so compare equal amounts."""
    grams = [gram for text in texts for gram in ngrams(text, n)]
    return len(set(grams)) / len(grams) if grams else math.nan


def overlap(text: str, other: str, n: int = 3) -> float:
    """The share of a text's n-grams that the other has too."""
    grams = set(ngrams(text, n))
    return len(grams & set(ngrams(other, n))) / len(grams) if grams else float(words(text) == words(other))


def similarities(texts: Sequence[str], embeddings: Any) -> Any:
    """The cosine of each pair."""
    vectors = np.array(embeddings.embed_documents(list(texts)))
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return (vectors @ vectors.T).round(9)
