"""Findings: each result beside its interval, the three controls' figures and the paper's, and whose it is.

docs/findings.md says in words how a verdict is reached.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from helpers.errors import InputError
from helpers.report.comparisons import holm
from helpers.report.display import card
from helpers.report.stats import FEWEST, UNKNOWN, Interval

COLUMNS = ["finding", "value", "low", "high", "blind", "paper", "blind_low", "blind_high", "verdict"]
COLUMNS += ["noise", "parrot", "p"]
CALLED = {"blind": "the blind model", "noise": "noise", "parrot": "the parrot"}
OWN, NOT, UNDECIDED = "the model's own", "not the model's", "undecided"
LEVEL, Z = 0.05, 1.959964
SLIGHT = 0.2  # of a figure's lead over the blind model: a smaller gain over another control does not matter
TIE = 1e-9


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


class Measured(NamedTuple):
    """The model's figure, and for each control a figure from each of its seeds. `lacking` says why there are none."""

    value: Interval
    controls: Mapping[str, Sequence[float]]
    lacking: str = ""


class Match(NamedTuple):
    """The model's figure against one control's."""

    gain: float  # over the control's mean, in the finding's direction
    rank_p: float  # the share of all the figures, the model's among them, that are at least as far out
    tail_p: float  # the chance that one more seed lies as far out, by Student's distribution
    interval_p: float  # below 0.05 if the model's own interval leaves out the control's mean
    spread: float  # the standard deviation of the control's figures


def match(value: Interval, figures: Sequence[float], better: str) -> Match:
    """A seed that gave no figure has not reached the model's."""
    known = np.array([figure for figure in figures if math.isfinite(figure)])
    if not len(known):
        return Match(math.inf, 1 / (1 + len(figures)), 0.0, 0.0, 0.0)
    gap, spread = value.mean - known.mean(), float(known.std(ddof=1)) if len(known) > 1 else 0.0
    side = {"higher": 1, "lower": -1, "": 1 if gap >= 0 else -1}[better]
    everyone = np.append(known, value.mean)
    out = side * everyone if better else abs(everyone - everyone.mean())
    rank_p = int((out >= out[-1] - TIE).sum()) / (1 + len(figures))
    gain = float(side * gap)
    if gain <= TIE:
        return Match(gain, rank_p, 1.0, 1.0, spread)
    sides, error = 1 if better else 2, spread * math.sqrt(1 + 1 / len(known))
    tail_p = sides * special.stdtr(len(known) - 1, -gain / error) if error else 0.0
    arm = value.mean - value.low if side > 0 else value.high - value.mean
    interval_p = 2 * special.ndtr(-Z * gain / arm) if arm > 0 else 0.0
    return Match(gain, rank_p, float(tail_p), float(interval_p), spread)


