"""The first live call of a run whose journal holds 2,000,000 calls, and opening 20 MB of recordings. Needs 1.2 GB."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from benchmarks import timed
from helpers.chance import digest
from helpers.models import Journal
from helpers.models.entries import line_of
from tests.scripted import scripted

CALLS = 2_000_000


def fill(file: Path, calls: int) -> None:
    """Lines of about the size that the notebooks write."""
    ask = {"verb": "choose", "system": "You are Ada Vik. " * 10, "text": "Is this street safe? " * 8}
    entry = {"format": 1, "key": "KEY", "model": "scripted", "ask": ask, "answer": {"no": 0.4, "yes": 0.6}}
    line = line_of(entry | {"method": "scripted", "tokens": [81, 0]})
    with file.open("wb") as stream:
        stream.writelines(line.replace(b"KEY", digest(i).encode()) for i in range(calls))


def first_call() -> None:
    """In a process of its own, as a run is: seconds, and the MB by which memory grew at its peak."""
    import resource

    before = psutil.Process().memory_info().rss
    seconds = timed(lambda: scripted(journal=Journal()).write(f"A new question, {os.getpid()}"))[0]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps([seconds, (peak - before) / 1e6, peak / 1e6]))


def measure(label: str, **environment: str) -> None:
    command = [sys.executable, "-m", "benchmarks.journal", "first-call"]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)
    seconds, grown, peak = json.loads(done.stdout)
    print(f"{label}: {seconds:.2f} s and {grown:.0f} MB, of the process's {peak:.0f} MB")


if __name__ == "__main__" and sys.argv[1:]:
    first_call()
elif __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        measure("an empty journal", FLANEUR_CACHE=cache)
        fill(Path(cache) / "shared.jsonl", 40_000)
        measure("20 MB more of recordings", FLANEUR_CACHE=cache, FLANEUR_RECORDINGS=f"{cache}/shared.jsonl")
        fill(Path(cache) / "journal.jsonl", CALLS)
        measure(f"{CALLS:,} calls, with the index still to be made", FLANEUR_CACHE=cache)
        measure(f"{CALLS:,} calls", FLANEUR_CACHE=cache)
