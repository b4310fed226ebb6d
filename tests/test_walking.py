"""The errand's loop, the walker's choices and memories, and its accounts afterwards."""

import math
import re

import numpy as np
import pytest

from helpers import Persona, start
from helpers.errors import InputError
from helpers.models import Picture, Prompt, load_model
from helpers.streets import (
    NOBODY,
    WALKING,
    AskTheWalker,
    Errand,
    Eyes,
    any_exit,
    consistency,
    least_visited,
    named_route,
    picking,
    pull_of_the_known,
    reasons,
    recall_routes,
    route_score,
)
from helpers.streets.world import grid_world
from tests.conftest import noise
from tests.scripted import scripted, sensor
from tests.test_streets import PHOTOS, search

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
        return {"yes": 1 if "I came to" in call.prompt.text else 20, "no": 4}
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
    assert [call.prompt.start for call in eye.backend.calls] == [""]
    counted = Eyes(eye, sensor(lambda call: {"person": 2, "car": 1, "toaster": 1})).describe([picture])[0]
    assert counted.summary() == "A quiet lane. Counted: 2 people, 1 car."


@pytest.mark.parametrize(("photo", "node"), [(15, "P"), (6, "G"), (0, "A")])
def test_a_walk_ends_where_the_eye_sees_the_target(study, photo, node):
    (walk,) = errand(shown=PHOTOS[photo]).send(walkers(study), AskTheWalker())
    assert walk.found and walk.path[-1] == node
    assert walk.walker.memory[-1].text == f"I came to {node} and found a restaurant."


def test_the_controls_take_their_known_times():
    small = errand(3, max_steps=1000)
    assert np.mean([len(w.steps) for w in small.control("random walk", any_exit, 400)]) == pytest.approx(18, abs=2)
    avoiding = small.control("self-avoiding walk", least_visited, 100)
    assert np.mean([len(walk.steps) for walk in avoiding]) < 9
    assert np.nanmax([pull_of_the_known(walk) for walk in avoiding]) == 0


def test_only_a_model_that_reads_its_memories_avoids_known_places(study):
    def pull(agents, **options):
        walks = errand(max_steps=12).send(agents, AskTheWalker(**options), 4)
        return np.mean([pull_of_the_known(walk) for walk in walks])

    assert pull(walkers(study)) < 0.05
    assert pull(walkers(study), remember=False) == pytest.approx(1, abs=1e-4)
    assert pull(walkers(study), sharpness=0) == pytest.approx(1, abs=1e-4)
    assert pull(study.agents([NOBODY], study.blind)) == pytest.approx(1, abs=1e-4)


def test_memories_hold_what_was_seen_and_done_and_no_reply_is_opened(study):
    agents = walkers(study)
    (walk,) = errand(max_steps=8).send(agents, AskTheWalker())
    reasons([(walk, walk.steps[0])])
    recall_routes([walk])
    forms = r"I came to \w and (saw no|found a) restaurant\.|Down the street to \w I saw: A street with sight\d+\."
    assert all(re.fullmatch(forms, memory.text) for memory in walk.walker.memory)
    assert not any(call.prompt.start for call in agents[0].model.backend.calls)
    assert len(agents[0].memory) == 0


def test_a_step_keeps_what_a_replay_needs(study):
    (walk,) = errand(max_steps=2).send(walkers(study, cast=[Persona("Ann Lee", 9)]), AskTheWalker())
    back = walk.steps[1].options["back"]
    assert back.node == "A" and back.view.words == SCENES[back.picture.checksum] == "A street with sight0."
    assert back.choice["yes"] == pytest.approx(0.2) and back.situation == back.choice.prompt.text
    assert "Ann Lee" in back.choice.prompt.system and "a restaurant" in back.choice.prompt.system
    assert len(back.recalled) == 2 and all(hit.memory.text in back.situation for hit in back.recalled)
    assert sum(option.probability for option in walk.steps[1].options.values()) == pytest.approx(1, abs=1e-5)
    assert walk.steps[1].importance == 2


