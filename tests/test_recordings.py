"""Which notebook a recording belongs to, across releases."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from helpers import paths, start
from helpers.errors import InputError, NotRecorded
from helpers.models import LABEL, Journal, Template, stamps
from tests.scripted import scripted

NAME = "03_personas"


@pytest.fixture
def old_class(monkeypatch):
    Path("class").mkdir()
    monkeypatch.setenv("FLANEUR_RECORDINGS", "class")
    return Path(shutil.copy(paths.DATA / "recordings" / f"{NAME}.jsonl", f"class/{NAME}.jsonl"))


def test_the_release_is_named_the_same_everywhere():
    assert tomllib.loads((paths.ROOT / "pyproject.toml").read_text())["project"]["version"] == stamps.RELEASE
    assert f"version: {stamps.RELEASE}\n" in (paths.ROOT / "CITATION.cff").read_text()


def test_a_replay_that_misses_names_the_release(old_class):
    with pytest.raises(NotRecorded, match=r"recorded by flaneur 0\.1\.0"):
        scripted(journal=Journal("replay")).write("new")
    stamp = {"format": 1, "release": "0.1.9", "notebook": "kept.ipynb", "parameters": {"seed": 7}}
    stamps.stamp_file(old_class).write_text(json.dumps(stamp))
    with pytest.raises(NotRecorded, match=r"flaneur 0\.1\.9, from kept\.ipynb with seed=7"):
        scripted(journal=Journal("replay")).write("new")


@pytest.mark.parametrize(("text", "said"), [('{"format": 3}', "Upgrade"), ("{", "damaged"), ("[]", "damaged")])
def test_a_stamp_that_cannot_be_read_is_named(old_class, text, said):
    stamps.stamp_file(old_class).write_text(text)
    with pytest.raises(InputError, match=said):
        stamps.read_stamp(old_class)


@pytest.mark.parametrize(
    ("stamp", "label"),
    [
        (None, ""),
        ({"format": 1, "release": "0.2.0"}, ""),
        ({"format": 1, "release": "0.3.0"}, "Answer:"),
        ({"format": 2, "wording": {"local: label": "Reply:", "mine": "Recorded"}}, "Reply:"),
        ({"format": 2, "wording": {"local: label": "{a field that has gone}"}}, "Answer:"),
    ],
)
def test_a_study_asks_in_its_recordings_words_unless_it_is_fresh(old_class, stamp, label):
    if stamp:
        stamps.stamp_file(old_class).write_text(json.dumps(stamp))
    start(NAME, mode="replay")
    assert LABEL() == label and Template("mine", "The notebook's own")() == "The notebook's own"
    start(NAME, mode="fresh")
    assert LABEL() == "Answer:"
