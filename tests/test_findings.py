"""Findings, their verdicts, and the statistics that they rest on."""

import math

import numpy as np
import pandas as pd
import pytest

from helpers import Persona, start
from helpers.models import Template
from helpers.report import Interval, association, difference, holm, intervals, mean_interval, spearman
from helpers.report.findings import OWN, Finding, as_interval, correct
from helpers.report.pooling import method, pool
from tests.scripted import scripted

CAST = [Persona(name) for name in ("Ada", "Bo", "Cy", "Di")]


@pytest.fixture(autouse=True)
def all_seeds(monkeypatch):
    monkeypatch.delenv("FLANEUR_CONTROL_SEEDS", raising=False)


def liking(study, model, question="How much?"):
    return mean_interval([rating.mean for rating in study.agents(CAST, model).rate(question)])


def keen(rule=lambda call: {"9" if "Ada" in call.prompt.system else "8": 1}):
    return start("s", model=scripted(rule), embedder="blind", mode="fresh")


def test_a_finding_is_run_again_under_each_control_and_written_once():
    study = keen()
    study.finding("liking", lambda model: liking(study, model))
    assert study.finding("liking", lambda model: liking(study, model), paper="7").verdict == OWN
    (row,) = pd.read_csv(study.folder / "findings.csv").to_dict("records")
    assert (row["value"], row["blind"], row["parrot"], row["paper"]) == (8.25, 5.5, 5.5, 7)
    assert row["low"] < 8.25 < row["high"] and 5 < row["noise"] < 6 and row["p"] == pytest.approx(1 / 25, abs=1e-6)
    assert "24 seeds" in method(study.folder)


def simulated(rng, n, effect, like="noise", better=""):
    """Controls of which one alone varies as the model does, so that the other two are as easy to beat as can be."""
    controls = {name: [-9 if better else 9] * 24 for name in ("blind", "noise", "parrot")}
    controls[like] = rng.exponential(size=(24, n)).mean(1)
    return Finding("f", mean_interval(rng.exponential(size=n) + effect), better=better, controls=controls)


@pytest.mark.parametrize("better", ["", "higher"])
@pytest.mark.parametrize("n", [1, 2, 5, 30, 100])
def test_a_control_is_called_the_models_own_in_at_most_5_trials_of_100_and_a_clear_effect_in_80(n, better):
    rng = np.random.default_rng(n)
    assert np.mean([simulated(rng, n, 0, better=better).p <= 0.05 for _ in range(1500)]) <= 0.05
    assert np.mean([simulated(rng, n, 5 / n**0.5, better=better).verdict == OWN for _ in range(100)]) > 0.8


@pytest.mark.parametrize("model", ["blind", "noise", "parrot"])
def test_a_study_on_a_control_does_not_earn_its_findings(model):
    study = start("s", model=model)

    def drawn(model):
        draws = [rating.draw() for rating in study.agents([Persona(age=age) for age in range(20, 50)], model).rate("?")]
        return {f"{n} from {at}": mean_interval(draws[at : at + n]) for n in (1, 3, 10) for at in range(0, 30, 10)}

    for name, figure in study.measure(drawn).items():
        study.finding(name, figure)
    assert len(study.findings) == 9 and OWN not in [finding.verdict for finding in study.findings.values()]


def against(value, blind=0.0, noise=0.0, parrot=0.0, spread=1.0, **stated):
    steps = spread * np.linspace(-1.6, 1.6, 20)
    return Finding(
        "f",
        as_interval(value),
        controls={"blind": blind + steps, "noise": noise + steps, "parrot": parrot + steps},
        **stated,
    )


