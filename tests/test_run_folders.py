"""A study's folder when cells are run by hand, in any order, as in JupyterLab."""

import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from IPython.core.interactiveshell import InteractiveShell

from helpers import start
from helpers.files import inputs
from helpers.run_folder import open_folder, read_run, write_run
from tests.scripted import Words, scripted
from tests.test_runs import until

HOME, DRAFT = Path("runs/game"), Path("runs/game.unfinished")
START = "study = start('game', scripted(), embedder=Words(), seed={})"
ASK = "model = study.model; model.write(f'q{study.seed}'); study.table(f't{study.seed}', pd.DataFrame({'a': [1]}))"


@pytest.fixture
def cells(monkeypatch):
    shell = InteractiveShell()
    monkeypatch.setattr("helpers.study.get_ipython", lambda: shell)

    def run(*codes):
        return all([shell.run_cell(code, store_history=False).success for code in codes])  # noqa: C419

    assert run("import pandas as pd; from helpers import start; from tests.scripted import Words, scripted")
    assert run(START.format(1), ASK, "study.finish()")
    return run


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_finished_run_stands_until_the_next_has_finished(cells):
    good = contents(HOME)
    assert not cells(START.format(2), ASK, "1 / 0")
    assert contents(HOME) == good and read_run(DRAFT)["error"] == "ZeroDivisionError"
    assert cells("1 / 1") and (read_run(DRAFT)["status"], read_run(DRAFT)["error"]) == ("running", "")
    assert not cells("1 / 0", "study.finish()", "1 / 0")
    run = read_run(HOME)
    assert (run["status"], run["error"], run["parameters"]["seed"], run["calls"]["live"]) == ("finished", "", 2, 1)
    assert set(contents(HOME)) == {"run.json", "t2.csv"} and not DRAFT.exists()


def test_a_refused_start_or_an_empty_run_replaces_nothing(cells):
    assert not cells(START.format(-1)) and not DRAFT.exists()
    assert cells(START.format(2), "study.finish()")
    assert read_run(HOME)["parameters"]["seed"] == 1 and (HOME / "t1.csv").exists()


def test_calls_through_a_model_of_the_earlier_start_are_counted(cells):
    assert cells(START.format(2), START.format(3), "model.write('new')", "study.finish()")
    assert read_run(HOME)["calls"]["live"] == 1 and read_run(HOME)["parameters"]["seed"] == 3


def earlier():
    return sorted(Path("runs/game.earlier").glob("*"))


def test_only_files_inside_the_folder_are_set_aside():
    HOME.mkdir(parents=True)
    (HOME / "run.json").write_text(json.dumps({"status": "stopped", "files": ["a.csv", "../mine.csv", "gone.csv"]}))
    for name in ("a.csv", "../mine.csv", "notes.txt"):
        (HOME / name).touch()
    open_folder(HOME)
    assert set(contents(HOME)) == {"notes.txt"} and Path("runs/mine.csv").exists()
    assert set(contents(*earlier())) == {"a.csv", "run.json"}


def test_only_an_identical_unedited_run_is_replaced(cells):
    assert cells(START.format(1), ASK, "study.finish()") and not earlier()
    (HOME / "t1.csv").write_text("a\n1\nmy note")
    assert cells(START.format(1), ASK, "study.finish()") and "my note" in (earlier()[0] / "t1.csv").read_text()
    assert cells(START.format(1), ASK.replace("[1]", "[5]"), "study.finish()")
    assert cells(START.format(2), ASK, "study.finish()")
    assert [(run / "t1.csv").read_text()[2] for run in earlier()] == ["1", "1", "5"]


def test_a_run_that_never_finished_keeps_its_tables(cells):
    assert cells(START.format(2), ASK, START.format(3), ASK, "study.finish()")
    assert {file.name for file in Path("runs").rglob("*.csv")} == {"t1.csv", "t2.csv", "t3.csv"}
    assert cells(START.format(3), ASK, START.format(3), ASK, "study.finish()") and len(earlier()) == 2


@pytest.mark.parametrize("busy", [HOME / "t1.csv", DRAFT / "t2.csv"])
def test_a_table_that_is_open_in_excel_is_named_and_both_runs_are_kept(cells, monkeypatch, capsys, busy):
    def replace(source, target, usual=Path.replace):
        if source == busy:
            raise PermissionError(13, "The file is in use")
        return usual(source, target)

    good = contents(HOME)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        assert not cells(START.format(2), ASK, "study.finish()") and str(busy) in capsys.readouterr().out
    assert contents(HOME) == good and (DRAFT / "t2.csv").exists()
    assert cells(START.format(3), ASK, "study.finish()")
    assert {file.name for file in Path("runs").rglob("*.csv")} == {"t1.csv", "t2.csv", "t3.csv"}


def test_a_result_never_replaces_an_input(cells):
    inputs.forget()
    saving = "study.table('t1', pd.read_csv('runs/game/t1.csv') + 1)"
    assert cells(START.format(1), saving, "study.finish()")
    assert [(HOME / name).read_text() for name in ("t1.csv", "t1.result.csv")] == ["a\n1\n", "a\n2\n"]
    assert read_run(HOME)["files"] == ["t1.result.csv"] and not cells(saving)


def test_a_run_that_another_process_has_under_way_is_left_alone(cells):
    other = psutil.Process().parent()
    write_run(DRAFT, {"status": "running", "process": [other.pid, other.create_time()], "files": ["theirs.csv"]})
    (DRAFT / "theirs.csv").touch()
    assert cells(START.format(2), ASK, "study.finish()")
    assert (DRAFT / "theirs.csv").exists() and set(contents(HOME)) == {"run.json", "t2.csv"}


def test_run_json_follows_the_calls_of_a_long_cell(monkeypatch):
    monkeypatch.setattr("helpers.results.SAVE_SECONDS", 0.01)
    study = start("game", scripted(), embedder=Words())
    study.model.write([str(n) for n in range(30)])
    until(lambda: read_run(HOME)["calls"]["live"] == 30)
    assert read_run(HOME)["asked"] == {"scripted": {"calls": {"write": 30}, "temperatures": [0.0]}}


def test_a_script_finishes_by_ending_unless_an_error_ends_it():
    code = "import pandas, helpers; helpers.start('game', 'noise', seed={}).table('t', pandas.DataFrame({{'a': [1]}}))"
    for seed, ending in [(1, ""), (2, "; 1 / 0")]:
        Path("game.py").write_text(code.format(seed) + ending)
        subprocess.run([sys.executable, "game.py"], capture_output=True)
    assert read_run(HOME)["source"] == str(Path("game.py").absolute())
    assert (read_run(HOME)["status"], read_run(HOME)["parameters"]["seed"]) == ("finished", 1)
    assert read_run(DRAFT)["error"] == "ZeroDivisionError" and (DRAFT / "t.csv").exists()
