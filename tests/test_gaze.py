import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from helpers.chance import dice
from helpers.errors import InputError
from helpers.gaze import HeadTurner, Stage, dtw, read_scene, ucy
from helpers.gaze.baselines import BASELINES, baseline
from helpers.gaze.head import NECK_PITCH, NECK_YAW, hold_ticks
from helpers.gaze.measures import QUATERNION, Trial, against_people, head_table, read_traces
from helpers.gaze.quaternions import from_angles
from helpers.gaze.scene import SceneFile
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
    stage, agent = (
        Stage(read_scene(name), "distractors"),
        HeadTurner(Agent(NOBODY, MemoryStream(Words()), scripted(), eye=scripted())),
    )
    plan = agent.plan(stage)
    for head in (agent.act(stage, plan), *(baseline(kind, stage) for kind in BASELINES)):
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
def test_ucy_walkers_move_at_a_human_pace_and_face_where_they_go(name, monkeypatch):
    monkeypatch.setenv("FLANEUR_DATA", str(SHARED))
    walkers = list(ucy.crowd(name, 8))
    assert (
        0.5
        < np.median([np.linalg.norm(np.diff(stage.track, axis=0), axis=1).mean() / 0.2 for stage, _ in walkers])
        < 1.8
    )
    assert np.median([dtw(baseline(BASELINES[0], stage).trace()[QUATERNION], seen) for stage, seen in walkers]) < 0.25
