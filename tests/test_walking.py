"""The errand's loop, the walker's choices and memories, and its accounts afterwards."""

import inspect
import math
import re

import numpy as np
import pytest

from helpers import Group, Persona, from_notebook, start
from helpers.errors import InputError
from helpers.models import Picture, Prompt, load_model
from helpers.models.embeddings import pack
from helpers.streets import (
    NOBODY,
    WALKING,
    Errand,
    Eyes,
    any_exit,
    consistency,
    least_visited,
    named_route,
    pull_of_the_known,
    way_back_score,
)
from helpers.streets.walks.watching import walks_replay
from helpers.streets.world import grid_world
from tests.conftest import noise
from tests.scripted import scripted, sensor
from tests.test_streets import PHOTOS

walking = from_notebook("02")
send, reasons = walking.send, walking.reasons
SCENES = {photo.view().checksum: f"A street with sight{i}." for i, photo in enumerate(PHOTOS)}


def errand(size=4, shown=PHOTOS[-1], **options):
    """An eye that has words of its own for each photo, and sees the target in one."""
    sides = {view.checksum for view in shown.sides()}

    def see(call):
        checksum = call.prompt.picture.checksum
        return SCENES[checksum] if call.verb == "write" else {"yes" if checksum in sides else "no": 1}

    return Errand(grid_world(size, PHOTOS), Eyes(scripted(see)), "restaurant", **options)


def wary(call):
    """Turns away from where it remembers having been."""
    if call.verb == "choose":
        return {"yes": 1 if "I searched" in call.prompt.text else 20, "no": 4}
    return {"2": 1} if call.verb == "rate" else None


@pytest.fixture
def study():
    return start("walks", model="blind")


def walkers(study, rule=wary, cast=(NOBODY,), **options):
    model = scripted(rule, journal=study.journal)
    return study.agents(cast, model, preset=WALKING, **{"threshold": math.inf, **options})


def test_a_view_is_the_eyes_own_words_and_the_detector_is_optional():
    eye, picture = scripted(lambda call: "A quiet\nlane."), Picture.of(noise())
    assert Eyes(eye).describe([picture, picture])[1].summary() == "A quiet lane."
    assert len(eye.backend.calls) == 1
    counted = Eyes(eye, sensor(lambda call: {"person": 2, "car": 1, "toaster": 1})).describe([picture])[0]
    assert counted.summary() == "A quiet lane. Counted: 2 people, 1 car."


@pytest.mark.parametrize(("photo", "node"), [(15, "P"), (6, "G"), (0, "A")])
def test_a_walk_ends_where_the_eye_sees_the_target(study, photo, node):
    (walk,) = send(errand(shown=PHOTOS[photo]), walkers(study))
    assert walk.found and walk.path[-1] == node
    assert walk.walker.memory[-1].text == f"I searched {node} and found a restaurant."


def test_the_controls_take_their_known_times():
    small = errand(3, max_steps=1000)
    assert np.mean([len(w.steps) for w in small.control("random walk", any_exit, 400)]) == pytest.approx(18, abs=2)
    avoiding = small.control("self-avoiding walk", least_visited, 100)
    assert np.mean([len(walk.steps) for walk in avoiding]) < 9
    assert np.nanmax([pull_of_the_known(walk) for walk in avoiding]) == 0


def test_only_a_model_that_reads_its_memories_avoids_known_places(study):
    def pull(agents, **options):
        walks = send(errand(max_steps=12), agents, 4, **options)
        return np.mean([pull_of_the_known(walk) for walk in walks])

    assert pull(walkers(study)) < 0.05
    assert pull(walkers(study), remember=False) == pytest.approx(1, abs=1e-4)
    assert pull(walkers(study), sharpness=0) == pytest.approx(1, abs=1e-4)
    assert pull(study.agents([NOBODY], study.blind)) == pytest.approx(1, abs=1e-4)


def test_memories_hold_what_was_seen_and_done(study):
    agents = walkers(study)
    (walk,) = send(errand(max_steps=8), agents)
    reasons([(walk, walk.steps[0])])
    forms = r"I searched \w and (saw no|found a) restaurant\.|Down the street to \w I saw: A street with sight\d+\."
    forms += r"|I (took|passed by) the street to \w\.( [^?]+\? (Yes|No)\.){3}"
    assert all(re.fullmatch(forms, memory.text) for memory in walk.walker.memory)
    assert len(agents[0].memory) == 0


