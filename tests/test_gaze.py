import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from helpers.chance import dice
from helpers.errors import InputError
from helpers.gaze import Score, Stage, dtw, read_scene, ucy
from helpers.gaze.baselines import BASELINES, baseline
from helpers.gaze.head import NECK_PITCH, NECK_YAW, hold_ticks
from helpers.gaze.measures import QUATERNION, Trial, against_people, first_look, head_table, read_traces
from helpers.gaze.quaternions import from_angles
from helpers.gaze.scene import SceneFile
from helpers.gaze.score import Sighting, picture, ten_points, trimmed
from tests.conftest import SHARED, needs_data
from tests.scripted import scripted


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
    stage, agent = Stage(read_scene(name), "distractors"), Score(scripted(), scripted())
    plan = agent.plan(stage)
    assert len(plan) > 1 and all(sum(action.points.values()) == 10 for action in plan)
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


def test_perception_waits_for_half_the_hold_and_memory_stays_bounded():
    scene = read_scene("street").model_copy(update={"path": [(0, 0), (0, 30), (-1, 0)]})
    agent = Score(scripted(), scripted(), reactive=False)
    phases = agent.act(stage := Stage(scene), agent.plan(stage)).trace()["phase"]
    assert len(agent.memory) == 20
    arrived = (phases == "ahead") | ((phases == "return") & (phases.shift(-1) != "return"))
    assert all(arrived[s.tick] or set(phases[s.tick - 2 : s.tick + 1]) == {"hold"} for s in agent.memory)


def test_memory_keeps_the_ten_latest_and_the_ten_most_relevant():
    kept = trimmed([Sighting(i, ()) for i in range(30)], lambda old: [s.tick % 2 for s in old])
    assert [s.tick for s in kept] == [*range(1, 20, 2), *range(20, 30)]


@given(st.lists(st.floats(0, 1), min_size=1, max_size=5))
def test_points_add_up_to_ten(weights):
    assert sum(ten_points(dict(zip("abcde", weights, strict=False))).values()) == 10


def test_only_what_is_really_visible_is_listed():
    people = [
        {"name": name, "kind": "person", "at": at}
        for name, at in {"open": (3, 5), "hidden": (0, 6), "behind": (0, -4)}.items()
    ]
    scene = {"name": "s", "goal": "g", "path": [(0, 0), (0, 2)], "entities": people}
    walled = Stage(SceneFile(**scene, scenery=[{"x": (-1, 1), "y": (3, 3.2), "z": (0, 3)}]))
    assert set(Stage(SceneFile(**scene)).view(0, 0, 0).visible) == {"open", "hidden"}
    assert set(walled.view(0, 0, 0).visible) == {"open"} and set(walled.view(0, 180, 0).visible) == {"behind"}


def test_a_description_cannot_bring_in_what_is_not_visible():
    stage = Stage(read_scene("mall"))
    lines = Score(None, scripted(lambda call: "It stands beside Santa Claus.")).describe(
        stage, picture(stage, 0, 0, 0), stage.view(0, 0, 0)
    )
    assert lines and list(lines) == list(lines.values()) and set(lines) <= set(stage.view(0, 0, 0).visible)
    honest = Score(None, scripted(lambda call: "It is blue."))
    assert set(honest.describe(stage, picture(stage, 0, 0, 0), stage.view(0, 0, 0)).values()) == {"It is blue."}


def test_the_reactive_stage_catches_the_unplanned_and_skips_idle_checks():
    stage = Stage(read_scene("mall"), "distractors")
    eye = scripted(lambda call: {"yes" if "Now Santa" in call.prompt.text else "no": 1})
    assert first_look(Score(None, eye).act(stage, []), "Santa Claus") < 2
    assert math.isnan(first_look(Score(None, eye, reactive=False).act(stage, []), "Santa Claus"))
    assert len(eye.backend.calls) == 3  # one for each person, in 52 ticks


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
