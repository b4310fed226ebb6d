"""`flaneur estimate`: rehearse notebooks, and report what they would need."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from helpers.cli.execute import execute
from helpers.cli.job import Job
from helpers.cli.stopping import Brake


def tallies(notebook: Path, parameters: Mapping[str, Any], brake: Brake | None = None) -> list[dict[str, Any]]:
    """For each model that would be called live: calls, tokens read and written, and dollars or minutes."""
    with tempfile.TemporaryDirectory() as scratch:
        run = execute(notebook, parameters, Path(scratch), {"FLANEUR_ESTIMATE": "1"}, progress=False, brake=brake)
    return [tally for tally in run.get("estimate", []) if tally["calls"]]


def estimate(jobs: Sequence[Job], brake: Brake | None = None) -> str:
    lines, everything = [], []
    for notebook, name, parameters in jobs:
        needs = tallies(notebook, parameters, brake)
        everything += needs
        lines.append(f"{name}:" + ("" if needs else " every call is recorded."))
        lines += [f"  {t['model']}: {amounts([t])}" for t in needs]
    lines.append(f"Total: {amounts(everything)}")
    if everything:
        lines.append(
            "A run's course depends on the answers, and a reasoning model writes far more. "
            "Set budget_usd for a hard cap."
        )
    return "\n".join(lines)


def amounts(parts: Sequence[Mapping[str, Any]]) -> str:
    def total(name: str, hosted: bool | None = None) -> Any:
        values = [part[name] for part in parts if hosted in (None, part["hosted"])]
        return None if None in values else sum(values)

    words = [f"{total('calls'):,} calls", f"{total('read'):,} tokens read", f"{total('written'):,} written"]
    words.append(
        "price unknown (give -p price READ,WRITTEN in dollars a million tokens)"
        if total("usd") is None
        else f"${total('usd'):.4f}"
    )
    if not all(part["hosted"] for part in parts):
        minutes = total("minutes", hosted=False)
        words.append(
            "local time unknown" if minutes is None else f"about {max(minutes, 1):.0f} min on two recent cores"
        )
    return ", ".join(words)
