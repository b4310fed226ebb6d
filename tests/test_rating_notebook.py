"""Notebook 05 as a planner would run it."""

import json
from pathlib import Path

import pandas as pd

from tests.conftest import flaneur, hosted
from tests.test_maps import geotagged


def test_a_planner_gets_groups_calibration_and_a_map(server):
    geotagged(places={f"{i}.jpg": (52.37 + i / 1000, 4.88 + i % 3 / 1000) for i in range(12)})
    Path("cast.csv").write_text("name,age,group\nEdith,79,older\nNoor,14,younger\n")
    Path("rated.csv").write_text("photo,night\n" + "".join(f"{i}.jpg,{100 + i}\n" for i in range(10)))
    own = {"photos": "photos", "personas": "cast.csv", "human_ratings": "rated.csv", "reasons": 12, "compare": "false"}
    asked = {"attributes": "[]", "questions": '{night: ["Is it safe at night?", very unsafe, very safe]}'}
    senses = {"eye": "openai:mock", "encoder": "blind", "detector": "None"}
    assert flaneur("run", "05", **hosted(server), **own, **asked, **senses) == 0
    folder = Path("runs", "05_safety_liveliness")
    ratings = pd.read_csv(folder / "ratings.csv")
    assert len(ratings) == 3 * 12 and set(ratings["group"].dropna()) == {"older", "younger"}
    assert ratings["calibrated"].between(90, 120).all()
    reasons = pd.read_csv(folder / "reasons.csv").merge(ratings, on=["agent", "scene", "attribute", "expected"])
    assert set(reasons["scene"]) == set(ratings["scene"])
    point = json.loads((folder / "ratings.geojson").read_text())["features"][0]["properties"]
    assert set(point) == {"scene", "photo", "night", "night: older", "night: younger", "night: calibrated"}
    assert pd.read_csv(folder / "findings.csv")["blind"].notna().all()
