"""Measures of threads at equal length. The same code measures both recipes, the blind model's and people's."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers import paths
from helpers.chance import dice
from helpers.community.forum import Forum
from helpers.models import Sensor
from helpers.report import Interval, mean_interval, proportion, similarities
from helpers.report.stats import UNKNOWN
from helpers.report.wording import distinct_share, words

FIRST_WORDS = 15  # of each comment, since longer texts are more alike
SAMPLE = 100  # words, in which the distinct ones are counted
CLAIMS = {"agrees": "The writer agrees.", "disagrees": "The writer disagrees.", "asks": "The writer asks a question."}
PEOPLE = paths.DATA / "forum_reference_short.json"


def measure_threads(
    threads: Sequence[Sequence[str]], embeddings: Any, judge: Sensor, judged: int = 100
) -> pd.DataFrame:
    """A row of mean, low and high for each measure. A thread is the texts of its comments.

    All but the count of words look at each comment's first 15 words. At most `judged` comments are labelled.
    """
    lengths = [[len(words(text)) for text in thread] for thread in threads if thread]
    threads = [[" ".join(text.split()[:FIRST_WORDS]) for text in thread] for thread in threads]
    texts = [text for thread in threads for text in thread]
    within = [similarities(t, embeddings)[np.triu_indices(len(t), 1)].mean() for t in threads if len(t) > 1]
    labels = label(dice("judged").sample(texts, min(judged, len(texts))), judge)
    rows = {
        "similarity within a thread": mean_interval(within, bounds=(-1, 1)),
        "distinct words": distinct(texts, 1),
        "distinct word pairs": distinct(texts, 2),
        "words in a comment": mean_interval([np.mean(counts) for counts in lengths], bounds=(0, np.inf)),
        "agrees (model-labelled)": proportion([name == "agrees" for name in labels]),
        "disagrees (model-labelled)": proportion([name == "disagrees" for name in labels]),
    }
    return pd.DataFrame(rows, index=list(Interval._fields)).T


def label(texts: Sequence[str], judge: Sensor) -> list[str]:
    """Model labels, from the text alone: the claim that it most entails, or `other` if it entails none."""
    verdicts = iter(judge.entail([(text, claim) for text in texts for claim in CLAIMS.values()]))
    best = [max((next(verdicts)["entailment"], name) for name in CLAIMS) for _ in texts]
    return [name if chance >= 0.5 else "other" for chance, name in best]


def distinct(texts: Sequence[str], n: int) -> Interval:
    """The share of distinct n-grams in 100 samples of equal size, as it falls when text grows, with its range."""
    if sum(len(words(text)) for text in texts) < SAMPLE:
        return UNKNOWN
    shares = []
    for replicate in range(100):
        sample, room = [], SAMPLE
        for text in dice("sample", replicate).sample(list(texts), len(texts)):
            sample.append(" ".join(words(text)[:room]))
            if (room := room - len(words(text))) <= 0:
                break
        shares.append(distinct_share(sample, n))
    return Interval(float(np.mean(shares)), *np.percentile(shares, [2.5, 97.5]).tolist())


def peoples_threads(embedder: str, judge: str) -> pd.DataFrame | None:
    """`measure_threads` of threads that people wrote, or None if those were measured with other models."""
    stored = json.loads(PEOPLE.read_text(encoding="utf-8"))
    return pd.DataFrame(stored["measures"]).T if (stored["embedder"], stored["judge"]) == (embedder, judge) else None


def threads_of(forum: Forum) -> list[list[str]]:
    """The texts of the comments under each post."""
    return [[comment.text for comment in forum.thread(post)] for post in forum.posts]


def nearness_to_parent(forum: Forum) -> Interval:
    """How much more a comment resembles the message that it answers than it does other threads' messages.

    Messages by its own author are left out, and each author counts once.
    """
    if not forum.comments:
        return UNKNOWN
    cosines = similarities([message.text for message in forum.messages], forum.embeddings)
    authors = np.array([message.author for message in forum.messages])
    threads = np.array([message.post_id or message.id for message in forum.messages])
    gaps = []
    for comment in forum.comments:
        row, elsewhere = cosines[comment.id - 1], (threads != comment.post_id) & (authors != comment.author)
        gaps.append(row[forum.parent(comment).id - 1] - row[elsewhere].mean() if elsewhere.any() else np.nan)
    return mean_interval(gaps, [comment.author for comment in forum.comments], bounds=(-2, 2))