@dataclass
class Finding:
    """A result, as `study.finding` records it. `better` is "higher" or "lower" where one of those is doing well.

    `controls` has each control's figure under each of its seeds, and `matters` is the least gain that would matter.
    `reworded` has the same finding under other wordings of its question.
    """

    name: str
    value: Interval
    blind: Interval = UNKNOWN  # its mean, and the range of 95% of its seeds
    paper: Any = ""
    better: str = ""
    controls: Mapping[str, Sequence[float]] = field(default_factory=dict, repr=False)
    matters: float | None = None
    seeds: int = 1  # that the model's figure rests on
    lacking: str = field(default="", repr=False)
    wording: str = field(default="", repr=False)
    reworded: Mapping[str, "Finding"] = field(default_factory=dict, repr=False)
    among: int = 1  # how many findings its p is corrected for
    corrected: float = field(default=math.nan, repr=False)  # `tail_p`, as `correct` left it

    def __post_init__(self) -> None:
        if self.better not in ("", "higher", "lower"):
            raise InputError(f'better is {self.better!r}. Use "higher" or "lower", or leave it out.')
        if self.matters is not None and not (isinstance(self.matters, int | float) and self.matters >= 0):
            raise InputError(f"matters is {self.matters!r}. Give the least gain that would matter, or leave it out.")
        self.controls = {name: np.array(figures, dtype=float).tolist() for name, figures in self.controls.items()}
        if "blind" in self.controls:
            self.blind = self.control("blind")

    def control(self, name: str) -> Interval:
        """A control's mean figure, and the range that holds 95% of its seeds."""
        known = [figure for figure in self.controls.get(name, ()) if math.isfinite(figure)]
        if not known:
            return self.blind if name == "blind" else UNKNOWN
        return Interval(math.fsum(known) / len(known), *np.percentile(known, [2.5, 97.5]).tolist())

    @cached_property
    def matches(self) -> dict[str, Match]:
        """The test against each control. It is empty unless the model gave a figure, and noise gave some."""
        if math.isnan(self.value.mean) or math.isnan(self.control("noise").mean):
            return {}
        return {name: match(self.value, figures, self.better) for name, figures in self.controls.items()}

    @property
    def tail_p(self) -> float:
        return self._largest("tail_p")

    def _largest(self, test: str) -> float:
        """Of the p-values against all controls, under all wordings. A wording that turns the finding round gives 1."""
        if not self.matches:
            return math.nan
        if any(not other.matches or other._side != self._side for other in self.reworded.values()):
            return 1.0
        return max(getattr(m, test) for each in (self, *self.reworded.values()) for m in each.matches.values())

    @property
    def _side(self) -> bool:
        return bool(self.better) or self.value.mean > self.control("noise").mean

    @property
    def p(self) -> float:
        """The largest of the three tests' p-values over the controls, of which one is corrected for `among`."""
        tail = self.tail_p if math.isnan(self.corrected) else self.corrected
        return max(self._largest("rank_p"), self._largest("interval_p"), tail) if self.matches else math.nan

    @property
    def holds(self) -> list[bool]:
        """For each wording, the first among them, whether it beats the controls on the side that the first does."""
        alone = Finding(self.name, self.value, better=self.better, controls=self.controls)
        return [each.p <= LEVEL and each._side == self._side for each in (alone, *self.reworded.values())]

    def _held(self) -> str:
        return f"it holds under {sum(self.holds)} of {len(self.holds)} wordings" if self.reworded else ""

    @property
    def verdict(self) -> str:
        """Whose the finding is, or else what it would take to tell."""
        if math.isnan(self.value.mean):
            return f"{UNDECIDED}: too few to test"
        if self.p <= LEVEL:
            return OWN
        if self.matches and 1 / (1 + len(self.controls["noise"])) > LEVEL:
            return f"{UNDECIDED}: the controls had too few seeds"
        if self.reworded and any(self.holds) and not all(self.holds):
            return f"{UNDECIDED}: {self._held()}"
        for name, called in CALLED.items():
            if self._gain(name) + self._reach(name) <= self._margin + TIE:
                return f"{NOT}: {called} does as well"
        if not self.matches:
            return f"{UNDECIDED}: {self.lacking or 'give a function of the model, so that the controls can run'}"
        needed = self.seeds_needed
        count = f"about {needed}" if needed <= 1000 else "over 1,000"
        # Where the seed moves neither of these two, nothing is drawn.
        drawn = max(self.matches["blind"].spread, self.matches["parrot"].spread) > TIE
        return f"{UNDECIDED}: {count} seeds{'' if drawn else ', each with other cases,'} would settle it"

    def _gain(self, name: str) -> float:
        gap = self.value.mean - self.control(name).mean
        return {"higher": gap, "lower": -gap, "": abs(gap)}[self.better]

    @property
    def _margin(self) -> float:
        """The least gain over a control that would matter."""
        lead = self._gain("blind")
        return self.matters if self.matters is not None else SLIGHT * lead if lead > 0 else 0.0

    def _reach(self, name: str) -> float:
        """How much larger the true gain over a control may be. With no interval, a run varies as the controls' do."""
        up, down = self.value.high - self.value.mean, self.value.mean - self.value.low
        arm = {"higher": up, "lower": down, "": max(up, down)}[self.better]
        if not self.matches:  # a lone blind figure, with or without an interval of its own
            return math.hypot(arm, float(np.nan_to_num(self.blind.high - self.blind.low)) / 2)
        arm = Z * max(m.spread for m in self.matches.values()) if math.isnan(arm) else arm
        return math.hypot(arm, Z * self.matches[name].spread / math.sqrt(len(self.controls[name])))

    @property
    def seeds_needed(self) -> float:
        """About how many seeds would settle it four times in five, either way, if the gains stayed as they are."""

        def needed(name: str, distance: float, level: float) -> float:
            error = max(self._reach(name) / Z, self.matches[name].spread)
            return ((special.ndtri(1 - level) + special.ndtri(0.8)) * error / distance) ** 2 if distance > TIE else 1e9

        level = min(LEVEL / 2, LEVEL / self.among / (1 if self.better else 2))
        to_be_own = max(needed(name, m.gain, level) for name, m in self.matches.items())
        to_be_not = min(needed(name, self._margin - m.gain, LEVEL / 2) for name, m in self.matches.items())
        seeds = max(self.seeds * min(to_be_own, to_be_not), self.seeds + 1, FEWEST)
        return int(float(f"{math.ceil(seeds):.2g}"))

    def _beside(self) -> str:
        means = {name: self.control(name).mean for name in CALLED}
        return ", ".join(f"{name} {short(mean)}" for name, mean in means.items() if not math.isnan(mean))

    def __str__(self) -> str:
        return "; ".join(filter(None, [f"{self.name}: {self.value:.3g}", self._beside()])) + f" ({self.verdict})"

    def _repr_html_(self) -> str:
        return card(
            self.name, f"{self.value:.3g}", self._beside(), self._held() if self.p <= LEVEL else "", note=self.verdict
        )


