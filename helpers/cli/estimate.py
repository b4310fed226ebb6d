"""`flaneur estimate`: rehearse notebooks, and report what they would need."""

import math
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from helpers.cli.execute import execute
from helpers.cli.job import Job
from helpers.cli.stopping import Brake
from helpers.models.meter import DEFAULT_USD

TAKES = 3  # rehearsals of a run in which many answers must be guessed
MARGIN = 1.4  # a range reaches so many times below and above the takes' mean
BEYOND = 1.15  # and at least so many times beyond each take
AMOUNTS = ("calls", "read", "written", "usd", "minutes")
Need = dict[str, tuple[float, float]]  # the range of each amount; NaN if it is unknown


def rehearse(notebook: Path, parameters: Mapping[str, Any], take: int, brake: Brake | None) -> dict[str, Any]:
    """The tally of each model that would be called live, by its name."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = {"FLANEUR_ESTIMATE": str(take)}
        run = execute(notebook, parameters, Path(scratch), environment, progress=False, brake=brake)
    tallies: dict[str, Any] = {}
    for tally in run.get("estimate", []):
        name = tally["model"]
        while name in tallies:  # one name may serve as the model, the eye and the embedder
            name += " (again)"
        tallies[name] = tally
    called = {name: tally for name, tally in tallies.items() if tally["calls"]}
    return called | ({"Street View": {"usd": run["cost"]}} if run.get("cost") else {})


def needs(notebook: Path, parameters: Mapping[str, Any], brake: Brake | None = None) -> dict[str, Need]:
    """For each model that would be called live: calls, tokens read and written, and dollars or minutes."""
    takes = [rehearse(notebook, parameters, 1, brake)]
    guessed, calls = (sum(tally.get(name, 0) for tally in takes[0].values()) for name in ("guessed", "calls"))
    if guessed > calls / 10:
        takes += [rehearse(notebook, parameters, take, brake) for take in range(2, TAKES + 1)]
    models = dict.fromkeys(model for take in takes for model in take)
    return {
        model: {amount: spanning([take.get(model, {}).get(amount, 0) for take in takes]) for amount in AMOUNTS}
        for model in models
    }


def spanning(values: Sequence[Any]) -> tuple[float, float]:
    if None in values:
        return math.nan, math.nan
    return min(fmean(values) / MARGIN, min(values) / BEYOND), max(fmean(values) * MARGIN, max(values) * BEYOND)


def together(parts: Sequence[Need]) -> Need:
    return {name: (sum(part[name][0] for part in parts), sum(part[name][1] for part in parts)) for name in AMOUNTS}


def estimate(jobs: Sequence[Job], brake: Brake | None = None) -> str:
    lines: list[str] = []
    everything: list[Need] = []
    for notebook, name, parameters in jobs:
        own = needs(notebook, parameters, brake)
        everything += own.values()
        lines.append(f"{name}:" + ("" if own else " every call is recorded."))
        lines += [f"  {model}: {in_words(need)}" for model, need in own.items()]
    lines.append(f"Total: {in_words(together(everything))}")
    if any(need["usd"][1] for need in everything):
        budget = jobs[0].parameters.get("budget_usd")
        cap = DEFAULT_USD if budget is None else budget
        lines.append(f"A reasoning model writes far more. Priced calls stop at ${cap:g}, which budget_usd sets.")
    return "\n".join(lines)


def in_words(need: Need) -> str:
    def span(amount: str, form: str = "{:,.0f}", least: float = 0) -> str:
        low, high = (form.format(float(f"{max(end, least):.3g}")) for end in need[amount])
        return low if low == high else f"{low} to {high}"

    words = [f"{span('calls')} calls"] if need["calls"][1] or not need["usd"][1] else []
    if need["read"][1]:
        words.append(f"{span('read')} tokens read, {span('written')} written")
    if math.isnan(need["usd"][1]):
        words.append("price unknown (give -p price READ,WRITTEN in dollars a million tokens)")
    elif need["usd"][1]:
        words.append(span("usd", "${:.2f}" if need["usd"][0] >= 1 else "${:.4f}"))
    if math.isnan(need["minutes"][1]):
        words.append("local time unknown")
    elif need["minutes"][1]:
        words.append(f"{span('minutes', least=1)} min on two recent cores")
    return ", ".join(words)
