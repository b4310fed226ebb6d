import json
import multiprocessing
import os
import random
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers import paths
from helpers.cli.parameters import checked, find_notebook
from helpers.cli.sweep import fitting_workers
from tests.conftest import flaneur, hosted, tables
from tests.servers import OpenAI
from tests.test_travel import FISHERS, SCRIPT

PARAMETERS = (
    "model = ''\nbase_url = None\nembedder = ''\nseed = 0\npersonas = 'default'\nmax_calls = None\nout = 'runs'"
)
STUDY = """
assert seed != 13, "unlucky"
import pandas as pd
from helpers import start
from helpers.mind import choose_cast
study = start("small", model, base_url, seed, max_calls=max_calls, out=out)
names = [p.name for p in choose_cast(personas, study.model)][:4]
chances = study.model.chances([f"{name} {seed}?" for name in names])
study.table("said", pd.DataFrame({"agent": names, "yes": chances, "minus": -1}))
study.finish()
"""


@pytest.fixture
def small():
    cells = [new_code_cell(PARAMETERS, metadata={"tags": ["parameters"]}), new_code_cell(STUDY)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), "small.ipynb")
    return "small.ipynb"


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"rnus": 2}, "Did you mean 'runs'"),
        ({"runs": "many"}, "whole number"),
        ({"runs": 2.5}, "whole number"),
        ({"novel_only": "maybe"}, "true or false"),
        ({"mode": "live"}, "auto, replay, fresh"),
        ({"base_url": "http://me:pw@127.0.0.1"}, "password"),
    ],
)
def test_a_bad_parameter_is_refused_before_anything_starts(given, said, capsys):
    assert flaneur("run", "02", **given) == 2
    assert said in capsys.readouterr().err and not Path("runs").exists()


def test_typed_values_take_the_type_of_their_parameter():
    typed = {
        "target": "007",
        "memory": "false",
        "personas": "3",
        "attributes": "safe, dull",
        "budget_usd": "2",
        "price": "0.1,1",
        "world": "None",
    }
    assert list(checked(find_notebook("05"), typed).values()) == [
        "007",
        False,
        3,
        ["safe", "dull"],
        2.0,
        [0.1, 1.0],
        None,
    ]


def test_replay_names_the_call_that_is_missing(capsys):
    assert flaneur("run", "01", mode="replay", query="Who is Bosun?") == 1
    assert "Who is Bosun?" in capsys.readouterr().err


def test_an_estimate_spends_nothing_and_stores_nothing(server, capsys):
    assert flaneur("estimate", "03", **hosted(server), count=4) == 0
    assert "price unknown" in capsys.readouterr().out and not server.requests and not Path("cache").exists()


def test_a_shared_recording_replays_with_no_server(small, monkeypatch):
    with OpenAI() as server:
        assert flaneur("record", small, "--to", "class", **hosted(server)) == 0
    stamp = json.loads(Path("class/small.stamp.json").read_text())
    assert (
        stamp["parameters"] == hosted(server)
        and nbformat.read(f"class/{stamp['notebook']}", 4).cells[1].source == STUDY
    )
    monkeypatch.setenv("FLANEUR_CACHE", "another")
    monkeypatch.setenv("FLANEUR_RECORDINGS", "class")
    assert flaneur("run", small, **hosted(server)) == 0
    assert len(server.requests) == 4


def test_a_sweep_goes_on_past_a_failure_and_redoes_only_what_is_missing(small, server):
    assert flaneur("sweep", small, "-g", "seed", "13,1", "--out", "s", **hosted(server)) == 1
    assert pd.read_csv("s/sweep.csv")["status"].tolist() == ["failed", "finished"]
    done = {file: file.stat().st_mtime_ns for file in Path("s/runs").rglob("said.csv")}
    Path("grid.yaml").write_text("seed: [1, 2]")
    assert flaneur("sweep", small, "-f", "grid.yaml", "--out", "s", **hosted(server)) == 0
    said = pd.read_csv("s/said.csv")
    assert said.groupby("seed").size().to_dict() == {1: 4, 2: 4} and set(said["minus"]) == {-1}
    assert done == {file: file.stat().st_mtime_ns for file in done} and len(server.requests) == 8


def test_a_cap_holds_across_a_sweep(small, server, capsys):
    command = ("sweep", small, "-g", "seed", "1,2,3")
    assert flaneur(*command, **hosted(server), max_calls=6) == 3 and len(server.requests) == 6
    assert "max_calls=6" in capsys.readouterr().err
    assert flaneur(*command[:-1], "1,2", **hosted(server), max_calls=60) == 0 and len(server.requests) == 8


