"""Concurrency and retries."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from tenacity import Retrying, retry_if_exception_type

from helpers.errors import FlaneurError, InputError, ModelError
from helpers.models import interrupts
from helpers.models.hosted.failures import Passing, diagnose, is_free
from helpers.models.meter import Bill, Quote
from helpers.models.progress import notice
from helpers.models.source import Source

T = TypeVar("T")
R = TypeVar("R")


def setting(name: str, default: float) -> float:
    """A number above 0 from the environment."""
    try:
        value = float(os.environ.get(name) or default)
    except ValueError:
        value = 0
    if not value > 0:
        raise InputError(f"{name} is {os.environ[name]!r}. Give a number above 0, or unset it.")
    return value


def patiently(attempt: Callable[[], R], sleep: Callable[[float], Any] = time.sleep) -> R:
    """Try again after each `Passing` failure, as late as it asks or else twice as late each time. Raises the last."""
    first = setting("FLANEUR_RETRY_SECONDS", 0.5)

    def pause(tries: Any) -> float:
        return float(tries.outcome.exception().pause or first * 2 ** (tries.attempt_number - 1))

    def enough(tries: Any) -> bool:
        return bool(tries.attempt_number >= tries.outcome.exception().tries)

    return Retrying(sleep, enough, pause, retry_if_exception_type(Passing), reraise=True)(attempt)


class Slots:
    """How many requests a server is sent at once: any number, until it proves to be crowded."""

    def __init__(self) -> None:
        self.most, self._taken, self._change = 10**6, 0, threading.Condition()

    @contextmanager
    def taken(self) -> Iterator[int]:
        """Wait for a slot. Gives how many there are."""
        with self._change:
            self._change.wait_for(lambda: self._taken < self.most)
            self._taken += 1
            most = self.most
        try:
            yield most
        finally:
            with self._change:
                self._taken -= 1
                self._change.notify_all()

    def halve(self, most: int) -> None:
        """A request failed that was sent while there were `most`. Others that failed with it change nothing more."""
        with self._change:
            if most == self.most:
                self.most = max(1, self._taken // 2)


def each(work: Callable[[T], R], items: Sequence[T], halt: threading.Event) -> Iterator[tuple[int, R]]:
    """Yield (index, result) as they finish.

    After a failure or an interrupt nothing new starts, but what is paid for still arrives. A second interrupt drops it.
    """
    width = max(1, int(setting("FLANEUR_CONCURRENCY", 16)))
    waiting = list(enumerate(items))[::-1]
    running: dict[Future[R], int] = {}
    failure: BaseException | None = None
    patience = float("inf")
    pool = ThreadPoolExecutor(width)
    halt.clear()
    try:
        with interrupts.held(lambda earlier, _frame: not earlier) as interrupted:
            while running or (waiting and not halt.is_set()):
                while waiting and not halt.is_set() and not interrupted and len(running) < width:
                    i, item = waiting.pop()
                    running[pool.submit(work, item)] = i
                for future in wait(running, 0.1, FIRST_COMPLETED).done:
                    i = running.pop(future)
                    if future.exception():
                        failure = failure or future.exception()
                        halt.set()
                    else:
                        yield i, future.result()
                if interrupted and not halt.is_set():
                    halt.set()
                    patience = time.monotonic() + 3
                if time.monotonic() > patience:
                    notice(f"Waiting for {len(running)} paid replies. Interrupt again to drop them.")
                    patience = float("inf")
    finally:
        pool.shutdown(wait=False)
        if running:
            halt.set()
        else:
            halt.clear()
    if failure:
        raise failure


def send(source: Source, request: Callable[[Bill], R], quote: Callable[[], Quote], halt: threading.Event) -> R:
    """Make a request, metering each try. Only throttling, server faults and lost connections are tried again."""
    name, meter = source.name, source.journal.meter
    if os.environ.get("FLANEUR_ESTIMATE"):
        raise InputError(f"An estimate pays for no call, and {name} is outside the study. Load it after `start`.")

    def if_still_wanted() -> Quote:
        if halt.is_set():
            raise ModelError(f"A call to {name} was not sent, since the run has stopped.")
        return quote()

    def attempt() -> R:
        with meter.request(if_still_wanted) as bill:
            try:
                return request(bill)
            except FlaneurError:
                raise
            except Exception as error:  # every provider has classes of its own
                failure = diagnose(name, error)
                if is_free(error):
                    bill.usd = 0.0
        if isinstance(failure, Passing) and failure.pause >= 5:
            meter.announce(f"The server of {name} is throttling. Each call waits for as long as it asks.")
        raise failure  # out here, so that the provider's error, which may hold the key, is not attached

    try:
        return patiently(attempt, halt.wait)
    except Passing as last:
        raise ModelError(f"{last} It failed {last.tries} times. Run again to go on; finished calls are kept.") from None
