"""Concurrency, retries and the sorting of a server's failures."""

import os
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from helpers.errors import FlaneurError, InputError, ModelError
from helpers.models.meter import Bill, Meter

T = TypeVar("T")
R = TypeVar("R")
TRIES = 5


class Rejected(ModelError):
    """The server will not take the request in this form."""


def setting(name: str, default: float) -> float:
    try:
        value = float(os.environ.get(name) or default)
    except ValueError:
        value = 0
    if not value > 0:
        raise InputError(f"{name} is {os.environ[name]!r}. Give a number above 0, or unset it.")
    return value


def backoff(attempt: int) -> float:
    return float(setting("FLANEUR_RETRY_SECONDS", 0.5) * 2**attempt)


def without_keys(text: str) -> str:
    for name, value in os.environ.items():
        if re.search("KEY|TOKEN|SECRET", name) and len(value.strip()) >= 6:
            text = text.replace(value.strip(), "[key]")
    return re.sub(r"\bsk-[\w*.-]+", "[key]", text)


def each(work: Callable[[T], R], items: Sequence[T], halt: threading.Event) -> Iterator[tuple[int, R]]:
    """Yield (index, result) as they finish. After a failure nothing new starts, but what is paid for still arrives."""
    width = max(1, int(setting("FLANEUR_CONCURRENCY", 16)))
    waiting = list(enumerate(items))[::-1]
    running: dict[Future[R], int] = {}
    failure: BaseException | None = None
    halt.clear()
    with ThreadPoolExecutor(width) as pool:
        while running or (waiting and not failure):
            while waiting and not failure and len(running) < width:
                i, item = waiting.pop()
                running[pool.submit(work, item)] = i
            try:
                done = wait(running, return_when=FIRST_COMPLETED).done
            except KeyboardInterrupt as interrupt:
                failure, done = interrupt, set()
            for future in done:
                i = running.pop(future)
                if future.exception():
                    failure = failure or future.exception()
                else:
                    yield i, future.result()
            if failure:
                halt.set()
    if failure:
        raise failure


def send(name: str, request: Callable[[Bill], R], worst_usd: float | None, meter: Meter, halt: threading.Event) -> R:
    """Make a request, metering each try. Only throttling, server faults and lost connections are tried again."""
    for attempt in range(TRIES):
        with meter.request(worst_usd) as bill:
            try:
                return request(bill)
            except FlaneurError:
                raise
            except Exception as error:  # every provider has classes of its own
                failure, pause = diagnose(name, error)
                if getattr(error, "status_code", None) or "ConnectionError" in type(error).__name__:
                    bill.usd = 0.0
        if pause is None:
            raise failure
        if attempt == TRIES - 1 or halt.wait(pause or backoff(attempt)):
            break
    raise ModelError(f"{failure} It failed {attempt + 1} times. Run again to go on; finished calls are kept.")


def diagnose(name: str, error: Any) -> tuple[ModelError, float | None]:
    """Our error for a provider's, and the pause that the server asks for: 0 for none, None if a retry is useless."""
    status = getattr(error, "status_code", None)
    said = without_keys(f"{type(error).__name__}: {error}")[:400].rstrip(".")
    if status in (401, 403):
        return ModelError(
            f"The server of {name} refused the key ({status}). "
            "Set OPENAI_API_KEY, or its provider's variable, to a valid one."
        ), None
    kind = f"{getattr(error, 'code', '')} {getattr(error, 'type', '')}"
    if status == 402 or re.search("insufficient_quota|billing|credit", kind):
        return ModelError(f"The account for {name} is out of credit or quota. Add credit, then run again."), None
    if status == 404:
        return ModelError(
            f"The server does not know {name}. Check `model`, and that `base_url` ends in /v1. {said}."
        ), None
    if status and status < 500 and status not in (408, 409, 429):
        return Rejected(f"The server of {name} rejected a request. {said}."), None
    after = str(getattr(getattr(error, "response", None), "headers", {}).get("retry-after", ""))
    pause = min(float(after), 60) if re.fullmatch(r"\d+(\.\d+)?", after) else 0
    return ModelError(f"No answer from {name}. {said}."), pause
