"""`flaneur sweep`: a notebook over a grid of parameters, on local processes or a Dask cluster."""

import io
import itertools
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import psutil
from tqdm import tqdm

from helpers import paths
from helpers.chance import digest
from helpers.cli import remote
from helpers.cli.caps import CAPS, Caps
from helpers.cli.execute import LOST, attempt
from helpers.cli.parameters import checked, defaults
from helpers.cli.stopping import Brake
from helpers.errors import FlaneurError, InputError, Unavailable
from helpers.files.tables import to_csv
from helpers.files.text import read_data
from helpers.models.blind import BLIND
from helpers.models.loading import is_hosted
from helpers.models.source import SIZES
from helpers.run_folder import read_run

MAX_RUNS = 10_000
Parameters = dict[str, Any]
Runner = Callable[[Parameters, Path], str]  # does a run in a folder, and returns its failure or nothing
Width = Callable[[], int]  # how many runs fit at present


def grid(notebook: Path, typed: Sequence[Sequence[str]], file: Path | None) -> list[Parameters]:
    """Every combination of the values after -g and in the file, each checked."""
    given = read_data(file, None) if file else {}
    if not isinstance(given, dict) and not (isinstance(given, list) and all(isinstance(run, dict) for run in given)):
        raise InputError(f"{file} must map parameters to lists of values, or be a list of such runs.")
    axes = {k: v if isinstance(v, list) else [v] for k, v in given.items()} if isinstance(given, dict) else {}
    axes |= {name: [value.strip() for value in re.split(r",(?![^\[{]*[\]}])", values)] for name, values in typed}
    bases = given if isinstance(given, list) else [{}]
    combinations = (
        base | dict(zip(axes, values, strict=True)) for base in bases for values in itertools.product(*axes.values())
    )
    runs = list(itertools.islice(combinations, MAX_RUNS + 1))
    if not any(runs) or len(runs) > MAX_RUNS:
        raise InputError(f"A sweep takes 1 to {MAX_RUNS:,} runs. Give values as in -g seed 1,2,3, or a file with -f.")
    if fixed := {*CAPS, "out"} & {name for run in runs for name in run}:
        raise InputError(f"{min(fixed)} is for the whole sweep. Give it on the command line.")
    runs = [checked(notebook, run) for run in runs]
    return list({digest(run): run for run in runs}.values())


def folder_name(notebook: Path, parameters: Parameters, swept: Parameters) -> str:
    """The same for the same code, parameters and input files, whatever the caps."""
    code = [cell["source"] for cell in json.loads(notebook.read_bytes())["cells"] if cell["cell_type"] == "code"]
    files = [
        (f.name, f.stat().st_size, f.stat().st_mtime_ns)
        for needed in remote.inputs(notebook, parameters).values()
        for f in needed
    ]
    words = re.sub(r"[^A-Za-z0-9.]+", "-", " ".join(f"{k} {v}" for k, v in swept.items()))[:50].strip("-.")
    return f"{words}-{digest(code, {k: v for k, v in parameters.items() if k not in CAPS}, files)[:8]}"


def fitting_workers(notebook: Path, runs: Sequence[Parameters]) -> int:
    """As many as there are cores, but no more than memory holds with each loading its local models."""

    def gigabytes(run: Parameters) -> float:
        run = defaults(notebook) | run
        names = (
            [run.get(key) for key in ("eye", "detector", "judge")]
            + run.get("others", [])
            + [None if run.get("base_url") else run.get("model")]
        )
        local = (
            []
            if run.get("mode") == "replay"
            else [name for name in names if name not in (None, "", BLIND) and not is_hosted(name)]
        )
        return 1.5 + 3 * sum(SIZES.get(name, (float("inf"),))[0] for name in local)

    return max(1, min(os.cpu_count() or 1, int(psutil.virtual_memory().available / 1e9 / max(map(gigabytes, runs)))))


