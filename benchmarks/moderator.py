"""The moderator against people's labels.

python -m benchmarks.moderator COMMENTS.csv [EACH] [MODEL]

The file has the columns `text` and `uncivil` (0 or 1), thread by thread; docs/data-and-credits.md names its source.
Its first 260 rows shaped the prompt, so the sample is drawn from row 300 on. The first 100 drawn of each label shaped
the cut, and are passed over. Then come EACH uncivil and EACH civil ones, cut to 30 words. None advertises.
They are checked twice: without the forum's goal, and with it.
"""

import sys

import numpy as np
import pandas as pd

from helpers import load_model
from helpers.chance import dice
from helpers.community import check_rules
from helpers.models.loading import MODEL
from helpers.report import Interval, proportion

UNSEEN, SEEN, WORDS = 300, 100, 30
CIVIL, UNBROKEN = "Be civil.", "No advertising."
GOAL = "To report and discuss the bugs and features of a piece of software."


def auc(uncivil: np.ndarray, civil: np.ndarray) -> Interval:
    """How often an uncivil comment ranks above a civil one, with a bootstrap interval."""
    wins = (np.sign(uncivil[:, None] - civil) + 1) / 2
    rng = np.random.default_rng(0)
    draws = [wins[np.ix_(*(rng.integers(n, size=n) for n in wins.shape))].mean() for _ in range(2000)]
    return Interval(wins.mean(), *np.percentile(draws, [2.5, 97.5]))


def main(source: str, each: str = "100", name: str = MODEL) -> None:
    comments, model = pd.read_csv(source)[UNSEEN:], load_model(name)
    pools = {label: list(comments.loc[comments["uncivil"] == label, "text"]) for label in (0, 1)}
    for pool in pools.values():
        dice("moderator").shuffle(pool)
    for goal, rules in {GOAL: [CIVIL], "": [CIVIL, UNBROKEN]}.items():
        tables = []
        for label, pool in pools.items():
            texts = [" ".join(text.split()[:WORDS]) for text in pool[SEEN : SEEN + int(each)]]
            tables.append(check_rules(model, texts, rules, goal).assign(uncivil=label))
        table = pd.concat(tables)
        civil, uncivil = (rows for _, rows in table[table["rule"] == CIVIL].groupby("uncivil"))
        print(f"Goal: {goal or 'none'}")
        print(f"AUC for {CIVIL!r}: {auc(uncivil['chance'].to_numpy(), civil['chance'].to_numpy())}")
        for (rule, label), rows in table.groupby(["rule", "uncivil"]):
            kind = "uncivil" if label else "civil"
            print(f"{rule!r} flags {rows['flagged'].sum()} of {len(rows)} {kind}: {proportion(rows['flagged']):.0%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
