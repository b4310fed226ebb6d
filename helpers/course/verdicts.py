"""A check of a model, and when it passes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from helpers.errors import UnusableReply
from helpers.models import Model
from helpers.report.stats import UNKNOWN, Interval


@dataclass(frozen=True)
class Check:
    """It passes if its value lies within `bounds`. One that is `essential` must also have an interval clear of zero."""

    name: str
    measure: Callable[[Model], Interval]
    meaning: str
    bounds: tuple[float, float]
    at_risk: str
    essential: bool = False


def run_check(check: Check, model: Model) -> dict[str, Any]:
    """A row of checks.csv. A model that gives no usable answer, or the same one to everything, fails."""
    try:
        value = check.measure(model)
    except UnusableReply:
        value = UNKNOWN
    passed = check.bounds[0] - 1e-9 <= value.mean <= check.bounds[1] + 1e-9 and (value.low > 0 or not check.essential)
    row = {"check": check.name, "value": value.mean, "passed": bool(passed), "low": value.low, "high": value.high}
    return row | {"essential": check.essential, "at_risk": check.at_risk, "model": model.name}


def is_fit(results: pd.DataFrame) -> bool:
    """Whether a model's rows of checks pass all the essential ones."""
    return bool(results.loc[results["essential"], "passed"].all())
