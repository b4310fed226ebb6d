"""Made-up data with a known answer: with an effect, and with none."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers.report.stats import (
    Interval,
    agreement,
    bootstrap,
    groups_differ,
    proportion,
    spearman,
    split_half,
    variance_shares,
)
from helpers.streets.walks.routes import consistency, named_route, route_score, street_use


def normal(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape)


def test_the_bootstrap_covers_the_true_mean_about_95_times_in_100():
    covered = [(i := bootstrap(normal(seed, 50) + 3)).low < 3 < i.high for seed in range(200)]
    assert 0.9 <= np.mean(covered) <= 0.99


def test_wilson_matches_scipy():
    assert proportion([1] * 9 + [0])[1:] == pytest.approx(
        tuple(stats.binomtest(9, 10).proportion_ci(method="wilson")), abs=1e-5
    )


def test_rank_correlation():
    x, e = normal(0, 2, 80).round(1)
    assert spearman(x, x + e).mean == pytest.approx(stats.spearmanr(x, x + e).statistic)
    assert spearman(x, x + e).low > 0.4 and spearman(x, e).low < 0 < spearman(x, e).high
    assert np.isnan(spearman(x, np.ones(80)).mean)


def test_the_permutation_test_finds_an_effect_and_keeps_its_level_without_one():
    labels = np.repeat(range(5), 8)
    assert groups_differ(normal(0, 40, 6) + normal(1, 5, 6)[labels], labels).p < 0.01
    assert np.mean([groups_differ(normal(seed, 40, 6), labels).p < 0.05 for seed in range(60)]) <= 0.12


def test_personas_with_routes_of_their_own_differ_and_interchangeable_ones_do_not():
    labels = ["a"] * 10 + ["b"] * 10
    assert groups_differ(street_use(["ABD"] * 10 + ["ACD"] * 10), labels).p < 0.01
    assert groups_differ(street_use(["ABD", "ACD"] * 10), labels).p == 1


def test_variance_shares_and_agreement():
    scenes, raters = 2 * normal(0, 1, 400), normal(1, 300, 1)
    assert list(variance_shares(pd.DataFrame(scenes + raters + normal(2, 300, 400))).values()) == pytest.approx(
        [1 / 6, 4 / 6, 1 / 6], abs=0.04
    )
    assert variance_shares(pd.DataFrame(normal(3, 100, 100)))["rest"] > 0.97
    assert (
        agreement(pd.DataFrame(scenes + raters[:5])) == pytest.approx(1)
        and abs(agreement(pd.DataFrame(normal(4, 10, 200)))) < 0.05
    )


@pytest.mark.parametrize("rater", ["rater", None])
@pytest.mark.parametrize(("signal", "expected"), [(1, 0.82), (0, 0)])
def test_split_half(rater, signal, expected):
    """Halves of five raters, each as noisy as the signal is strong, correlate at 5/6, or 0.82 in ranks."""
    table = (
        pd.DataFrame(signal * normal(0, 200, 1) + normal(1, 200, 10))
        .stack()
        .rename_axis(["photo", "rater"])
        .reset_index(name="value")
    )
    assert split_half(table, "photo", "value", rater).mean == pytest.approx(expected, abs=0.1)


def test_route_measures():
    assert consistency([["ABC", "CBA"]]).mean == 1 and consistency(
        [["ABC", "ABD"], ["AB", "AC"]]
    ).mean == pytest.approx(1 / 6)
    assert named_route("I went from A to B. A street led to I, then 1A.", {"A", "B", "I", "1A"}) == [
        "A",
        "B",
        "I",
        "1A",
    ]
    assert (route_score("ABCD", "ABCD"), route_score("ACD", "ABCD"), route_score("", "AB")) == (1, 0.75, 0)


def test_a_figure_that_rounds_to_zero_shows_no_minus():
    assert f"{Interval(-1e-9, -0.004, 0.1)}" == "0.00 [0.00, 0.10]"
    assert f"{Interval(-1e-9, -0.5, 0.1):+.1f}" == "+0.0 [-0.5, +0.1]"
