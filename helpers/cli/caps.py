"""`max_calls`, `budget_usd` and the default cap on dollars hold for a whole command, however many runs it makes."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from helpers.errors import CapReached

CAPS = ("max_calls", "budget_usd")
Environment = Mapping[str, str | None]


class Outcome(NamedTuple):
    """A run's run.json, and what stopped it, if anything did."""

    run: dict[str, Any]
    error: BaseException | None


class Caps:
    """The caps among a command's parameters, and what its runs have spent.

    Under a cap that was given, runs go one at a time, each with what is left. Under the default cap, those that run at
    once get a share each, and one that needs more than its share goes on alone afterwards.
    """

    def __init__(self, parameters: Mapping[str, Any], width: Callable[[], int] = lambda: 1) -> None:
        self.limits = {cap: parameters[cap] for cap in CAPS if parameters.get(cap) is not None}
        self.width = (lambda: 1) if self.limits else width  # how many may run at once
        self.spent: dict[str, Any] = dict.fromkeys(CAPS, 0)
        self.exhausted = False  # whether a run has stopped at one of these caps, and not at one of its own
        self._shares: list[float] = []
        self._change = threading.Condition()

    def within(self, attempt: Callable[[dict[str, Any], Environment], Outcome], where: str) -> dict[str, Any]:
        """Make a run, given its caps as parameters and its share as variables. Returns its run.json, or raises."""
        for slots in (self.width(), 1):
            with self._share(slots) as usd:
                first = not any(self.spent.values())
                # A cap below 0 is handed on, for the run to refuse.
                left = {cap: max(min(0, limit), limit - self.spent[cap]) for cap, limit in self.limits.items()}
                run, error = attempt(left, {"FLANEUR_USD_LEFT": repr(usd)})
                with self._change:
                    self.spent["max_calls"] += run.get("calls", {}).get("live", 0)
                    self.spent["budget_usd"] += run.get("priced_cost", 0)
            met = [cap for cap in CAPS if isinstance(error, CapReached) and cap in str(error)]
            by_default = met == ["budget_usd"] and (run.get("parameters", {}) | self.limits).get("budget_usd") is None
            if slots == 1 or not by_default:
                break
        if by_default or set(met) & set(self.limits):
            self.exhausted = True
            if not first:
                raise self._reached(met[0], where)
        if error:
            raise error
        return run

    @contextmanager
    def _share(self, slots: int) -> Iterator[float]:
        from helpers.models.meter import DEFAULT_USD  # not at the top, so that the command starts at once

        with self._change:
            self._change.wait_for(lambda: len(self._shares) < slots)
            free = max(0.0, DEFAULT_USD - self.spent["budget_usd"] - sum(self._shares))
            self._shares.append(share := free / (slots - len(self._shares)))
        try:
            yield share
        finally:
            with self._change:
                self._shares.remove(share)
                self._change.notify_all()

    def _reached(self, cap: str, where: str) -> CapReached:
        """The error for a run that stopped at what was left, naming the cap as the user knows it."""
        from helpers.models.meter import DEFAULT_USD, RESUME

        if cap in self.limits:
            return CapReached(f"The command stopped at {cap}={self.limits[cap]:.10g}, in {where}. {RESUME}")
        return CapReached(
            f"The command stopped at ${DEFAULT_USD:g}, the cap where no budget_usd is given, in {where}. "
            "Finished calls are kept. To go on, give a higher one, as `-p budget_usd 20`."
        )
