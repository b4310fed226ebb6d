"""Agents' answers beside people's. Both come as tables of `agent`, `question`, `option`, `probability` and `weight`."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers.report import Interval, difference
from helpers.report.stats import FEWEST, RESAMPLES, UNKNOWN
from helpers.settings import require
from helpers.survey.questions import Question, experiments, in_parts
from helpers.survey.weights import as_unweighted, mean, weights_of


def chances(answers: pd.DataFrame, questions: Sequence[Question]) -> Iterator[tuple[Question, pd.DataFrame]]:
    """Each question but free text, and its answers with a row for each agent and a column for each option."""
    places = answers.groupby("question", sort=False).indices
    (agents, names), (options, words) = pd.factorize(answers["agent"]), pd.factorize(answers["option"])
    probabilities = answers["probability"].to_numpy()
    for question in in_parts(questions):
        if question.kind == "text":
            continue
        own = places.get(question.id, np.array([], int))
        (rows, who), (columns, what) = pd.factorize(agents[own]), pd.factorize(options[own])
        once = len(set((rows * len(what) + columns).tolist())) == len(own)
        require(once, "An agent answers twice in this table. Take one model and one condition at a time.")
        grid = np.zeros((len(who), len(what)))
        grid[rows, columns] = probabilities[own]
        table = pd.DataFrame(grid, names[who].rename("agent"), words[what].rename("option"))
        yield question, table.reindex(columns=question.options, fill_value=0.0) if question.options else table


def on_the_line(table: pd.DataFrame, question: Question) -> pd.DataFrame:
    """Chances by each answer's value, given that the answer is on the scale. Those who never are, are left out."""
    table = table.set_axis([question.value(option) for option in table], axis=1)
    table = table.loc[:, table.columns.notna()]
    totals = table.to_numpy().sum(axis=1)
    return table[totals > 0] / totals[totals > 0, None]


def scores(answers: pd.DataFrame, questions: Sequence[Question]) -> pd.DataFrame:
    """Each agent's expected `value` of each question. An option that lies on no line has a column for its chance."""
    columns = {}
    for question, table in chances(answers, questions):
        if question.has_mean:
            line = on_the_line(table, question)
            columns[question.id] = line.dot(line.columns.to_numpy(float))
        columns |= {f"{question.id}: {option}": table[option] for option in off_the_line(question)}
    return pd.DataFrame(columns, dtype=float).round(6).dropna(axis=1, how="all")


def off_the_line(question: Question) -> list[str]:
    return [option for option in question.options if not question.has_mean or option not in question.scale]


def means(answers: pd.DataFrame, questions: Sequence[Question]) -> pd.Series:
    """The weighted mean of each column of `scores`: a scale's mean, or an option's share."""
    return mean(scores(answers, questions), weights_of(answers))


def bounds(questions: Sequence[Question]) -> dict[str, tuple[float, float]]:
    """The least and the most for each column of `scores`."""
    shares = {f"{q.id}: {option}": (0.0, 1.0) for q in in_parts(questions) for option in off_the_line(q)}
    return {q.id: q.ends for q in in_parts(questions) if q.has_mean} | shares


def correlations(ours: pd.DataFrame, theirs: pd.DataFrame, weights: pd.Series | None = None) -> pd.Series:
    """For each column of two tables of `scores`, Pearson's r over the people who answered it."""
    ours, theirs = ours.align(theirs, join="inner")
    once = np.ones((1, len(ours)))
    return pd.Series(_pearson(ours, theirs, once, weights)[0], ours.columns).dropna()


def agreement(ours: pd.DataFrame, theirs: pd.DataFrame, seed: int = 0, weights: pd.Series | None = None) -> Interval:
    """The mean of the `correlations`, with a bootstrap over people."""
    return lift(ours, None, theirs, seed, weights)


def lift(
    ours: pd.DataFrame,
    before: pd.DataFrame | None,
    theirs: pd.DataFrame,
    seed: int = 0,
    weights: pd.Series | None = None,
) -> Interval:
    """How far the `agreement` of `ours` lies above that of `before`, on the same draws of people."""
    ours, theirs = ours.align(theirs, join="inner")
    if correlations(ours, theirs).empty:
        return UNKNOWN
    count = len(ours)
    times = np.vstack([np.ones(count), np.random.default_rng(seed).multinomial(count, [1 / count] * count, RESAMPLES)])
    r = _pearson(ours, theirs, times, weights)
    if before is not None:
        r = r - _pearson(before.reindex_like(ours), theirs, times, weights)
    figure, *draws = np.ma.masked_invalid(r).mean(axis=1).filled(np.nan)
    return Interval(float(figure), *np.nanpercentile(draws, [2.5, 97.5]).tolist())