def test_a_step_keeps_what_a_replay_needs(study):
    (walk,) = send(errand(max_steps=2), walkers(study, cast=[Persona("Ann Lee", 9)]))
    back = walk.steps[1].options["back"]
    assert back.node == "A" and back.view.words == SCENES[back.picture.checksum] == "A street with sight0."
    decision = walk.steps[1].decision
    way, sign, liking = decision.all_asked["back"]
    odds = 1 / 4 * 5**0.2 * 5**0.2
    assert decision.chances["back"] == pytest.approx(odds / (1 + odds)) and study.decisions[1] is decision
    assert ["Ann Lee" in asked.prompt.system for asked in (way, sign, liking)] == [False, False, True]
    assert [hit.memory.text for hit in way.recalled] == ["I searched A and saw no restaurant."]
    assert "sight0" in sign.prompt.text and "sight0" in liking.prompt.text and "sight" not in way.prompt.text
    assert sum(option.probability for option in walk.steps[1].options.values()) == pytest.approx(1, abs=1e-5)
    assert walk.steps[1].importance == 2


def test_a_walk_does_not_depend_on_who_walks_beside_it(study):
    ann, bo = walkers(study, cast=[Persona("Ann"), Persona("Bo")])
    alone, together = (send(errand(max_steps=8), group, 2) for group in ([bo], [ann, bo]))
    assert [walk.path for walk in alone] == [walk.path for walk in together[2:]]


def test_reflection_fires_on_the_way_and_recall_brings_it_to_a_choice(study):
    (walk,) = send(errand(max_steps=6), walkers(study, threshold=12, questions=1), recall=60)
    insights = [memory.text for memory in walk.walker.memory if memory.kind == "reflection"]
    assert insights and any(text in walk.steps[-1].decision.prompt.text for text in insights)


def test_a_prompt_holds_as_many_memories_as_recall_asks_for(study):
    (walk,) = send(errand(10, max_steps=30), walkers(study), recall=40)
    last = walk.steps[-1].decision
    assert last.prompt.text.count("\n- ") == len(last.recalled) >= 40


def test_a_student_changes_the_walker_in_one_short_function_and_the_player_shows_it(study, monkeypatch):
    def choose(junctions, *_):
        return Group(at.walker for at in junctions).decide("Which way?", [list(at.exits) for at in junctions])

    assert len(inspect.getsource(walking.choose).splitlines()) < 20
    monkeypatch.setattr(walking, "choose", choose)
    small = errand(max_steps=3)
    walks = send(small, walkers(study, lambda call: {"forward": 3, "left": 1, "right": 1, "back": 1, "2": 1, "no": 1}))
    first = walks_replay(small, walks).actors[0].decisions[0]
    assert sorted(first.chances.values()) == [0.25, 0.75]
    assert [question.prompt.text.splitlines()[-1] for question in first.questions] == ["Which way?"]


def test_a_decision_about_something_else_than_the_directions_is_refused(study):
    small, agents = errand(), walkers(study, lambda call: None)
    with pytest.raises(InputError, match="Offer the directions"):
        small.move(small.look([small.begin("Ann", 1, agents[0])]), agents.decide("Where to?", ["B", "E"]))


def test_what_is_new_is_the_walkers_own_answer(study):
    def rule(call):
        return "Only a bench." if "What is new" in call.prompt.text else wary(call)

    (walk,) = send(errand(max_steps=2), walkers(study, rule), novel_only=True)
    first, second = (step.decision.all_asked[step.direction][2].prompt.text for step in walk.steps)
    assert "sight" in first and "You see this street: Only a bench." in second
    assert any(memory.text.endswith("I saw: Only a bench.") for memory in walk.walker.memory)


def test_a_node_with_no_picture_is_never_described(study):
    small = errand(2)
    del small.world.photos["B"]
    step = send(small, walkers(study))[0].steps[0]
    asked = {option.node: step.decision.all_asked[way][1].prompt.text for way, option in step.options.items()}
    assert {node: walking.NO_PICTURE in text for node, text in asked.items()} == {"B": True, "C": False}
    assert "1 have no picture: B" in small.world.report()


def test_the_question_decides_what_a_walker_recalls(study):
    (walk,) = send(errand(), walkers(study))
    before, preset = len(walk.walker.memory), walk.walker.memory.preset
    find, first = walk.walker.memory[-1], walk.walker.memory[1]
    assert "found a restaurant" in find.text
    for wanted in (find, first):
        assert walk.interview(wanted.text, k=1).memories[0].text == wanted.text
    assert len(walk.walker.memory) == before and walk.walker.memory.preset == preset
    walk.chat("Hello there.")
    assert "Hello there." in walk.walker.memory[-1].text


