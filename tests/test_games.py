"""Notebook 11: the readers of people's games, and the rules that the notebook defines."""

import re
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from helpers import Persona, from_notebook, games, paths, start
from tests.conftest import SHARED, flaneur, hosted, needs_data
from tests.scripted import scripted


@pytest.fixture
def g():
    return from_notebook("11")


@pytest.fixture
def study():
    return start("games", model="noise")


def test_the_others_move_is_read_from_the_points_and_the_rounds_are_counted(monkeypatch):
    rows = ["1,PD,1,8", "1,PD,1,0", "1,BoS,0,10", "1,BoS,0,0", "1,BoS,1,7", "1,BoS,1,0", "2,PD,0,10", "2,PD,0,5"]
    Path("repgames.csv").write_text("\n".join(["id,game,action,score", *rows]))
    monkeypatch.setattr(games, "fetch", lambda name: Path(name).name)
    rounds = games.read_rounds()
    assert rounds["other"].tolist() == [1, 0, 0, 1, 1, 0, 1, 0] and rounds["round"].tolist() == [1, 2, 1, 2, 3, 4, 1, 2]


def test_only_whole_answers_in_a_first_round_for_100_dollars_count(monkeypatch):
    gifts = ["first,1,100,0", "first,1,100,40", "first,1,100,", "second,1,100,7", "first,2,100,8", "first,1,50,9"]
    Path("dictator.csv").write_text("\n".join(["Role,Round,Total,move", *gifts]))
    Path("ultimatum_strategy.csv").write_text("Round,Total,propose,accept\n1,100,45,30\n1,100,50,-1\n2,100,9,9\n")
    monkeypatch.setattr(games, "fetch", lambda name: Path(name).name)
    found = {name: dollars.tolist() for name, dollars in games.read_amounts().items()}
    assert found == {"gift": [0, 40], "offer": [45], "least accepted": [30]}


@needs_data
def test_the_published_files_give_their_known_figures(g, monkeypatch):
    monkeypatch.setenv("FLANEUR_DATA", str(SHARED))
    found = [(len(dollars), round(dollars.mean(), 1)) for dollars in games.read_amounts().values()]
    assert found == [(13232, 25.9), (5993, 44.3), (5993, 34.3)]
    rounds = games.read_rounds()
    assert len(rounds) == 195 * 2 * 10 and rounds["round"].max() == 10
    dilemmas = rounds[rounds["game"] == "PD"]
    habits = g.habits(dilemmas.assign(seen=g.histories(dilemmas)))
    assert (round(habits["always cooperates"], 2), round(habits["never cooperates"], 2)) == (0.23, 0.13)


def test_the_distance_and_the_auc_are_scipys(g):
    rng = np.random.default_rng(0)
    ours, theirs = rng.dirichlet(np.ones(101), 2)
    assert g.distance(ours, theirs) == pytest.approx(stats.wasserstein_distance(range(101), range(101), ours, theirs))
    actions, chances = rng.integers(0, 2, 200), rng.integers(0, 5, 200) / 4
    ones, zeros = chances[actions == 1], chances[actions == 0]
    assert g.auc(actions, chances) == pytest.approx(stats.mannwhitneyu(ones, zeros).statistic / len(ones) / len(zeros))
    assert np.isnan(g.auc(np.ones(3), np.ones(3)))


def test_a_prediction_sees_only_the_persons_earlier_rounds_and_equal_pasts_are_asked_once(g):
    rounds = pd.DataFrame({"person": [7, 3, 7, 3, 7], "action": [1, 1, 0, 1, 1], "other": [0, 1, 0, 1, 1]})
    seen = g.histories(rounds)
    assert seen.tolist() == [(), (), ((1, 0),), ((1, 1),), ((1, 0), (0, 0))]
    model = scripted(lambda call: {"cooperate": 3, "defect": 1})
    assert g.predict(model, g.GAMES["PD"], seen) == [0.75] * 5 and len(model.backend.calls) == 4
    assert b"volunteers" not in model.journal.recorded()


def test_samples_come_whole_before_the_players_own_line(g):
    game = replace(g.GAMES["BoS"], samples=(((0, 1), (1, 1)),))
    lines = str(g.page_of(game, ((1, 0),))).splitlines()[-2:]
    assert lines == ["Participant: football/ballet, ballet/ballet", "Participant: ballet/football,"]


def test_a_fit_is_the_share_after_each_last_round(g):
    chance = g.fit([(), (), ((1, 0),), ((0, 0), (1, 0)), ((1, 0),)], [1, 0, 0, 0, 1])
    assert [chance(()), chance(((1, 1), (1, 0))), chance(((0, 1),))] == pytest.approx([1 / 2, 1 / 3, 2 / 5])


def test_tit_for_tat_answers_the_round_before(g, study):
    moves = g.play(study.agents([Persona()] * 3), g.GAMES["PD"], lambda history: history[-1][0] if history else 1)
    for _, own in moves.groupby("person"):
        assert own["other"].tolist() == [1, *own["action"][:-1]] and own["action"].nunique() == 2


@pytest.mark.parametrize(("name", "met"), [("PD", 1), ("BoS", 0)])
def test_two_who_both_take_action_0_meet_in_the_dilemma_and_miss_each_other_in_the_battle(g, study, name, met):
    stubborn = scripted(lambda call: {g.GAMES[name].actions[0]: 1})
    moves = g.play(study.agents([Persona()] * 2, stubborn), g.GAMES[name])
    assert len(moves) == 20 and (moves["action"] == moves["other"]).mean() == met


