"""Kinds of questions, designs and populations."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from helpers import Persona, from_notebook
from helpers import survey as s
from helpers.chance import dice
from helpers.errors import InputError
from helpers.report import mean_interval
from tests.test_survey import BUS, SCALE, agents, table

CAR = s.Question(id="car", text="Do you own a car?", options=["yes", "no"])
FACTORS = {"age": ["young", "old"], "dress": ["plain", "smart"], "degree": ["none", "BA", "PhD"]}
HIRE = s.Question(id="hire", text="Hire: {age} {dress} {degree}?", options=["no", "yes"], factors=FACTORS, each=4)
PLANTED = {"old": -0.1, "smart": 0.0, "BA": 0.1, "PhD": 0.25}


def test_an_answer_off_the_scale_stays_last_and_out_of_the_mean():
    question = s.Question(id="q", text="Tax?", options=["no", "not sure", "yes", "Don’t know"], ordered=True)
    group, backend = agents(1, lambda call: {"yes": 3, "no": 1, "Don’t know": 4})
    assert s.means(s.ask(group, [question]), [question]).to_dict() == {"q": 2.5, "q: Don’t know": 0.5}
    assert [call.settings["options"][::3] for call in backend.calls] == [["no", "Don’t know"], ["yes", "Don’t know"]]


def test_a_grid_and_a_list_to_tick_are_asked_item_by_item():
    grid = BUS.model_copy(update={"text": "How often?", "rows": ["Bus", "Tram"]})
    pets = s.Question(id="pets", text="Which pets?", options=["cat", "dog"], several=True)
    group, _ = agents(
        2, lambda c: {"always": 1, "yes": 1} if c.prompt.text[-4:-2] in ("Tr", "at") else {"never": 1, "no": 1}
    )
    means = s.means(s.ask(group, [grid, pets]), [grid, pets])
    assert means.to_dict() == {"bus: Bus": 1, "bus: Tram": 4, "pets: cat": 2, "pets: dog": 1}


def test_a_follow_up_is_asked_only_after_its_answer_and_remembers_the_way_there():
    make = s.Question(id="make", text="Which make?", options=["Fiat", "Ford"], follows="car", only_if=["yes"])
    why = s.Question(id="why", text="Why?", follows="make")

    def rule(call):
        if call.prompt.text == CAR.text:
            return {"yes": 1} if "Party: a" in call.prompt.system else {"no": 1}
        return {"Ford": 1} if call.verb == "choose" else None

    group, backend = agents(4, rule)
    answers = s.ask(group, [CAR, make, why])
    assert answers.query("question == 'why'")[["agent", "after"]].values.tolist() == [["P0", "Ford"], ["P2", "Ford"]]
    assert backend.calls[-1].prompt.text.startswith(
        'You were asked "Do you own a car?" and answered "yes".\n'
        'You were asked "Which make?" and answered "Ford".\nWhy?'
    )
    with pytest.raises(InputError, match="no question of that id is asked before it"):
        s.ask(group, [make, CAR])
    with pytest.raises(InputError, match="only after 'maybe'"):
        s.ask(group, [CAR, make.model_copy(update={"only_if": ["maybe"]})])


def test_each_of_four_arms_is_compared_with_the_first():
    arms = [BUS.model_copy(update={"id": word, "text": word, "experiment": "e"}) for word in SCALE]
    group, _ = agents(6, lambda call: {call.prompt.text: 1})
    found = s.effects(s.ask(group, arms), arms)
    assert found[["arm", "mean"]].values.tolist() == [["sometimes", 1], ["often", 2], ["always", 3]]


@pytest.mark.parametrize("each", [1, 4, 5])
def test_vignettes_are_dealt_evenly_and_to_nobody_twice(each):
    notebook = from_notebook("10")
    hands = notebook.deal(notebook.cross(FACTORS), 24, each, dice(0))
    counts = Counter(str(cell) for hand in hands for cell in hand)
    assert len(counts) == 12 and max(counts.values()) - min(counts.values()) <= 1
    assert all(len(set(map(str, hand))) == each for hand in hands)


def liking(text, person):
    """Each person has a level of their own, and their own size of each effect."""
    rng = dice(person)
    return 0.4 + rng.uniform(-0.15, 0.15) + sum(rng.uniform(0.4, 1.6) * e * (w in text) for w, e in PLANTED.items())


@pytest.mark.parametrize("each", [1, 4])
def test_planted_marginal_effects_are_recovered_and_their_intervals_cover(each):
    notebook, found = from_notebook("10"), []
    group, _ = agents(60, lambda call: {"yes": (p := liking(call.prompt.text, call.prompt.system)), "no": 1 - p})
    question = HIRE.model_copy(update={"each": each})
    trials = notebook.vignettes(group, question)
    assert trials.groupby("agent").size().eq(each).all()
    assert notebook.marginal_effects(trials, FACTORS)["mean"].tolist() == pytest.approx([*PLANTED.values()], abs=0.08)
    for seed in range(60):  # other people, in the same design
        answers = [liking(f"{row.age} {row.degree}", (seed, row.agent)) for row in trials.itertuples()]
        found.append(notebook.marginal_effects(trials.assign(answer=answers), FACTORS))
    found = pd.concat(found)
    truth = found["level"].map(PLANTED)
    assert 0.91 <= truth.between(found["low"], found["high"]).mean() < 1
    assert (found["mean"] - truth).groupby(found["level"]).mean().abs().max() < 0.01


def test_a_conjoint_finds_the_level_that_decides_and_cancels_a_liking_for_the_first():
    def rule(call):
        a, b = ("PhD" in line for line in call.prompt.text.split("\n")[:2])
        return {"A": 0.6 + 0.3 * (a - b), "B": 0.4 - 0.3 * (a - b)}

    notebook, (group, _) = from_notebook("10"), agents(40, rule)
    trials = notebook.conjoint(group, s.Question(id="hire", text="Whom do you hire?", factors=FACTORS, pairs=True))
    found = notebook.marginal_effects(trials, FACTORS)
    assert set(trials["answer"].round(6)) == {0.2, 0.5, 0.8} and len(trials) == 400
    assert pd.Series([0, 0, 0, 0.3]).between(found["low"], found["high"]).all() and found["low"][3] > 0.2


def test_too_few_vignettes_give_no_effect():
    notebook = from_notebook("10")
    trials = notebook.vignettes(agents(1)[0], HIRE)
    assert notebook.marginal_effects(trials, FACTORS)["mean"].isna().all()


def test_a_weight_of_two_counts_as_two_people():
    rng = np.random.default_rng(0)
    arms = [BUS.model_copy(update={"id": name, "experiment": "e"}) for name in "ab"]
    weights = pd.Series({f"P{i}": 1 + i % 3 for i in range(12)})

    def answers():
        drawn = [table(q, **{who: {SCALE[rng.integers(4)]: 1} for who in weights.index}) for q in arms]
        return pd.concat(drawn, ignore_index=True).assign(weight=lambda rows: rows["agent"].map(weights))

    def repeated(rows):
        rows = rows.loc[rows.index.repeat(rows["weight"])]
        return rows.assign(agent=rows["agent"] + "-" + rows.groupby(level=0).cumcount().astype(str), weight=1)

    def figures(ours, theirs, weights):
        a, b = s.scores(ours, arms), s.scores(theirs, arms)
        groups = pd.Series(a.index.str[1].astype(int) % 2, a.index)
        some = b["a"][b.index.str[1] != "1"]
        return [
            *s.means(ours, arms),
            *s.correlations(a, b, weights),
            *s.distances(ours, theirs, arms),
            *s.spreads(ours, arms, groups),
            *s.effects(ours, arms)["mean"],
            s.corrected(a["a"] * 0, some, (1, 4), weights).estimate.mean,
        ]

    ours, theirs = answers(), answers()
    assert figures(ours, theirs, weights) == pytest.approx(figures(repeated(ours), repeated(theirs), None))


def test_a_weighted_interval_covers_the_populations_mean():
    rng, covered = np.random.default_rng(0), []
    for _ in range(200):
        rare = rng.random(80) < 0.2  # half of the population, whose mean is 1 higher
        values, weights = pd.Series(rng.normal(rare, 1)), pd.Series(np.where(rare, 2.5, 0.625))
        found = mean_interval(s.as_unweighted(values, weights))
        covered.append(found.low <= 0.5 <= found.high)
    assert np.mean(covered) >= 0.92


def test_a_sample_is_drawn_to_given_shares():
    rng = np.random.default_rng(0)
    rows = {"party": rng.choice(["Red", "Blue", "Green"], 400, p=[0.7, 0.2, 0.1]), "gender": rng.choice([*"mf"], 400)}
    pd.DataFrame(rows).to_csv("people.csv", index=False)
    people, shares = s.read_people("people.csv", []), {"Party": {"Red": 40, "Blue": 60}, "gender": {"m": 0.3, "f": 0.7}}
    drawn = people.sample(50, shares=shares).table()
    assert drawn["party"].value_counts().to_dict() == {"Blue": 30, "Red": 20} and (drawn["gender"] == "m").sum() == 15
    for count in (7, None):
        some = people.sample(count, shares=shares)
        assert s.mean(some.table()["party"] == "Red", some.weights) == pytest.approx(0.4)
    with pytest.raises(InputError, match=r"Nobody's party is 'Rde'. They have Red"):
        people.sample(50, shares={"party": {"Rde": 1}})


def test_a_cast_is_drawn_to_given_shares_with_no_respondents():
    cast = s.draw_cast({"age": {"18-49": 3, "50+": 1}, "party": {"Red": 0.5, "Blue": 0.5}}, 20)
    assert Counter(p.age for p in cast) == {"18-49": 15, "50+": 5}
    assert Persona(age="50+", party="Red").role() in [p.role() for p in cast]
