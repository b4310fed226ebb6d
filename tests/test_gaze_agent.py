"""Notebook 08's agent: who decides what, the memory of 20, the reactive stage, pairs, panoramas and the player."""

import math
import re
from dataclasses import replace
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from helpers import Agent, MemoryStream, Persona, from_notebook, paths, start
from helpers.errors import InputError
from helpers.gaze import (
    Action,
    Stage,
    Trial,
    decisions_table,
    in_view,
    plot_panorama,
    read_pair,
    read_panoramas,
    read_scene,
    thing,
    watch_heads,
)
from helpers.gaze.measures import first_look
from helpers.gaze.scene import SceneFile
from helpers.mind import NOBODY
from tests.conftest import noise
from tests.scripted import Words, scripted

heads = from_notebook("08")
Turner = heads.Turner
PAIRS = sorted(file.stem for file in (paths.DATA / "pairs").glob("*.yaml"))
TREE = {"name": "tree", "kind": "tree", "at": (3, 14)}
CAR = {"name": "car", "kind": "car", "moves": [(0, -6, 12), (2, 0, 2)]}


def agent(rule=lambda call: None, eye=lambda call: None if call.verb == "write" else {"no": 1}, persona=NOBODY):
    return Agent(persona, MemoryStream(Words()), scripted(rule), eye=scripted(eye))


def drawn_to(words):
    """A rule that finds a thing worth a look, for safety, if its line has these words."""

    def rule(call):
        line = call.prompt.text.rpartition("\n")[2]
        if call.verb == "write":
            return "That worries me."
        if "safety" in call.settings["options"]:
            return {"safety": 8, "habit": 2} if words in line else {"habit": 1}
        return {"yes": 1} if words in line or line.startswith("I ") else {"no": 1}

    return rule


def yard(*entities, distractors=(), metres=8):
    scene = SceneFile(
        name="yard", goal="Leave.", path=[(0, 0), (0, metres)], entities=entities, distractors=distractors
    )
    return Stage(scene, "distractors")


def walked(turner, stage, trial=1):
    return heads.walk(turner, stage, trial, heads.plan(turner, [(stage, trial)])[0])


def last_lines(model):
    return [call.prompt.text.rpartition("\n")[2] for call in model.backend.calls]


def test_names_are_the_eyes_and_no_model_hears_the_scene_files():
    stage, walker = Stage(read_scene("mall"), "distractors"), agent(persona=Persona("Ada Vik", 40))
    head = walked(Turner(walker), stage)
    calls = walker.model.backend.calls + walker.eye.backend.calls
    told = " ".join(call.prompt.system + call.prompt.text for call in calls).replace(stage.scene.goal, "")
    assert not [name for name in stage.entities if name in told]
    said = " ".join(str(entry["answer"]) for entry in walker.eye.journal.used.values())
    assert all(action.name in said for action in head.actions if action.target) and len(head.actions) > 1
    assert all("Ada Vik" in call.prompt.text and not call.prompt.picture for call in walker.model.backend.calls)
    assert not len(walker.memory) and not any("Ada" in str(call.ask) for call in walker.eye.backend.calls)


def test_the_model_gives_the_target_the_points_and_the_reason():
    head = walked(Turner(agent(drawn_to("coming towards you fast"))), yard(CAR, TREE))
    row = decisions_table([Trial("SCORE", 1, head)]).iloc[0]
    assert list(row[["entity", "driver", "reason", "stage"]]) == ["car", "Safety", "That worries me.", "plan"]
    assert row["points"] == "Interest 0; Information Seeking 0; Safety 8; Social Schema 0; Habit 2"
    assert first_look(head, "car") < 1.5


