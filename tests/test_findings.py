"""The blind model, findings, and the statistics that they rest on."""

import math
import re

import numpy as np
import pandas as pd
import pytest
from pydantic import BaseModel

from helpers import Persona, converse, load_model, start
from helpers.report import association, difference, holm, intervals, mean_interval, spearman
from tests.scripted import scripted


def test_the_blind_model_gives_even_chances_and_its_prompts_words():
    class Pet(BaseModel):
        name: str
        legs: int

    blind = load_model("blind")
    assert set(blind.choose("Which?", list("abcd")).values()) == {0.25} and blind.rate("How?", 0, 10).mean == 5
    text = blind.write("red green blue", sentences=2)
    assert set(re.findall(r"\w+", text.lower())) <= {"red", "green", "blue"} and text.count(".") == 2
    assert text == blind.write("red green blue", sentences=2) and blind.write("a cat", schema=Pet).name


def test_a_blind_study_needs_no_recording_and_no_call():
    study = start("s", model="blind", mode="replay", max_calls=0)
    pair = study.agents([Persona("Ada"), Persona("Bo")], threshold=10)
    assert len(converse(pair, "bees", turns=3)) == 3 and any(m.kind == "reflection" for m in pair[0].memory)
    assert not study.journal.file.exists()


def test_a_finding_is_run_again_blind_and_written_once():
    study = start("s", model=scripted(lambda call: {"9" if "Ada" in call.prompt.system else "8": 1}), embedder="blind")

    def liking(model):
        cast = [Persona(name) for name in ("Ada", "Bo", "Cy", "Di")]
        return mean_interval([rating.mean for rating in study.agents(cast, model).rate("How much?")])

    study.finding("liking", liking)
    assert study.finding("liking", liking, paper="7").verdict == "the model's own"
    (row,) = pd.read_csv(study.folder / "findings.csv").to_dict("records")
    assert (row["value"], row["blind"], row["paper"]) == (8.25, 5.5, 7) and row["low"] < 8.25 < row["high"]


@pytest.mark.parametrize(
    ("value", "blind", "better", "verdict"),
    [
        ((10, 8, 12), 40, "lower", "the model's own"),
        ((10, 8, 12), 4, "lower", "does as well"),
        ((10, 8, 12), 11, "", "cannot be told"),
        ((10, 9, 11), (14, 8, 20), "", "cannot be told"),
        (10, 40, "", "too few to test"),
        (math.nan, 1, "", "too few to test"),
        (10, None, "", "no blind figure"),
    ],
)
def test_a_verdict_says_whose_the_finding_is(value, blind, better, verdict):
    finding = start("s", model="blind").finding("steps", value, blind=blind, better=better)
    assert verdict in finding.verdict and "nan" not in str(finding)


@pytest.mark.parametrize("n", [3, 5, 20])
@pytest.mark.parametrize(
    ("name", "settings", "truth"),
    [("normal", (0, 1), 0), ("exponential", (1,), 1), ("uniform", (0, 1), 0.5), ("binomial", (1, 0.2), 0.2)],
)
def test_intervals_cover_the_truth_from_three_replicates_up(n, name, settings, truth):
    values = getattr(np.random.default_rng(0), name)(*settings, 1000 * n)
    found = intervals(pd.DataFrame({"run": np.arange(1000).repeat(n), "value": values}), "run", "value")
    assert ((found["low"] <= truth) & (truth <= found["high"])).mean() >= 0.93


def test_one_agents_many_answers_count_once():
    values, agents = [1.0] * 50 + [2.0] * 50 + [3.0] * 50, np.arange(3).repeat(50)
    assert mean_interval(values, agents) == mean_interval([1, 2, 3]) and mean_interval(values).low > 1.8
    assert f"{mean_interval([4, 6])}" == "5.00" and f"{mean_interval([])}" == "too few to test"


def test_tests_are_exact_and_corrected_for_their_number():
    assert difference([4, 5, 6], [1, 2, 3]).p == pytest.approx(2 / 20)
    assert difference([2, 4, 6, 8], [1, 2, 3, 4], paired=True).p == pytest.approx(2 / 16)
    assert str(difference([1, 2], [3, 4])) == "too few to test"
    assert association([1, 2, 3, 4], [1, 2, 3, 4]) == pytest.approx(2 / 24)
    assert holm([0.04, 0.01, math.nan, 0.03]) == pytest.approx([0.06, 0.03, math.nan, 0.06], nan_ok=True)
    assert spearman([1, 2, 3, 4, 5], [1, 2, 3, 4, 5]).low < 0
