"""The list of the files that a run read."""

import hashlib
from pathlib import Path

import pandas as pd

from helpers import paths, start
from helpers.files import inputs
from helpers.models.stamps import RELEASE
from helpers.run_folder import changed_inputs, read_run
from tests.conftest import noise


def test_run_json_lists_every_input_however_it_was_read_and_nothing_else():
    texts = {
        "cast.csv": "name,age\nAnn,30",
        "raw.csv": "a\n1",
        "own.csv": "name,email\nBo,bo@example.org",
        ".env": "K=1",
    }
    for name, text in texts.items():
        Path(name).write_text(text)
    inputs.forget()  # or they would count as this process's own output
    pd.read_csv("raw.csv")
    Path(".env").read_text()
    study = start("t", "noise")
    study.agents("cast.csv"), study.agents("own.csv"), study.agents("panel")
    study.table("made", pd.DataFrame({"a": [1]}))
    pd.read_csv(study.folder / "made.csv")
    study.finish()
    run = read_run(study.folder)
    assert {(read["name"], read["origin"], read["holds"]) for read in run["inputs"]} == {
        ("cast.csv", "own", "design"),
        ("raw.csv", "own", "unknown"),
        ("own.csv", "own", "identifiers"),
        ("data/casts/panel.csv", "shipped", "design"),
    }
    assert run["release"] == RELEASE and run["inputs"][0]["sha256"] == hashlib.sha256(b"name,age\nAnn,30").hexdigest()
    assert changed_inputs(study.folder) == []
    Path("raw.csv").write_text("a\n2")
    Path("cast.csv").unlink()
    assert changed_inputs(study.folder) == ["cast.csv", "raw.csv"]


def test_a_users_file_among_ours_is_still_theirs(monkeypatch):
    monkeypatch.chdir(paths.ROOT)
    assert inputs.known_as(Path("data/mine.csv")) == ("data/mine.csv", "own")


def test_a_folder_that_was_read_from_shows_a_new_file(tmp_path):
    Path("photos").mkdir()
    noise().save("photos/a.jpg")
    inputs.forget()
    for photo in Path("photos").iterdir():
        photo.read_bytes()
    assert [read.holds for read in inputs.so_far()] == ["photo"]
    assert inputs.folders() == {str(tmp_path / "photos"): inputs.listing(tmp_path / "photos")}
    noise().save("photos/b.jpg")
    assert inputs.folders() != {str(tmp_path / "photos"): inputs.listing(tmp_path / "photos")}
