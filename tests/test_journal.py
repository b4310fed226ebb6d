import errno
import json
import subprocess
import sys

import pytest

from helpers.errors import CapReached, InputError, ModelError, NotRecorded, Unavailable
from helpers.models import Journal, Picture, Prompt, Template, load_model
from helpers.models.calls import finished_text
from helpers.models.meter import Meter
from tests.conftest import noise
from tests.scripted import scripted


def asked(mode, prompt="q", seed=0):
    model = scripted(seed=seed, journal=Journal(mode))
    return model.write(prompt), model.journal.replayed, model.journal.meter.live


def test_the_three_modes():
    first = asked("auto")
    assert first[1:] == (0, 1)
    assert asked("auto", seed=1) == asked("replay", seed=1) == (first[0], 1, 0)
    fresh = asked("fresh", seed=1)
    assert fresh[0] != first[0] and fresh[1:] == (0, 1)
    assert asked("auto")[0] == first[0]
    with pytest.raises(NotRecorded, match="never asked"):
        asked("replay", "never asked")


def test_the_key_covers_all_that_changes_an_answer():
    model = scripted()
    prompts = [Prompt("q"), Prompt("r"), Prompt("q", "s"), Prompt("q", page=True)]
    model.write(prompts + [Prompt("q", picture=Picture.of(noise(seed=s))) for s in (1, 2)])
    for options in ({"max_tokens": 5}, {"sentences": 1}, {"temperature": 1}, {"temperature": 1, "replicate": 1}):
        model.write("q", **options)
    assert len(model.backend.calls) == 10
    model.write("q", replicate=5)  # not sampled, so the same call
    assert model.choose("q", ["a", "b"]) == model.choose("q", ["b", "a"])
    assert len(model.backend.calls) == 11


def test_a_torn_line_loses_no_finished_call():
    asked("auto", "one")
    with Journal().file.open("ab") as file:
        file.write(b'{"format":1,"key":"ab')
    asked("auto", "two")
    assert asked("replay", "one")[1] == asked("replay", "two")[1] == 1


def test_a_later_format_is_refused():
    asked("auto")
    Journal().file.write_text(json.dumps({"format": 2, "key": "k", "answer": 1}) + "\n")
    with pytest.raises(InputError, match="Upgrade"):
        asked("auto")


def test_a_full_disk_keeps_the_calls_in_hand_and_starts_no_more(monkeypatch, server):
    journal = Journal()
    reserve, append = journal.file.with_suffix(".reserve"), journal._append
    journal.prepare()

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(journal, "_append", lambda line: full() if reserve.exists() else append(line))
    monkeypatch.setattr("helpers.paths.write_whole", full)
    model = load_model("openai:mock", server.url, journal=journal)
    with pytest.raises(Unavailable, match="No space"):
        model.write([f"question {n}" for n in range(400)])
    with pytest.raises(Unavailable, match="No space"):
        model.write("another")
    assert 0 < len(server.requests) == len(journal.file.read_text().splitlines()) < 400
    assert load_model("openai:mock", server.url, journal=Journal("replay")).write("question 0")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_the_journal_is_its_owners_alone():
    asked("auto")
    file = Journal().file
    assert file.stat().st_mode & 0o777 == 0o600
    file.chmod(0o644)  # as 0.2.0 left it
    assert asked("replay")[1] == 1 and file.stat().st_mode & 0o777 == 0o600


def test_two_processes_share_a_cache_and_agree(request):
    code = (
        "import sys; from tests.scripted import *; model = scripted(seed=sys.argv[1], journal=Journal());"
        "print([model.write(str(i)) for i in range(300)])"
    )
    children = [
        subprocess.Popen([sys.executable, "-c", code, s], cwd=request.config.rootpath, stdout=subprocess.PIPE)
        for s in "12"
    ]
    first, second = (child.communicate()[0] for child in children)
    assert first and first == second
    assert len([json.loads(line) for line in Journal().file.read_text().splitlines()]) == 300


def test_a_cap_stops_and_the_next_run_goes_on():
    with pytest.raises(CapReached, match="higher cap"):
        scripted(journal=Journal(meter=Meter(max_calls=3))).write(list("abcde"))
    model = scripted(journal=Journal())
    model.write(list("abcde"))
    assert (model.journal.replayed, model.journal.meter.live) == (3, 2)


def test_a_failure_is_not_stored():
    def fail(call):
        raise ModelError("down")

    with pytest.raises(ModelError):
        scripted(fail, journal=Journal()).write("q")
    assert not Journal().file.exists()


@pytest.mark.parametrize("options", [[], ["a", "a"], ["a", ""], "ab"])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        scripted().choose("q", options)


@pytest.mark.parametrize(
    ("text", "sentences", "ended", "kept"),
    [
        ("One. Two. Thr", None, False, "One. Two."),
        ("Dr. Ng came at 5 p.m. today. Then left.", 1, True, "Dr. Ng came at 5 p.m. today."),
        ("never ends", 2, False, ""),
        ("A title\nmore", 0, False, "A title"),
    ],
)
def test_text_is_never_cut_mid_sentence(text, sentences, ended, kept):
    assert finished_text(text, sentences, ended) == kept


def test_a_template_can_be_replaced_and_keeps_text_as_text():
    template = Template("t", "Say {words}")
    template.text = "Shout {words}"
    assert template(words="{words} {0}") == "Shout {words} {0}"
    with pytest.raises(InputError, match="wrods"):
        template.text = "{wrods}"
