"""The head-turner that holds an agent: who decides what, the memory of 20, the reactive stage, pairs and panoramas."""

import math
import re
from dataclasses import replace
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from helpers import Agent, MemoryStream, Persona, paths, start
from helpers.errors import InputError
from helpers.gaze import (
    MOTIVES,
    HeadTurner,
    Outing,
    Stage,
    Trial,
    decisions_table,
    pairs_table,
    plan_all,
    plot_panorama,
    read_pair,
    read_panoramas,
    read_scene,
    view_names,
)
from helpers.gaze.closeups import close_up
from helpers.gaze.glances import in_mind, ten_points
from helpers.gaze.measures import first_look
from helpers.gaze.scene import SceneFile
from helpers.gaze.sight import thing
from helpers.mind import NOBODY
from tests.conftest import noise
from tests.scripted import Words, scripted

PAIRS = sorted(file.stem for file in (paths.DATA / "pairs").glob("*.yaml"))


def agent(rule=lambda call: None, eye=lambda call: None, persona=NOBODY):
    return Agent(persona, MemoryStream(Words()), scripted(rule), eye=scripted(eye))


def choosing(words):
    """A rule that looks at the thing whose line in the list of sights has these words, and otherwise ahead."""

    def rule(call):
        if "Which do you look at?" in call.prompt.text:
            lines = call.prompt.text.partition("You see:\n")[2].partition("\nYou think")[0].splitlines()
            return {str(next((n for n, line in enumerate(lines, 1) if words in line), len(lines))): 1}

    return rule


def yard(*entities, distractors=(), metres=8):
    scene = SceneFile(
        name="yard", goal="Leave.", path=[(0, 0), (0, metres)], entities=entities, distractors=distractors
    )
    return Stage(scene, "distractors")


def test_names_are_the_eyes_and_no_model_hears_the_scene_files():
    stage, walker = Stage(read_scene("mall"), "distractors"), agent(persona=Persona("Ada Vik", 40))
    head = HeadTurner(walker).act(stage, HeadTurner(walker).plan(stage))
    calls = walker.model.backend.calls + walker.eye.backend.calls
    told = " ".join(call.prompt.system + call.prompt.text for call in calls).replace(stage.scene.goal, "")
    assert not [name for name in stage.entities if name in told]
    said = " ".join(str(entry["answer"]) for entry in walker.eye.journal.used.values())
    assert all(action.name in said for action in head.actions if action.target) and len(head.actions) > 1
    assert all("Ada Vik" in call.prompt.system and not call.prompt.picture for call in walker.model.backend.calls)
    assert not len(walker.memory)


def test_the_reason_comes_first_and_the_model_picks_target_driver_and_points():
    def rule(call):
        if call.verb == "write":
            assert "You think" not in call.prompt.text
            return "That worries me."
        assert 'You think: "That worries me."' in call.prompt.text
        if call.verb == "rate":
            return {
                "8" if "Motive: safety" in call.prompt.text else "2" if "Motive: habit" in call.prompt.text else "0": 1
            }
        return choosing("coming towards you fast")(call) or {"to stay safe": 1}

    car = {"name": "car", "kind": "car", "moves": [(0, -6, 12), (2, 0, 2)]}
    stage = yard(car, {"name": "tree", "kind": "tree", "at": (4, 9)})
    turner = HeadTurner(agent(rule), reactive=False)
    head = turner.act(stage, turner.plan(stage))
    row = decisions_table([Trial("SCORE", 1, head)]).iloc[0]
    assert list(row[["entity", "driver", "reason", "stage"]]) == ["car", "Safety", "That worries me.", "plan"]
    assert row["points"] == "Interest 0; Information Seeking 0; Safety 8; Social Schema 0; Habit 2"
    assert first_look(head, "car") < 1.5


