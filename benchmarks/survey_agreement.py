"""Notebook 10's agents beside the published answers of GPT-4.1-mini, and on a survey that shaped nothing.

python -m benchmarks.survey_agreement FOLDER

The folder holds gpt41mini_demographics.csv and gpt41mini_full_persona.csv of Twin-2K-500. The first part replays.
The second asks 50 other respondents five of the policies in other words, live.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from helpers import start, survey
from helpers.survey.measures import chances

PUBLISHED = {"demographics": "gpt41mini_demographics.csv", "full profile": "gpt41mini_full_persona.csv"}
SAMPLE, OTHERS, DRAWS = 60, 50, 200
AGREEING = ["disagree a lot", "disagree a little", "unsure", "agree a little", "agree a lot"]
CLAIMS = {
    2: "Two fifths of new clean energy money should go to poor areas.",
    4: "The government should insure everybody's health.",
    6: "People living here without papers should be able to earn citizenship.",
    8: "The very rich should pay a tax on what they own.",
    10: "Retirees should get vouchers for private insurance rather than ordinary Medicare.",
}


def one_draw(answers: pd.DataFrame, questions: list[survey.Question], rng: np.random.Generator) -> pd.DataFrame:
    """A single answer to each question, as GPT-4.1-mini gave."""
    totals = {question.id: chances(answers, question).cumsum(axis=1) for question in questions}
    return pd.DataFrame(
        {name: 1 + t.iloc[:, :-1].lt(rng.random(len(t)), axis=0).sum(axis=1) for name, t in totals.items()}
    )


def main(folder: str, scratch: str) -> None:
    study, poll = start("survey_agreement", out=scratch), survey.read_questions("twin2k")[:10]
    everyone, rng = survey.read_people("twin2k", poll), np.random.default_rng(0)
    theirs = survey.scores(everyone.answers, poll)
    for condition, file in PUBLISHED.items():
        answers = survey.ask(study.agents(everyone.sample(SAMPLE).cast(condition)), poll)
        ours = survey.scores(answers, poll)
        drawn = np.mean([survey.correlations(one_draw(answers, poll, rng), theirs).mean() for _ in range(DRAWS)])
        likeliest = pd.DataFrame({q.id: chances(answers, q).idxmax(axis=1).map(q.value) for q in poll})
        gpt = pd.read_csv(Path(folder, file), index_col="TWIN_ID").rename("Person {}".format)
        gpt = pd.DataFrame({q.id: pd.to_numeric(gpt[q.column], errors="coerce") for q in poll})
        print(
            f"{condition}: expected {survey.agreement(ours, theirs)}, likeliest {survey.agreement(likeliest, theirs)}, "
            f"one draw {drawn:.2f}. GPT-4.1-mini: {survey.agreement(gpt.reindex(ours.index), theirs)} on the same "
            f"people, {survey.correlations(gpt, theirs).mean():.2f} on all",
            flush=True,
        )

    claims = [
        survey.Question(
            id=str(n), column=poll[n - 1].column, text=f"Do you agree? {claim}", options=AGREEING, ordered=True
        )
        for n, claim in CLAIMS.items()
    ]
    others = survey.read_people("twin2k", claims).sample(SAMPLE + OTHERS)
    answers = survey.ask(study.agents(replace(others, personas=others.personas[SAMPLE:]).cast("demographics")), claims)
    print(f"another survey: {survey.agreement(survey.scores(answers, claims), survey.scores(others.answers, claims))}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as out:
        main(sys.argv[1], out)
