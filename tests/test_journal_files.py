"""The journal on disk: its index, damaged lines, read-only folders, kills and private calls."""

import json
import os
import random
import subprocess
import sys
import time

import pytest

from helpers import start
from helpers.errors import Unavailable
from helpers.models import Journal, index
from helpers.models.estimate import DryJournal
from tests.scripted import scripted

PROMPTS = [f"question {i}" for i in range(100)]


@pytest.fixture
def small_index(monkeypatch):
    monkeypatch.setattr(index, "UNINDEXED_BYTES", 4000)


def written(mode="auto", prompts=PROMPTS, seed=0):
    return scripted(seed=seed, journal=Journal(mode)).write(prompts)


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: entry | {"format": "1"},
        lambda entry: entry | {"format": None},
        lambda entry: entry | {"key": [1]},
        lambda entry: entry | {"answer": float("nan")},
        lambda entry: entry | {"answer": None},
        lambda entry: entry | {"ask": 1},
        lambda entry: {name: entry[name] for name in ("format", "key", "answer")},
        lambda entry: [entry],
    ],
)
@pytest.mark.parametrize("separators", [(",", ":"), None])
def test_a_damaged_line_is_passed_over(damage, separators):
    written(prompts="q")
    file = Journal().file
    file.write_text(json.dumps(damage(json.loads(file.read_text())), separators=separators) + "\n")
    assert Journal().example("scripted") is None
    again = written(prompts="q", seed=1)
    assert written("replay", "q") == again and again.endswith(".")


def test_an_indexed_journal_gives_the_first_whole_answer(small_index):
    written(prompts=PROMPTS[0])
    file = Journal().file
    file.write_bytes(file.read_bytes()[:-30])  # torn after its key
    first = written(seed=1)
    written("fresh", seed=2)
    assert written("replay") == first
    assert file.with_suffix(".index").exists() and Journal().example("scripted")["answer"] == first[0]


@pytest.mark.parametrize("harm", ["deleted", "garbage", "cut", "unwritable", "journal reordered", "a line removed"])
@pytest.mark.parametrize("during_a_run", [False, True])
def test_the_index_can_always_be_made_again(small_index, harm, during_a_run):
    first, journal = written(), Journal("replay")
    (journal if during_a_run else Journal()).example("scripted")  # the first look-up makes the index
    file, lines = journal.file.with_suffix(".index"), journal.file.read_bytes().splitlines(keepends=True)
    if harm in ("deleted", "unwritable"):
        file.unlink()
    if harm == "unwritable":
        file.mkdir()
    if harm in ("garbage", "cut"):
        file.write_bytes(b"x" * 9000 if harm == "garbage" else file.read_bytes()[:5000])
    if harm == "journal reordered":
        journal.file.write_bytes(b"".join([lines[1], lines[0], *lines[2:]]))
    if harm == "a line removed":
        journal.file.write_bytes(b"".join(lines[1:]))
    assert scripted(journal=journal).write(PROMPTS[1:]) == first[1:]


def test_a_deleted_journal_starts_afresh_beside_its_old_index(small_index):
    first = written()
    Journal().file.unlink()
    second = written(prompts=PROMPTS[::-1], seed=1)[::-1]
    assert not set(first) & set(second) and written("replay") == second


@pytest.mark.parametrize("obstacle", ["lock", "permission"])
def test_a_used_cache_that_cannot_be_written_replays_and_pays_nothing(obstacle):
    first, file = written(prompts="q"), Journal().file
    if obstacle == "lock":
        file.with_suffix(".lock").unlink(missing_ok=True)
        file.with_suffix(".lock").mkdir()
    else:
        file.chmod(0o444)
        if os.access(file, os.W_OK):
            pytest.skip("this user may write to any file")
    model = scripted(journal=Journal())
    assert model.write("q") == first
    with pytest.raises(Unavailable, match="Make it writable or set FLANEUR_CACHE"):
        model.write(PROMPTS)
    assert not model.backend.calls


KILLED = """
import os, sys
from helpers.models import Journal, index
from tests.scripted import scripted
index.UNINDEXED_BYTES = 2000
for _ in sys.stdin:
    if not os.fork():
        model = scripted(seed=os.getpid(), journal=Journal())
        os.write(1, b"%d\\n" % os.getpid())
        for i in range(10**6):
            prompt = f"{os.getpid()} {i}"
            os.write(1, f"{prompt}|{model.write(prompt)}\\n".encode())
    os.wait()
    os.write(1, b"killed\\n")
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_twenty_random_kills_lose_no_finished_call(request, small_index):
    rng, finished = random.Random(0), {}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", KILLED], cwd=request.config.rootpath, **pipes) as parent:
        for _ in range(20):
            print(file=parent.stdin, flush=True)
            pid = int(parent.stdout.readline())
            lines = [parent.stdout.readline() for _ in range(5)]
            time.sleep(rng.random() / 25)
            os.kill(pid, 9)
            finished |= dict(line.strip().split("|") for line in [*lines, *iter(parent.stdout.readline, "killed\n")])
    assert len(finished) >= 100 and written("replay", list(finished)) == list(finished.values())


@pytest.mark.parametrize("journalled_before", [False, True])
def test_a_private_call_is_recorded_without_its_prompt_and_replays(tmp_path, monkeypatch, journalled_before):
    def ask(model):
        with model.journal.private():
            answers = model.choose("secret row", ["a", "b"]), model.write("secret row")
        return answers, model.write("open question")

    if journalled_before:
        ask(scripted(journal=Journal()))
    recording = tmp_path / "survey.jsonl"
    monkeypatch.setenv("FLANEUR_RECORD", str(recording))
    study = start("t", scripted())
    answers = ask(study.model)
    study.finish()
    assert "secret" not in recording.read_text() and "open question" in recording.read_text()
    assert json.loads((study.folder / "run.json").read_text())["methods"] == {"scripted": {"scripted": 1}}

    monkeypatch.setenv("FLANEUR_CACHE", str(tmp_path / "another"))
    monkeypatch.setenv("FLANEUR_RECORDINGS", str(recording))
    replaying = scripted(journal=Journal("replay"))
    assert ask(replaying) == answers and replaying.journal.recorded() == recording.read_bytes()
    said = DryJournal().stand_ins.said.values()
    assert answers[1] in said and answers[0][1] not in said
