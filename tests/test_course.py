import json
from pathlib import Path

import pandas as pd
import pytest

from helpers.course import CHECKS, is_fit, run_check
from helpers.course.build import EXERCISES, versions
from helpers.course.cases import CASES
from helpers.course.exercises import fault
from helpers.course.grading import opened
from tests.conftest import flaneur
from tests.scripted import scripted

SOLVED = EXERCISES / "solutions" / "01_memory_stream_solutions.ipynb"


def faults(path, *replacement):
    code, exercises = opened(path)
    source = "\n".join(cell for cell in code if not cell.startswith("check("))
    assert not replacement or replacement[0] in source
    exec(source.replace(*replacement) if replacement else source, namespace := {})
    return {name: fault(name, namespace) for name in exercises}


def test_the_notebooks_match_their_source():
    assert set(versions()) == {*EXERCISES.glob("*.ipynb"), *EXERCISES.glob("solutions/*.ipynb")}
    assert all(path.read_text(encoding="utf-8") == text for path, text in versions().items())


def test_every_solution_passes_and_every_untouched_exercise_fails():
    solved = {k: v for path in EXERCISES.glob("solutions/*.ipynb") for k, v in faults(path).items()}
    untouched = {k: v for path in EXERCISES.glob("*.ipynb") for k, v in faults(path).items()}
    assert solved == dict.fromkeys(CASES, "") and set(untouched) == set(CASES)
    assert all("not written yet" in why for why in untouched.values())


@pytest.mark.parametrize(
    ("right", "wrong", "exercise", "named"),
    [
        ('newest - memory["accessed"]', 'memory["accessed"]', "01.1", "inverted"),
        ("scale(importance(memories))", "importance(memories)", "01.3", "not scaled"),
        ("(value - low) / (high - low) if high > low else 0.5", "value", "01.3", "not scaled"),
        ("0.5 * important + 3 * relevant", "3 * important + 0.5 * relevant", "01.3", "swapped"),
        ("-pair[0]", "pair[0]", "01.3", "worst"),
    ],
)
def test_a_check_names_the_likely_mistake(right, wrong, exercise, named):
    assert named in faults(SOLVED, right, wrong)[exercise]


def test_grading_survives_broken_and_endless_submissions():
    solved = SOLVED.read_text(encoding="utf-8")
    blank = json.loads((EXERCISES / "01_memory_stream_exercises.ipynb").read_text(encoding="utf-8"))
    blank["cells"] = [cell for cell in blank["cells"] if "check(" not in "".join(cell["source"])]
    submissions = {
        "=ann/work.ipynb": solved,
        "bo.ipynb": json.dumps(blank),
        "cy.ipynb": "{torn",
        "di.ipynb": solved.replace("best = retrieve", "import time; time.sleep(999)\\n    best = retrieve"),
        "ed.ipynb": solved.replace("import math", "import os; os._exit(1)"),
    }
    for name, text in submissions.items():
        Path("class", name).parent.mkdir(parents=True, exist_ok=True)
        Path("class", name).write_text(text, encoding="utf-8")
    assert flaneur("grade", "class", "--timeout", 12) == 0
    grades = pd.read_csv("grades.csv", index_col="student")
    assert grades["passed"].to_dict() == {"'=ann": 4, "bo": 0, "cy": 0, "di": 3, "ed": 0} and set(grades["total"]) == {
        4
    }
    assert "timed out" in grades.loc["di", "notes"]


@pytest.mark.parametrize(
    "rule", [lambda call: None, lambda call: dict.fromkeys(call.settings.get("options", []), 1) or "Yes."]
)
def test_a_model_that_ignores_its_prompt_is_unfit(rule):
    results = pd.DataFrame([run_check(check, scripted(rule)) for check in CHECKS])
    assert not is_fit(results) and not results.loc[results["essential"], "passed"].any()
