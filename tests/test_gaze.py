import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from helpers import from_notebook, paths
from helpers.chance import dice
from helpers.errors import InputError
from helpers.gaze import Stage, dtw, foreseen, read_scene, read_traces, ucy
from helpers.gaze.baselines import BASELINES, baseline
from helpers.gaze.head import NECK_PITCH, NECK_YAW, hold_ticks
from helpers.gaze.measures import QUATERNION, Trial, against_people, head_table
from helpers.gaze.quaternions import from_angles
from helpers.gaze.scene import SceneFile
from helpers.gaze.shapes import SHAPES
from helpers.mind import NOBODY, Agent, MemoryStream
from tests.conftest import SHARED, needs_data
from tests.scripted import Words, scripted


@given(st.integers(1, 25), st.integers(1, 25), st.integers(0, 999))
def test_dtw_equals_a_naive_reference_and_ignores_sign(n, m, seed):
    a, b = (Rotation.random(size, rng=seed + i).as_quat() for i, size in enumerate((n, m)))
    table = np.full((n + 1, m + 1), np.inf)
    table[0, 0] = 0
    for i in range(n):
        for j in range(m):
            table[i + 1, j + 1] = 2 * math.acos(min(1, abs(a[i] @ b[j]))) + min(
                table[i, j], table[i, j + 1], table[i + 1, j]
            )
    assert dtw(a, b) == pytest.approx(table[n, m] / ((n + m) / 2)) == dtw(a, -b)
    assert dtw(a, np.repeat(a, 2, axis=0)) == pytest.approx(0, abs=1e-6)


def test_the_axes_are_as_documented():
    assert Rotation.from_quat(from_angles(90, 30)).apply([0, 0, -1]) == pytest.approx([math.sqrt(0.75), 0.5, 0])


@pytest.mark.parametrize("name", ["bus", "cafe", "crossing", "mall", "street"])
def test_the_head_keeps_to_its_rate_hold_and_neck(name):
    stage, heads = Stage(read_scene(name), "distractors"), from_notebook("08")
    turner = heads.Turner(Agent(NOBODY, MemoryStream(Words()), scripted(), eye=scripted()))
    (plan,) = heads.plan(turner, [(stage, 1)])
    assert stage.ticks * 0.2 >= 30
    for head in (heads.walk(turner, stage, 1, plan), *(baseline(kind, stage) for kind in BASELINES)):
        trace = head.trace()
        turns = Rotation.from_quat(trace[QUATERNION].to_numpy().copy())
        assert np.degrees((turns[1:] * turns[:-1].inv()).magnitude()).max() <= 36 * 0.2 + 0.01
        assert (trace["yaw"] - trace["body_yaw"]).abs().max() <= NECK_YAW + 0.01 and trace[
            "pitch"
        ].abs().max() <= NECK_PITCH
    phases = baseline("random glances", stage).trace()["phase"]
    spells = phases.groupby((phases != phases.shift()).cumsum()).agg(["first", "size"])[:-1]
    assert spells.loc[spells["first"] == "hold", "size"].between(5, 10).all() and "return" in set(spells["first"])


def test_holds_are_about_one_and_a_half_seconds():
    holds = np.array([hold_ticks(dice(i)) for i in range(2000)]) * 0.2
    assert (
        (holds.min(), holds.max()) == (1, 2)
        and holds.mean() == pytest.approx(1.5, abs=0.02)
        and 0.2 < holds.std() < 0.25
    )


def test_only_what_is_really_visible_is_listed():
    people = [
        {"name": name, "kind": "person", "at": at}
        for name, at in {"open": (3, 5), "hidden": (0, 6), "behind": (0, -4)}.items()
    ]
    scene = {"name": "s", "goal": "g", "path": [(0, 0), (0, 2)], "entities": people}
    walled = Stage(SceneFile(**scene, scenery=[{"x": (-1, 1), "y": (3, 3.2), "z": (0, 3)}]))
    assert set(Stage(SceneFile(**scene)).view(0, 0, 0).visible) == {"open", "hidden"}
    assert set(walled.view(0, 0, 0).visible) == {"open"} and set(walled.view(0, 180, 0).visible) == {"behind"}


