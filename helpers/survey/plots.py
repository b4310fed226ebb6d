"""Figures of a survey."""

import math
from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers.report.theme import COLOURS, plot_intervals, wrap
from helpers.survey.measures import chances
from helpers.survey.questions import Question, in_parts
from helpers.survey.weights import mean, weights_of

MOST = 20  # questions in a figure


def plot_distributions(tables: Mapping[str, pd.DataFrame], questions: Sequence[Question]) -> Figure:
    """A panel for each question, with a bar for each table's share of each answer. Numbers go into ten bins."""
    shown = [question for question in in_parts(questions) if question.kind != "text"][:MOST]
    rows = math.ceil(len(shown) / 5)
    figure, panels = plt.subplots(rows, min(5, len(shown)), figsize=(11, 0.5 + 2.2 * rows), sharey=True, squeeze=False)
    for i, (name, table) in enumerate(tables.items()):
        weights = weights_of(table)
        for ax, (question, own) in zip(panels.flat, chances(table, shown), strict=False):
            shares = mean(own, weights).fillna(0).to_numpy(float)
            edges = np.arange(len(shares) + 1) - 0.5
            if question.kind == "number":
                shares, edges = np.histogram(own.columns.astype(float), np.linspace(*question.ends, 11), weights=shares)
            width = 0.8 * (edges[1] - edges[0]) / len(tables)
            ax.bar(edges[:-1] + width * (i + 0.5 + len(tables) / 8), shares, width, label=name)
    for ax, question in zip(panels.flat, shown, strict=False):
        ax.set_title(wrap(question.id, 26), fontsize=9.5)
        options = question.options
        if question.kind == "scale" and question.scale == options:
            ax.set_xticks([0, len(options) - 1], [wrap(options[end], 10) for end in (0, -1)])
        elif options:
            ax.set_xticks(range(len(options)), [wrap(option, 14, 1) for option in options], rotation=60)
    for ax in panels.flat[len(shown) :]:
        ax.set_visible(False)
    figure.supylabel("share of answers", fontsize=9.5)
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=len(tables))
    return figure


def plot_groups(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """A panel for each table of groups' means, with a dot for each group (row) on each question (column)."""
    columns = list(next(iter(tables.values())))[:MOST]
    size = (2 + 3 * len(tables), 1.4 + 0.28 * len(columns))
    figure, panels = plt.subplots(1, len(tables), figsize=size, sharex=True, sharey=True, squeeze=False)
    for ax, (name, table) in zip(panels.flat, tables.items(), strict=True):
        means = table.reindex(columns=columns)
        ax.hlines(range(len(columns)), means.min(), means.max(), color="#cccccc")
        for (group, row), colour, marker in zip(means.iterrows(), COLOURS, "os^Dv", strict=False):
            ax.plot(row.to_numpy(), range(len(columns)), marker, color=colour, label=group)
        ax.set(title=name, xlabel="mean answer", ylim=(len(columns) - 0.5, -0.5))
        ax.set_yticks(range(len(columns)), [wrap(column, 30, 1) for column in columns])
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
    return figure


def plot_effects(effects: pd.DataFrame) -> Figure:
    """A panel for each later arm of each experiment, with each `condition`'s effect."""
    arms, rows = list(effects.groupby(["experiment", "arm"], sort=False))[:MOST], effects["condition"].nunique()
    across, down = min(4, len(arms)), math.ceil(len(arms) / 4)
    size = (2 + 3 * across, (1.3 + 0.3 * rows) * down)
    figure, panels = plt.subplots(down, across, figsize=size, sharey=True, squeeze=False)
    for ax, ((name, arm), table) in zip(panels.flat, arms, strict=False):
        plot_intervals(table.set_index("condition"), wrap(f"{arm}, less the first arm", 36), ax).set_title(str(name))
        ax.axvline(0, color="#999999", linewidth=1)
    for ax in panels.flat[len(arms) :]:
        ax.set_visible(False)
    return figure
