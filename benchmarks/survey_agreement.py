"""Notebook 10's agents beside the published answers of GPT-4.1-mini, and what the order of a scale does to them.

python -m benchmarks.survey_agreement FOLDER

The folder holds gpt41mini_demographics.csv and gpt41mini_full_persona.csv of Twin-2K-500. Every call replays.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from helpers import from_notebook, start, survey
from helpers.survey.measures import chances

PUBLISHED = {"demographics": "gpt41mini_demographics.csv", "full profile": "gpt41mini_full_persona.csv"}
SAMPLE, DRAWS = 100, 200


def one_draw(answers: pd.DataFrame, questions: list[survey.Question], rng: np.random.Generator) -> pd.DataFrame:
    """A single answer to each question, as GPT-4.1-mini gave."""
    totals = {question.id: table.cumsum(axis=1) for question, table in chances(answers, questions)}
    return pd.DataFrame(
        {name: 1 + t.iloc[:, :-1].lt(rng.random(len(t)), axis=0).sum(axis=1) for name, t in totals.items()}
    )


def from_one_end(answers: pd.DataFrame, turned: bool | pd.Series) -> pd.DataFrame:
    """The answers as they were with the scale reversed, or not."""
    return answers.assign(probability=answers["probability"] + answers["by_order"] * (turned - 0.5))


def main(folder: str, scratch: str) -> None:
    study, questions = start("survey_agreement", mode="replay", out=scratch), survey.read_questions("twin2k")[:10]
    everyone, rng = survey.read_people("twin2k", questions), np.random.default_rng(0)
    poll = [question for question in questions if not question.known]
    theirs = survey.scores(everyone.answers, poll)
    for condition, file in PUBLISHED.items():
        answers = survey.ask(from_notebook("10").agents_of(study, everyone.sample(SAMPLE), condition), poll)
        ours = survey.scores(answers, poll)
        drawn = np.mean([survey.correlations(one_draw(answers, poll, rng), theirs).mean() for _ in range(DRAWS)])
        likeliest = pd.DataFrame({q.id: table.idxmax(axis=1).map(q.value) for q, table in chances(answers, poll)})
        gpt = pd.read_csv(Path(folder, file), index_col="TWIN_ID").rename("Person {}".format)
        gpt = pd.DataFrame({q.id: pd.to_numeric(gpt[q.column], errors="coerce") for q in poll})
        print(
            f"{condition}: expected {survey.agreement(ours, theirs)}, likeliest {survey.agreement(likeliest, theirs)}, "
            f"one draw {drawn:.2f}. GPT-4.1-mini: {survey.agreement(gpt.reindex(ours.index), theirs)} on the same "
            f"people, {survey.correlations(gpt, theirs).mean():.2f} on all"
        )
        every_other = pd.Series(pd.factorize(answers["agent"])[0] % 2 == 1)
        forward, backward, mixed = (survey.scores(from_one_end(answers, t), poll) for t in (False, True, every_other))
        r = ", ".join(f"{survey.correlations(table, theirs).mean():.2f}" for table in (forward, backward, mixed))
        shifts = (backward - forward).mean().round(2).tolist()
        print(f"  from the first end, the last, and half each: {r}. The reversal moves the means by {shifts}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as out:
        main(sys.argv[1], out)
