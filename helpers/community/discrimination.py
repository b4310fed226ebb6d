"""Can agents' replies be told from people's? A classifier tries, and so may a class."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from string import Template

import numpy as np

from helpers.chance import dice
from helpers.report import Interval
from helpers.report.stats import RESAMPLES, UNKNOWN
from helpers.report.wording import ngrams, words

WORDS = 25  # the most of a reply that is judged
FEWEST_PAIRS, FOLDS, REPEATS = 20, 5, 3
RUN, SENTENCE = 6, 4  # so many words in a row, or a whole sentence of so many, are a copy
GUESSES = 20
PAGE = Path(__file__).parent / "guess.html"


def same_length(one: str, other: str) -> tuple[str, str]:
    """Both texts cut to as many words, and without a last mark, so that neither length nor ending tells them apart."""
    count = min(WORDS, len(one.split()), len(other.split()))
    first, second = (" ".join(text.split()[:count]).rstrip(".,;:!?…") for text in (one, other))
    return first, second


def told_apart(pairs: Sequence[tuple[str, str]], seed: int = 0) -> Interval:
    """How well a classifier tells the first of each pair from the second, as an AUC: 0.5 is a guess, and 1 is always.

        told_apart([(agents_reply, persons_reply), ...])  # each pair answers one post

    It is a logistic regression on words, pairs of words and runs of letters, and judges only pairs that it has not
    learnt from. The interval is over pairs. Under 20 pairs give no figure.
    """
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import RepeatedKFold
    from sklearn.pipeline import make_union

    cut = [both for pair in pairs if all(both := same_length(*pair))]
    if len(cut) < FEWEST_PAIRS:
        return UNKNOWN
    by_words = TfidfVectorizer(token_pattern=r"\w+|\S", ngram_range=(1, 2), sublinear_tf=True)
    by_letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), lowercase=False, sublinear_tf=True)
    features = make_union(by_words, by_letters).fit_transform([text for pair in cut for text in pair])
    rows = np.arange(2 * len(cut)).reshape(-1, 2)
    scores = np.zeros(rows.shape)
    for learnt, judged in RepeatedKFold(n_splits=FOLDS, n_repeats=REPEATS, random_state=seed % 2**32).split(rows):
        classifier = LogisticRegression().fit(features[rows[learnt].ravel()], [1, 0] * len(learnt))
        scores[judged] += classifier.decision_function(features[rows[judged].ravel()]).reshape(-1, 2)

    wins = (np.sign((scores[:, :1] - scores[:, 1]).round(9)) + 1) / 2
    shares = np.random.default_rng(0).multinomial(len(cut), [1 / len(cut)] * len(cut), RESAMPLES) / len(cut)
    # Each pair also taught the classifier that judged the others, which doubles the variance where there is no signal.
    auc, reach = float(wins.mean()), 1.96 * float(np.sqrt(2 * (shares @ wins * shares).sum(axis=1).var()))
    return Interval(auc, max(0.0, auc - reach), min(1.0, auc + reach))


def phrases(texts: Iterable[str]) -> set[tuple[str, ...]]:
    """What would be a copy: a text copies others if the two share one of their `phrases`."""
    found = set()
    for text in texts:
        found.update(ngrams(text, RUN))
        sentences = (tuple(words(sentence)) for sentence in re.split(r"[.!?\n]", text))
        found.update(sentence for sentence in sentences if SENTENCE <= len(sentence) < RUN)
    return found


def guessing_page(cases: Sequence[tuple[str, str, str]], model: str, seed: int = 0) -> str:
    """One HTML file, on which a class guesses which reply is the person's. A case is a post, their reply and ours."""
    rng, articles = dice(seed, "guess"), []
    for post, theirs, ours in rng.sample(list(cases), min(GUESSES, len(cases))):
        replies = list(zip(same_length(theirs, ours), ("person", "model"), strict=True))
        buttons = [f"<button data-by='{by}'>{escape(text)} …</button>" for text, by in rng.sample(replies, 2)]
        articles.append(f"<article><p>{escape(post)}</p>{''.join(buttons)}<p role='status'></p></article>")
    return Template(PAGE.read_text(encoding="utf-8")).substitute(model=escape(model), articles="\n".join(articles))
