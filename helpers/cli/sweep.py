"""`flaneur sweep`: a notebook over a grid of parameters, on local processes or a Dask cluster."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import psutil
from tqdm import tqdm

from helpers.chance import digest
from helpers.cli.caps import CAPS, Caps
from helpers.cli.execute import LostKernel, execute
from helpers.cli.gather import gather
from helpers.cli.job import Job, code_of
from helpers.cli.parameters import defaults
from helpers.cli.stopping import Brake
from helpers.errors import CapReached, FlaneurError, InputError, Unavailable
from helpers.files import inputs
from helpers.models.controls import CONTROLS
from helpers.models.loading import MODEL, is_hosted, local_identity
from helpers.models.source import SIZES
from helpers.models.stamps import RELEASE
from helpers.run_folder import changed_inputs, read_run

Parameters = dict[str, Any]
Runner = Callable[[Job, Path, Caps], object]  # does a run in a folder, or raises
Width = Callable[[], int]  # how many runs fit at present


def homes_of(job: Job, runs: Sequence[Parameters], out: Path) -> list[Path]:
    """Each run's folder. It is the same for the same code, parameters and local models, whatever the caps."""
    code, identity = code_of(job.notebook), cache(local_identity)
    homes = []
    for run in runs:
        values = {name: value for name, value in (job.parameters | run).items() if name not in CAPS}
        named = [value for value in (defaults(job.notebook) | values).values() if isinstance(value, str) and value]
        models = [identity(name) for name in named if inputs.is_model(Path(os.path.expanduser(name)))]
        words = re.sub(r"[^A-Za-z0-9.]+", "-", " ".join(f"{k} {v}" for k, v in run.items()))[:50].strip("-.")
        homes.append(out / "runs" / f"{words}-{digest(code, values, models)[:8]}" / job.name)
    return homes


def is_current(home: Path) -> bool:
    """Whether a run has finished, and would come out the same: every file that it read is as it was."""
    run = read_run(home)
    if run.get("status") != "finished" or run.get("release", RELEASE) != RELEASE or changed_inputs(home):
        return False
    return all(inputs.listing(Path(folder)) == listed for folder, listed in run.get("folders", {}).items())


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
            else [name for name in names if name not in (None, "", *CONTROLS) and not is_hosted(name)]
        )
        # In float32 a model takes up to three times its download. The default one runs in 8 bits.
        return 1.5 + sum(5 if name == MODEL else 3 * SIZES.get(name, (float("inf"),))[0] for name in local)

    return max(1, min(os.cpu_count() or 1, int(psutil.virtual_memory().available / 1e9 / max(map(gigabytes, runs)))))


@contextmanager
def on_processes(workers: int, brake: Brake) -> Iterator[tuple[Runner, Width]]:
    """Each run has a kernel of its own on this machine."""
    threads = {"OMP_NUM_THREADS": str(max(1, (os.cpu_count() or 1) // workers))} if workers > 1 else {}

    def run(job: Job, out: Path, caps: Caps) -> None:
        execute(job.notebook, job.parameters, out, threads, progress=False, name=job.name, brake=brake, caps=caps)

    yield run, lambda: workers


@contextmanager
def on_cluster(address: str, out: Path, brake: Brake) -> Iterator[tuple[Runner, Width]]:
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
        cluster = Cluster(client, out, brake)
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


def sweep(job: Job, runs: list[Parameters], out: Path, workers: int | None, dask: str | None, brake: Brake) -> None:
    """Do the runs that OUT lacks, then gather each table."""
    out.mkdir(parents=True, exist_ok=True)
    homes = homes_of(job, runs, out)
    todo = [i for i, home in enumerate(homes) if not is_current(home)]
    failures = dict.fromkeys(todo, "not started")
    ending: list[FlaneurError] = []  # why no more runs may start
    workers = min(workers or fitting_workers(job.notebook, [job.parameters | run for run in runs]), len(todo) or 1)
    workers = 1 if Caps(job.parameters).limits else workers
    with on_cluster(dask, out, brake) if dask else on_processes(workers, brake) as (runner, width):
        caps = Caps(job.parameters, width)

        def do(i: int) -> None:
            if ending:
                return
            try:
                runner(job._replace(parameters=job.parameters | runs[i]), homes[i].parent, caps)
                del failures[i]
            except KeyboardInterrupt:
                failures[i] = "interrupted"
            except Exception as error:  # trouble with the cluster or the disk, too, fails this run alone
                failures[i] = f"{type(error).__name__}: {error}"
                if isinstance(error, CapReached) and caps.exhausted:
                    ending.append(error)
                elif caps.limits and (isinstance(error, LostKernel) or not isinstance(error, FlaneurError)):
                    unknown = "What that run spent is unknown, so the rest of the cap was not handed on."
                    ending.append(FlaneurError(f"{runs[i]}: {failures[i]}\n{unknown} Run the same command to go on."))

        list(tqdm(in_turn(do, todo, caps.width, brake), job.name, len(todo), unit="run", disable=None))
    gather(runs, homes, failures, out)
    done = f"{len(runs) - len(failures)} of {len(runs)} runs are finished ({len(runs) - len(todo)} were already)"
    print(f"{done}. Tables: {out}")
    brake.check()
    if ending:
        raise ending[0]
    if failures:
        raise FlaneurError(
            "\n".join([f"{len(failures)} runs failed:", *(f"  {runs[i]}: {why}" for i, why in failures.items())])
        )
