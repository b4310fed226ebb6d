"""How alike a forum's comments are. The same code measures agents' threads and people's."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers.chance import dice
from helpers.models import Sensor
from helpers.report.stats import bootstrap, proportion
from helpers.report.wording import distinct_share, similarities, words

CLAIMS = {"agrees": "The writer agrees.", "disagrees": "The writer disagrees.", "asks": "The writer asks a question."}
SAMPLE_WORDS = 300
JUDGED_WORDS = 60


def label(texts: Sequence[str], judge: Sensor) -> list[str]:
    """Model labels, from the text alone: the claim that it most entails, or `other` if it entails none."""
    short = [" ".join(text.split()[:JUDGED_WORDS]) for text in texts]
    verdicts = iter(judge.entail([(text, claim) for text in short for claim in CLAIMS.values()]))
    best = [max((next(verdicts)["entailment"], name) for name in CLAIMS) for _ in texts]
    return [name if chance >= 0.5 else "other" for chance, name in best]


def distinct_in_samples(texts: Sequence[str], n: int, size: int = SAMPLE_WORDS) -> list[float]:
    """Distinct n-grams in 100 random samples of `size` words, since the share falls as text grows."""
    shares = []
    for replicate in range(100):
        sample, room = [], size
        for text in dice("sample", replicate).sample(list(texts), len(texts)):
            sample.append(" ".join(words(text)[:room]))
            if (room := room - len(words(text))) <= 0:
                break
        shares.append(distinct_share(sample, n))
    return shares


def sameness(threads: Sequence[Sequence[str]], embeddings: Any, judge: Sensor, judged: int = 100) -> pd.DataFrame:
    """A row for each measure, with its interval.

    A thread is the texts of its comments. At most `judged` are labelled.
    """
    texts = [text for thread in threads for text in thread]
    within = [similarities(t, embeddings)[np.triu_indices(len(t), 1)].mean() for t in threads if len(t) > 1]
    labels = label(dice("judged").sample(texts, min(judged, len(texts))), judge)
    spread = {n: distinct_in_samples(texts, n) for n in (1, 2)}
    rows = {
        "similarity within a thread": bootstrap(within),
        **{
            name: (np.mean(spread[n]), *np.percentile(spread[n], [2.5, 97.5]))
            for n, name in ((1, "distinct words"), (2, "distinct word pairs"))
        },
        "words in a comment": bootstrap([len(words(text)) for text in texts]),
        "does not just agree (model-labelled)": proportion([name != "agrees" for name in labels]),
        "disagrees (model-labelled)": proportion([name == "disagrees" for name in labels]),
    }
    return pd.DataFrame(rows, index=["mean", "low", "high"]).T