@pytest.mark.parametrize(
    ("finding", "verdict"),
    [
        (against((10, 8, 12), better="higher"), OWN),
        (against(10), OWN),
        (against((10, 8, 12), better="lower"), "not the model's: the blind model does as well"),
        (against((10, 9, 11), parrot=10, better="higher"), "not the model's: the parrot does as well"),
        (against((10, 9, 11), noise=14, better="higher"), "not the model's: noise does as well"),
        (against((0.1, -0.1, 0.3), spread=0.1, matters=0.5), "not the model's: the blind model does as well"),
        (against((0.1, -0.1, 0.3), spread=0.1), "undecided: about 9 seeds would settle it"),
        (
            against((0.36, 0, 1), 0.2, 0.2, 0.2, spread=0.1, better="higher"),
            "undecided: about 33 seeds would settle it",
        ),
        (against((6.7, 5.2, 8.2), 5.5, 5.5, 5.5, spread=0.2), "undecided: about 4 seeds would settle it"),
        (against(math.nan), "undecided: too few to test"),
        (Finding("f", Interval(6.7, 5.2, 8.2), Interval(4.5, 4, 5)), "undecided: give a function"),
        (Finding("f", Interval(10, 8, 12), Interval(4, 3, 5), better="lower"), "not the model's"),
    ],
)
def test_a_verdict_says_whose_the_finding_is(finding, verdict):
    assert finding.verdict.startswith(verdict) and "nan" not in str(finding)


def test_a_narrow_win_does_not_survive_many_other_findings():
    narrow, clear = against(2.3, better="higher"), against(9, better="higher")
    assert narrow.verdict == OWN
    correct([narrow, clear, *(against(0) for _ in range(8))])
    assert narrow.verdict.startswith("undecided") and clear.verdict == OWN


def test_a_function_that_knows_only_the_blind_model_is_undecided():
    study = keen()
    figures = {model: liking(study, model) for model in (study.model, study.blind)}
    finding = study.finding("liking", lambda model: figures[model])
    assert finding.blind.mean == 5.5 and finding.verdict.startswith("undecided")


def test_a_finding_must_hold_under_each_wording():
    study = keen(lambda call: {"1" if "little" in call.prompt.text else "9": 1})
    question = Template("liking", "How much?")

    def worded(model, wording):
        return liking(study, model, wording)

    assert study.finding("a", worded, wordings=["How much?", "How greatly?"]).verdict == OWN
    turned = study.finding("b", worded, wordings=["How much?", "How greatly?", "How little?"])
    assert turned.verdict == "undecided: it holds under 2 of 3 wordings"
    swapped = study.finding("c", lambda model: worded(model, question()), wordings={question: ["How little?"]})
    assert swapped.reworded["How little?"].value.mean == 1 and question() == "How much?"
    assert list(pd.read_csv(study.folder / "wordings.csv")["holds"]) == [True] * 4 + [False, True, False]


def test_seeds_that_are_each_undecided_settle_it_when_pooled():
    def run(seed):
        study = start(f"s{seed}", model=scripted(lambda call: {"yes": 0.85, "no": 0.15}), embedder="blind", seed=seed)

        def going(model):
            group = study.agents(CAST, model)
            return np.mean(
                [group.decide(f"Go on day {day}?", ["yes", "no"])[day].answer == "yes" for day in range(4)]
                + [d.answer == "yes" for d in group.decide("Go?", ["yes", "no"])]
            )

        study.finding("going", going, better="higher")
        return study

    studies = [run(seed) for seed in range(8)]
    (row,) = pool([study.folder for study in studies]).to_dict("records")
    assert sum(study.findings["going"].verdict == OWN for study in studies) < 5
    assert (row["verdict"], row["seeds"]) == (OWN, 8) and row["value"] == pytest.approx(0.85, abs=0.1)


def test_values_are_a_share_only_when_they_are_said_to_be():
    assert [mean_interval([value] * 3) for value in (0, 1, 2)] == [(0, 0, 0), (1, 1, 1), (2, 2, 2)]
    assert (
        mean_interval([False] * 3) == mean_interval([0] * 3, bounds=(0, 1)) == pytest.approx((0, 0, 0.7076), abs=1e-4)
    )


@pytest.mark.parametrize("n", [3, 5, 20])
@pytest.mark.parametrize(
    ("name", "settings", "truth"),
    [("normal", (0, 1), 0), ("exponential", (1,), 1), ("uniform", (0, 1), 0.5), ("binomial", (1, 0.2), 0.2)],
)
def test_intervals_cover_the_truth_from_three_replicates_up(n, name, settings, truth):
    values = getattr(np.random.default_rng(0), name)(*settings, 1000 * n)
    table = pd.DataFrame({"run": np.arange(1000).repeat(n), "value": values})
    found = intervals(table, "run", "value", bounds=(0, 1) if name == "binomial" else (-math.inf, math.inf))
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
