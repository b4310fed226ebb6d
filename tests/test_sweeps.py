"""What a sweep redoes, spends, pools and sends."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

from helpers import start
from helpers.cli.caps import Caps, Outcome
from helpers.cli.gather import replace_tables
from helpers.cli.grid import grid, values_in
from helpers.cli.job import Job
from helpers.cli.remote import pack
from helpers.cli.stopping import Brake
from helpers.errors import CapReached, InputError
from helpers.notebooks import find_notebook
from tests.conftest import flaneur, hosted, noise
from tests.servers import error
from tests.test_travel import FISHERS, PRIVATE, SCRIPT


def test_a_sweep_of_a_script_pools_its_seeds_and_notices_an_edited_input(capsys):
    Path("lake.py").write_text(SCRIPT + "study.table('cast', study.agents('fishers.csv').rate('Well?').table())")
    Path("fishers.csv").write_text(FISHERS)
    command = ("sweep", "lake.py", "-g", "seed", "1,2", "--out", "s", "--workers", 1)
    assert flaneur(*command) == 0 and flaneur(*command) == 0 and "(2 were already)" in capsys.readouterr().out
    pooled, each = pd.read_csv("s/pooled.csv"), pd.read_csv("s/findings.csv")
    assert each["value"].nunique() == 2 and pooled["seeds"].tolist() == [2]
    assert pooled["value"][0] == pytest.approx(each["value"].mean(), abs=1e-5)
    Path("fishers.csv").write_text(FISHERS.replace("Ann", "Eva"))
    assert flaneur(*command[:4], "1", *command[5:]) == 0 and "Eva Roe" in Path("s/cast.csv").read_text()


def test_runs_that_fail_as_they_start_count_against_the_cap(server):
    """A name that the server does not list is tried with a call, which is sent again when it fails."""
    server.faults += [error(500, "down")] * 99
    Path("lake.py").write_text(SCRIPT)
    assert flaneur("sweep", "lake.py", "-g", "seed", "1,2,3", max_calls=6, model="openai:new", base_url=server.url) == 3
    assert len(server.requests) == 6


@pytest.mark.parametrize("costs", [[4, 0.2, 0.3, 0.1], [2, 2, 2, 2], [0, 0, 0, 0]])
def test_runs_at_once_share_the_default_cap(costs):
    caps, paid, together = Caps({}, lambda: 4), [0.0] * 4, threading.Barrier(4)
    tried = set()

    def run(i):
        def attempt(_left, share):
            if i not in tried:
                tried.add(i)
                together.wait(60)
            now = min(costs[i] - paid[i], float(share["FLANEUR_USD_LEFT"]))
            paid[i] += now
            return Outcome({"priced_cost": now}, CapReached("no budget_usd") if paid[i] < costs[i] - 1e-9 else None)

        return caps.within(attempt, "it")

    with ThreadPoolExecutor(4) as threads:
        errors = [task.exception() for task in [threads.submit(run, i) for i in range(4)]]
    assert sum(paid) == pytest.approx(min(5, sum(costs)))
    assert caps.exhausted == (sum(costs) > 5) == any("$5" in str(error) for error in errors) == any(errors)


def test_a_gathered_table_that_was_edited_or_is_an_input_is_kept():
    out = Path("s")
    replace_tables(out, {"a.csv": "1", "b.csv": "1", "stale.csv": "1"}, set())
    (out / "a.csv").write_text("edited")
    (out / "cast.csv").write_text("mine")
    replace_tables(out, {"a.csv": "2", "b.csv": "2", "cast.csv": "2"}, {(out / "cast.csv").resolve()})
    found = {file.name: file.read_text() for file in out.glob("*.csv")}
    assert found == {"a.csv": "2", "b.csv": "2", "cast.csv": "mine", "cast.result.csv": "2"}
    assert [file.read_text() for file in out.glob("earlier/*/*")] == ["edited"]


def test_too_many_runs_are_counted_and_not_listed():
    assert values_in("1, [a, [b, c]],{x: 1, y: 2},z") == ["1", "[a, [b, c]]", "{x: 1, y: 2}", "z"]
    thousand = ",".join(map(str, range(1000)))
    with pytest.raises(InputError, match="this has 1,000,000,000"):
        grid(find_notebook("04"), [(name, thousand) for name in ("seed", "runs", "size")], None)


def test_a_parcel_holds_this_runs_calls_and_files_and_no_identifier(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-planted-0123456789abcdef")
    Path("photos").mkdir()
    noise().save("photos/a.jpg")
    noise().save("photos/unopened.jpg")
    Path("photos/.env").write_text("TOKEN=planted")
    Path("photos/diary.txt").write_text("planted")
    Path("fishers.csv").write_text(PRIVATE)
    Path("lake.py").write_text(SCRIPT + "photos = 'photos'\nPath(photos, 'a.jpg').read_bytes()")
    study = start("before", **hosted(server))
    secret = study.model.write("Another study's planted question")
    study.agents("fishers.csv").rate("How many fish do you take?", 0, 5)
    parcel, _ = pack(Job(Path("lake.py").resolve(), "lake", hosted(server)), Brake())
    sent = b"".join(parcel.files.values()).decode("latin-1")
    assert not any(word in sent for word in ("planted", "example.org", secret)) and "epilepsy" in sent
    assert {"work/photos/a.jpg", "work/photos/unopened.jpg", "work/lake.py"} < set(parcel.files)
    assert parcel.files["journal.jsonl"].count(b'"rate"') == 2