def test_a_glance_and_its_reason_are_remembered_and_can_keep_the_gaze_away():
    def bored(call):
        return {"no": 1} if re.search(r"\nI looked at a green.*\|$", call.prompt.text) else drawn_to("green")(call)

    def targets(rule):
        walker = agent(rule, eye=lambda call: "A green thing." if call.verb == "write" else {"no": 1})
        (plan,) = heads.plan(Turner(walker), [(yard(TREE), 1)])
        assert 'I looked at a green thing. "That worries me." |' in last_lines(walker.model)
        return [action.target for action in plan[:2]]

    assert targets(drawn_to("green")) == ["tree", "tree"] and targets(bored) == ["tree", ""]


def test_a_thing_that_was_seen_can_be_looked_at_when_it_is_out_of_view():
    stage = yard({"name": "door", "kind": "door", "at": (5, 6)}, metres=7)
    (plan,) = heads.plan(Turner(agent(drawn_to("the way"))), [(stage, 1)])
    assert any("door" in action.decision.chances and not in_view(stage, action.tick) for action in plan)


def test_sharpness_decides_how_often_the_less_likely_target_is_drawn():
    def rule(call):
        line = call.prompt.text.rpartition("\n")[2]
        return (
            {"yes": 3, "no": 7 if line.startswith("the way") else 3}
            if "yes" in call.settings.get("options", ())
            else None
        )

    def ahead(sharpness):
        stage = yard({"name": "tree", "kind": "tree", "at": (3, 9)}, metres=1.5)
        plans = heads.plan(Turner(agent(rule), sharpness), [(stage, n) for n in range(60)])
        return sum(not plan[0].target for plan in plans)

    assert ahead(20) == 0 and 10 <= ahead(1) <= 26


def test_a_batch_plans_what_each_walk_plans_alone():
    turner, stages = Turner(agent()), [Stage(read_scene(name)) for name in ("bus", "cafe")]
    outings = [(stage, n) for stage in stages for n in (1, 2)]
    plans = heads.plan(turner, outings)
    assert plans == [heads.plan(replace(turner), [outing])[0] for outing in outings] and plans[0] != plans[1]


def test_the_ten_latest_and_the_ten_most_relevant_memories_are_in_mind():
    walker = agent(lambda call: {"9" if int(re.search(r"sight (\d+)", call.prompt.text)[1]) % 2 else "2": 1})

    def in_mind():
        return [memory.id for memory in heads.in_mind(Turner(walker), walker, "Leave.")]

    for i in range(30):
        assert i > 20 or (in_mind() == list(range(i)) and not walker.model.backend.calls)
        walker.observe(f"sight {i}", importance=1)
    assert in_mind() == [*range(1, 20, 2), *range(20, 30)]


@pytest.mark.parametrize("kind", ["door", "quarrel", "person"])
def test_the_reactive_stage_answers_what_the_plan_never_saw_and_may_ignore_it(kind):
    stage = yard(TREE, distractors=[{"name": "it", "kind": kind, "at": (-4, 12), "appears": 1}], metres=10)
    turner = Turner(agent(drawn_to("further off")))
    (plan,) = heads.plan(turner, [(Stage(stage.scene), 1)])
    head = heads.walk(turner, stage, 1, plan)
    assert [a.target for a in head.actions if a.decision.kind == "reaction"] == ["it"] and 3 <= first_look(
        head, "it"
    ) < 5
    assert heads.walk(replace(turner, reactive=False), stage, 1, plan).actions == plan
    assert math.isnan(first_look(heads.walk(Turner(agent(drawn_to("no such words"))), stage, 1, plan), "it"))


def test_ablations_take_their_part_out_of_every_page():
    stage, walker = Stage(read_scene("bus")), agent()
    head = walked(Turner(walker, drivers=tuple(name for name in heads.MOTIVES if name != "Safety")), stage)
    assert not any("safety" in str(call.ask) for call in walker.model.backend.calls if call.verb == "choose")
    assert all(sum(action.points.values()) == 10 and "Safety" not in action.points for action in head.actions)
    assert not any(action.driver or action.points for action in walked(Turner(agent(), drivers=()), stage).actions)
    walker = agent()
    assert walked(Turner(walker, eye_alone=True), stage).actions and not walker.model.backend.calls
    walked(Turner(walker, samples=False), stage)
    assert not any("Yesterday" in call.prompt.text for call in walker.model.backend.calls)


