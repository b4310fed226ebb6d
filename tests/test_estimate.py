"""Rehearsals: where their answers come from, what they count, and the range that is reported."""

import math
from pathlib import Path

import pytest
from pydantic import BaseModel

from helpers import paths, start
from helpers.cli import estimate
from helpers.cli.parameters import find_notebook
from helpers.models import Journal
from helpers.models.estimate import tokens_in
from helpers.models.journal import recording
from tests.scripted import scripted


@pytest.fixture
def rehearsed(monkeypatch, tmp_path, server):
    """A hosted model's stand-in, in a study that another model has recorded."""
    journal = Journal("fresh")
    recorded = scripted(lambda call: {"yes": 1} if "options" in call.settings else "One two, three.", journal=journal)
    recorded.chances([f"Do you go on from corner {n}, or is this enough?" for n in range(3)])
    recorded.write("Say where you are, in a few words.")
    (tmp_path / "walk.jsonl").write_bytes(journal.recorded())
    monkeypatch.setenv("FLANEUR_RECORDINGS", str(tmp_path / "walk.jsonl"))
    monkeypatch.setenv("FLANEUR_ESTIMATE", "1")
    return start("walk", "openai:other", server.url, price=[1, 2]).model


def test_a_rehearsal_follows_the_recording_and_then_its_kinds_of_answer(rehearsed):
    assert rehearsed.write("Say where you are, in a few words.") == "One two, three."
    assert rehearsed.backend.tally.guessed == 0
    assert rehearsed.chances([f"Do you go on from square {n}, or is this enough?" for n in range(9)]) == [1] * 9
    texts = rehearsed.write([f"Say who is at place {n}, in a few words." for n in range(9)])
    assert {len(text.split()) for text in texts} == {3} and len(set(texts)) > 5
    tally = rehearsed.backend.tally
    assert (tally.calls, tally.guessed) == (19, 18) and tally.usd == pytest.approx(
        (tally.read + 2 * tally.written) / 1e6
    )


def test_what_no_recording_has_is_answered_by_noise(rehearsed):
    class Pet(BaseModel):
        legs: int

    assert len({choice.best for choice in rehearsed.choose([f"Which {n}?" for n in range(20)], ["a", "b", "c"])}) == 3
    assert isinstance(rehearsed.write("A pet?", schema=Pet), Pet)


def test_tokens_are_counted_as_a_real_tokenizer_does():
    written = [e for e in recording(paths.DATA / "recordings/06_community.jsonl").values() if e["tokens"][1]]
    counted = sum(tokens_in(str(entry["answer"])) for entry in written)
    assert counted == pytest.approx(sum(entry["tokens"][1] for entry in written), rel=0.1)


@pytest.mark.parametrize(("guessed", "calls"), [(0, (100 / 1.4, 140)), (50, (100 / 1.15, 345))])
def test_a_run_that_must_be_guessed_is_rehearsed_again_and_its_range_spans_the_takes(guessed, calls, monkeypatch):
    def rehearse(notebook, parameters, take, brake):
        return {"m": {"calls": 100 * take, "guessed": guessed, "usd": None}}

    monkeypatch.setattr(estimate, "rehearse", rehearse)
    need = estimate.needs(Path("any.ipynb"), {})["m"]
    assert need["calls"] == pytest.approx(calls) and math.isnan(need["usd"][1])
    assert estimate.in_words(need).startswith(f"{calls[0]:.0f} to {calls[1]} calls, price unknown")


def test_the_range_holds_what_the_real_model_used_on_the_walks():
    notebook = find_notebook("04")
    entries = recording(paths.DATA / "recordings" / f"{notebook.stem}.jsonl").values()
    need = estimate.together(list(estimate.needs(notebook, {"mode": "fresh"}).values()))
    for place, amount in enumerate(["read", "written"]):
        low, high = need[amount]
        assert low <= sum(entry["tokens"][place] for entry in entries) <= high <= 2 * low
