"""Wrong answers fail, other right answers pass, and a hint gives no value away."""

import ast
import copy
import math
import shutil
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell

from helpers.course.cases import CASES
from helpers.course.exercises import INPUTS, fault
from helpers.course.sources import EXERCISES, sources
from helpers.errors import InputError
from tests.conftest import flaneur

EVERY = [pytest.param(name, case, id=case.function.__name__) for name, cases in CASES.items() for case in cases]


def solved(exercise):
    return {case.function.__name__: case.function for case in CASES[exercise]}


@pytest.mark.parametrize("number", sources())
def test_every_function_that_a_student_writes_is_checked(number):
    source = sources()[number]
    written = [
        node.name
        for node in ast.parse(source.lesson).body
        if isinstance(node, ast.FunctionDef) and "# BEGIN SOLUTION" in ast.get_source_segment(source.lesson, node)
    ]
    assert {case.function.__name__ for cases in source.exercises.values() for case in cases} == set(written)


@pytest.mark.parametrize(("exercise", "case"), EVERY)
def test_each_of_several_mutants_fails_with_its_own_hint(exercise, case):
    name = case.function.__name__
    for seed in range(INPUTS):
        assert case.function(*case.arguments(Random(seed))) is not None
    assert len(case.mistakes) >= 3
    for right, wrong, hint in case.mistakes:
        mutant = sources()[exercise[:2]].mutant(right, wrong)[name]
        assert fault(exercise, solved(exercise) | {name: mutant}).startswith(hint), (right, wrong)


SWAPS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.Pow: ast.Mult}
SWAPS |= {ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd, ast.Mod: ast.Add, ast.FloorDiv: ast.Mod}


@pytest.mark.parametrize(("exercise", "case"), EVERY)
def test_no_operator_of_a_solution_can_be_swapped_unnoticed(exercise, case):
    """These mutants did not shape the inputs."""
    name, lesson = case.function.__name__, sources()[exercise[:2]].lesson
    function = next(node for node in ast.parse(lesson).body if getattr(node, "name", "") == name)
    for i, node in enumerate(ast.walk(function)):
        if isinstance(node, ast.BinOp):
            mutant = copy.deepcopy(function)
            list(ast.walk(mutant))[i].op = SWAPS[type(node.op)]()
            exec(lesson + "\n" + ast.unparse(mutant), namespace := {})
            equivalent = "(target - yaw - 180) % 360" in ast.unparse(mutant)
            assert equivalent or fault(exercise, namespace), ast.unparse(mutant)


def by_quadrant(heading, bearing):
    turn = (bearing - heading) % 360
    return "forward" if turn <= 45 or turn >= 315 else "right" if turn < 135 else "back" if turn <= 225 else "left"


@pytest.mark.parametrize(
    ("exercise", "name", "function"),
    [
        (
            "01.2",
            "relevance",
            lambda ms, q: np.array([np.dot(m["vector"], q) / math.hypot(*m["vector"]) for m in ms]) / np.linalg.norm(q),
        ),
        ("02.1", "direction", by_quadrant),
        ("04.2", "p_value", lambda observed, shuffled: np.mean(np.array([observed, *shuffled]) >= observed)),
        ("05.2", "scene_share", lambda table: pd.DataFrame(table).mean().var(ddof=0) / np.var(table)),
        ("08.1", "angle", lambda a, b: math.acos(2 * np.dot(a, b) ** 2 - 1)),
    ],
)
def test_another_right_answer_passes(exercise, name, function):
    assert fault(exercise, {name: function}) == ""


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (lambda chances: None, "`return` missing"),
        (lambda chances: 1 / 0, "raised ZeroDivisionError"),
        (lambda chances: pd.DataFrame([chances]), "wrong on 100 of 100"),
        (lambda chances: print("my note") or 0, "printed my note"),
    ],
)
def test_any_result_gets_a_message_and_no_flood_of_prints(function, said, capsys):
    assert said in fault("05.1", {"expected": function}) and not capsys.readouterr().out


def test_an_unknown_exercise_is_named():
    with pytest.raises(InputError, match=r"no exercise '04\.9'"):
        fault("04.9", {})


def test_a_hint_stands_alone_with_its_input_and_without_the_right_value(capsys):
    shell = InteractiveShell()
    result = shell.run_cell(
        "from helpers.course.exercises import check\n"
        "expected = lambda chances: max(chances, key=chances.get)\ncheck('05.1', globals())"
    )
    shown = capsys.readouterr().out
    assert isinstance(result.error_in_exec, AssertionError) and "Traceback" not in shown
    assert shown.startswith("Exercise 05.1: That is the likeliest point")
    right = eval(shown.splitlines()[2].strip(), solved("05.1"))
    assert f"{right:.10f}"[:4] not in shown


def test_one_notebook_is_graded(capsys):
    shutil.copy(EXERCISES / "solutions" / "04_synthetic_runs_solutions.ipynb", "ann.ipynb")
    Path("ann.ipynb").write_bytes(Path("ann.ipynb").read_bytes().replace(b"ours & theirs", b"ours ^ theirs"))
    assert flaneur("grade", "ann.ipynb") == 0 and "ann passes 1 of 2" in capsys.readouterr().out
    assert pd.read_csv("grades.csv").iloc[0, :5].tolist() == ["ann", 1, 2, 0, 1]
    assert flaneur("grade", "nobody.ipynb") == flaneur("grade", "ann.ipynb", "--out", "ann.ipynb") == 2
