"""Notebook 10 without its respondents, and on a user's own files."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import paths
from tests.conftest import flaneur, hosted

FOLDER = Path("runs/10_survey")
QUESTIONS = [
    {"id": "bus", "text": "Do you take the bus?", "options": ["never", "sometimes", "often"], "ordered": True},
    {"id": "pet", "text": "Which pet is <b>best</b>?", "options": ["cat", "=dog", "fish"]},
    {"id": "rent", "text": "What rent is fair?", "low": 200, "high": 3000},
    {"id": "why", "text": "Why do you live here?"},
]


def test_without_the_respondents_it_says_so_once_and_replays_the_experiments():
    assert flaneur("run", "10", mode="replay") == 0
    outputs = [
        o for cell in json.loads((FOLDER / "10_survey.ipynb").read_text())["cells"] for o in cell.get("outputs", [])
    ]
    assert sum("cannot be downloaded" in str(output) for output in outputs) == 1
    answers, effects = (pd.read_csv(FOLDER / f"{name}.csv") for name in ("answers", "effects"))
    assert answers["agent"].nunique() == 30 and answers["question"].nunique() == 6
    assert effects.query("condition == 'people'")["mean"].round(2).tolist() == [0.99, 0.95, -4.25]


def test_the_recording_holds_no_prompt():
    lines = (paths.DATA / "recordings" / "10_survey.jsonl").read_text().splitlines()
    assert {tuple(json.loads(line)["ask"]) for line in lines} == {("verb", "private")}


@pytest.mark.parametrize(("count", "answered", "kinds"), [(24, 24, 4), (24, 12, 2), (2, 0, 4), (6, 1, 1)])
def test_it_runs_on_a_users_people_with_all_some_or_none_of_their_answers(count, answered, kinds, server):
    rng = np.random.default_rng(0)
    people = pd.DataFrame({"age": rng.integers(18, 80, count), "party": ["Red", "Blue"] * (count // 2)})
    people["condition"] = "well"
    given = {"bus": rng.integers(1, 4, answered), "pet": rng.choice(["cat", "fish"], answered)}
    people.join(pd.DataFrame(given | {"rent": rng.integers(200, 900, answered)})).to_csv("people.csv", index=False)
    Path("questions.json").write_text(json.dumps(QUESTIONS[:kinds]))
    assert flaneur("run", "10", **hosted(server), people="people.csv", questions="questions.json", answered=10) == 0

    answers = pd.read_csv(FOLDER / "answers.csv")
    sums = answers.groupby(["agent", "condition", "question"])["probability"].sum()
    assert len(sums) == count * 3 * kinds and np.allclose(sums, 1, atol=1e-3)
    assert set(answers["party"]) == {"Red", "Blue"} and set(answers["persona_condition"]) == {"well"}
    assert not any("Bus:" in str(body) for body in server.requests)
    if answered > 1:
        assert set(pd.read_csv(FOLDER / "corrected.csv")["answered"]) == {10 if answered == count else answered}
        assert pd.read_csv(FOLDER / "findings.csv")["blind"].notna().all()