def _pearson(ours: pd.DataFrame, theirs: pd.DataFrame, times: Any, weights: pd.Series | None) -> Any:
    """By column, for each row of `times`, which says how often each person is drawn.

    Agents who all answer alike tell nobody apart, and get 0. People who do leave nothing to predict.
    """
    both = (ours + theirs).notna()
    a, b = ((table.where(both) - table.where(both).mean()).fillna(0).to_numpy() for table in (ours, theirs))
    counted = times if weights is None else times * weights.reindex(ours.index).to_numpy()
    total = (counted @ both.to_numpy(float)).clip(1e-300)
    mean_a, mean_b, aa, bb, ab = (counted @ x / total for x in (a, b, a * a, b * b, a * b))
    ours_vary, theirs_vary = aa - mean_a**2, bb - mean_b**2
    varied = (ours_vary > 1e-9 * aa + 1e-16), (theirs_vary > 1e-9 * bb + 1e-16)
    r = np.divide(ab - mean_a * mean_b, np.sqrt(abs(ours_vary * theirs_vary)), 0 * ab, where=varied[0] & varied[1])
    return np.where((times @ both.to_numpy(float) >= FEWEST) & varied[1], r, np.nan)


def distances(answers: pd.DataFrame, people: pd.DataFrame, questions: Sequence[Question]) -> pd.Series:
    """For each question, how far people's distribution lies from that of their agents, from 0 to 1.

    On a line it is how far the answers must move on average, as a share of the range (the earth mover's distance).
    For a choice it is the share of them that must move.
    """
    from scipy.stats import wasserstein_distance

    found, weights = {}, weights_of(people)
    for (question, ours), (_, theirs) in zip(chances(answers, questions), chances(people, questions), strict=True):
        if question.has_mean:
            ours, theirs = on_the_line(ours, question), on_the_line(theirs, question)
        if len(both := ours.index.intersection(theirs.index)):
            a, b = (weights[t.index].dot(t) / weights[t.index].sum() for t in (ours.loc[both], theirs))
            if question.has_mean:
                found[question.id] = wasserstein_distance(a.index, b.index, a, b) / np.ptp(question.ends)
            else:
                found[question.id] = (a - b).abs().sum() / 2
    return pd.Series(found, dtype=float)


def spreads(answers: pd.DataFrame, questions: Sequence[Question], groups: pd.Series) -> pd.Series:
    """For each question with a mean, the standard deviation of answers within a group, as a share of the range.

    An agent's whole distribution counts, as if each had drawn its answer. Expected values alone would vary less.
    """
    found, weights = {}, weights_of(answers)
    for question, table in chances(answers, questions):
        if question.has_mean and len(line := on_the_line(table[table.index.isin(groups.index)], question)):
            values, shares, counted = line.columns.to_numpy(float), line.to_numpy(), weights[line.index].to_numpy()
            group = pd.factorize(groups[line.index])[0]
            centres = np.bincount(group, counted * (shares @ values)) / np.bincount(group, counted)
            variance = np.average((shares * (values - centres[group, None]) ** 2).sum(axis=1), weights=counted)
            found[question.id] = np.sqrt(variance) / np.ptp(question.ends)
    return pd.Series(found, dtype=float)


def effects(answers: pd.DataFrame, questions: Sequence[Question], by: str | Sequence[str] = ()) -> pd.DataFrame:
    """Each later `arm` of each experiment less its first: `mean`, `low`, `high` and `p`, apart for each value of `by`.

        effects(ask(agents, arms), arms, by="model")

    Agents forget, so each can stand in every arm and is compared with itself. People stand in one.
    """
    by, rows = [by] if isinstance(by, str) else list(by), []
    for labels, part in answers.groupby(by, sort=False) if by else [((), answers)]:
        weights = weights_of(part)
        for name, arms in experiments(questions).items():
            table = scores(part, arms).reindex(columns=[arm.id for arm in arms])
            for arm in arms[1:]:
                first, later = table[arms[0].id], table[arm.id]
                if (later - first).count() > max(first.count(), later.count()) / 2:
                    gaps = as_unweighted(later - first, weights)
                    found = difference(gaps, 0 * gaps, paired=True)
                else:
                    found = difference(as_unweighted(later, weights), as_unweighted(first, weights))
                rows.append((*labels, name, arm.id, *found.effect, found.p))
    return pd.DataFrame(rows, columns=[*by, "experiment", "arm", "mean", "low", "high", "p"])
