"""Counts calls, tokens and dollars, and refuses the call that could pass a cap."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from helpers.errors import CapReached
from helpers.models.progress import notice

RESUME = "Finished calls are kept: run the same command with a higher cap to go on without paying twice."


@dataclass
class Bill:
    """What one request cost. It starts at the worst case, which stands if the request is lost."""

    usd: float | None
    tokens: tuple[int, int] = (0, 0)


class Meter:
    def __init__(self, max_calls: int | None = None, budget_usd: float | None = None) -> None:
        self.max_calls, self.budget_usd = max_calls, budget_usd
        self.live = self.tokens_read = self.tokens_written = 0
        self.usd = 0.0
        self.priced = True  # false once a call had no known price
        self.notices: list[str] = []
        self._held: list[float] = []
        self._change = threading.Condition()

    def announce(self, change: str) -> None:
        """Tell the user, once, of a change in how a model is asked. run.json keeps it too."""
        with self._change:
            if change not in self.notices:
                self.notices.append(change)
                notice(change)

    def room(self) -> int | None:
        return None if self.max_calls is None else self.max_calls - self.live

    def check(self) -> None:
        if self.room() == 0:
            raise CapReached(f"The run stopped at max_calls={self.max_calls}. {RESUME}")

    def spend(self, usd: float, on: str) -> None:
        """Pay out of the budget for something other than a model's call."""
        with self._change:
            if self.budget_usd is not None and self.usd + sum(self._held) + usd > self.budget_usd:
                spent = f"${self.usd:.4f} is spent, and {on} costs ${usd:.4f}"
                raise CapReached(f"The run stopped at budget_usd={self.budget_usd:g}: {spent}. {RESUME}")
            self.usd += usd

    @contextmanager
    def request(self, worst_usd: float | None = 0.0) -> Iterator[Bill]:
        """Count one request. Its worst cost is held back first, so concurrent ones cannot pass the budget."""
        worst = worst_usd or 0.0
        with self._change:
            while worst and self.budget_usd is not None and self.usd + sum(self._held) + worst > self.budget_usd:
                if not self._held:
                    spent = f"${self.usd:.4f} is spent, and the next call could cost ${worst:.4f}"
                    raise CapReached(f"The run stopped at budget_usd={self.budget_usd:g}: {spent}. {RESUME}")
                self._change.wait()
            self.check()
            self.live += 1
            self._held.append(worst)
        bill = Bill(worst_usd)
        try:
            yield bill
        finally:
            with self._change:
                self._held.remove(worst)
                self.usd += bill.usd or 0.0
                self.priced &= bill.usd is not None
                self.tokens_read += bill.tokens[0]
                self.tokens_written += bill.tokens[1]
                self._change.notify_all()
