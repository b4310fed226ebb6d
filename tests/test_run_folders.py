"""A study's folder when cells are run by hand, in any order, as in JupyterLab."""

import json
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell

from helpers.run_folder import open_folder, read_run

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


def test_only_files_inside_the_folder_are_cleared():
    HOME.mkdir(parents=True)
    (HOME / "run.json").write_text(json.dumps({"status": "stopped", "files": ["a.csv", "../mine.csv", "gone.csv"]}))
    for name in ("a.csv", "../mine.csv", "notes.txt"):
        (HOME / name).touch()
    assert open_folder(HOME) == HOME and set(contents(HOME)) == {"notes.txt"} and Path("runs/mine.csv").exists()
