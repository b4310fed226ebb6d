"""Runs on a Dask cluster. The scheduler places them, and each call comes back to our journal as soon as it is made."""

import contextlib
import tempfile
import threading
import time
import uuid
import warnings
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from typing import Any

from distributed import Client, Event, KilledWorker, Queue, get_worker

from helpers.cli import remote
from helpers.cli.caps import Caps
from helpers.cli.execute import LOST, attempt
from helpers.cli.stopping import Brake
from helpers.errors import Unavailable
from helpers.models.entries import entry_of
from helpers.models.journal import Journal

POLL_SECONDS = 0.2
PATIENCE_SECONDS = 60  # for a first worker, or for one in place of the last
TRIES = 3
_ONE_RUN = threading.Lock()  # on a worker, so that it never holds a model twice


def on_worker(parcel: remote.Parcel, key: str) -> tuple[str, dict[str, bytes]]:
    """Returns the failure if any, and the run's files. The journal's new lines go into the queue called `key`."""
    begun, stop, lines, brake = Event(f"{key}-begun"), Event(f"{key}-stop"), Queue(key), Brake()
    if begun.is_set():  # the scheduler repeats a dead worker's task, but this parcel lacks the calls made since
        return LOST, {}
    begun.set()

    def unwanted() -> bool:
        task = get_worker().state.tasks.get(key)  # it is cancelled if the command was killed
        return task is None or task.state == "cancelled" or stop.is_set()

    with _ONE_RUN, tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as thread:
        home = Path(scratch)
        notebook, parameters = remote.unpack(parcel, home)
        with (home / "journal.jsonl").open("rb") as journal:
            journal.seek(0, 2)
            environment = {"FLANEUR_JOURNAL": scratch}
            running, over, unsent = (
                thread.submit(attempt, notebook, parameters, home / "out", environment, brake),
                False,
                b"",
            )
            try:
                while not over:
                    over = bool(wait([running], POLL_SECONDS).done)
                    whole, _, unsent = (unsent + journal.read()).rpartition(b"\n")
                    if whole:
                        lines.put(whole)
                    if not brake.pulled and unwanted():
                        brake.pull()
            finally:  # if the scheduler is out of reach, no answer could be kept
                brake.pull()
        files = [file for file in (home / "out").rglob("*") if file.is_file()]
        return running.result(), {file.relative_to(home / "out").as_posix(): file.read_bytes() for file in files}


class Cluster:
    """Does a sweep's runs, with as many under way as the cluster has workers at the time."""

    def __init__(self, client: Client, notebook: Path, out: Path, brake: Brake) -> None:
        self.client, self.notebook, self.brake = client, notebook, brake
        self.journals = [Journal("fresh"), Journal("fresh", folder=out)]  # the user's, and the sweep's
        self.lock = threading.Lock()
        self.deserted = False

    def width(self) -> int:
        """How many runs fit at present."""
        return max(1, len(self.client.nthreads()))

    def run(self, parameters: Mapping[str, Any], folder: Path) -> str:
        """Returns the failure, or nothing. A lost run is tried again, unless what it spent must be known."""
        for _ in range(1 if Caps(parameters).limits else TRIES):
            failure, files = self._send(parameters)
            if failure != LOST:
                remote.deliver(files, folder, self.notebook.stem)
                return failure
        return f"{LOST}: its worker died."

    def _send(self, parameters: Mapping[str, Any]) -> tuple[str, dict[str, bytes]]:
        if self.brake.pulled:
            return "interrupted", {}
        key = f"flaneur-{uuid.uuid4().hex}"
        lines, stop = Queue(key, self.client), Event(f"{key}-stop", self.client)
        with self.lock, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")  # data scattered instead would die with its worker
            for journal in self.journals:
                journal.prepare()
            parcel = remote.pack(self.notebook, parameters, [journal.file for journal in self.journals])
            task = self.client.submit(partial(on_worker, parcel, key), key=key)
        staffed, over = time.monotonic(), False
        with self.brake.pipe() as _:  # so that a signal waits for this run as for a kernel
            while not over:
                time.sleep(POLL_SECONDS)
                over = task.done()
                for _ in range(lines.qsize()):
                    self._keep(lines.get())
                if self.brake.pulled:
                    stop.set()
                    if self.brake.twice or not Event(f"{key}-begun", self.client).is_set():
                        task.cancel()
                        return "interrupted", {}
                if self.client.nthreads():
                    staffed, self.deserted = time.monotonic(), False
                elif self.deserted or time.monotonic() - staffed > PATIENCE_SECONDS:
                    self.deserted = True
                    task.cancel()
                    raise Unavailable("The cluster has no worker. Start one, and run the same command again.")
        with contextlib.suppress(KilledWorker):
            return task.result()
        return LOST, {}

    def _keep(self, lines: bytes) -> None:
        with self.lock:
            for entry in filter(None, map(entry_of, lines.splitlines())):
                for journal in self.journals:
                    journal.add(entry)