def short(figure: float) -> str:
    return "" if math.isnan(figure) else f"{round(figure, 4) + 0:.3g}"


def correct(findings: Iterable[Finding]) -> None:
    """Correct each finding's p for how many there are, by Holm's method."""
    findings = list(findings)
    tails = [finding.tail_p for finding in findings]
    tested = sum(not math.isnan(p) for p in tails)
    for finding, p in zip(findings, holm(tails), strict=True):
        finding.corrected, finding.among = p, max(1, tested)


def findings_table(findings: Iterable[Finding]) -> pd.DataFrame:
    """The rows of findings.csv."""
    rows = []
    for f in findings:
        others = f.control("noise").mean, f.control("parrot").mean
        rows.append((f.name, *f.value, f.blind.mean, f.paper, f.blind.low, f.blind.high, f.verdict, *others, f.p))
    return pd.DataFrame(rows, columns=COLUMNS).round(6)


def wordings_table(findings: Iterable[Finding]) -> pd.DataFrame:
    """A row for each wording of the findings that have several."""
    rows = [
        (f.name, each.wording, *each.value, holds)
        for f in findings
        if f.reworded
        for each, holds in zip((f, *f.reworded.values()), f.holds, strict=True)
    ]
    return pd.DataFrame(rows, columns=["finding", "wording", "value", "low", "high", "holds"]).round(6)


def closing_table(findings: Iterable[Finding]) -> pd.DataFrame:
    """The same, to be read."""
    rows = []
    for f in findings:
        controls = [short(f.control(name).mean) for name in CALLED]
        rows.append((f.name, f"{f.value:.3g}", *controls, "" if math.isnan(f.p) else f"{f.p:.2g}", f.paper, f.verdict))
    return pd.DataFrame(rows, columns=["finding", "here", *CALLED, "p", "the paper", "verdict"])
