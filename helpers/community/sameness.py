"""How alike a forum's comments are. The same code measures agents' threads and people's."""

from collections.abc import Sequence

from helpers.chance import dice
from helpers.models import Sensor
from helpers.report.wording import distinct_share, words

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