@given(st.lists(st.floats(0.01, 1), min_size=1, max_size=5))
def test_points_add_up_to_ten(weights):
    assert (
        sum(Action(0, 5, shares={str(i): w / math.fsum(weights) for i, w in enumerate(weights)}).points.values()) == 10
    )


@pytest.mark.parametrize(
    ("entity", "words"),
    [
        ({"kind": "tree", "at": (-3, 3)}, ("close by, to one side", "")),
        ({"kind": "person", "at": (0, 4), "facing": 90}, ("close by, ahead", "facing sideways")),
        ({"kind": "person", "moves": [(0, 0, 6), (5, -5, 6)]}, ("further off", "going past")),
        ({"kind": "car", "moves": [(0, 6, 8), (1, 0, 0)]}, ("further off", "coming towards you fast")),
    ],
)
def test_whereabouts_are_told_as_the_walker_has_them(entity, words):
    assert thing(yard({"name": "it", **entity}), "it", 0)[2:] == words


@pytest.mark.parametrize("name", PAIRS)
def test_a_pairs_arms_differ_for_the_target_and_the_blind_model_does_not_tell_them_apart(name):
    pair, turner = read_pair(name), Turner(start("blind", model="blind").agent())
    stages = pair.stages()
    plans = dict(zip(stages, heads.plan(turner, [(stage, 1) for stage in stages.values()]), strict=True))
    for layout in range(1, len(pair.layouts) + 1):
        told = [
            (stages[layout, arm].scene.goal, thing(stages[layout, arm], pair.target, 0)) for arm in ("with", "without")
        ]
        assert told[0] != told[1] and plans[layout, "with"][0].target == plans[layout, "without"][0].target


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
        return {"no": 1} if call.verb == "choose" else "A red door." if red else "A grey wall."

    ((stage,),) = read_panoramas("street.png", ["Find the door."], facing=90)
    turner = Turner(agent(drawn_to("a red door"), eye), reactive=False)
    head = walked(turner, stage)
    assert set(head.trace().query("phase == 'hold'")["yaw"]) == {35} and head.actions[0].name == "a red door"
    figure = plot_panorama([head], heads.names(turner.agent, list(in_view(stage, 0))))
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


@pytest.mark.parametrize("size", [(1280, 720), (390, 800)])
def test_the_player_shows_the_view_beside_the_plan_with_each_glances_reason_and_points(browser, size):
    study = start("heads", model="blind")
    head = walked(Turner(agent(drawn_to("coming towards you fast"))), yard(CAR, TREE, metres=5))
    watch_heads(study, [Trial("SCORE", 1, head)])
    browser.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    browser.goto((study.folder / "replay.html").resolve().as_uri())
    view, plan = browser.locator("#film img").all()
    assert view.bounding_box()["y"] == plan.bounding_box()["y"] and view.bounding_box()["width"] > 0.2 * size[0]
    assert "“That worries me.”\nSafety 8 · Habit 2" in browser.inner_text("#caption")
    assert browser.inner_text("#decision blockquote") == "car"
    first = view.get_attribute("src")
    for _ in range(5):
        browser.keyboard.press("ArrowRight")
    assert browser.inner_text("#now") == "1.0 s" and view.get_attribute("src") != first


@pytest.mark.parametrize(
    ("words", "name"), [("Way out.", 'a sign that says "Way out"'), ("A shop with a sign.", "a shop with a sign")]
)
def test_only_a_few_bare_words_are_taken_for_a_signs_text(words, name):
    walker = agent(eye=lambda call: words if call.verb == "write" else {"yes": 1})
    assert heads.names(walker, list(in_view(yard(TREE), 0))) == [name]


def test_an_unknown_driver_is_refused():
    with pytest.raises(InputError, match="any of Interest"):
        Turner(agent(), drivers=("Fear",))
