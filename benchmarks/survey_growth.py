"""2,000 respondents by 100 questions on a scripted model, through a real journal: our own time and memory.

python -m benchmarks.survey_growth [RESPONDENTS]

It reads a table of their answers, asks every scale from both ends, and scores the agents against their people.
"""

import os
import resource
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from helpers import start, survey
from helpers.models import Journal, Model
from helpers.models.calls import Call, Reply

QUESTIONS = 100
SCALE = ["strongly against", "against", "neutral", "in favor", "strongly in favor"]


class Instant:
    """It takes next to no time, so all that is measured is ours."""

    def answer(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        chances = np.random.default_rng(0).dirichlet(np.ones(len(SCALE)), len(calls)).round(5).tolist()
        for i, own in enumerate(chances):
            yield i, Reply(dict(zip(SCALE, own, strict=True)), "scripted")


def write_people(file: Path, count: int) -> None:
    rng = np.random.default_rng(0)
    answers = {f"q{i}": rng.integers(1, len(SCALE) + 1, count) for i in range(QUESTIONS)}
    towns = [f"Town {i // 70}" for i in range(count)]  # with the age, so that no two agents share a prompt
    facts = {"age": 18 + np.arange(count) % 70, "town": towns, "party": rng.choice(["Red", "Blue"], count)}
    pd.DataFrame(facts | answers).to_csv(file, index=False)


def main(count: int, scratch: Path) -> None:
    os.environ["FLANEUR_CACHE"] = str(scratch)
    write_people(scratch / "people.csv", count)
    study = start("growth", model=Model("scripted", Instant, Journal()), embedder="blind", out=str(scratch))
    questions = [survey.Question(id=f"q{i}", text=f"Plan {i}?", options=SCALE, ordered=True) for i in range(QUESTIONS)]
    began = time.process_time()

    def done(step: str) -> None:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        print(f"{step}: {time.process_time() - began:.1f} s so far, and {peak:.0f} MB at the most", flush=True)

    people = survey.read_people(scratch / "people.csv", questions)
    done("read")
    answers = survey.ask(study.agents(people.cast("demographics")), questions)
    done("asked")
    survey.agreement(survey.scores(answers, questions), survey.scores(people.answers, questions))
    survey.distances(answers, people.answers, questions)
    done("scored")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(int(sys.argv[1]) if sys.argv[1:] else 2000, Path(folder))