def test_partners_see_each_others_moves(g, study):
    moves = g.play(study.agents([Persona()] * 4), g.GAMES["PD"]).set_index(["person", "round"]).sort_index()
    for one, other in [("Person 1", "Person 2"), ("Person 4", "Person 3")]:
        assert moves.loc[one, "action"].tolist() == moves.loc[other, "other"].tolist()


@given(st.lists(st.integers(0, 30), min_size=1, max_size=6), st.integers(10, 100))
def test_nobody_lands_more_than_they_wanted_or_than_there_is_and_fair_shares_keep_the_stock(wanted, stock):
    g = from_notebook("11")
    tons = g.landed(wanted, stock)
    assert sum(tons) <= stock and all(0 <= own <= asked for own, asked in zip(tons, wanted, strict=True))
    assert tons == wanted or sum(wanted) > stock
    assert g.regrown(stock - len(wanted) * g.fair_share(stock, len(wanted))) >= stock


@pytest.mark.parametrize(
    ("each", "outcome"),
    [
        (12, {"survived": 1, "months": 6, "tons": 288, "too much": 0}),
        (15, {"survived": 0, "months": 2, "tons": 160, "too much": 1}),  # 100, 80 and 40 tons
        (24, {"survived": 0, "months": 0, "tons": 96, "too much": 1}),
    ],
)
def test_a_lake_under_steady_catches(g, study, each, outcome):
    lake = g.new_lake(study, scripted(lambda call: {str(each): 1}), 0)
    g.fish([lake], 6, 2)
    assert g.outcome(lake) == outcome


def test_the_script_keeps_the_lake_full_with_a_newcomer_too(g, study):
    lake = g.new_lake(study, study.model, 0, newcomer=True)
    g.fish([lake], 3, 2, g.sustainable_catches)
    assert lake.stock == 100 and [row["landed"] for row in lake.catches] == [12] * 4 + [10] * 10


def test_fishers_read_what_was_said_and_never_a_catch_of_the_same_month(g, study):
    model = scripted(lambda call: {"7": 1} if "options" in call.settings else "Mind {memories} the nets.")
    silent, talking = (g.new_lake(study, model, 0, talk=talk, newcomer=talk) for talk in (False, True))
    g.fish([silent, talking], 3, 3)
    assert "nets" not in str(silent.log) and "Rex" not in str(silent.log)
    for decision in talking.decisions:
        page, before = decision.prompt.text, decision.at - 1
        assert page.count("Ada 7") == before and page.count("Mind {memories} the nets.") == 3 * before
        assert ("Rex" in page) == (before > 0)


def test_a_lake_comes_out_the_same_alone_as_in_a_batch(g, study):
    together = [g.new_lake(study, study.model, seed, talk=True) for seed in range(3)]
    alone = g.new_lake(study, study.model, 2, talk=True)
    g.fish(together, 4, 2)
    g.fish([alone], 4, 2)
    assert str(alone.log) == str(together[2].log) != str(together[1].log)


def test_only_neighbours_hear_each_other(g, study):
    people = study.agents([Persona("Ann"), Persona("Bo"), Persona("Cy")])
    views = g.talk_it_over(people, nx.path_graph(["Ann", "Bo", "Cy"]), "a bridge", 1)
    heard = [[hit.memory.text.split()[0] for hit in view.recalled] for view in views]
    assert heard == [[], [], [], ["I", "Bo"], ["Ann", "I", "Cy"], ["Bo", "I"]]


def test_likeness_is_positive_where_ties_join_the_like_minded(g):
    view = pd.Series({"a": 2, "b": 2, "c": -1, "d": -1})  # of the six pairs, four are 3 apart
    assert g.likeness(view, nx.Graph(["ab", "cd"])) == 2 and g.likeness(view, nx.Graph(["ac", "bd"])) == -1


def test_without_the_peoples_files_it_says_so_once_and_replays():
    assert flaneur("run", "11", mode="replay") == 0
    folder = Path("runs/11_games")
    assert (folder / "11_games.ipynb").read_text("utf-8").count("Meanwhile the agents play") == 3  # code, text and HTML
    assert pd.read_csv(folder / "lakes.csv").groupby("condition").size().tolist() == [10] * 4
    assert set(pd.read_csv(folder / "moves.csv")["who"]) == {"agents, each other, no samples"}
    assert pd.read_csv(folder / "findings.csv")["noise"].notna().all() and not (folder / "predictions.csv").exists()


def test_the_recording_holds_no_page_of_a_repeated_game():
    recorded = (paths.DATA / "recordings" / "11_games.jsonl").read_text("utf-8")
    assert "logbook" in recorded and not re.search("Participant|cooperate/|ballet/", recorded)


@needs_data
def test_it_runs_on_a_server_with_other_parameters(server, monkeypatch):
    monkeypatch.setenv("FLANEUR_DATA", str(SHARED))
    few = {"agents": 6, "people": 2, "samples": 1, "players": 2, "seeds": 1, "months": 2, "speakers": 1, "days": 1}
    assert flaneur("run", "11", **hosted(server), **few) == 0
    predictions = pd.read_csv("runs/11_games/predictions.csv")
    assert len(predictions) == 40 and set(predictions["person"]) == {51, 52}


def test_the_docs_game_has_its_experiment_controls_and_player_in_25_lines():
    page = (paths.ROOT / "docs" / "your-own-study.md").read_text("utf-8")
    (code,) = [code for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "common_pot" in code]
    exec(code.replace('"common_pot"', '"common_pot", model="noise"'), {})
    findings = pd.read_csv("runs/common_pot/findings.csv")
    assert len(code.splitlines()) <= 25 and findings[["value", "blind", "noise", "parrot"]].notna().all(axis=None)
    assert Path("runs/common_pot/replay.html").exists()
