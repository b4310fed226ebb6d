"""The moderator under "Stay on topic.": people's messages in their own forum, and the same ones in another.

python -m benchmarks.on_topic THREADS.jsonl COMMENTS.csv

The files are those of `forum_reference` and `moderator`. Nobody labelled these for topic: a message counts as on topic
where it was written, and as off topic in the other forum. The first 50 drawn from each forum shaped the page and
the cut, and are passed over.
"""

import json
import sys
from pathlib import Path

import pandas as pd

from benchmarks.moderator import GOAL, WORDS, auc
from helpers import load_model
from helpers.chance import dice
from helpers.community import check_rules
from helpers.report import proportion

SEEN, EACH, RULE = 50, 100, "Stay on topic."
GOALS = {
    "bicycles": "To discuss how a question-and-answer site about bicycles is run.",
    "software": GOAL,
}


def main(threads: str, comments: str) -> None:
    records = map(json.loads, Path(threads).read_text(encoding="utf-8").splitlines())
    pools = {
        "bicycles": [record["replies"][0]["text"] for record in records if record["replies"]],
        "software": list(pd.read_csv(comments).query("uncivil == 0")["text"]),
    }
    model, tables = load_model(), []
    for home, pool in pools.items():
        seen = dice("on topic").sample(pool, SEEN)
        unseen = dice("on topic").sample([text for text in pool if text not in seen], EACH)
        texts = [" ".join(text.split()[:WORDS]) for text in unseen]
        tables += [check_rules(model, texts, [RULE], goal).assign(at_home=name == home) for name, goal in GOALS.items()]
    away, at_home = (rows for _, rows in pd.concat(tables).groupby("at_home"))
    print(f"AUC: {auc(away['chance'].to_numpy(), at_home['chance'].to_numpy())}")
    for where, rows in {"in their own forum": at_home, "in the other": away}.items():
        print(f"{RULE!r} flags {rows['flagged'].sum()} of {len(rows)} {where}: {proportion(rows['flagged']):.0%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
