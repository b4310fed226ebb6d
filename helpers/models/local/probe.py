"""Check on loading that an engine gives a network's own answers, since architectures differ in quiet ways."""

import sys
from collections.abc import Sequence

from torch import Tensor

from helpers.errors import ModelError
from helpers.models.local.engine import PlainEngine, Tokens, TreeEngine

Engine = TreeEngine | PlainEngine

# How far two passes may differ, as a share of the log-probabilities' own spread. Narrow forms round differently
# when the last bit of an input changes.
TOLERANCE = {"int8": 0.15, "bfloat16": 0.05}
EXACT = 0.002


def first_that_agrees(
    name: str, form: str, engines: Sequence[Engine], rounds: Sequence[Sequence[Tokens]], own: Tensor
) -> Engine:
    """The first engine whose answers to the rounds of sequences are `own`. Tells the user if it is not the fastest."""
    tolerance, reasons = TOLERANCE.get(form, EXACT), []
    for engine in engines:
        try:
            rows = [row for sequences in rounds for row in engine(sequences)]
            gap = max(difference(row, expected) for row, expected in zip(rows, own, strict=True))
        except Exception as error:  # whatever the network raises, this engine does not suit it
            reasons.append(str(error).partition("\n")[0])
            continue
        if gap <= tolerance:
            if reasons:
                print(
                    f"{name} runs by its plain forward pass, a prompt at a time, which is slower. "
                    f"The fast engine does not suit it: {reasons[0]}.",
                    file=sys.stderr,
                )
            return engine
        reasons.append("the answers differ")
    raise ModelError(f"flaneur cannot reproduce the forward pass of {name}: {reasons[-1]}. Choose another model.")


def difference(row: Tensor, expected: Tensor) -> float:
    """The gap between two rows of log-probabilities, as a share of the spread. Banned tokens are left out."""
    allowed = expected > -1e4
    return float(((row - expected)[allowed].std() / expected[allowed].std().clamp(min=1e-6)).nan_to_num(1.0))
