"""Runs on a Dask cluster. The scheduler places them, and each call comes back to our journal as soon as it is made."""

import contextlib
import os
import tempfile
import threading
import time
import uuid
import warnings
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from typing import Any

from distributed import Client, Event, KilledWorker, Queue, get_worker

from helpers.cli import remote
from helpers.cli.caps import Caps, Environment, Outcome
from helpers.cli.execute import LostKernel, attempt
from helpers.cli.job import Job
from helpers.cli.stopping import Brake
from helpers.errors import Unavailable
from helpers.models.entries import entry_of, line_of, without_prompt
from helpers.models.journal import Journal
from helpers.run_folder import Record, read_run

POLL_SECONDS = 0.2
PATIENCE_SECONDS = 60  # for a first worker, or for one in place of the last
TRIES = 3
_ONE_RUN = threading.Lock()  # on a worker, so that it never holds a model twice


def on_worker(parcel: remote.Parcel, share: Environment, key: str) -> tuple[Outcome, dict[str, bytes]] | None:
    """Returns the outcome and the run's files. New calls, and what is spent, go into the queue called `key`."""
    begun, stop, news, brake = Event(f"{key}-begun"), Event(f"{key}-stop"), Queue(key), Brake()
    if begun.is_set():  # the scheduler repeats a dead worker's task, but this parcel lacks the calls made since
        return None
    begun.set()

    def unwanted() -> bool:
        task = get_worker().state.tasks.get(key)  # it is cancelled if the command was killed
        return task is None or task.state == "cancelled" or stop.is_set()

    with _ONE_RUN, tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as thread:
        home = Path(scratch).resolve()
        job, environment = remote.unpack(parcel, home)
        folder = home / "out" / job.name
        with (home / remote.CALLS).open("rb") as journal:
            journal.seek(0, os.SEEK_END)
            running = thread.submit(attempt, job, folder.parent, {**environment, **share}, brake, False, home / "work")
            over, unsent, told = False, b"", 0
            try:
                while not over:
                    over = bool(wait([running], POLL_SECONDS).done)
                    whole, _, unsent = (unsent + journal.read()).rpartition(b"\n")
                    if (spent := read_run(folder).get("priced_cost", 0)) != told or whole:
                        news.put([whole, told := spent])
                    if not brake.pulled and unwanted():
                        brake.pull()
            finally:  # if the scheduler is out of reach, no answer could be kept
                brake.pull()
        files = [file for file in folder.rglob("*") if file.is_file()]
        return running.result(), {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


class Cluster:
    """Does a sweep's runs, with as many under way as the cluster has workers at the time."""

    def __init__(self, client: Client, out: Path, brake: Brake) -> None:
        self.client, self.brake = client, brake
        self.journals = [Journal("fresh"), Journal("fresh", folder=out)]  # the user's, and the sweep's
        self.answers = bytearray()  # those of this sweep, which its later runs may need
        self.lock, self.rehearsing = threading.Lock(), threading.Semaphore(os.cpu_count() or 1)
        self.deserted = False

    def width(self) -> int:
        """How many runs fit at present."""
        return max(1, len(self.client.nthreads()))

    def run(self, job: Job, out: Path, caps: Caps) -> None:
        """A lost run is tried again, unless what it spent must be known exactly."""
        with self.rehearsing:
            parcel, reads = remote.pack(job, self.brake)

        def once(left: dict[str, Any], share: Environment) -> Outcome:
            outcome, files = self._send(parcel.job._replace(parameters=parcel.job.parameters | left), parcel, share)
            if files:
                remote.deliver(files, job, reads, out / job.name)
            return outcome

        for _ in range(0 if caps.limits else TRIES - 1):
            with contextlib.suppress(LostKernel):
                caps.within(once, out.name)
                return
        caps.within(once, out.name)

    def _send(self, job: Job, parcel: remote.Parcel, share: Environment) -> tuple[Outcome, dict[str, bytes]]:
        self.brake.check()
        key = f"flaneur-{uuid.uuid4().hex}"
        news, stop = Queue(key, self.client), Event(f"{key}-stop", self.client)
        with self.lock, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")  # data scattered instead would die with its worker
            for journal in self.journals:
                journal.prepare()
            files = parcel.files | {remote.CALLS: parcel.files[remote.CALLS] + self.answers}
            task = self.client.submit(partial(on_worker, remote.Parcel(job, files), share, key), key=key)
        staffed, over = time.monotonic(), False
        spent: Record = {}
        with self.brake.pipe() as _:  # so that a signal waits for this run as for a kernel
            while not over:
                time.sleep(POLL_SECONDS)
                over = task.done()
                for _ in range(news.qsize()):
                    lines, spent["priced_cost"] = news.get()
                    self._keep(lines)
                if self.brake.pulled:
                    stop.set()
                    if self.brake.twice or not Event(f"{key}-begun", self.client).is_set():
                        task.cancel()
                        raise KeyboardInterrupt
                if self.client.nthreads():
                    staffed, self.deserted = time.monotonic(), False
                elif self.deserted or time.monotonic() - staffed > PATIENCE_SECONDS:
                    self.deserted = True
                    task.cancel()
                    raise Unavailable("The cluster has no worker. Start one, and run the same command again.")
        with contextlib.suppress(KilledWorker):
            if result := task.result():
                return result
        return Outcome(spent, LostKernel("Its worker died.")), {}

    def _keep(self, lines: bytes) -> None:
        with self.lock:
            for entry in filter(None, map(entry_of, lines.splitlines())):
                self.answers += line_of(without_prompt(entry))
                for journal in self.journals:
                    journal.add(entry)
