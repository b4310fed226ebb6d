"""Counts calls, tokens and dollars, and refuses the call that could pass a cap."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from helpers.errors import CapReached, FlaneurError
from helpers.models.progress import notice

DEFAULT_USD = 5.0  # the cap where no `budget_usd` is given
RESUME = "Finished calls are kept: run the same command with a higher cap to go on without paying twice."


class Quote(NamedTuple):
    """What a request could cost: `worst` if the server keeps to its limits, and `feared` if it does not."""

    worst: float | None = 0.0  # None: the price is unknown
    feared: float = 0.0


@dataclass
class Bill:
    """What one request cost. It starts at the worst case, which stands if the request is lost."""

    usd: float | None
    tokens: tuple[int, int] = (0, 0)


class Meter:
    """`budget_usd` is what the user gave, and `cap_usd` what holds. `on_change` is called as requests start and end."""

    def __init__(self, max_calls: int | None = None, budget_usd: float | None = None) -> None:
        self.max_calls, self.budget_usd = max_calls, budget_usd
        # A command that makes several runs tells each how much of the default is left.
        left = float(os.environ.get("FLANEUR_USD_LEFT", DEFAULT_USD))
        self.cap_usd = left if budget_usd is None else budget_usd
        self.live = self.tokens_read = self.tokens_written = 0
        self.usd = 0.0
        self.priced = True  # false once a call had no known price
        self.notices: list[str] = []
        self.on_change: Callable[[], None] = lambda: None
        self.refusal: FlaneurError | None = None  # why no more may be asked, such as a full disk
        self._held: list[float] = []  # for each priced request in flight
        self._change = threading.Condition()

    def announce(self, change: str) -> None:
        """Tell the user, once, of a change in how a model is asked. run.json keeps it too."""
        with self._change:
            if change not in self.notices:
                self.notices.append(change)
                notice(change)

    def room(self) -> int | None:
        return None if self.max_calls is None else self.max_calls - self.live

    def committed(self) -> float:
        """What is spent, and what is held back for the requests in flight."""
        with self._change:
            return self.usd + sum(self._held)

    def check(self) -> None:
        if self.refusal:
            raise self.refusal
        if self.room() == 0:
            raise CapReached(f"The run stopped at max_calls={self.max_calls}. {RESUME}")

    def spend(self, usd: float, on: str) -> None:
        """Pay out of the budget for something other than a model's call."""
        with self._change:
            if self.committed() + usd > self.cap_usd:
                raise self._reached(f"{on} costs ${usd:.4f}")
            self.usd += usd
        self.on_change()

    @contextmanager
    def request(self, quote: Callable[[], Quote] = Quote) -> Iterator[Bill]:
        """Count one request. What it could cost is held back first, so concurrent ones cannot pass the budget.

        Near the cap they go one at a time, and each is quoted again in the light of the last one's bill.
        """
        with self._change:
            while True:
                worst, feared = quote()
                held = max(worst or 0.0, feared)
                if not (held and self._held and self.committed() + held > self.cap_usd):
                    break
                self._change.wait()
            if worst and self.usd + worst > self.cap_usd:
                raise self._reached(f"the next call could cost ${worst:.4f}")
            self.check()
            self.live += 1
            if held:
                self._held.append(held)
        bill = Bill(worst)
        try:
            self.on_change()
            yield bill
        finally:
            with self._change:
                if held:
                    self._held.remove(held)
                self.usd += bill.usd or 0.0
                self.priced &= bill.usd is not None
                self.tokens_read += bill.tokens[0]
                self.tokens_written += bill.tokens[1]
                self._change.notify_all()
            self.on_change()

    def _reached(self, next_cost: str) -> CapReached:
        spent = f"${self.usd:.4f} is spent, and {next_cost}"
        if self.budget_usd is not None:
            return CapReached(f"The run stopped at budget_usd={self.budget_usd:g}: {spent}. {RESUME}")
        return CapReached(
            f"The run stopped at ${DEFAULT_USD:g}, the cap where no budget_usd is given: {spent}. Finished calls are "
            "kept. To go on, give a higher one, as `-p budget_usd 20` or `start(..., budget_usd=20)`."
        )
