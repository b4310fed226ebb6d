"""Ctrl-C at a moment when it does no harm."""

import _thread
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def held(too_soon: Callable[[int, FrameType | None], bool]) -> Iterator[list[int]]:
    """Put off each interrupt for which `too_soon(number of earlier ones, frame)` holds, until the block ends.

    The list that is given grows by one with each, so that the block can wind up.
    """
    presses: list[int] = []
    usual = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(usual):
        yield presses
        return

    def handle(number: int, frame: FrameType | None) -> None:
        if not too_soon(len(presses), frame):
            presses.clear()
            usual(number, frame)
        else:
            presses.append(number)

    signal.signal(signal.SIGINT, handle)
    try:
        yield presses
    finally:
        signal.signal(signal.SIGINT, usual)
        if presses:
            usual(signal.SIGINT, None)


@contextmanager
def between_imports() -> Iterator[None]:
    """Let an import finish before an interrupt strikes: torch and others cannot be imported again once broken off."""
    outer = _imports(None)
    timers: list[threading.Timer] = []

    def importing(_earlier: int, frame: FrameType | None) -> bool:
        if frame is None or _imports(frame) <= outer:
            for timer in timers:
                timer.cancel()
            return False
        if not timers or not timers[-1].is_alive() or timers[-1].finished.is_set():
            timers.append(threading.Timer(0.1, press_again))
            timers[-1].start()
        return True

    def press_again() -> None:
        timers[-1].finished.set()
        _thread.interrupt_main()

    with held(importing):
        try:
            yield
        finally:
            for timer in timers:
                timer.cancel()


def _imports(frame: FrameType | None) -> int:
    return sum(f.f_code.co_filename.startswith("<frozen importlib") for f, _ in traceback.walk_stack(frame))
