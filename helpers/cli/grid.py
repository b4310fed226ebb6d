"""The runs of a sweep, from the values after -g and in a file."""

import itertools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from helpers.chance import digest
from helpers.cli.caps import CAPS
from helpers.cli.parameters import checked
from helpers.errors import InputError
from helpers.files.text import read_data

MAX_RUNS = 10_000


def grid(notebook: Path, typed: Sequence[Sequence[str]], file: Path | None) -> list[dict[str, Any]]:
    """Every combination of the values, each checked."""
    given = read_data(file, None) if file else {}
    if not isinstance(given, dict) and not (isinstance(given, list) and all(isinstance(run, dict) for run in given)):
        raise InputError(f"{file} must map parameters to lists of values, or be a list of such runs.")
    axes = {k: v if isinstance(v, list) else [v] for k, v in given.items()} if isinstance(given, dict) else {}
    axes |= {name: values_in(text) for name, text in typed}
    bases = given if isinstance(given, list) else [{}]
    count = len(bases) * math.prod(map(len, axes.values())) if axes or any(bases) else 0
    if not 1 <= count <= MAX_RUNS:
        fix = "Split it into several." if count else "Give values as in -g seed 1,2,3, or a file with -f."
        raise InputError(f"A sweep takes 1 to {MAX_RUNS:,} runs, and this has {count:,}. {fix}")
    runs = [b | dict(zip(axes, values, strict=True)) for b in bases for values in itertools.product(*axes.values())]
    if fixed := {*CAPS, "out"} & {name for run in runs for name in run}:
        raise InputError(f"{min(fixed)} is for the whole sweep. Give it on the command line.")
    runs = [checked(notebook, {str(name): value for name, value in run.items()}) for run in runs]
    return list({digest(run): run for run in runs}.values())


def values_in(text: str) -> list[str]:
    """`1,2,[a, b]` has three: a comma within brackets divides nothing."""
    values: list[list[str]] = []
    depth = 0
    for part in text.split(","):
        if depth <= 0:
            values.append([])
            depth = 0
        values[-1].append(part)
        depth += sum(map(part.count, "[{")) - sum(map(part.count, "]}"))
    return [",".join(parts).strip() for parts in values]