def test_a_glance_is_remembered_at_the_next_decision():
    walker = agent(choosing("a green thing"), eye=lambda call: "A green thing." if call.verb == "write" else None)
    HeadTurner(walker).plan(yard({"name": "tree", "kind": "tree", "at": (3, 14)}))
    first, second, *_ = (call.prompt.text for call in walker.model.backend.calls if call.verb == "write")
    assert "remember" not in first and "I saw: a green thing." in second and "I have looked at a green thing." in second


def test_sharpness_decides_how_often_the_less_likely_target_is_drawn():
    walker = agent(lambda call: {"1": 0.7, "2": 0.3} if "Which do" in call.prompt.text else None)
    stage = yard({"name": "tree", "kind": "tree", "at": (3, 9)}, metres=1.5)

    def ahead(sharpness):
        plans = plan_all([Outing(HeadTurner(walker, sharpness), stage, n) for n in range(60)])
        return sum(not plan[0].target for plan in plans)

    assert ahead(20) == 0 and 10 <= ahead(1) <= 26


def test_a_batch_plans_what_each_walk_plans_alone():
    turner = HeadTurner(agent())
    outings = [Outing(turner, Stage(read_scene(name)), n) for name in ("bus", "cafe") for n in (1, 2)]
    plans = plan_all(outings)
    assert plans == [turner.plan(stage, n) for _, stage, n in outings] and plans[0] != plans[1]


def test_the_ten_latest_and_the_ten_most_relevant_memories_are_in_mind():
    walker = agent(lambda call: {"9" if int(re.search(r"sight (\d+)", call.prompt.text)[1]) % 2 else "2": 1})
    for i in range(30):
        assert i > 20 or (in_mind(walker) == list(range(i)) and not walker.model.backend.calls)
        walker.observe(f"sight {i}", importance=1)
    assert in_mind(walker) == [*range(1, 20, 2), *range(20, 30)]


def test_a_long_walks_prompts_hold_twenty_memories_at_most():
    walker = agent()
    HeadTurner(walker).plan(yard({"name": "tree", "kind": "tree", "at": (3, 30)}, metres=90))
    held = [call.prompt.text.partition("You see:")[0].count("\n- ") for call in walker.model.backend.calls]
    assert max(held) == 20


@pytest.mark.parametrize("kind", ["door", "sign", "person"])
def test_anything_that_appears_can_catch_the_eye_and_the_agent_may_ignore_it(kind):
    newcomer = {"name": "it", "kind": kind, "transient": True, "moves": [(2, 3, 9), (9, 3, 9)]}
    stage = yard({"name": "tree", "kind": "tree", "at": (-4, 12)}, distractors=[newcomer])
    odd = close_up(stage.entities["it"])

    def eye(call):
        return {"yes" if call.prompt.picture == odd else "no": 1} if call.verb == "choose" else None

    turner = HeadTurner(agent(choosing("caught your eye"), eye))
    head = turner.act(stage, [])
    assert [(a.target, a.reaction) for a in head.actions] == [("it", True)] and 2 <= first_look(head, "it") < 3.5
    assert sum(call.verb == "choose" for call in turner.agent.eye.backend.calls) == 2  # one check for each thing
    assert not replace(turner, reactive=False).act(stage, []).actions
    assert not HeadTurner(agent(eye=lambda call: {"no": 1})).act(stage, []).actions
    assert math.isnan(first_look(HeadTurner(agent(choosing("no such words"), eye)).act(stage, []), "it"))


def test_ablations_take_their_part_out_of_every_prompt():
    stage, walker = Stage(read_scene("bus")), agent()
    plan = HeadTurner(walker, drivers=[name for name in MOTIVES if name != "Safety"]).plan(stage)
    assert not any("safe" in str(call.ask) for call in walker.model.backend.calls)
    assert all(sum(action.points.values()) == 10 and "Safety" not in action.points for action in plan)
    assert not any(action.driver or action.points for action in HeadTurner(agent(), drivers=[]).plan(stage))
    walker = agent()
    assert HeadTurner(walker, eye_alone=True).plan(stage) and not walker.model.backend.calls


