"""Can notebook 06's members be told from people? They answer 100 real posts, after each kind of sample.

python -m benchmarks.stand_ins THREADS.jsonl COMMENTS.csv

The files are those of `forum_reference` and `moderator`. The GitHub comments are in order but name no thread, so each
counts as a post, and the next as its reply.
"""

import json
import sys
import tempfile
from pathlib import Path

import pandas as pd

from helpers import community as c
from helpers import from_notebook, start

SAMPLES, POSTS = 4, 100
SEEN = {"Bicycles Meta": 100, "GitHub": 0}  # the first so many posts shaped the page, and are passed over


def bicycles(path: str) -> pd.DataFrame:
    rows = []
    for number, thread in enumerate(map(json.loads, Path(path).read_text(encoding="utf-8").splitlines())):
        rows.append((number, thread["question"]["author"], f"{thread['title']}\n{thread['question']['text']}"))
        rows += [(number, reply["author"], reply["text"]) for reply in thread["replies"]]
    return pd.DataFrame(rows, columns=["thread", "author", "text"])


def github(path: str) -> pd.DataFrame:
    comments = pd.read_csv(path)
    return comments.assign(thread=comments.index // 3)[["thread", "text"]]


def main(threads: str, comments: str, scratch: str) -> None:
    study, notebook = start("stand_ins", out=scratch), from_notebook("06")
    members = [study.agent()]  # the page says nothing of the member
    for forum, table in {"Bicycles Meta": bicycles(threads), "GitHub": github(comments)}.items():
        table.to_csv(file := Path(scratch, "threads.csv"), index=False)
        theirs, posts = notebook.set_apart(c.read_threads(file), SAMPLES, SEEN[forum] + POSTS, seed=0)
        posts = posts[SEEN[forum] :]
        print(f"{forum}, other people: {c.told_apart([t.replies[:2] for t in posts if len(t.replies) > 1])}")
        for whose, samples in {"its own": theirs, "our": notebook.OUR_SAMPLES}.items():
            replies = notebook.stand_in(members, posts, samples)
            pairs = [(text, thread.replies[0]) for thread, text in replies.items() if thread.replies]
            print(f"{forum}, after {whose} samples: {c.told_apart(pairs)} on {len(pairs)} posts", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as out:
        main(sys.argv[1], sys.argv[2], out)
