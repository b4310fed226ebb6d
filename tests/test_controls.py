"""The three controls, and the figures that are kept of them."""

import json
import re
import shutil
from pathlib import Path

import pytest
from pydantic import BaseModel

from helpers import Page, Persona, converse, load_model, start
from helpers.models import Journal
from helpers.models.controls import CONTROLS
from helpers.models.embeddings import Embedder, pack
from helpers.report import mean_interval
from tests.scripted import Script, Words, scripted


@pytest.fixture(autouse=True)
def all_seeds(monkeypatch):
    monkeypatch.delenv("FLANEUR_CONTROL_SEEDS", raising=False)


def test_the_blind_model_gives_even_chances_and_its_prompts_words():
    blind = load_model("blind")
    assert set(blind.choose("Which?", list("abcd")).values()) == {0.25} and blind.rate("How?", 0, 10).mean == 5
    text = blind.write("red green blue", sentences=2)
    assert set(re.findall(r"\w+", text.lower())) <= {"red", "green", "blue"} and text.count(".") == 2


def test_noise_is_fixed_by_the_prompt_and_the_seed():
    def chances(seed, question):
        return start("s", model="noise", seed=seed).model.choose(question, ["a", "b", "c"])

    assert chances(0, "Which?") == chances(0, "Which?") != chances(1, "Which?")
    assert chances(0, "Which?") != chances(0, "Which one?") != chances(0, Page("Which one?"))


def test_the_parrot_matches_words_and_says_its_memories_back():
    ada = start("s", model="parrot").agent(Persona("Ada Vik", 40))
    ada.observe("I sell fish at the market every morning.")
    assert ada.choose("Where do you go?", ["the park", "the fish market", "the market"]).best == "the fish market"
    assert ada.choose(Page("Notes:\n{memories}\n\n9 am |"), ["home", "market"]).best == "market"
    assert ada.choose("Which?\n1. bees\n2. fish", ["1", "2"]).best == "2"
    assert ada.choose("Do you sell fish?", ["yes", "no"])["yes"] > 0.9 > 0.1 > ada.choose("Bees?", ["yes", "no"])["yes"]
    assert ada.say("Hello!") == ada.say(Page('{memories}\nAda: "')) == "I sell fish at the market every morning."


@pytest.mark.parametrize("name", CONTROLS)
def test_a_study_on_a_control_needs_no_recording_and_no_call(name):
    class Pet(BaseModel):
        name: str
        legs: int

    study = start("s", model=name, mode="replay", max_calls=0)
    pair = study.agents([Persona("Ada"), Persona("Bo")], threshold=10)
    assert len(converse(pair, "bees", turns=3)) == 3 and study.model.write("a cat", schema=Pet).name
    assert not study.journal.file.exists()


def remembering(memory="I keep bees.", scale=1, **options):
    """A study whose finding takes an embedder, with the back end of that embedder."""
    backend = Script(lambda call: pack(Words().embed_query(call.prompt.text)), 0)
    embedder = Embedder("counting", lambda: backend, Journal())
    study = start("s", model=scripted(), embedder=embedder, **options)

    def liking(model):
        group = study.agents([Persona(name) for name in ("Ada", "Bo", "Cy")], model)
        assert group[0].memory.embeddings is study.embeddings
        group.observe(memory)
        group.observe(list(group.say("What is new?")))
        study.table("said", group.decide("Tea?", ["yes", "no"]).table())
        return mean_interval([scale * rating.mean for rating in group.rate("How much?", k=1)])

    return study, study.finding("liking", liking), backend


def test_controls_use_the_studys_embedder_and_leave_nothing_behind():
    study, finding, backend = remembering()
    assert [len(figures) for figures in finding.controls.values()] == [24] * 3 and len(backend.calls) > 100
    assert len(study.decisions) == 3 and "noise" not in (study.folder / "said.csv").read_text()
    assert len(study.journal.used) == len(study.journal.file.read_text().splitlines()) < 25 and study.seed == 0


def test_kept_figures_replay_with_no_embedder_from_the_cache_or_from_beside_a_recording(monkeypatch):
    study, first, _ = remembering()
    recording = study.journal.recorded()
    _, again, backend = remembering(mode="replay")
    assert again.controls == first.controls and not backend.calls
    Path("shared").mkdir()
    Path("shared/class.jsonl").write_bytes(recording)
    monkeypatch.setenv("FLANEUR_RECORDINGS", "shared")
    shutil.rmtree("cache")
    assert remembering(mode="replay")[1].verdict.startswith("undecided: the controls need the embedder")
    Path("shared/class.controls.json").write_text(json.dumps({"format": 1, "figures": study.controls.used}))
    assert remembering(mode="replay")[1].controls == first.controls


@pytest.mark.parametrize("change", [{"memory": "I keep goats."}, {"scale": 2}, {"seed": 1}])
def test_figures_that_were_kept_for_another_study_are_not_used(change):
    first, second = remembering(control_seeds=2)[1], remembering(control_seeds=2, **change)[1]
    assert first.controls["noise"] != second.controls["noise"]


def test_a_change_to_the_scoring_alone_changes_the_fingerprint():
    study = start("s", model="blind")

    def over_nine(model):
        return {"": model.rate("How much?").mean > 9.5}

    def over_eight(model):
        return {"": model.rate("How much?").mean > 8.5}

    keys = [study.controls.fingerprint(measure) for measure in (over_nine, over_eight, over_nine)]
    assert keys[0] == keys[2] != keys[1]


def test_agents_that_are_made_again_and_again_with_one_seed_get_a_notice():
    study = start("s", model="noise")
    draws = {tuple(r.draw() for r in study.agents("panel", seed=seed).rate("How much?")) for seed in range(5)}
    assert len(draws) == 5 and not study.journal.meter.notices
    for _ in range(5):
        study.agents("panel")
    (notice,) = study.journal.meter.notices
    assert "seed=" in notice
