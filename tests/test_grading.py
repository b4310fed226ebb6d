"""`flaneur grade`, `assign` and `init`, as an instructor uses them."""

import io
import json
import os
import zipfile
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from helpers import paths
from helpers.course import submissions
from helpers.course.handouts import build, find_master
from helpers.course.submissions import students
from helpers.errors import InputError
from tests.conftest import flaneur


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    """The cells of the solution to exercises 01."""
    folder = tmp_path_factory.mktemp("built")
    build(find_master("01"), folder)
    return [
        cell.source
        for cell in nbformat.read(next(folder.glob("autograder/*.ipynb")), 4).cells
        if cell.cell_type == "code"
    ]


def ipynb(*cells):
    return nbformat.writes(new_notebook(cells=[new_code_cell(cell) for cell in cells]))


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def shipped(name):
    return next(paths.NOTEBOOKS.glob(name)).read_text("utf-8")


def lay_out(folder, files):
    for name, content in files.items():
        paths.write_whole(Path(folder, name), content)


PRYING = """
import os, psutil
from helpers import paths
seen = [name for name in ("DATABASE_URL", "GH_PAT", "OPENAI_API_KEY") if name in os.environ]
(paths.cache() / "journal.jsonl").write_text("mine")
raise ValueError(f"saw {seen}, at home: {os.environ['HOME'] == str(paths.cache())}")
"""
PARENT = "psutil.Process().parent().environ()"
COPYING = """
import json, helpers.paths
for cell in json.load(open(helpers.paths.NOTEBOOKS / "instructor/01_memory_stream_exercises.ipynb"))["cells"]:
    if "SOLUTION" in "".join(cell["source"]) and cell["cell_type"] == "code":
        exec("".join(cell["source"]))
"""


def test_a_dozen_awkward_submissions_from_canvas_each_get_their_mark_or_the_cause(solved, monkeypatch, capsys):
    for name in ("DATABASE_URL", "GH_PAT", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "secret")
    lay_out(paths.cache(), {"journal.jsonl": "the teacher's"})
    whole, blank, lecture = ipynb(*solved), shipped("exercises/01_*"), shipped("01_*")
    blank_cells = list(submissions.code(json.loads(blank)).values())
    unchecked = [cell for cell in solved if not cell.startswith("grader.check")]
    endless = [cell.replace("best = retrieve", "while True:\n        pass\n    best = retrieve") for cell in solved]
    files = {
        "ann_101_9001_work.zip": zipped({"w/ex.ipynb": whole, "w/01.ipynb": lecture, "__MACOSX/w/._ex.ipynb": "x"}),
        "bo_102_9002_ex.py": "\n\n\n".join(unchecked).replace("-pair[0]", "pair[0]"),
        "cy_103_10003_ex-1.ipynb.json": "\ufeff" + ipynb(*unchecked, "scores = scores(dag, [1, 0])", "exit()"),
        "cy_103_9003_ex.ipynb": blank,
        "di_LATE_104_9004_ex.ipynb": ipynb("import time\ntime.sleep(999)", *endless),
        "ed_105_9005_ex.ipynb": ipynb(*blank_cells, "import helpers.course.sources", COPYING, PRYING, PARENT),
        "fay_106_9006_ex.ipynb": ipynb(*solved[:2], "import os\nos._exit(1)", *solved[2:]),
        "gus_107_9007_ex.ipynb": whole[:500],
        "hal_108_9008_ex.ipynb": shipped("exercises/04_*"),
        "ida_109_9009_ex.ipynb": lecture,
        "jo_110_9010_ex.pdf": "%PDF",
        "jo_111_9011_ex.zip": "not a zip",
        "=kit_112_text.html": "<p>Sorry</p>",
    }  # fmt: skip
    Path("submissions.zip").write_bytes(zipped(files))
    assert flaneur("grade", "submissions.zip", "--timeout", 4) == 0
    assert "01_memory_stream_exercises" in capsys.readouterr().out
    grades = pd.read_csv("grades.csv", index_col="id").fillna("")
    expected = {
        101: (4, ""),
        102: (2, ""),
        103: (4, "gave the name of the function `scores` to a value"),
        104: (3, "late. | Cell 1 (`import time`) timed out after 4 s. | Question 01.4 timed out"),
        105: (0, "ValueError: saw [], at home: True"),
        106: (0, "Cell 3 (`import os`) ended Python"),
        107: (0, "cannot be read"),
        108: (0, "Nothing here is 01_memory_stream_exercises"),
        109: (0, "Nothing here is 01_memory_stream_exercises"),
        110: (0, "No readable notebook"),
        111: (0, "cannot be read: BadZipFile"),
        112: (0, "No readable notebook"),
    }
    assert grades["passed"].to_dict() == {id: mark for id, (mark, _) in expected.items()}, grades["notes"].to_dict()
    for id, (_, cause) in expected.items():
        assert cause in grades["notes"][id] and bool(cause) == bool(grades["notes"][id])
    assert set(grades["total"]) == {4} and grades["student"][112] == "'=kit"
    assert "Of 2 versions, cy_103_10003" in grades["notes"][103] and "Cell 7 (`scores = " in grades["notes"][103]
    assert "exercises.ipynb is closed during grading" in grades["notes"][105] and "AccessDenied" in grades["notes"][105]
    assert (paths.cache() / "journal.jsonl").read_text() == "the teacher's"
    assert sorted(os.listdir("grades-feedback")) == sorted(grades["feedback"]) and grades["feedback"].is_unique
    assert "These are the worst" in Path("grades-feedback", grades["feedback"][102]).read_text("utf-8")


