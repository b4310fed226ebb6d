"""A player straight from a study's decisions: a table or a network, with gauges, charts and colours."""

from datetime import datetime

import networkx as nx
import numpy as np
import pytest

from helpers import Persona, start
from helpers.errors import InputError
from helpers.player import watch
from tests.scripted import scripted
from tests.test_player import text

CAST = [Persona("Ada Vik", 40), Persona("Bo <b>Lind</b>", 51), Persona("Cy Moor", 23)]
PAINTS = "elements => elements.map((e) => getComputedStyle(e).backgroundColor)"


@pytest.fixture
def study():
    return start("game", model="blind")


def fish(people, months=4):
    lake = 200
    for month in range(1, months + 1):
        made = people.decide(f"The lake holds {lake}. Your catch?", ["0", "5", "10"], at=month, kind="catch")
        catches = np.array([int(decision.answer) for decision in made])
        lake -= catches.sum()
        made.note(lake=lake, earned=2 * catches, weather="wet" if month % 2 else "dry")


def visit(browser, study):
    browser.goto((study.folder / "replay.html").resolve().as_uri())


def test_a_commons_is_a_table_with_a_gauge_and_each_cell_opens_its_decision(study, browser):
    fish(study.agents(CAST, scripted()))
    watch(study)
    visit(browser, study)
    table = study.decisions.table()
    assert browser.locator("#board tbody th").all_text_contents() == [persona.name for persona in CAST]
    answers = table.sort_values("agent", kind="stable")["answer"].tolist()
    cells = browser.locator("#board td button")
    assert cells.all_text_contents() == answers
    assert len(set(zip(answers, cells.evaluate_all(PAINTS), strict=True))) == len(set(answers)) > 1
    assert len(set(cells.evaluate_all(PAINTS))) == len(set(answers))

    cells.nth(6).click()
    row = table[(table["agent"] == CAST[1].name) & (table["at"] == 3)].iloc[0]
    assert text(browser, "#now") == "step 3" and text(browser, ".asked") == row["prompt"]
    assert text(browser, ".taken b") == f"{row['chance']:.0%}" and f"earned {row['earned']}" in text(browser, "#values")
    lake, weather = browser.locator("div.chart").all()
    assert lake.locator(".reading b").text_content() == str(row["lake"]) and weather.text_content() == "weatherwet"
    browser.keyboard.press("PageDown")
    assert text(browser, "#now") == "step 4" and weather.text_content() == "weatherdry"


def test_opinions_colour_a_network_and_a_click_colours_it_by_another_value(study, browser):
    people = study.agents(CAST, scripted(lambda call: {call.prompt.text.split()[-1]: 1}))
    for day, views in ((1, ["for", "against", "against"]), (2, ["for", "for", "against"])):
        questions = [f"Say {view}" for view in views]
        made = people.decide(questions, ["against", "for"], at=datetime(2024, 5, day, 9), kind="view")
        made.note(age={persona.name: persona.age for persona in CAST})
    graph = nx.path_graph([persona.name for persona in CAST[:2]])
    watch(study, network=graph)
    visit(browser, study)
    faces = browser.locator(".token .face")
    ada, bo, cy = faces.evaluate_all(PAINTS)
    assert ada != bo == cy and browser.get_attribute(".tie", "d").count("M") == 1
    browser.keyboard.press("ArrowRight")
    assert faces.evaluate_all(PAINTS) == [ada, ada, cy] and text(browser, "#now") == "Thu 02 May 09:00"
    assert browser.locator(".legend").first.locator("span").all_text_contents() == ["against 1", "for 2"]
    browser.get_by_title("Colour by age").press("Enter")
    assert len(set(faces.evaluate_all(PAINTS))) == 3 and faces.all_text_contents() == ["40", "51", "23"]


def test_trials_controls_and_a_cell_run_again_are_separate_runs(study):
    fish(study.agents(CAST), months=2)
    people = study.agents(CAST)
    fish(people)
    fish(people, months=3)
    fish(study.agents(CAST, scripted()))
    assert [len(run) for run in study.decisions.runs()] == [6, 12, 9, 12]
    watch(study)
    page = (study.folder / "replay.html").read_text("utf-8")
    assert '"step 3"' in page and '"step 4"' not in page  # the last on the study's own model


def test_runs_in_step_are_told_apart_and_several_decisions_at_one_time_are_not(study):
    first, second = study.agents(CAST, seed=1), study.agents(CAST, seed=2)
    for day in range(3):
        for neighbour in ("left", "right"):
            (first + second).decide(f"Do you help on the {neighbour}?", ["yes", "no"], at=day)
    assert [len(run) for run in study.decisions.runs()] == [18, 18]
    study.decisions.clear()
    for day in range(3):
        study.agents(CAST).decide("Do you go out?", ["yes", "no"], at=day)
    assert len(study.decisions.runs()) == 1


def test_what_cannot_be_shown_is_refused_with_the_fix(study):
    with pytest.raises(InputError, match="Ask with `decide`"):
        watch(study)
    made = study.agents(CAST).decide("Do you go out?", ["yes", "no"])
    for wrong, message in [
        (lambda: watch(study, network=nx.path_graph(3)), "relabel_nodes"),
        (lambda: watch(study, colour="coins"), r"\['answer'\]"),
        (lambda: watch(study, made.table()), "takes decisions"),
        (lambda: made.note(coins=[1, 2]), "2 values for 3 decisions"),
        (lambda: made.note(coins={"Ada Vik": 1}), "None for Bo"),
        (lambda: made.note(answer=1), "another name"),
    ]:
        with pytest.raises(InputError, match=message):
            wrong()