def test_route_recall_cannot_be_copied_but_can_be_worked_out(study):
    def reader(call):
        text = call.prompt.text
        if call.verb == "write":
            return " -> ".join(re.findall(r"\| (\w+)", text)[::-1])
        if call.prompt.page:
            return {re.search(rf"{text[-7:-2]}: I searched (\w+)", text)[1]: 1}
        return wary(call)

    large = errand(10, max_steps=15)
    row = walking.routes_recalled(send(large, walkers(study, reader)), large).iloc[0]
    assert row["copying"] < 0.6 and (row["score"], row["way_back"], row["gets_back"]) == (1, 1, True)


def test_a_way_back_may_leave_out_the_circles():
    assert way_back_score("DBA", "ABCBD") == way_back_score("DBCBA", "ABCBD") == 1 > way_back_score("ABD", "ABCBD")


@pytest.mark.parametrize(("weight", "words"), [("signs", "likely to have"), ("taste", "like the look")])
def test_signs_and_tastes_turn_a_walker_as_far_as_their_weights_say(study, weight, words):
    def rule(call):
        keen = words in call.prompt.text and "sight4." in call.prompt.text
        return {"yes": 1000 if keen else 1, "no": 1} if call.verb == "choose" else {"2": 1}

    def chance_of_e(**options):
        first = send(errand(max_steps=1), walkers(study, rule), sharpness=1, **options)[0].steps[0]
        return next(option.probability for option in first.options.values() if option.node == "E")

    assert chance_of_e(**{weight: 0}) == 0.5
    assert chance_of_e(**{weight: 1 / 3}) == pytest.approx(10 / 11, abs=1e-3)


def test_a_walker_remembers_its_answers_about_each_exit_and_gives_its_reasons_from_them(study):
    def rule(call):
        return call.prompt.text if call.verb == "write" else wary(call)

    (walk,) = send(errand(max_steps=2), walkers(study, rule))
    (said,) = reasons([(walk, walk.steps[1])])
    assert "I passed by the street to A. Might I find a restaurant there? No." in said["back"]


def test_a_rearranged_world_keeps_its_streets_and_each_scene_its_letter():
    world = grid_world(3, PHOTOS)
    other = world.rearranged(["F", "B"], ["B", "F"])
    assert set(other.graph["A"]) == {"F", "D"} and other.position("F") == world.position("B")
    assert other.photos == world.photos and set(world.graph["A"]) == {"B", "D"}


def test_the_encoder_names_what_a_scene_has_more_of_than_the_usual_ones():
    def encode(call):
        if call.prompt.picture:  # every photo is near to graffiti, and one to shops
            return pack([1, 0.5 * (call.prompt.picture == PHOTOS[0].view()), 0.1, 0])
        text = call.prompt.text
        return pack(["graffiti" in text, "shop" in text, "alley" in text, 0.5])

    eyes = Eyes(scripted(lambda call: "A lane."), encoder=sensor(encode), usual=[photo.view() for photo in PHOTOS])
    first, second = eyes.describe([PHOTOS[0].view(), PHOTOS[1].view()])
    assert first.summary() == "A lane. Kind of place: shopping street. Features: shops."
    assert second.kind == "alley" and "shops" not in second.features


def test_awkward_names_are_found_in_a_route():
    assert named_route("First =B1+1, then 东街 and $C$.", {"=B1+1", "东街", "$C$", "B1"}) == ["=B1+1", "东街", "$C$"]


def test_one_or_two_runs_give_no_interval():
    assert f"{consistency([['ABC']])}" == "too few to test" and math.isnan(consistency([["ABC", "ABD"]]).low)


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: Errand(grid_world(2, PHOTOS), None, " "), "target"),
        (lambda: errand().control("random walk", any_exit)[0].interview("Why?"), "no agent"),
    ],
)
def test_what_cannot_work_is_refused_with_its_cause(make, named):
    with pytest.raises(InputError, match=named):
        make()


def test_a_hosted_eye_loads_a_picture_once_for_all_its_questions(server):
    loads = []
    picture = Picture("asked about often", lambda: loads.append(1) or noise())
    eye = load_model("openai:mock", server.url)
    eye.chances([Prompt(f"Are there {n} cars?", picture=picture) for n in range(20)])
    assert len(server.requests) >= 20 and len(loads) == 1