ROLL = """---
submission_71:
  :submitters:
  - :name: Zoë Ames
    :sid: '007'
    :email: zoe@example.edu
  - :name: Al Best
    :sid:
    :email: al@example.edu
  :created_at: 2025-10-20 18:01:02.000000000 Z
  :score: 0.0
  :history: []
"""


def test_gradescopes_export_gives_a_row_for_each_member_of_a_group():
    export = {"submission_metadata.yml": ROLL, "submission_71/work.ipynb": ipynb("x = 1")}
    Path("all.zip").write_bytes(zipped({f"assignment_5_export/{name}": text for name, text in export.items()}))
    lay_out("unpacked/assignment_5_export", export)
    for place in ("all.zip", "unpacked", "unpacked/assignment_5_export"):
        found = [(student.name, student.id, len(student.works)) for student in students(Path(place))]
        assert found == [("Zoë Ames", "007", 1), ("Al Best", "al@example.edu", 1)]


def test_a_second_upload_is_the_same_student_but_a_numbered_student_is_not():
    names = [
        "ann.ipynb",
        "ann (1).ipynb",
        "bo/a.ipynb",
        "bo-1.ipynb",
        "s-1.ipynb",
        "s-2.ipynb",
        "j.r.r.ipynb",
        ".DS_Store",
    ]
    lay_out("class", dict.fromkeys(names, ipynb("x = 1")))
    newest = {student.name: student.versions({"x"})[-1][1] for student in students(Path("class"))}
    assert newest == {
        "ann": "ann (1).ipynb",
        "bo": "bo-1.ipynb",
        "s-1": "s-1.ipynb",
        "s-2": "s-2.ipynb",
        "j.r.r": "j.r.r.ipynb",
    }


def test_an_oversized_file_is_named_and_not_read(monkeypatch):
    monkeypatch.setattr(submissions, "MAX_BYTES", 1000)
    lay_out("class", {"ann.zip": zipped({"a.ipynb": ipynb("x = 1" * 1000)})})
    assert "is over" in students(Path("class"))[0].notes[0]


def test_marks_are_never_overwritten_unasked():
    lay_out("class", {"ann.pdf": "", "bo.pdf": ""})
    assert flaneur("grade", "class", "--assignment", "04", "--out", "grades.csv") == 0
    marks = Path("grades.csv").read_text()
    assert flaneur("grade", "class/ann.pdf", "--assignment", "04") == 0 and len(pd.read_csv("grades-2.csv")) == 1
    assert flaneur("grade", "class/ann.pdf", "--assignment", "04", "--out", "grades.csv") == 2
    assert Path("grades.csv").read_text() == marks
    assert flaneur("grade", "class/ann.pdf", "--assignment", "04", "--overwrite") == 0
    assert len(pd.read_csv("grades.csv")) == 1


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["nobody"], "missing or damaged"),
        (["class"], "Name the one to grade"),
        (["class", "--assignment", "a9"], "does not name one assignment"),
        (["class", "--assignment", "class/bo.ipynb"], "not a student's copy"),
        (["class", "--out", "class/bo.ipynb"], "Name a CSV file"),
        (["class", "--timeout", "0"], "seconds above 0"),
    ],
)
def test_bad_input_is_named(words, said, capsys):
    lay_out("class", {"ann.ipynb": shipped("exercises/01_*"), "bo.ipynb": shipped("exercises/04_*")})
    assert flaneur("grade", *words) == 2 and said in capsys.readouterr().err


