"""What a change to a forum did, from branches in pairs that share a seed."""

import pandas as pd

from helpers.report import difference, holm

UNCHANGED = "no change"


def paired_effects(outcomes: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Each branch less the unchanged one with the same seed, from a table with the columns `branch` and `seed`.

    `p` is exact, and corrected for the number of branches. `detectable` is the size of effect whose interval would
    leave out zero in four of five such runs. It and the interval are empty where the pairs are too few, or show no
    spread to judge by.
    """
    values = outcomes.pivot(index="seed", columns="branch", values=measure)
    names = [name for name in outcomes["branch"].unique() if name != UNCHANGED]
    tests = [difference(values[name], values[UNCHANGED], paired=True) for name in names]
    table = pd.DataFrame([test.effect for test in tests], index=pd.Index(names, name="branch"))
    table = table.assign(p=holm([test.p for test in tests]), detectable=[test.detectable for test in tests])
    table.loc[table["detectable"] <= 1e-9, ["low", "high", "detectable"]] = float("nan")
    return table