def test_no_more_local_models_are_loaded_than_memory_holds(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 16)
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 32e9}))
    assert [
        fitting_workers(find_notebook("04"), [run]) for run in ({}, {"mode": "replay"}, {"model": "big/unknown"})
    ] == [3, 16, 1]


def test_a_dask_cluster_gives_the_same_tables_as_a_serial_sweep_and_pays_nothing_twice(small, server, tmp_path):
    from distributed import LocalCluster

    Path("cast.csv").write_text("name,age\nAnn,30\nBo,40")
    command, parameters = ("sweep", small, "-g", "seed", "1,2"), hosted(server) | {"personas": "cast.csv"}
    assert flaneur(*command[:-1], "1", "--out", "serial", **parameters) == 0
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        with cluster.get_client() as client:
            client.run(os.chdir, tmp_path.parent)  # where cast.csv is not
        assert flaneur(*command, "--out", "cluster", "--dask", cluster.scheduler_address, **parameters) == 0
    assert flaneur(*command, "--out", "serial", "--workers", 1, **parameters) == 0
    assert tables("cluster") == tables("serial") and len(server.requests) == 4


TOWN = """
import os
os.environ.update(environment)
from helpers import from_notebook, start
from helpers.town import Town, measures, read_town
study = start("town", model="openai:mock", base_url=url, embedder="blind", out=str(result.parent / "runs"))
layout = read_town("alderwick")
town = from_notebook("07").live(Town(layout, study.agents(layout.personas(5), recalls=3)))
result.write_text(measures.plans_table(town).to_csv() + measures.talks_table(town).to_csv())
"""


def test_a_run_killed_twenty_times_ends_the_same_and_repeats_only_calls_in_flight(tmp_path):
    # Each run is forked from a process that has done the imports, which would otherwise take most of the time.
    processes = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    heavy = ["helpers.town.measures", "helpers.models.hosted.connect", "openai.resources", "pytest"]
    processes.set_forkserver_preload(heavy)
    with OpenAI(latency=lambda: 0.004) as server:

        def launch(name):
            environment = {"FLANEUR_CONCURRENCY": "4", "FLANEUR_CACHE": str(tmp_path / name)}
            names = {"environment": environment, "url": server.url, "result": tmp_path / f"{name}.csv"}
            child = processes.Process(target=exec, args=(TOWN, names))
            child.start()
            return child

        launch("whole").join()
        needed = len(server.requests)
        server.requests.clear()
        for moment in sorted(random.Random(0).sample(range(1, needed - 10), 20)):
            child = launch("killed")
            while len(server.requests) < moment and child.is_alive():
                time.sleep(0.001)
            child.kill()
            child.join()
        launch("killed").join()
        assert Path("killed.csv").read_text() == Path("whole.csv").read_text()
        assert needed <= len(server.requests) <= needed + 20 * 4


def test_a_wheel_works_outside_the_checkout(tmp_path, server, monkeypatch):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=paths.ROOT, check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall("site")

    def installed(*words, cwd=tmp_path):
        return subprocess.run(
            [sys.executable, *words],
            env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
            cwd=cwd,
            check=True,
            capture_output=True,
            text=True,
        ).stdout

    assert "shipped" in installed("-c", "from helpers import paths; print(paths.DATA)")
    installed("-m", "helpers.cli.main", "init", "mine")
    assert {n.name for n in Path("mine/notebooks").glob("*.ipynb")} == {n.name for n in paths.NOTEBOOKS.glob("*.ipynb")}
    Path("mine/notebooks/01_memory_stream.ipynb").write_text("my edits")
    installed("-m", "helpers.cli.main", "init", "mine")
    assert Path("mine/notebooks/01_memory_stream.ipynb").read_text() == "my edits"
    installed("-m", "helpers.cli.main", "run", "03", "-p", "mode", "replay", cwd="mine")
    assert json.loads(Path("mine/runs/03_personas/run.json").read_text())["status"] == "finished"

    Path("lake.py").write_text(SCRIPT)
    Path("fishers.csv").write_text(FISHERS)
    assert flaneur("run", "lake.py", **hosted(server)) == 0 and flaneur("bundle", "lake", "--to", "empty") == 0
    monkeypatch.setenv("FLANEUR_CACHE", "another")
    installed("-m", "helpers.cli.main", "run", "lake.zip", cwd="empty")
    assert tables("empty/runs/lake") == tables("runs/lake") != {} and len(server.requests) == 3
