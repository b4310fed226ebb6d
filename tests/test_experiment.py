"""Conditions by seeds by models: the table, the contrasts, resuming, caps and executors."""

from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context

import pytest

from helpers import Persona, start
from helpers.errors import CapReached, InputError
from helpers.report.findings import OWN
from tests.scripted import scripted

WEATHER = {"sun": "It is sunny.", "rain": "It is raining."}


def outing(study, people=6):
    def trial(model, seed, condition):
        group = study.agents([Persona(age=20 + age) for age in range(people)], model, setting=condition)
        return {"out": sum(d.answer == "yes" for d in group.decide("Do you go out?", ["yes", "no"])) / people}

    return trial


def test_a_contrast_finds_a_planted_effect_and_noise_does_not_earn_it_however_many_seeds(monkeypatch):
    monkeypatch.delenv("FLANEUR_CONTROL_SEEDS", raising=False)
    model = scripted(lambda call: {"yes": 9, "no": 1} if "sunny" in call.prompt.system else {"yes": 1, "no": 9})
    study = start("s", model=model, embedder="blind")
    runs = study.experiment(outing(study), WEATHER, seeds=5, models=[model, "noise"])
    assert list(runs.table) == ["model", "condition", "seed", "out"] and len(runs.table) == 20
    assert runs.values("out", "sun", "noise").nunique() > 1 and len(study.decisions) == 120
    found = runs.contrast("out", "sun", "rain")
    assert found.verdict == OWN and found.value.low < 0.8 < found.value.high and len(study.decisions) == 120
    assert runs.contrast("out", "sun", "rain", model="noise").verdict != OWN and len(study.findings) == 2
    assert len(runs.plot().axes[0].get_yticklabels()) == 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"seeds": 0}, "seeds is 0"),
        ({"seeds": [1, 1]}, "different"),
        ({"seeds": 10**9}, "1,000"),
        ({"conditions": "sun"}, "by name"),
        ({"trial": lambda model, seed, condition: 3}, "dict of measures"),
        ({"executor": 4}, "executor is 4"),
    ],
)
def test_a_bad_experiment_is_refused(arguments, cause):
    study = start("s", model="blind")
    with pytest.raises(InputError, match=cause):
        study.experiment(**{"trial": outing(study), "conditions": WEATHER} | arguments)


@contextmanager
def dask_client():
    distributed = pytest.importorskip("distributed")
    with distributed.Client(
        processes=False,
        n_workers=1,
        threads_per_worker=2,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    ) as client:
        yield client


@contextmanager
def no_executor():
    yield None


EXECUTORS = {
    "none": no_executor,
    "threads": lambda: ThreadPoolExecutor(3),
    "processes": lambda: ProcessPoolExecutor(1, get_context("spawn")),
    "dask": dask_client,
}


@pytest.mark.parametrize("kind", EXECUTORS)
def test_an_experiment_stops_at_its_cap_resumes_and_gives_one_table_anywhere(kind, server):
    def run(executor, **options):
        study = start("s", model="openai:mock", base_url=server.url, embedder="blind", **options)

        def trial(model, seed, condition):
            group = study.agents([Persona("Ada"), Persona("Bo")], model, setting=f"{condition} It is day {seed}.")
            return {"out": sum(decision.chances["yes"] for decision in group.decide("Out?", ["yes", "no"]))}

        return study, study.experiment(trial, WEATHER, seeds=3, executor=executor).table

    with EXECUTORS[kind]() as executor:
        with pytest.raises(CapReached):
            run(executor, max_calls=9)
        assert len(server.requests) <= 9
        before, (study, table) = len(server.requests), run(executor)
        assert study.journal.meter.live == len(server.requests) - before < 12 and len(study.decisions) == 12
    assert table.equals(run(None, mode="replay")[1]) and len(study.journal.file.read_text().splitlines()) == 12
