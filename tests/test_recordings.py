"""Which notebook a recording belongs to, across releases."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from helpers import paths
from helpers.cli.main import jobs, parser
from helpers.errors import InputError, NotRecorded
from helpers.models import Journal, stamps
from tests.conftest import flaneur
from tests.scripted import scripted

NAME = "03_personas"


def chosen(*words):
    return [(job.notebook.parent.name, job.name) for job in jobs(parser().parse_args([str(word) for word in words]))]


@pytest.fixture
def old_class(monkeypatch):
    Path("class").mkdir()
    monkeypatch.setenv("FLANEUR_RECORDINGS", "class")
    return Path(shutil.copy(paths.DATA / "recordings" / f"guided_{NAME}.jsonl", f"class/{NAME}.jsonl"))


def test_the_release_is_named_the_same_everywhere():
    assert tomllib.loads((paths.ROOT / "pyproject.toml").read_text())["project"]["version"] == stamps.RELEASE
    assert f"version: {stamps.RELEASE}\n" in (paths.ROOT / "CITATION.cff").read_text()


def test_a_guided_notebook_is_a_condition_of_its_own():
    assert chosen("run", "03", "guided/3") == [("notebooks", NAME), ("guided", f"guided_{NAME}")]
    assert {folder for folder, _ in chosen("run", "--all")} == {"notebooks"}


@pytest.mark.parametrize("to", [(), ("--to", paths.DATA / "recordings")])
def test_a_shipped_guided_recording_is_never_written(to, capsys):
    assert flaneur("record", "guided/03", *to) == 2 and "never change" in capsys.readouterr().err


def test_a_class_recording_of_the_first_release_replays_through_the_same_command(old_class, capsys):
    assert flaneur("run", "03", mode="replay") == 0
    assert "guided/03" in capsys.readouterr().err and Path("runs", NAME, "personas.csv").exists()


def test_only_an_unstamped_recording_of_an_unedited_notebook_changes_which_one_runs(old_class):
    assert chosen("estimate", "03", "04") == [("guided", NAME), ("notebooks", "04_synthetic_runs")]
    assert chosen("record", "03") == [("notebooks", NAME)]
    edited = json.loads((paths.NOTEBOOKS / f"{NAME}.ipynb").read_bytes())
    edited["cells"].append({"cell_type": "code", "metadata": {}, "source": "1"})
    Path("mine").mkdir()
    Path("mine", f"{NAME}.ipynb").write_text(json.dumps(edited))
    assert chosen("run", f"mine/{NAME}.ipynb") == [("mine", NAME)]
    stamps.write_stamp(old_class, "any.ipynb", {})
    assert chosen("run", "03") == [("notebooks", NAME)]


def test_a_replay_that_misses_names_the_release(old_class):
    with pytest.raises(NotRecorded, match=r"recorded by flaneur 0\.1\.0"):
        scripted(journal=Journal("replay")).write("new")
    stamp = {"format": 1, "release": "0.1.9", "notebook": "kept.ipynb", "parameters": {"seed": 7}}
    stamps.stamp_file(old_class).write_text(json.dumps(stamp))
    with pytest.raises(NotRecorded, match=r"flaneur 0\.1\.9, from kept\.ipynb with seed=7"):
        scripted(journal=Journal("replay")).write("new")


@pytest.mark.parametrize(("text", "said"), [('{"format": 2}', "Upgrade"), ("{", "damaged"), ("[]", "damaged")])
def test_a_stamp_that_cannot_be_read_is_named(old_class, text, said):
    stamps.stamp_file(old_class).write_text(text)
    with pytest.raises(InputError, match=said):
        stamps.read_stamp(old_class)
