"""An experiment's model calls, made on an executor's workers: threads, processes or Dask.

A worker gets a copy of the study with a journal of its own and a share of the caps, and sends back the calls that it
made. The trials then run here on those answers, so the table and the decisions are those of a run with no executor.
"""

import inspect
import io
import os
import pickle
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cloudpickle

from helpers.errors import CapReached, InputError, NotRecorded
from helpers.mind import Decisions
from helpers.models import Journal, scope
from helpers.models.calls import Backend, Call, Reply
from helpers.models.journal import Entry
from helpers.models.meter import Meter
from helpers.models.served import Served
from helpers.models.source import Source
from helpers.models.template import _recorded, edited_templates, use_wording

if TYPE_CHECKING:
    from helpers.study import Study

_LOCAL: dict[tuple[type, str], Backend] = {}  # this process's local models, which its trials share
_ONE_AT_A_TIME = threading.Lock()


@dataclass
class Job:
    parcel: bytes  # the study, the function and its arguments
    known: list[Entry]
    prompts: dict[str, str]
    mode: str
    caps: tuple[int | None, float | None]
    sender: int  # its process


@dataclass
class Done:
    entries: list[Entry]
    spent: dict[str, Any]
    error: BaseException | None


def call_ahead(study: "Study", run: Callable[..., Any], trials: Sequence[tuple[Any, ...]], executor: Any) -> None:
    """Have the executor do `run(study, *trial)` for each trial that the journal cannot replay."""
    if not hasattr(executor, "submit"):
        raise InputError(f"executor is {executor!r}. Give a concurrent.futures executor, or a Dask client.")
    journal, meter = study.journal, study.journal.meter
    if journal.mode == "replay" or journal.rehearsing:
        return
    waiting = [trial for trial in trials if not replays(study, run, trial)]
    if not waiting:
        return
    journal.prepare()
    # A trial that needs more than its share stops there, and is finished here with what the others have left.
    room, budget = meter.room(), meter.cap_usd
    caps = None if room is None else room // len(waiting), (budget - meter.usd) / len(waiting)
    shared = list(journal.used.values()), _recorded | edited_templates(), journal.mode, caps, os.getpid()
    jobs = [Job(packed(study, run, trial), *shared) for trial in waiting]
    futures, errors = [executor.submit(on_worker, job) for job in jobs], []
    try:
        for future in futures:
            done = future.result()
            for entry in done.entries:
                journal.add(entry)
            for name, amount in done.spent.items():
                setattr(meter, name, getattr(meter, name) + amount)
            errors += [done.error] if done.error and not isinstance(done.error, CapReached) else []
    finally:
        for future in futures:
            future.cancel()
        study.save()
    if errors:
        raise errors[0]


def replays(study: "Study", run: Callable[..., Any], trial: tuple[Any, ...]) -> bool:
    """Whether the journal has every call of a trial. It is tried on a copy, so that it leaves nothing behind."""
    mode, study.journal.mode = study.journal.mode, "replay"
    try:
        with tempfile.TemporaryDirectory() as scratch:
            twin, run, trial = unpacked(packed(study, run, trial), study.journal, Path(scratch))
            run(twin, *trial)
    except NotRecorded:
        return False
    finally:
        study.journal.mode = mode
    return True


def on_worker(job: Job) -> Done:
    meter = Meter(*job.caps)
    journal, error = Journal(job.mode, meter), None
    journal.used.update({entry["key"]: entry for entry in job.known})
    with tempfile.TemporaryDirectory() as scratch:
        study, run, trial = unpacked(job.parcel, journal, Path(scratch))
        if os.getpid() != job.sender:
            scope.study = study
            use_wording(job.prompts)
        try:
            run(study, *trial)
        except Exception as failure:  # the calls that it paid for still go back
            error = failure
    known = {entry["key"] for entry in job.known}
    spent = {name: getattr(meter, name) for name in ("live", "usd", "tokens_read", "tokens_written")}
    return Done([entry for key, entry in journal.used.items() if key not in known], spent, error)


def packed(study: "Study", run: Callable[..., Any], trial: tuple[Any, ...]) -> bytes:
    """The three as bytes, without the study's journal, its folder or any loaded model."""

    left_behind = {id(study.journal): "journal", id(study.folder): "folder", id(study.decisions): "decisions"}

    class Packer(cloudpickle.Pickler):
        def persistent_id(self, thing: Any) -> str | None:
            return left_behind.get(id(thing))

        def reducer_override(self, thing: Any) -> Any:
            if isinstance(thing, Served):
                return Served, (thing.asked,)
            if not isinstance(thing, Source):
                return super().reducer_override(thing)
            state = {name: value for name, value in vars(thing).items() if name != "backend"}
            if not thing.hosted and type(thing).run is Source.run:
                state["connect"] = Shared((type(thing), thing.identity), thing.connect)
            return object.__new__, (type(thing),), state

    # Sent by its name alone, a module's function would use the study that the worker's import of it starts.
    buffer, module = io.BytesIO(), inspect.getmodule(trial[0]) or sys.modules["__main__"]
    cloudpickle.register_pickle_by_value(module)
    try:
        Packer(buffer).dump((study, run, trial))
    except (TypeError, pickle.PicklingError) as error:
        raise InputError(
            f"The trial cannot be sent to a worker: {error}. Give models by name, and open files inside the trial."
        ) from error
    finally:
        cloudpickle.unregister_pickle_by_value(module)
    return buffer.getvalue()


def unpacked(parcel: bytes, journal: Journal, folder: Path) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, name: str) -> Any:
            return {"journal": journal, "folder": folder, "decisions": Decisions()}[name]

    return Unpacker(io.BytesIO(parcel)).load()


@dataclass
class Shared:
    """The back end of a local model, which a process loads once, and lets one trial use at a time."""

    key: tuple[type, str]
    connect: Callable[[], Backend]

    def __call__(self) -> "Shared":
        return self

    def answer(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        with _ONE_AT_A_TIME:
            if self.key not in _LOCAL:
                _LOCAL[self.key] = self.connect()
            yield from _LOCAL[self.key].answer(calls)
