"""Run folders, caps, signals and lost kernels, on a small notebook and a loopback server."""

import json
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pandas as pd
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers.run_folder import read_run
from tests.conftest import flaneur
from tests.servers import OpenAI

PARAMETERS = "base_url = None\nseed = 0\ncalls = 3\nmax_calls = None\nend = 'pass'\nout = 'runs'"
# Stands in for a study, so that a kernel starts in half a second: it spends its calls, and reports them.
PLAIN = """
import json, os, pathlib, sys
from helpers.errors import CapReached, InputError
folder = pathlib.Path(os.environ["FLANEUR_FOLDER"])
live = calls if max_calls is None else min(calls, max_calls)
(folder / f"{seed}.csv").write_text("a\\n1")
run = {"status": "running", "calls": {"live": live, "replayed": 0}, "cost": 0, "seconds": 0, "files": [f"{seed}.csv"]}
run |= {"inputs": [], "directory": ".", "revisions": {}}
(folder / "run.json").write_text(json.dumps(run))
print("first cell")
if live < calls:
    raise CapReached(f"The run stopped at max_calls={max_calls}.")
"""
STUDY = """
from helpers import start
study = start("own", "openai:mock", base_url, seed, max_calls=max_calls, out=out)
study.model.chances([f"{i} {seed}?" for i in range(calls)])
study.finish()
"""


def notebook(code, name="own"):
    cells = [
        new_code_cell(PARAMETERS, metadata={"tags": ["parameters"]}),
        new_code_cell(code),
        new_code_cell("exec(end)"),
    ]
    nbformat.write(new_notebook(cells=cells), f"{name}.ipynb")
    return f"{name}.ipynb"


