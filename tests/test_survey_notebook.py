"""Notebook 10 without its respondents, and on a user's own files."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import paths
from tests.conftest import flaneur, hosted

FOLDER = Path("runs/10_survey")
CASES = Path(__file__).parent / "cases" / "survey"
QUESTIONS = [
    {"id": "bus", "text": "Do you take the bus?", "options": ["never", "sometimes", "often"], "ordered": True},
    {"id": "pet", "text": "Which pet is <b>best</b>?", "options": ["cat", "=dog", "fish"]},
    {"id": "rent", "text": "What rent is fair?", "low": 200, "high": 3000},
    {"id": "why", "text": "Why do you live here?"},
]


@pytest.fixture(autouse=True)
def one_seed_for_each_control(monkeypatch):
    monkeypatch.setenv("FLANEUR_CONTROL_SEEDS", "1")


def test_without_the_respondents_it_says_so_once_and_replays_the_experiments():
    assert flaneur("run", "10", mode="replay") == 0
    outputs = [
        o for cell in json.loads((FOLDER / "10_survey.ipynb").read_text())["cells"] for o in cell.get("outputs", [])
    ]
    assert sum("cannot be downloaded" in str(output) for output in outputs) == 1
    answers, effects = (pd.read_csv(FOLDER / f"{name}.csv") for name in ("answers", "effects"))
    assert answers["agent"].nunique() == 6 and answers["question"].nunique() == 6
    assert effects.query("condition == 'people'")["mean"].round(2).tolist() == [0.99, 0.95, -4.25]


def test_the_recording_holds_no_respondents_prompt():
    lines = (paths.DATA / "recordings" / "10_survey.jsonl").read_text().splitlines()
    asks = [json.loads(line)["ask"] for line in lines]
    assert len(asks) > 2000 and not any("system" in ask or "Where do you stand" in str(ask) for ask in asks)


def test_a_qualtrics_export_runs_in_one_command_and_no_identifier_leaves_it(server):
    assert flaneur("run", "10", **hosted(server), people=CASES / "qualtrics-numbered.csv") == 0
    answers = pd.read_csv(FOLDER / "answers.csv")
    assert answers["agent"].nunique() == 12 and set(answers["question"]) == {"Q3", "Q4"}
    left = [str(server.requests), *(file.read_text() for file in FOLDER.iterdir() if file.suffix != ".png")]
    assert not any(word in text for text in left for word in ("example.org", "192.0.2", "R_0000", "2025-03"))
    assert left[0].count("Female, aged 51") and (FOLDER / "questions.yaml").exists()


def test_weights_designs_and_interviews_go_through_the_notebook():
    Path("talks").mkdir()
    Path("talks/3.txt").write_text((CASES / "interview.txt").read_text())
    factors = {"f": ["a", "b"], "g": ["c", "d"]}
    questions = [
        {"id": "tax", "text": "Do you back a fuel tax?", "options": ["Oppose", "Support"]},
        {"id": "why", "text": "Why not?", "options": ["cost", "other"], "follows": "tax", "only_if": ["Oppose"]},
        {"id": "v", "text": "Is {f} {g}?", "low": 0, "high": 5, "factors": factors},
        {"id": "p", "text": "Which?", "factors": factors, "pairs": True},
    ] + [{"id": arm, "text": f"{arm}?", "options": ["x", "y"], "experiment": "e"} for arm in "klm"]
    Path("q.json").write_text(json.dumps(questions))
    given = {"people": CASES / "weighted.csv", "questions": "q.json", "interviews": "talks"}
    assert flaneur("run", "10", model="noise", embedder="blind", **given) == 0
    means, corrected = (pd.read_csv(FOLDER / f"{name}.csv").set_index("question") for name in ("means", "corrected"))
    assert means.at["tax", "people"] == corrected.at["tax", "corrected"] == 1.1
    assert len(pd.read_csv(FOLDER / "marginal.csv").dropna()) == 4
    assert set(pd.read_csv(FOLDER / "effects.csv")["arm"]) == {"l", "m"}


@pytest.mark.parametrize(("count", "answered", "kinds"), [(24, 12, 4), (2, 0, 4), (6, 1, 1)])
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
        assert set(pd.read_csv(FOLDER / "corrected.csv")["answered"]) == {answered}
        assert pd.read_csv(FOLDER / "findings.csv")["blind"].notna().all()