@given(st.lists(st.floats(0.01, 1), min_size=1, max_size=5))
def test_points_add_up_to_ten(weights):
    assert sum(ten_points({str(i): w / math.fsum(weights) for i, w in enumerate(weights)}).values()) == 10


@pytest.mark.parametrize(
    ("entity", "words"),
    [
        ({"kind": "tree", "at": (-3, 4)}, "on your left, 5 m away"),
        ({"kind": "person", "at": (0, 5), "facing": 90}, "ahead, 5 m away, looking to your right"),
        ({"kind": "person", "moves": [(0, 0, 5), (5, -5, 5)]}, "ahead, 5 m away, moving to your left"),
        ({"kind": "car", "moves": [(0, 6, 8), (1, 0, 0)]}, "on your right, 10 m away, coming towards you fast"),
    ],
)
def test_whereabouts_are_told_as_the_walker_has_them(entity, words):
    assert thing(yard({"name": "it", **entity}), "it", 0).where == words


@pytest.mark.parametrize("name", PAIRS)
def test_the_blind_model_does_not_tell_a_pairs_arms_apart(name):
    table = pairs_table(HeadTurner(start("blind", model="blind").agent()), [read_pair(name)]).set_index("arm")
    measures = ["layout", "chance", "looked", "points"]
    assert table.loc["with", measures].values.tolist() == table.loc["without", measures].values.tolist()


def test_a_model_that_heeds_the_hazard_tells_its_arms_apart():
    table = pairs_table(HeadTurner(agent(choosing("fast"))), [read_pair("hazard")])
    assert table.groupby("arm")["looked"].mean().to_dict() == {"with": 1, "without": 0}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("target: the car", "target: the bus", "layout 1.*'the bus' is not among"),
        ("Safety", "Fear", "not one of"),
        ("the tree", "the car", "one name"),
    ],
)
def test_a_faulty_pair_is_refused(old, new, cause):
    Path("pair.yaml").write_text((paths.DATA / "pairs" / "hazard.yaml").read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        read_pair("pair.yaml")


def test_the_head_turns_to_the_part_of_a_panorama_that_the_agent_chose():
    image = Image.new("RGB", (720, 360), "grey")
    image.paste("red", (590, 100, 630, 260))  # 125 degrees right of the centre
    image.save("street.png")

    def eye(call):
        red = call.prompt.picture.load().getpixel((200, 200)) == (255, 0, 0)
        return "A red door." if red else "A grey wall."

    ((stage,),) = read_panoramas("street.png", ["Find the door."], facing=90)
    turner = HeadTurner(agent(choosing("a red door"), eye), reactive=False)
    head = turner.act(stage, turner.plan(stage))
    assert set(head.trace().query("phase == 'hold'")["yaw"]) == {35} and head.actions[0].name == "a red door"
    figure = plot_panorama([head], view_names(turner.agent, stage))
    assert any(head.actions[0].reason[:12] in text.get_text() for ax in figure.axes for text in ax.texts)
    plt.close(figure)


def test_a_folder_gives_its_panoramas_and_names_what_it_passes_over(capsys):
    Path("photos/more").mkdir(parents=True)
    noise((128, 64)).save("photos/more/a.jpg")
    noise().resize((64, 64)).save("photos/flat.png")
    assert [[s.scene.name for s in place] for place in read_panoramas("photos", ["A.", "B."])] == [["more/a.jpg"] * 2]
    assert "flat.png is a flat photo" in capsys.readouterr().out
    for given_, cause in [(("photos/flat.png", ["A."]), "flat photo"), (("gone", ["A."]), "no panorama or folder")]:
        with pytest.raises(InputError, match=cause):
            read_panoramas(*given_)
    with pytest.raises(InputError, match="list of sentences"):
        read_panoramas(None, "Eat.")


@pytest.mark.parametrize(("options", "cause"), [({"sharpness": -1}, "sharpness"), ({"drivers": ["Fear"]}, "any of")])
def test_bad_settings_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        HeadTurner(agent(), **options)
