"""`max_calls` and `budget_usd` hold for a whole command, however many runs it makes."""

from collections.abc import Mapping
from typing import Any

from helpers.errors import CapReached

CAPS = ("max_calls", "budget_usd")


class Caps:
    """The caps among a command's parameters, and what its runs have spent."""

    def __init__(self, parameters: Mapping[str, Any]) -> None:
        self.limits = {cap: parameters[cap] for cap in CAPS if parameters.get(cap) is not None}
        self.spent: dict[str, Any] = dict.fromkeys(CAPS, 0)

    def left(self) -> dict[str, Any]:
        """The caps for the next run. A cap below 0 is handed on, for the run to refuse."""
        return {cap: max(min(0, limit), limit - self.spent[cap]) for cap, limit in self.limits.items()}

    def spend(self, run: Mapping[str, Any]) -> None:
        """Count what a run.json reports."""
        self.spent["max_calls"] += run.get("calls", {}).get("live", 0)
        self.spent["budget_usd"] += run.get("cost") or 0

    def reached(self, where: str, error: object = "") -> CapReached:
        """The error for a run that stopped at what was left, naming the cap as the user gave it."""
        from helpers.models.meter import RESUME  # not at the top, so that the command starts at once

        met = [cap for cap in self.limits if cap in str(error)] or self.limits
        named = " and ".join(f"{cap}={self.limits[cap]:.10g}" for cap in met)
        return CapReached(f"The command stopped at {named}, in {where}. {RESUME}")
