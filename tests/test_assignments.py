"""The exercises and assignments: solutions pass, no work earns nothing, and a wrong answer is told its mistake."""

import ast
import copy
import json
import math
import sys
import types
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from otter.nbmeta_config import NBMetadataConfig
from otter.test_files import create_test_file

from helpers import Page, paths
from helpers.course import expect
from helpers.course.handouts import MASTERS, asked_for, build, find_master, masters
from helpers.course.submissions import Student, code
from helpers.notebooks import code_cells

NAMES = [master.stem.partition("_")[0] for master in sorted(MASTERS.glob("*.ipynb"))]
PRACTICE, WEEKS = NAMES[:-4], NAMES[-4:]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    points = {name: build(find_master(name), folder / name) for name in NAMES}
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder / "a1" / "student")  # for stand_in.py
        yield types.SimpleNamespace(folder=folder, points=points)


def notebook(built, name, version):
    return built.folder / name / version / find_master(name).name


def work(built, name, version="autograder"):
    """What the grader would run, with the data files beside it."""
    for file in (built.folder / name / "student").glob("*.csv"):
        Path(file.name).write_bytes(file.read_bytes())
    cells = code(json.loads(notebook(built, name, version).read_bytes())).values()
    return "\n".join(cell for cell in cells if not cell.startswith("grader.check"))


def results(built, name, source, tests="autograder", only="*", **functions):
    exec(source, env := {})
    files = [
        create_test_file(str(f), NBMetadataConfig()) for f in (built.folder / name / tests).glob(f"tests/{only}.py")
    ]
    for file in files:
        file.run(env | functions)
    return {file.name: file for file in files}


def said(result):
    """The hints of a question, without the lines of the test that otter quotes."""
    return "\n".join(case.message.partition("Error: ")[2] for case in result.test_case_results)


@pytest.mark.parametrize("name", NAMES)
def test_the_solution_earns_full_marks_and_no_work_earns_none(built, name):
    tested, written = built.points[name]
    assert {q: r.score for q, r in results(built, name, work(built, name)).items()} == pytest.approx(tested)
    for result in results(built, name, work(built, name, "student")).values():
        assert result.score == 0 and ("not written yet" in said(result) or "first" in said(result))
    if name in WEEKS:
        assert sum(tested.values()) + sum(written.values()) == pytest.approx(100 + tested["bonus"])


@pytest.mark.parametrize("name", PRACTICE)
def test_the_exercises_in_the_checkout_are_what_their_masters_give(built, name):
    for file in (built.folder / name / "student").rglob("*.*"):
        ours = paths.NOTEBOOKS / "exercises" / file.relative_to(built.folder / name / "student")
        if file.suffix == ".ipynb":
            assert code_cells(ours) == code_cells(file)
        else:
            assert ours.read_text("utf-8") == file.read_text("utf-8")


@pytest.mark.parametrize("name", NAMES)
def test_a_handout_has_no_solution_hidden_test_or_markers_note_and_states_its_types(built, name):
    handout = "\n".join(file.read_text("utf-8") for file in (built.folder / name / "student").rglob("*.*"))
    assert not any(word in handout for word in ("SOLUTION", "_further", "For the marker"))
    for node in ast.parse(work(built, name, "student")).body:
        if isinstance(node, ast.FunctionDef) and f"{node.name}(" in asked_for(find_master(name)):
            assert node.returns and ast.unparse(node.body) == "..."


