"""Concurrency and retries."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from helpers.errors import FlaneurError, InputError, ModelError
from helpers.models import interrupts
from helpers.models.hosted.failures import diagnose, is_free, status_of
from helpers.models.meter import Bill, Meter
from helpers.models.progress import notice

T = TypeVar("T")
R = TypeVar("R")
TRIES = 5
THROTTLED_TRIES = 8  # their pauses add up to a minute, over which most limits are counted


def setting(name: str, default: float) -> float:
    """A number above 0 from the environment."""
    try:
        value = float(os.environ.get(name) or default)
    except ValueError:
        value = 0
    if not value > 0:
        raise InputError(f"{name} is {os.environ[name]!r}. Give a number above 0, or unset it.")
    return value


def backoff(attempt: int) -> float:
    """Seconds to pause after a failed try."""
    return float(setting("FLANEUR_RETRY_SECONDS", 0.5) * 2**attempt)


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


def send(name: str, request: Callable[[Bill], R], worst_usd: float | None, meter: Meter, halt: threading.Event) -> R:
    """Make a request, metering each try. Only throttling, server faults and lost connections are tried again."""
    attempt = 0
    while not halt.is_set():
        with meter.request(worst_usd) as bill:
            try:
                return request(bill)
            except FlaneurError:
                raise
            except Exception as error:  # every provider has classes of its own
                failure, pause = diagnose(name, error)
                tries = THROTTLED_TRIES if status_of(error) == 429 else TRIES
                if is_free(error):
                    bill.usd = 0.0
        if pause is None:
            raise failure
        if attempt + 1 >= tries:
            raise ModelError(f"{failure} It failed {attempt + 1} times. Run again to go on; finished calls are kept.")
        if pause >= 5:
            meter.announce(f"The server of {name} is throttling. Each call waits for as long as it asks.")
        halt.wait(pause or backoff(attempt))
        attempt += 1
    raise ModelError(f"A call to {name} was not sent, since the run has stopped.")
