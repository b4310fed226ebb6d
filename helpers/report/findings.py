"""Findings: each result beside its interval, the blind model's figure and the paper's."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from helpers.errors import InputError
from helpers.report.display import card
from helpers.report.stats import UNKNOWN, Interval

COLUMNS = ["finding", "value", "low", "high", "blind", "paper", "blind_low", "blind_high", "verdict"]


def as_interval(figure: Any) -> Interval:
    """A number, a (value, low, high) or None, as an interval whose unknown parts are NaN."""
    try:
        if figure is None:
            return UNKNOWN
        return (
            Interval(*map(float, figure)) if pd.api.types.is_list_like(figure) else UNKNOWN._replace(mean=float(figure))
        )
    except (TypeError, ValueError):
        raise InputError(
            f"A finding is a number or an interval, such as mean_interval(values); got {figure!r}."
        ) from None


@dataclass(frozen=True)
class Finding:
    """A result, as `study.finding` records it. `better` is "higher" or "lower" where one of those is doing well."""

    name: str
    value: Interval
    blind: Interval = UNKNOWN
    paper: Any = ""
    better: str = ""

    def __post_init__(self) -> None:
        if self.better not in ("", "higher", "lower"):
            raise InputError(f'better is {self.better!r}. Use "higher" or "lower", or leave it out.')

    @property
    def verdict(self) -> str:
        """A finding is the model's if each of the two figures lies outside the other's interval, on the right side."""
        ours, blind = self.value, self.blind
        if math.isnan(ours.mean):
            return "too few to test"
        if math.isnan(blind.mean):
            return "no blind figure"
        gain = {"higher": ours.mean - blind.mean, "lower": blind.mean - ours.mean, "": abs(ours.mean - blind.mean)}
        if gain[self.better] <= 1e-9:
            return "not the model's: the blind model does as well"
        if math.isnan(ours.low):
            return "too few to test"
        if ours.low <= blind.mean <= ours.high or blind.low <= ours.mean <= blind.high:
            return "not the model's: it cannot be told from the blind model"
        return "the model's own"

    def __str__(self) -> str:
        return f"{self.name}: {self.value:.3g}; blind {self.blind:.3g} ({self.verdict})"

    def _repr_html_(self) -> str:
        blind = "" if math.isnan(self.blind.mean) else f", beside the blind model's {self.blind:.3g}"
        return card(self.name, f"{self.value:.3g}{blind}", note=self.verdict)


def findings_table(findings: Iterable[Finding]) -> pd.DataFrame:
    rows = [(f.name, *f.value, f.blind.mean, f.paper, f.blind.low, f.blind.high, f.verdict) for f in findings]
    return pd.DataFrame(rows, columns=COLUMNS).round(6)


def closing_table(findings: Iterable[Finding]) -> pd.DataFrame:
    """The same, to be read."""
    rows = [
        (f.name, f"{f.value:.3g}", "" if math.isnan(f.blind.mean) else f"{f.blind:.3g}", f.paper, f.verdict)
        for f in findings
    ]
    return pd.DataFrame(rows, columns=["finding", "here", "blind model", "the paper", "verdict"])