WRONG = [
    ("01", "01.1", 'newest - memory["accessed"]', 'memory["accessed"]', "inverted"),
    ("01", "01.3", "scale(importance(memories))", "importance(memories)", "not scaled"),
    ("01", "01.3", " if high > low else 0.5", "", "no spread"),
    ("01", "01.4", "{best['text']}", "{memories}", "Retrieve only the best"),
    ("01", "01.1", 'return [memory["importance"] for memory in memories]', "return {0: 1}", "not a dict"),
    ("04", "04.1", "return len(ours &", "return 100 * len(ours &", "not a percentage"),
    ("07", "07.2", "sorted(knowing)", "knowing", "not a set"),
    ("a1", "recency", ".total_seconds()", ".seconds", "leaves out its days"),
    ("a1", "importance", "10, k=0)", "10)", "`k=0`"),
    ("a1", "retrieve", "-score[memory.id]", "score[memory.id]", "the worst"),
    ("a1", "answer", "retrieve(agent, question, k, weights)", "list(agent.memory)", "only the best `k`"),
    ("a1", "interview", "question, pairs, k", "question, pairs[:0], k", "all the pairs so far"),
    ("a2", "due", 'total = 0 if memory.kind == "reflection" else total +', "total +=", "after the last reflection"),
    ("a2", "wonder", "agent.memory[-window:]", "agent.memory[:window]", "the last `window`"),
    ("a2", "conclude", ", memories=memories)", ")", "other memories than you return"),
    ("a2", "evidence", "[memory.id for memory in memories", "[i for i, memory in enumerate(memories)", "not its place"),
    ("a2", "loop", "if ids and all", "if all", "no evidence must not be kept"),
    ("a3", "day_page", "{{memories}}", "", "no place for memories"),
    ("a3", "make_plan", "plan = dict(kept)", "plan = kept", "Work on a copy"),
    ("a3", "talk", "in (first, second)", "in [second]", "Both must remember"),
    ("a3", "react", "if at <= hour})", "if at < hour})", "present hour must stay"),
    ("a3", "run_day", "plans[name] = react", "react", "Keep the plan that `react` returns"),
    ("a4", "p_value", "abs(total) >=", "total >=", "either side"),
    ("a4", "holm", " - rank)", ")", "Bonferroni"),
    ("a4", "measure", "{condition}", "", "reaches no prompt"),
    ("a4", "measure", "/ len(made)}", "/ len(made) + ('Most' in condition)}", "your code makes the effect"),
    ("a4", "measure", 'decision.answer == "hang it up"', 'decision.chances["hang it up"]', "Draw the answers"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "question", "right", "wrong", "hint"), WRONG)
def test_a_students_own_check_names_the_mistake(built, name, question, right, wrong, hint):
    assert right in work(built, name)
    result = results(built, name, work(built, name).replace(right, wrong), "student", question)[question]
    assert hint in said(result)


SWAPS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.Pow: ast.Mult}
SWAPS |= {ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd, ast.Mod: ast.Add, ast.FloorDiv: ast.Mod}


@pytest.mark.parametrize("name", PRACTICE)
def test_no_operator_of_an_exercises_solution_can_be_swapped_unnoticed(built, name):
    source = work(built, name)
    for function in (node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)):
        function.returns = None
        for argument in function.args.args:
            argument.annotation = None
        for i, node in enumerate(ast.walk(function)):
            if isinstance(node, ast.BinOp):
                mutant = copy.deepcopy(function)
                list(ast.walk(mutant))[i].op = SWAPS[type(node.op)]()
                checks = results(built, name, f"{source}\n{ast.unparse(mutant)}", "student").values()
                equivalent = "(target - yaw - 180) % 360" in ast.unparse(mutant)
                assert equivalent or not all(check.passed_all for check in checks), ast.unparse(mutant)


def answer_on_a_page(agent, question, earlier, k, weights):
    best = [hit.memory for hit in agent.memory.copy().retrieve(question, 0, k, weights=weights)]
    turns = "".join(f"Q: {q}\nA: {a}\n" for q, a in earlier)
    return agent.say(Page("\n".join(m.text for m in best) + f"\n{turns}Q: {question}\nA:"))


def measure_by_rating(people, condition):
    people.observe(condition)
    return {"mood": np.mean([rating.draw() for rating in people.rate("How do you feel?", 1, 7)])}