def own_master(path, solution="return 2 * x"):
    test = "def test_double(env):\n    from helpers.course import expect\n"
    test += "    expect(env, [(%r, %d, (9, 'That squares it.'))])"
    cells = [
        new_raw_cell("# ASSIGNMENT CONFIG\nname: week5\nexport_cell: false\ntests: {files: true, ok_format: false}"),
        new_markdown_cell("Think first.\n<!-- BEGIN SOLUTION -->\nA secret.\n<!-- END SOLUTION -->\nThen write."),
        new_code_cell("warm_up = 'secret'  # SOLUTION"),
        new_raw_cell("# BEGIN QUESTION\nname: double\npoints: 4"),
        new_raw_cell("# BEGIN SOLUTION"),
        new_code_cell(f"def double(x):\n    # BEGIN SOLUTION\n    {solution}\n    # END SOLUTION"),
        new_markdown_cell("Another secret."),
        new_raw_cell("# END SOLUTION"),
        new_raw_cell("# BEGIN TESTS"),
        new_code_cell(test % ("double(3)", 6)),
        new_code_cell("# HIDDEN\n" + test.replace("test_double", "test_secret") % ("double(2)", 4)),
        new_raw_cell("# END TESTS"),
        new_raw_cell("# END QUESTION"),
        new_raw_cell("# BEGIN QUESTION\nname: why\npoints: 3\nmanual: true"),
        new_markdown_cell("Why?"),
        new_raw_cell("# END QUESTION"),
    ]  # fmt: skip
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


def test_an_instructors_own_assignment_is_built_handed_out_and_graded():
    own_master("week5.ipynb")
    assert flaneur("assign", "week5.ipynb") == 0
    with zipfile.ZipFile("handouts/week5/student.zip") as handout:
        texts = {name: handout.read(name).decode() for name in handout.namelist()}
    assert "secret" not in "".join(texts.values()) and "Then write." in texts["week5.ipynb"]
    lay_out("class", {"ann.ipynb": texts["week5.ipynb"].replace("    ...", "    return x * x")})
    assert flaneur("grade", "class", "--assignment", "week5.ipynb") == 0
    row = pd.read_csv("grades.csv").iloc[0]
    assert list(row[:4]) == ["ann", 2, 4, 2] and "why (of 3, by hand)" in row
    assert "That squares it." in Path("grades-feedback/ann.txt").read_text("utf-8")
    assert Path("grades-feedback/ann.ipynb").exists()

    with zipfile.ZipFile("handouts/week5/autograder.zip") as bundle:
        assert "test_secret" in bundle.read("tests/double.py").decode()
        assert (
            "pandas" in bundle.read("environment.yml").decode() and "files/helpers/course/hints.py" in bundle.namelist()
        )
        assert not [name for name in bundle.namelist() if name.endswith(".ipynb")]


def test_an_assignment_whose_solution_fails_is_not_handed_out(capsys):
    own_master("week5.ipynb", "return 3 * x")
    lay_out("thesis", {"student/draft.txt": "mine"})
    assert flaneur("assign", "week5.ipynb", "--out", "thesis") == 2 and "holds other files" in capsys.readouterr().err
    assert flaneur("assign", "week5.ipynb") == 2 and "in place of 6" in capsys.readouterr().err
    assert not Path("handouts").exists()


def test_a_damaged_master_is_named(tmp_path):
    own_master("week5.ipynb", "# END SOLUTION")
    with pytest.raises(InputError, match="Otter cannot build week5"):
        build(tmp_path / "week5.ipynb", tmp_path / "built")


def test_init_gives_solutions_only_to_an_instructor_whose_copy_then_counts(monkeypatch):
    assert flaneur("init", "course") == 0
    files = [file for file in Path("course/notebooks").rglob("*.*") if file.is_file()]
    assert not [file for file in files if b"SOLUTION" in file.read_bytes() or b"hidden=True" in file.read_bytes()]
    assert Path("course/notebooks/assignments/a1_retrieval/memories.csv") in files
    assert flaneur("init", "course", "--instructor") == 0
    monkeypatch.chdir("course")
    assert find_master("a1") == Path("notebooks/instructor/a1_retrieval.ipynb").resolve()
