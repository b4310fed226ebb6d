"""`flaneur sweep`: a notebook over a grid of parameters, on local processes or a Dask cluster."""

import io
import itertools
import json
import multiprocessing
import os
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from queue import Queue
from typing import Any

import pandas as pd
import psutil
from tqdm import tqdm

from helpers import paths
from helpers.chance import digest
from helpers.cli import remote
from helpers.cli.execute import attempt, read_run
from helpers.cli.parameters import checked, defaults
from helpers.errors import CapReached, FlaneurError, InputError
from helpers.files.tables import to_csv
from helpers.files.text import read_data
from helpers.models.loading import is_hosted
from helpers.models.source import SIZES

CAPS = ("max_calls", "budget_usd")
MAX_RUNS = 10_000
Parameters = dict[str, Any]
Runner = Callable[[Parameters, Path], str]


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
        for needed in remote.inputs(parameters).values()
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
        local = [] if run.get("mode") == "replay" else [name for name in names if name and not is_hosted(name)]
        return 1.5 + 3 * sum(SIZES.get(name, (float("inf"),))[0] for name in local)

    return max(1, min(os.cpu_count() or 1, int(psutil.virtual_memory().available / 1e9 / max(map(gigabytes, runs)))))


@contextmanager
def on_processes(notebook: Path, workers: int) -> Iterator[tuple[Runner, int]]:
    threads = {"OMP_NUM_THREADS": str(max(1, (os.cpu_count() or 1) // workers))} if workers > 1 else {}
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        yield lambda parameters, folder: pool.submit(attempt, notebook, parameters, folder, threads).result(), workers


@contextmanager
def on_cluster(notebook: Path, address: str, journal: Path) -> Iterator[tuple[Runner, int]]:
    """One run at a time on each worker, so that none loads a model twice."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--dask needs the dask extra. Install flaneur[dask].") from None
    with Client(address, timeout=15) as client:
        client.wait_for_workers(1, timeout=60)
        idle: Queue[str] = Queue()
        for worker in client.nthreads():
            idle.put(worker)
        lock = threading.Lock()

        def run(parameters: Parameters, folder: Path) -> str:
            worker = idle.get()
            try:
                with lock:
                    parcel = remote.pack(notebook, parameters, journal)
                sent = client.scatter([parcel], workers=[worker], hash=False)[0]
                task = client.submit(remote.run_parcel, sent, pure=False, workers=[worker], allow_other_workers=True)
                failure, files, lines = task.result()
            finally:
                idle.put(worker)
            with lock, journal.open("ab") as file:
                file.write(lines)
            for name, content in files.items():
                paths.write_whole(folder / name, content)
            return str(failure)

        yield run, idle.qsize()


def sweep(
    notebook: Path,
    fixed: Parameters,
    runs: list[Parameters],
    out: Path,
    workers: int | None = None,
    dask: str | None = None,
) -> None:
    """Do the runs that OUT lacks, then gather each table. Under a cap they go one at a time, each with what is left."""
    out.mkdir(parents=True, exist_ok=True)
    folders = [out / "runs" / folder_name(notebook, fixed | run, run) for run in runs]
    todo = [i for i, folder in enumerate(folders) if read_run(folder / notebook.stem).get("status") != "finished"]
    left = {cap: fixed[cap] for cap in CAPS if fixed.get(cap) is not None}
    failures: dict[int, str] = {}
    capped = threading.Event()
    workers = 1 if left else min(workers or fitting_workers(notebook, [fixed | run for run in runs]), len(todo) or 1)
    with (
        on_cluster(notebook, dask, out / "journal.jsonl") if dask else on_processes(notebook, workers) as (
            runner,
            width,
        )
    ):

        def do(i: int) -> None:
            try:
                failures[i] = (
                    "not started: the cap was reached"
                    if capped.is_set()
                    else runner(fixed | runs[i] | left, folders[i])
                )
            except Exception as error:  # a lost worker fails its run alone
                failures[i] = f"{type(error).__name__}: {error}"
            spent = read_run(folders[i] / notebook.stem)
            # A run that died mid-cell has spent an unknown amount, so the rest of the cap cannot be handed on.
            if left and (failures[i].startswith("CapReached") or spent.get("status") == "running"):
                capped.set()
            for cap, used in zip(CAPS, (spent.get("calls", {}).get("live", 0), spent.get("cost") or 0), strict=True):
                if cap in left:
                    left[cap] = max(0, left[cap] - used)

        with ThreadPoolExecutor(1 if left else width) as threads:
            list(tqdm(threads.map(do, todo), notebook.stem, len(todo), unit="run", disable=None))
    failures = {i: failure for i, failure in sorted(failures.items()) if failure}
    gather(notebook, runs, folders, failures, out)
    print(
        f"{len(runs) - len(failures)} of {len(runs)} runs are finished ({len(runs) - len(todo)} were already). "
        f"Tables: {out}"
    )
    if capped.is_set():
        raise CapReached(
            "The sweep stopped at its cap. Run the same command with a higher cap to go on without paying twice."
        )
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
    for file, parts in tables.items():
        paths.write_whole(out / file, pd.concat(parts).to_csv(index=False, lineterminator="\n"))