@pytest.mark.parametrize(
    ("name", "question", "functions"),
    [
        ("04", "04.2", {"p_value": lambda observed, shuffled: np.mean(np.array([observed, *shuffled]) >= observed)}),
        ("05", "05.2", {"scene_share": lambda table: pd.DataFrame(table).mean().var(ddof=0) / np.var(table)}),
        ("08", "08.1", {"angle": lambda a, b: math.acos(2 * np.dot(a, b) ** 2 - 1)}),
        ("a1", "answer", {"answer": answer_on_a_page}),
        ("a4", "measure", {"measure": measure_by_rating}),
    ],
)
def test_another_right_answer_passes(built, name, question, functions):
    result = results(built, name, work(built, name), only=question, **functions)[question]
    assert result.passed_all, said(result)


@pytest.mark.parametrize(
    ("got", "right", "hint"),
    [
        ({0: 0.5}, [0.5], "Give a list or tuple, not a dict"),
        ("0.5", 0.5, "Give a number, not a str"),
        (pd.DataFrame([[1]]), [1], "not a DataFrame"),
        ([2, 1], [1, 2], "not their order"),
        ([1, 1], [1, 2], "Item 1 is the first that differs. It is 1 too low"),
        ({"a": 1}, {"a": 1, "b": 2}, "should have 2"),
        (0.33, 1 / 3, "Do not round"),
        (0.8, 0.2, "1 minus"),
        (None, 1, "`return` is missing"),
    ],
)
def test_a_mistake_that_nobody_foresaw_is_still_described(got, right, hint):
    with pytest.raises(AssertionError, match=hint):
        expect({"f": lambda: got}, [("f()", right)])


def test_answers_that_are_copied_from_the_public_tests_earn_nothing(built):
    public = ast.parse((built.folder / "04/student/tests/04.1.py").read_text())
    rows = next(ast.literal_eval(n.value) for n in ast.walk(public) if isinstance(getattr(n, "value", 0), ast.List))
    table = {call: right for call, right, *_ in rows}
    overlap = {"overlap": lambda *routes: table.get(f"overlap{routes!r}", 0.5)}
    assert results(built, "04", "", "student", "04.1", **overlap)["04.1"].score == 1
    assert results(built, "04", "", "autograder", "04.1", **overlap)["04.1"].score == 0


@pytest.mark.parametrize("name", NAMES)
def test_no_lecture_or_other_assignment_passes_for_this_one(built, name):
    others = [*paths.NOTEBOOKS.glob("*.ipynb"), *(notebook(built, other, "student") for other in NAMES)]
    student = Student("Ann", works=[(0, file.name, json.loads(file.read_bytes())) for file in others])
    versions = student.versions(asked_for(find_master(name)), [asked_for(master) for master in masters()])
    assert [found for _, found, _ in versions] == [find_master(name).name]


@pytest.mark.parametrize("name", WEEKS)
def test_the_live_cells_drive_an_agent(built, name, monkeypatch):
    monkeypatch.setenv("FLANEUR_CONTROL_SEEDS", "1")
    work(built, name)
    env = {}
    for cell in code_cells(notebook(built, name, "autograder")):
        if not cell.startswith("grader"):
            exec(cell, env)
        if "max_calls =" in cell:
            env.update(seeds=2, threshold=200)
        if "import otter" in cell:
            env["parameters"] = lambda: {"model": "blind"}
            env["model"] = "blind"
    assert env["study"].findings and all(finding.controls for finding in env["study"].findings.values())


def test_the_first_cell_sets_up_colab_from_two_uploads(built, monkeypatch):
    with zipfile.ZipFile("student.zip", "w") as handout:
        handout.writestr("tests/recency.py", "")
    colab, commands = types.ModuleType("google.colab"), []
    colab.files = types.SimpleNamespace(upload=lambda: {"student.zip": b"", "flaneur.whl": b""})
    monkeypatch.setattr("subprocess.run", lambda command, check: commands.append(command[1:]))
    first = code_cells(notebook(built, "a1", "student"))[0]
    exec(first, {})
    assert not commands
    monkeypatch.setitem(sys.modules, "google.colab", colab)
    exec(first, {})
    exec(first, {})
    assert commands == [["-m", "pip", "install", "flaneur.whl"]] and Path("tests/recency.py").exists()
