"""Speed and memory, as ratios within one run. Each is `python -m benchmarks.NAME`; docs/speed.md has results."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[float, T]:
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result