def contents(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def journalled():
    return len(Path("cache/journal.jsonl").read_bytes().splitlines())


def test_the_last_good_run_stands_until_another_finishes_and_is_then_set_aside(capsys):
    command, home, draft = (
        ("run", notebook(PLAIN), "--out", "o{seed}"),
        Path("o{seed}/own"),
        Path("o{seed}/own.unfinished"),
    )
    assert flaneur(*command, seed=1) == 0
    (home / "notes.txt").write_text("mine")
    good = contents(home)
    assert flaneur(*command, calls=0, end="raise InputError('no')") == 2 and not draft.exists()
    for end, error, said in [
        ("os._exit(9)", "LostKernel", "lost its kernel"),
        ("sys.exit()", "SystemExit", "sys.exit"),
    ]:
        assert flaneur(*command, seed=2, end=end) == 1 and said in capsys.readouterr().err
        assert contents(home) == good and (read_run(draft)["status"], read_run(draft)["error"]) == ("stopped", error)
        assert '"first cell\\n"' in (draft / "own.ipynb").read_text()
    assert flaneur(*command, seed=3) == 0 and not draft.exists()
    assert set(contents(home)) == {"3.csv", "own.ipynb", "run.json", "notes.txt"}
    assert read_run(home)["status"] == "finished" and (home / "own.ipynb").read_text().count("exec(end)") == 1
    assert len([*Path("o{seed}/own.earlier").glob("*/1.csv")]) == 1


def test_a_notebook_in_its_own_folder_of_results_is_not_overwritten():
    Path("own").mkdir()
    before = Path(notebook(PLAIN, "own/own")).read_bytes()
    assert flaneur("run", "own/own.ipynb", "--out", ".") == 0
    assert Path("own/own.ipynb").read_bytes() == before and "first cell\\n" in Path("own/own.result.ipynb").read_text()


@pytest.mark.parametrize("command", [("run", "--workers", 2), ("record", "--to", "class")])
def test_one_cap_holds_for_all_the_notebooks_of_a_command(command, capsys):
    code = PLAIN + "pathlib.Path(os.environ.get('FLANEUR_RECORD', 'calls')).touch()"
    assert flaneur(*command, notebook(code, "a"), notebook(code, "b"), max_calls=5) == 3
    assert "max_calls=5, in b" in capsys.readouterr().err


def test_a_cap_is_refused_if_one_notebook_would_escape_it(capsys):
    nbformat.write(new_notebook(), "uncapped.ipynb")
    assert flaneur("run", notebook(PLAIN), "uncapped.ipynb", max_calls=5) == 2
    assert "uncapped has no parameter 'max_calls'" in capsys.readouterr().err


def test_notebooks_run_side_by_side():
    meet = "import time; assert any(time.sleep(0.1) or len([*folder.parent.glob('*/0.csv')]) == 2 for _ in range(600))"
    assert flaneur("run", notebook(PLAIN, "a"), notebook(PLAIN, "b"), "--workers", 2, end=meet) == 0


def test_a_sweep_keeps_no_table_of_an_earlier_one_and_stops_at_an_unknown_spend(capsys):
    command = ("sweep", notebook(PLAIN), "--out", "s", "-g", "seed")
    assert flaneur(*command, "1") == 0 and Path("s/1.csv").exists()
    assert flaneur(*command, "2,3", max_calls=100, end="os._exit(9)") == 1 and "unknown" in capsys.readouterr().err
    assert not Path("s/1.csv").exists() and pd.read_csv("s/sweep.csv")["error"][1] == "not started"


@contextmanager
def command_line(*words):
    """A command in a process of its own. On leaving, it and every kernel that it had started must end."""
    if sys.platform == "win32":
        pytest.skip("needs POSIX signals")
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
    child = psutil.Popen([sys.executable, "-m", "helpers.cli.main", *words], stderr=subprocess.PIPE, text=True)
    signal.signal(signal.SIGINT, handler)
    kernels = []
    try:
        yield child, kernels
        assert "Traceback" not in child.communicate(timeout=100)[1]
        until(lambda: not any(map(alive, kernels)))
    finally:
        if child.poll() is None:
            child.kill()


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_terminated_sweep_sends_no_more_and_keeps_the_replies_on_their_way(monkeypatch):
    monkeypatch.setenv("FLANEUR_CONCURRENCY", "4")
    signalled = []
    with OpenAI(latency=lambda: until(lambda: signalled) or 1) as server:
        words = ("sweep", notebook(STUDY), "-g", "seed", "1,2", "--workers", "1", "-p", "base_url", server.url)
        with command_line(*words, "-p", "calls", "99") as (child, kernels):
            until(lambda: len(server.requests) == 4)
            kernels += child.children(recursive=True)
            signalled.append(child.terminate())
    (run,) = [json.loads(file.read_text()) for file in Path("runs").rglob("run.json")]
    assert child.returncode == 143 and run["status"] == "stopped"
    assert run["calls"]["live"] == journalled() == len(server.requests) <= 8
    assert pd.read_csv("runs/sweep/sweep.csv")["error"].tolist() == ["interrupted", "not started"]


@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_signal_stops_every_kernel(name):
    wait = "import time; (folder / 'waiting').touch(); time.sleep(999)"
    words = ("run", notebook(PLAIN, "a"), notebook(PLAIN, "b"), notebook(PLAIN, "c"), "--workers", "2")
    with command_line(*words, "-p", "end", wait) as (child, kernels):
        until(lambda: len([*Path().glob("runs/*/waiting")]) == 2)
        kernels += child.children(recursive=True)
        child.send_signal(getattr(signal, name))
    assert len(kernels) == 2 and not Path("runs/c").exists()
    if name == "SIGINT":
        assert child.returncode == 130 and read_run(Path("runs/b"))["error"] == "KeyboardInterrupt"


DIES_ONCE = """
import signal, time
journal = pathlib.Path(os.environ.get("FLANEUR_JOURNAL", ""), "journal.jsonl")
if "FLANEUR_ESTIMATE" not in os.environ and f'"key":"{seed}"' not in journal.read_text():
    entry = {"format": 1, "key": str(seed), "model": "m", "ask": {"verb": "v"}, "answer": os.getpid(), "method": ""}
    print(json.dumps(entry), file=journal.open("a"), flush=True)
    while seed == 1:
        if '"key":"1"' in pathlib.Path(os.environ["FLANEUR_CACHE"], "journal.jsonl").read_text():
            os.kill(os.getppid(), signal.SIGKILL)
        time.sleep(0.1)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_worker_that_joins_later_takes_over_from_a_dead_one_and_knows_its_calls():
    """The only worker dies once its call has reached our journal. A run that lacked that call would kill the next."""
    from distributed import LocalCluster

    Path("cache").mkdir()
    Path("cache/journal.jsonl").touch()
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert (
            flaneur("sweep", notebook(PLAIN + DIES_ONCE), "-g", "seed", "1,2", "--dask", cluster.scheduler_address) == 0
        )
    assert pd.read_csv("runs/sweep/sweep.csv")["status"].tolist() == ["finished"] * 2 and journalled() == 2
