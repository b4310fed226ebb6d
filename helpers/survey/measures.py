"""Agents' answers beside people's. Both come as tables of `agent`, `question`, `option` and `probability`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers.report import Interval, difference
from helpers.report.stats import FEWEST, RESAMPLES, UNKNOWN
from helpers.settings import require
from helpers.survey.questions import Question, experiments


def chances(answers: pd.DataFrame, question: Question) -> pd.DataFrame:
    """One question's answers, with a row for each agent and a column for each option."""
    rows = answers[answers["question"] == question.id]
    mixed = rows.duplicated(["agent", "option"]).any()
    require(not mixed, "An agent answers twice in this table. Take one model and one condition at a time.")
    table = rows.pivot(index="agent", columns="option", values="probability")
    return table.reindex(columns=question.options or table.columns).fillna(0)


def scores(answers: pd.DataFrame, questions: Sequence[Question]) -> pd.DataFrame:
    """Each agent's expected `value` of each question. A choice among many has a column for each option's chance."""
    columns = {}
    for question in questions:
        table = chances(answers, question)
        if question.has_mean:
            values = [question.value(option) for option in table]
            columns[question.id] = (table * values).sum(axis=1) / table.sum(axis=1)
        elif question.kind == "choice":
            columns |= {f"{question.id}: {option}": table[option] for option in table}
    return pd.DataFrame(columns, dtype=float).round(6).dropna(axis=1, how="all")


def bounds(questions: Sequence[Question]) -> dict[str, tuple[float, float]]:
    """The least and the most for each column of `scores`."""
    shares = {f"{q.id}: {option}": (0.0, 1.0) for q in questions if not q.has_mean for option in q.options}
    return {q.id: q.ends for q in questions if q.has_mean} | shares


def correlations(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.Series:
    """For each column of two tables of `scores`, Pearson's r over the people who answered it."""
    ours, theirs = ours.align(theirs, join="inner")
    return pd.Series(_pearson(ours.to_numpy(), theirs.to_numpy()), ours.columns).dropna()


def agreement(ours: pd.DataFrame, theirs: pd.DataFrame, seed: int = 0) -> Interval:
    """The mean of the `correlations`, with a bootstrap over people."""
    each = correlations(ours, theirs)
    if each.empty:
        return UNKNOWN
    a, b = (table[each.index].to_numpy() for table in ours.align(theirs, join="inner"))
    resamples = np.random.default_rng(seed).integers(len(a), size=(RESAMPLES, len(a)))
    draws = np.ma.masked_invalid([_pearson(a[rows], b[rows]) for rows in resamples]).mean(axis=1).compressed()
    return Interval(float(each.mean()), *np.percentile(draws, [2.5, 97.5]).tolist())


def _pearson(ours: Any, theirs: Any) -> Any:
    """By column. Agents who all answer alike tell nobody apart, and get 0. People who do leave nothing to predict."""
    both = np.isfinite(ours + theirs)
    counts = both.sum(0)
    a, b = (np.where(both, x - np.where(both, x, 0).sum(0) / counts.clip(1), 0) for x in (ours, theirs))
    ours_vary, theirs_vary = (np.sqrt((x * x).sum(0)) for x in (a, b))
    r = np.divide((a * b).sum(0), ours_vary * theirs_vary, np.zeros(len(counts)), where=ours_vary * theirs_vary > 1e-8)
    return np.where((counts >= FEWEST) & (theirs_vary > 1e-8), r, np.nan)


def distances(answers: pd.DataFrame, people: pd.DataFrame, questions: Sequence[Question]) -> pd.Series:
    """For each question, how far the agents' distribution lies from that of the same people, from 0 to 1.

    On a line it is how far the answers must move on average, as a share of the range (the earth mover's distance).
    For a choice it is the share of them that must move.
    """
    from scipy.stats import wasserstein_distance

    found = {}
    for question in questions:
        ours, theirs = chances(answers, question).align(chances(people, question), join="inner", axis=0)
        if len(ours) and question.has_mean:
            places = [[question.value(option) for option in table] for table in (ours, theirs)]
            found[question.id] = wasserstein_distance(*places, ours.mean(), theirs.mean()) / np.ptp(question.ends)
        elif len(ours) and question.kind == "choice":
            found[question.id] = (ours.mean() - theirs.mean()).abs().sum() / 2
    return pd.Series(found, dtype=float)


def spreads(answers: pd.DataFrame, questions: Sequence[Question], groups: pd.Series) -> pd.Series:
    """For each question with a mean, the standard deviation of answers within a group, as a share of the range.

    An agent's whole distribution counts, as if each had drawn its answer. Expected values alone would vary less.
    """
    found = {}
    for question in questions:
        table = chances(answers, question)
        if question.has_mean and len(table := table[table.index.isin(groups.index)]):
            values = np.array([question.value(option) for option in table])
            centres = table.dot(values).groupby(groups).transform("mean").to_numpy()
            variance = (table * (values - centres[:, None]) ** 2).sum(axis=1).mean()
            found[question.id] = np.sqrt(variance) / np.ptp(question.ends)
    return pd.Series(found, dtype=float)


def effects(answers: pd.DataFrame, questions: Sequence[Question], by: str | Sequence[str] = ()) -> pd.DataFrame:
    """Each experiment's second arm less its first: `mean`, `low`, `high` and `p`, apart for each value of `by`.

        effects(ask(agents, arms), arms, by="model")

    Agents forget, so each can stand in both arms and is compared with itself. People stand in one.
    """
    by, rows = [by] if isinstance(by, str) else list(by), []
    for labels, part in answers.groupby(by, sort=False) if by else [((), answers)]:
        for name, arms in experiments(questions).items():
            first, second = scores(part, arms).reindex(columns=[arm.id for arm in arms]).to_numpy().T
            paired = np.isfinite(first + second).sum() > len(first) / 2
            found = difference(second, first, paired=bool(paired))
            rows.append((*labels, name, *found.effect, found.p))
    return pd.DataFrame(rows, columns=[*by, "experiment", "mean", "low", "high", "p"])