def test_a_walk_does_not_depend_on_who_walks_beside_it(study):
    ann, bo = walkers(study, cast=[Persona("Ann"), Persona("Bo")])
    alone, together = (errand(max_steps=8).send(group, AskTheWalker(), 2) for group in ([bo], [ann, bo]))
    assert [walk.path for walk in alone] == [walk.path for walk in together[2:]]


def test_reflection_fires_on_the_way_and_recall_brings_it_to_a_choice(study):
    (walk,) = errand(max_steps=6).send(walkers(study, threshold=12, questions=1), AskTheWalker(recall=20))
    insights = [memory.text for memory in walk.walker.memory if memory.kind == "reflection"]
    assert insights and any(text in walk.steps[-1].taken.situation for text in insights)


def test_a_prompt_keeps_to_its_budget_and_the_record_shows_what_fitted(study):
    (walk,) = errand(10, max_steps=60).send(walkers(study), AskTheWalker(recall=100))
    last = walk.steps[-1].taken
    assert len(last.situation) < 3 * picking.MEMORY_BUDGET + 100 and f"street to {last.node} " in last.situation
    assert last.situation.count("\n- ") == len(last.recalled) < len(walk.walker.memory)


def test_what_is_new_is_the_walkers_own_answer(study):
    def rule(call):
        return "Only a bench." if "What is new" in call.prompt.text else wary(call)

    (walk,) = errand(max_steps=2).send(walkers(study, rule), AskTheWalker(novel_only=True))
    assert "sight" in walk.steps[0].taken.situation and "I saw: Only a bench." in walk.steps[1].taken.situation


def test_a_node_with_no_picture_is_never_described(study):
    small = errand(2)
    del small.world.photos["B"]
    options = small.send(walkers(study), AskTheWalker())[0].steps[0].options.values()
    assert {option.node: picking.NO_PICTURE in option.situation for option in options} == {"B": True, "C": False}


@pytest.mark.parametrize("recipe", ["own", "guided"])
def test_the_question_decides_what_a_walker_recalls(study, recipe):
    if recipe == "own":
        (walk,) = errand().send(walkers(study), AskTheWalker())
    else:
        walk = search(grid_world(4, PHOTOS)).walk()
    before, preset = len(walk.walker.memory), walk.walker.memory.preset
    find, first = walk.walker.memory[-1], walk.walker.memory[1]
    assert "found a restaurant" in find.text
    for wanted in (find, first):
        assert walk.interview(wanted.text, k=1).memories[0].text == wanted.text
    assert len(walk.walker.memory) == before and walk.walker.memory.preset == preset
    walk.chat("Hello there.")
    assert "Hello there." in walk.walker.memory[-1].text


def test_route_recall_cannot_be_copied_but_can_be_worked_out(study):
    (walk,) = errand(10, max_steps=15).send(walkers(study), AskTheWalker())
    prompt, nodes = recall_routes([walk])[0].prompt.text, errand(10).world.graph
    assert route_score(named_route(prompt, nodes), walk.path) < 0.6
    assert named_route("\n".join(sorted(line for line in prompt.split("\n") if line[:1] == "-")), nodes) == walk.path


def test_awkward_names_are_found_in_a_route():
    assert named_route("First =B1+1, then 东街 and $C$.", {"=B1+1", "东街", "$C$", "B1"}) == ["=B1+1", "东街", "$C$"]


def test_one_or_two_runs_give_no_interval():
    assert f"{consistency([['ABC']])}" == "too few to test" and math.isnan(consistency([["ABC", "ABD"]]).low)


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: AskTheWalker(sharpness=-2), "sharpness"),
        (lambda: AskTheWalker(recall=1.5), "recall"),
        (lambda: Errand(grid_world(2, PHOTOS), None, " "), "target"),
        (lambda: errand().control("random walk", AskTheWalker()), "needs agents"),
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