@contextmanager
def on_processes(notebook: Path, workers: int, brake: Brake) -> Iterator[tuple[Runner, Width]]:
    """Each run has a kernel of its own on this machine."""
    threads = {"OMP_NUM_THREADS": str(max(1, (os.cpu_count() or 1) // workers))} if workers > 1 else {}
    yield lambda parameters, folder: attempt(notebook, parameters, folder, threads, brake), lambda: workers


@contextmanager
def on_cluster(notebook: Path, address: str, out: Path, brake: Brake) -> Iterator[tuple[Runner, Width]]:
    """Each run goes to a Dask worker."""
    try:
        from helpers.cli.cluster import Client, Cluster
    except ImportError:
        raise InputError("--dask needs the dask extra. Install flaneur[dask].") from None
    try:
        client = Client(address, timeout=15)
    except (OSError, ValueError) as error:
        raise Unavailable(f"No Dask scheduler answers at {address}: {error}. Check --dask.") from None
    with client:
        cluster = Cluster(client, notebook, out, brake)
        yield cluster.run, cluster.width


def in_turn(do: Callable[[int], None], todo: Sequence[int], width: Width, brake: Brake) -> Iterator[None]:
    """Keep as many runs going as fit, until all are done or the brake is pulled. Yields as each ends."""
    waiting = list(reversed(todo))
    running: set[Future[None]] = set()
    with ThreadPoolExecutor(len(todo) or 1) as threads:
        while running or (waiting and not brake.pulled):
            while waiting and not brake.pulled and len(running) < width():
                running.add(threads.submit(do, waiting.pop()))
            done, running = wait(running, 1, FIRST_COMPLETED)
            yield from (future.result() for future in done)


def sweep(
    notebook: Path,
    fixed: Parameters,
    runs: list[Parameters],
    out: Path,
    workers: int | None = None,
    dask: str | None = None,
    brake: Brake | None = None,
) -> None:
    """Do the runs that OUT lacks, then gather each table. Under a cap they go one at a time, each with what is left."""
    out.mkdir(parents=True, exist_ok=True)
    brake, caps = brake or Brake(), Caps(fixed)
    folders = [out / "runs" / folder_name(notebook, fixed | run, run) for run in runs]
    todo = [i for i, folder in enumerate(folders) if read_run(folder / notebook.stem).get("status") != "finished"]
    failures = dict.fromkeys(todo, "not started")
    ending: list[FlaneurError] = []  # why no more runs may start
    workers = min(workers or fitting_workers(notebook, [fixed | run for run in runs]), len(todo) or 1)
    workers = 1 if caps.limits else workers
    place = on_cluster(notebook, dask, out, brake) if dask else on_processes(notebook, workers, brake)
    with place as (runner, width):

        def do(i: int) -> None:
            if ending:
                return
            try:
                failures[i] = runner(fixed | runs[i] | caps.left(), folders[i])
                spent = read_run(folders[i] / notebook.stem)
                lost = spent.get("error") == LOST or failures[i].startswith(LOST)
            except Exception as error:  # trouble with the cluster or the disk fails this run alone
                failures[i], spent, lost = f"{type(error).__name__}: {error}", {}, True
            caps.spend(spent)
            if caps.limits and failures[i].startswith("CapReached"):
                ending.append(caps.reached(f"the run {runs[i]}", failures[i]))
            elif caps.limits and lost:
                unknown = "What that run spent is unknown, so the rest of the cap was not handed on."
                ending.append(FlaneurError(f"{runs[i]}: {failures[i]}\n{unknown} Run the same command to go on."))

        turns = in_turn(do, todo, (lambda: 1) if caps.limits else width, brake)
        list(tqdm(turns, notebook.stem, len(todo), unit="run", disable=None))
    failures = {i: failure for i, failure in failures.items() if failure}
    gather(notebook, runs, folders, failures, out)
    print(
        f"{len(runs) - len(failures)} of {len(runs)} runs are finished ({len(runs) - len(todo)} were already). "
        f"Tables: {out}"
    )
    brake.check()
    if ending:
        raise ending[0]
    if failures:
        raise FlaneurError(
            "\n".join([f"{len(failures)} runs failed:", *(f"  {runs[i]}: {why}" for i, why in failures.items())])
        )


def gather(notebook: Path, runs: list[Parameters], folders: list[Path], failures: Mapping[int, str], out: Path) -> None:
    """Cells are copied as text. A parameter that shares its name with a column is called parameter_NAME."""
    tables: dict[str, list[pd.DataFrame]] = {}
    names = list(dict.fromkeys(name for run in runs for name in run))
    for i, (run, folder) in enumerate(zip(runs, folders, strict=True)):
        record = {} if i in failures else read_run(folder / notebook.stem)
        used = record.get("parameters", {}) | run
        values = {
            name: json.dumps(used[name]) if isinstance(used.get(name), list | dict) else used.get(name)
            for name in names
        }
        found = {
            f: pd.read_csv(folder / notebook.stem / f, dtype=str, keep_default_na=False)
            for f in record.get("files", [])
            if f.endswith(".csv")
        }
        found["sweep.csv"] = pd.DataFrame(
            [{"status": "failed" if i in failures else "finished", "folder": folder.name, "error": failures.get(i, "")}]
        )
        for file, table in found.items():
            columns = pd.DataFrame({f"parameter_{k}" if k in table else k: [v] * len(table) for k, v in values.items()})
            # Our own tables are safe to open already, and a second pass would take their negative numbers for formulas.
            safe = pd.read_csv(io.StringIO(to_csv(columns)), dtype=str, keep_default_na=False, skip_blank_lines=False)
            tables.setdefault(file, []).append(pd.concat([safe, table], axis=1))
    # A table of an earlier sweep, if this one has none of its name, would pass for this one's.
    earlier = {file for run in out.glob("runs/*/*/run.json") for file in read_run(run.parent).get("files", [])}
    for stale in out.glob("*.csv"):
        if stale.name in earlier - set(tables):
            stale.unlink()
    for file, parts in tables.items():
        paths.write_whole(out / file, pd.concat(parts).to_csv(index=False, lineterminator="\n"))