def test_a_drawing_faces_the_eye_from_any_side_and_hides_only_what_it_covers():
    things = [{"name": "fire", "kind": "fire", "at": (0, 0)}]
    scene = SceneFile(name="s", goal="g", path=[(0, 0), (0, 1)], entities=things)
    shares = [Stage(scene, track=[at]).view(0, yaw, 0).visible["fire"] for at, yaw in [((0, -5), 0), ((-4, -3), 53)]]
    whole = (2.1 / 10) * (2.45 / 7.5)  # of a view that is 10 m wide at this distance
    assert shares[0] == pytest.approx(shares[1], rel=0.1) and 0.4 * whole < shares[0] < 0.8 * whole


def test_every_drawing_has_its_picture_and_its_source():
    kinds = {kind.replace(" ", "-") for kind, parts in SHAPES.items() if parts[0].skin == "drawing"}
    assert {file.name for file in (paths.DATA / "things").iterdir()} == {
        f"{k}.{e}" for k in kinds for e in ("png", "svg")
    }


def test_a_longer_trial_walks_there_and_back():
    stage = Stage(read_scene("street"), seconds=60)
    assert stage.ticks == 301 and stage.track[[0, 150, 300], 1] == pytest.approx([0, 39, 0])
    with pytest.raises(InputError, match="seconds"):
        Stage(read_scene("street"), seconds=601)


def test_looking_ahead_makes_up_for_the_checks_lag_but_foresees_no_sudden_thing():
    things = [
        {"name": "car", "kind": "car", "moves": [(0, -60, 20), (10, 0, 20)]},
        {"name": "sudden", "kind": "tree", "at": (4, 25), "appears": 4},
    ]
    stage = Stage(SceneFile(name="s", goal="g", path=[(0, 0), (0, 14)], entities=things))

    def first(name, look_ahead):
        return next(t for t in range(stage.ticks) if name in [each.key for each in foreseen(stage, t, look_ahead)])

    in_view = next(tick for tick in range(stage.ticks) if "car" in stage.view(tick, 0, 0).visible)
    assert (first("car", 2), first("car", 0)) == (in_view, in_view + 8)
    assert (first("sudden", 2), first("sudden", 0)) == (30, 28)


def test_a_users_head_traces_are_scored_with_the_human_floor():
    stage = Stage(read_scene("bus"))
    trials = [Trial("person", n, baseline("random glances", stage, n)) for n in range(4)]
    head_table(trials).to_csv("heads.csv", sep=";", decimal=",", index=False)
    people = read_traces("heads.csv")
    assert dtw(people["bus", "minimal"][2], trials[2].head.trace()[QUATERNION]) < 1e-5
    scored = against_people(trials[:1], people).iloc[0]
    assert 0 < scored["dtw"] < 1 and 0 < scored["human_floor"] < 1
    Path("ms.csv").write_text("t,x,y,z,w\n0,0,0,0,1\n200,0,0,0,1")
    with pytest.raises(InputError, match=r"row 3.*seconds"):
        read_traces("ms.csv")


@needs_data
@pytest.mark.parametrize("name", ucy.CROWDS)
def test_ucy_walkers_move_at_a_human_pace_and_are_scored_where_they_turn_away(name, monkeypatch):
    monkeypatch.setenv("FLANEUR_DATA", str(SHARED))
    walkers = list(ucy.crowd(name, 10))
    paces = [np.linalg.norm(np.diff(stage.track, axis=0), axis=1).mean() / 0.2 for stage, _, _ in walkers]
    assert len(walkers) == 10 and 0.4 < np.median(paces) < 1.8 and ucy.rarity(name)["share of time"] < 0.1
    ahead = [(baseline(BASELINES[0], stage).trace()[QUATERNION], seen, turned) for stage, seen, turned in walkers]
    turned_away = np.median([dtw(ours[turned], seen[turned]) for ours, seen, turned in ahead])
    assert turned_away > 1.5 * np.median([dtw(ours, seen) for ours, seen, _ in ahead])
