"""Compute data/forum_reference_short.json: how alike the replies in people's threads are, in their first 15 words.

python -m benchmarks.forum_reference THREADS.jsonl

Each line of the file is a thread with a list `replies`, each of which has a `text`.
"""

import json
import sys
from pathlib import Path

from helpers import paths
from helpers.community.measures import PEOPLE, measure_threads
from helpers.models import load_embeddings, load_sensor
from helpers.models.loading import EMBEDDER

JUDGE = "facebook/bart-large-mnli"
REPLIES = 5  # the first of each thread: about as many as a simulated thread has


def main(source: str) -> None:
    records = map(json.loads, Path(source).read_text(encoding="utf-8").splitlines())
    threads = [[reply["text"] for reply in record["replies"][:REPLIES] if reply["text"].strip()] for record in records]
    threads = [thread for thread in threads if len(thread) > 1]
    table = measure_threads(threads, load_embeddings(), load_sensor(JUDGE, "entail")).round(4)
    about = {"format": 1, "source": "Bicycles Meta Stack Exchange (CC BY-SA)", "threads": len(threads)}
    about |= {"replies": sum(map(len, threads)), "embedder": EMBEDDER, "judge": JUDGE}
    paths.write_whole(PEOPLE, json.dumps(about | {"measures": table.T.to_dict()}, indent=1) + "\n")
    print(table)


if __name__ == "__main__":
    main(*sys.argv[1:])
