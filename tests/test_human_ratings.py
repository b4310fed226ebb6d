"""People's ratings: reading them, and calibrating to them."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers.errors import InputError
from helpers.streets import (
    calibrate,
    evidence,
    learning_curve,
    make_scales,
    peoples_agreement,
    rank_agreement,
    read_human_ratings,
)

CASES = Path(__file__).parent / "cases"
BOTH, PHOTOS = ["safety", "liveliness"], ["a.jpg", "b.jpg", "c.jpg", "aaa111.jpg", "bbb222.jpg"]


def read(source, attributes=BOTH):
    path = CASES / source if source.startswith("ratings-") else Path("rated.csv")
    if path.parent != CASES:
        path.write_text(source)
    table, _ = read_human_ratings(path, attributes, PHOTOS)
    return {attribute: rows["rating"].tolist() for attribute, rows in table.groupby("attribute")}


@pytest.mark.parametrize(
    ("source", "ratings", "said"),
    [
        ("ratings-mean-and-sd.csv", {"safety": [8.1, 2.2, 5]}, "Safety (mean); left Safety (SD)"),
        ("ratings-long-form-question-column.csv", {"safety": [8, 3], "liveliness": [2, 9]}, "question"),
        ("ratings-misspelt-column.csv", {"safety": [8, 2, 5]}, "If 'livelyness' means that, rename it"),
        ("ratings-place-pulse.tsv", {"safety": [24.5, 18.25]}, "took every rating to be of safety"),
        ("ratings-question-in-item-column.csv", {"safety": [7, 3], "liveliness": [1, 9]}, "item"),
        ("photo,q,score\na,Does it look safer?,8\na,Is it not safe?,2\n", {"safety": [8]}, "'Is it not safe?'"),
        ("photo,Rating (1 to 10)\na,8\n", {"safety": [8]}, "of safety"),
        ('photo,"Score (1 = dull, 5 = lively)"\na,4\n', {"liveliness": [4]}, "of liveliness"),
        ("photo,safety\na,-1\nb,0\nc,2\n", {"safety": [-1, 0, 2]}, "safety"),
        ("photo,safety\na,99\nb,20\nc,9\n", {"safety": [99, 20, 9]}, "safety"),
        ("photo,safety_sd,safety_avg,safety_n\na,1,7,30\n", {"safety": [7]}, "left safety_sd, safety_n"),
        ("photo,item,score\na,Safe,8\na,lively,2\na,noise,5\n", {"safety": [8], "liveliness": [2]}, "'noise'"),
        ("photo,study_question,score\na,safer,8\na,livelier,2\n", {"safety": [8], "liveliness": [2]}, "left none"),
        (
            "location_id,study_id,trueskill.score\na,50f62c41a84ea7c5fdd2e454,9\na,50f62cb7a84ea7c5fdd2e458,30\n",
            {"liveliness": [9]},
            "no ratings of safety",
        ),
    ],
)
def test_each_rating_goes_to_its_own_attribute_and_the_rest_is_named(source, ratings, said, capsys):
    assert read(source) == ratings
    assert said in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("photo,Safety (SD)\na,0.4\n", "rates none"),
        ((CASES / "ratings-beauty.csv").read_text(), r"'Rating \(beauty\)', its ratings are not of safety"),
        ("photo,Score [noise]\na,4\n", "not of safety"),
        ((CASES / "ratings-missing-code.csv").read_text(), "row 4: -99 seems to stand for no answer"),
        ("photo,safety\na,98\nb,7\nc,99\n", "row 2: 98 seems"),
        ("photo,safety\n" + "a,2\nb,5\n" * 20 + "c,9", "row 42: 9 seems"),
        ("photo,item,score\na,Q1,7\na,Q2,1\nb,Q1,3\nb,Q2,9\n", "for each 'item'"),
        ("photo,item,score\na,Safe by day?,7\na,Safe at night?,1\n", "could each be safety"),
        ("photo,Score (SD)\na,0.4\n", "rates none"),
        ("photo,Safety (day),Safety (night)\na,8,2\n", "could each be safety"),
        ("location_id,study_id,trueskill.score\na,s1,24\na,s2,3\n", "it has s1, s2"),
        ("photo,study,question,rating\na,one,safety,24\na,two,safety,3\n", "several studies of safety"),
    ],
)
def test_doubtful_ratings_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_file_named_for_another_attribute_is_refused():
    Path("wealth_2024.csv").write_text("photo,rating\na,4\n")
    with pytest.raises(InputError, match="by its name"):
        read_human_ratings("wealth_2024.csv", BOTH, PHOTOS)


def test_raters_who_are_named_by_address_get_numbers():
    Path("r.csv").write_text("photo,rater,safety\na,x@example.org,4\na,y@example.org,5\nb,x@example.org,2\n")
    assert read_human_ratings("r.csv", BOTH, PHOTOS)[0]["rater"].tolist() == ["person 1", "person 2", "person 1"]


def test_a_column_may_bear_a_typed_question():
    scales = make_scales([], {"night": ["Is it safe at night?", "unsafe", "safe"]})
    assert read("photo,Is it safe at night?\na,4\n", scales) == {"night": [4]}


def photos(count, signal, seed=1):
    """Ratings that know a little of the truth, and vectors that know `signal` of it."""
    rng = np.random.default_rng(seed)
    truth = pd.Series(rng.normal(size=count), [f"{i}.jpg" for i in range(count)])
    vectors = rng.normal(size=(count, 200)) + signal * np.outer(truth, rng.normal(size=200))
    ratings = signal * truth + rng.normal(size=count)
    return 50 + 10 * truth, ratings, evidence(ratings, pd.DataFrame(vectors, truth.index))


def test_sixty_rated_photos_calibrate_the_rest_on_peoples_scale():
    truth, ratings, features = photos(300, signal=0.4)
    calibrated, unrated = calibrate(features, truth[:60]), truth.index[60:]
    achieved = rank_agreement(calibrated[unrated], truth[unrated]).mean
    assert achieved > rank_agreement(ratings, truth).mean + 0.3
    assert rank_agreement(calibrated[:60], truth[:60]).mean == pytest.approx(achieved, abs=0.1)
    assert calibrated.mean() == pytest.approx(50, abs=2)
    curve = learning_curve(features, truth[:60], repeats=2)
    assert curve["rated"].tolist() == [10, 20, 40, 54] and curve["spearman"][0] < curve["spearman"][3] - 0.05


def test_no_photo_is_predicted_from_its_own_rating():
    found = []
    for seed in range(10):
        truth, _, features = photos(60, signal=0, seed=seed)
        calibrated = calibrate(features, truth)
        found.append(rank_agreement(calibrated, truth).mean)
    assert abs(np.mean(found)) < 0.15
    truth.iloc[7] += 600  # which raises the level of all 60 by 10
    assert calibrate(features, truth).iloc[7] == pytest.approx(calibrated.iloc[7] + 10, abs=1e-3)
    assert calibrate(evidence(truth * 0), truth).nunique() == 1


def test_too_few_rated_photos_calibrate_nothing():
    truth, _, features = photos(30, signal=1)
    assert calibrate(features, truth[:9]).isna().all() and learning_curve(features, truth[:9]).empty


def test_the_ceiling_is_what_the_truth_reaches_against_peoples_mean():
    rng = np.random.default_rng(0)
    truth = rng.normal(size=150)
    rows = [(scene, f"r{rater}", value + 1.4 * rng.normal()) for scene, value in enumerate(truth) for rater in range(6)]
    votes = pd.DataFrame(rows, columns=["scene", "rater", "rating"])
    found, reached = peoples_agreement(votes), rank_agreement(truth, votes.groupby("scene")["rating"].mean()).mean
    assert found["ceiling"] == pytest.approx(reached, abs=0.04) and found["split_half"] < reached - 0.15
    assert math.isnan(peoples_agreement(votes.drop_duplicates("scene"))["ceiling"])
