"""Populations: estimates in which each person counts by their weight, and samples drawn to given shares."""

import difflib
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from helpers.chance import dice
from helpers.errors import InputError
from helpers.mind import Persona
from helpers.mind.demographics import by_quota, check_shares
from helpers.settings import at_least, require

Shares = Mapping[str, Mapping[str, float]]  # for each attribute, the share of each of its values


def weights_of(answers: pd.DataFrame) -> pd.Series:
    """Each agent's weight in a table of answers. It is 1 if the table has none."""
    first = answers[~answers["agent"].duplicated()].set_index("agent")
    return first["weight"] if "weight" in first else pd.Series(1.0, first.index)


def mean(values: Any, weights: pd.Series | None = None) -> Any:
    """The weighted mean of a series by agent, or of each column of such a table, over the values that it has."""
    if weights is None:
        return values.mean()
    weights = weights.reindex(values.index)
    with np.errstate(invalid="ignore"):
        return values.mul(weights, axis=0).sum() / values.notna().mul(weights, axis=0).sum()


def as_unweighted(values: pd.Series, weights: pd.Series | None = None) -> pd.Series:
    """Values whose plain mean is the weighted mean of these, and has its sampling error (Taylor's linearisation).

    mean_interval(as_unweighted(scores["tax"], people.weights))
    """
    values = values.dropna()
    if weights is None or (own := weights.reindex(values.index)).nunique() < 2:
        return values
    centre = mean(values, own)
    return centre + (values - centre) * own / own.mean()


def draw_cast(shares: Shares, count: int, seed: int = 0) -> list[Persona]:
    """Personas whose attributes are each within one person of their shares, and independent of each other.

    draw_cast({"age": {"18-49": 0.55, "50+": 0.45}, "party": {"Red": 0.5, "Blue": 0.5}}, 100)
    """
    at_least(1, count=count)
    columns: dict[str, Any] = {
        name: by_quota(own, count, dice(seed, "shares", name)) for name, own in checked(shares).items()
    }
    return [
        Persona(f"Person {i + 1}", anonymous=True, **{name: values[i] for name, values in columns.items()})
        for i in range(count)
    ]


def checked(shares: Shares) -> dict[str, dict[str, float]]:
    """The shares, adding up to 1 for each attribute."""
    require(isinstance(shares, Mapping) and shares, 'Give shares such as {"party": {"Red": 0.4, "Blue": 0.6}}.')
    for name, own in shares.items():
        check_shares(name, own)
    return {name: {value: share / sum(own.values()) for value, share in own.items()} for name, own in shares.items()}


def rake(table: pd.DataFrame, weights: pd.Series, shares: Shares) -> pd.Series:
    """The weights, scaled by turns until each column has its shares. Those with a value that has no share drop out."""
    shares = checked(shares)
    for name, own in shares.items():
        present = sorted(table[name].unique())
        for value in own:
            if own[value] and value not in present:
                nearest = ", ".join(difflib.get_close_matches(value, present, 8, 0))
                raise InputError(f"Nobody's {name} is {value!r}. They have {nearest}. Correct it, or draw more people.")
    wanted = pd.DataFrame({name: table[name].map(own) for name, own in shares.items()}).fillna(0)
    weights = weights[wanted.gt(0).all(axis=1)]
    for _ in range(200):
        before = weights
        for name in shares:
            totals = weights.groupby(table[name]).transform("sum")
            weights = weights * wanted[name][weights.index] * len(weights) / totals
        if np.allclose(weights, before, rtol=1e-9):
            break
    for name, own in shares.items():
        reached = weights.groupby(table[name]).sum().reindex(list(own), fill_value=0) / weights.sum()
        fits = np.allclose(reached, list(own.values()), atol=1e-3)
        require(fits, f"No weights give these people those shares of {name}. Merge its rare values, or draw more.")
    return weights


def by_shares(table: pd.DataFrame, weights: pd.Series, shares: Shares, count: int, seed: int) -> list[str]:
    """So many of the people, each next one being of the kind that the sample is then shortest of."""
    weights = rake(table, weights, shares)
    kinds = table.loc[weights.index, list(shares)]
    marks = np.hstack([pd.get_dummies(kinds), pd.get_dummies(kinds.agg("\n".join, axis=1))]).astype(float)
    wanted, drawn = weights.to_numpy() @ marks / weights.sum(), []
    # Among people of one kind, each comes first with a chance in proportion to their weight.
    waits = np.array([dice(seed, "sample", name).expovariate(weight) for name, weight in weights.items()])
    order = np.argsort(waits, kind="stable")
    marks, short, taken = marks[order], np.zeros(len(wanted)), np.zeros(len(order), bool)
    for _ in range(min(count, len(order))):
        short += wanted
        best = int(np.where(taken, -np.inf, (marks @ short).round(9)).argmax())
        short -= marks[best]
        taken[best] = True
        drawn.append(weights.index[order[best]])
    return drawn
