"""Figures of a survey."""

import math
from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers.report.theme import COLOURS, plot_intervals, wrap
from helpers.survey.measures import chances
from helpers.survey.questions import Question

MOST = 20  # questions in a figure


def plot_distributions(tables: Mapping[str, pd.DataFrame], questions: Sequence[Question]) -> Figure:
    """A panel for each question, with a bar for each table's share of each answer. Numbers go into ten bins."""
    shown = [question for question in questions if question.kind != "text"][:MOST]
    rows = math.ceil(len(shown) / 5)
    figure, panels = plt.subplots(rows, min(5, len(shown)), figsize=(11, 0.5 + 2.2 * rows), sharey=True, squeeze=False)
    for ax, question in zip(panels.flat, shown, strict=False):
        low, high = question.ends
        edges = np.linspace(low, high, 11) if question.kind == "number" else np.arange(low - 0.5, high + 1)
        width = 0.8 * (edges[1] - edges[0]) / len(tables)
        for i, (name, table) in enumerate(tables.items()):
            shares = chances(table, question).mean().fillna(0)
            heights = np.histogram([question.value(option) for option in shares.index], edges, weights=shares)[0]
            ax.bar(edges[:-1] + width * (i + 0.5 + len(tables) / 8), heights, width, label=name)
        ax.set_title(wrap(question.id, 26), fontsize=9.5)
        if question.kind == "scale":
            ax.set_xticks([low, high], [wrap(question.options[end], 10) for end in (0, -1)])
        elif question.kind == "choice":
            ax.set_xticks(edges[:-1] + 0.5, [wrap(option, 14, 1) for option in question.options], rotation=60)
    for ax in panels.flat[len(shown) :]:
        ax.set_visible(False)
    figure.supylabel("share of answers", fontsize=9.5)
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=len(tables))
    return figure


def plot_groups(tables: Mapping[str, pd.DataFrame], groups: pd.Series) -> Figure:
    """A panel for each table of `scores`, with a dot for each group's mean on each question."""
    columns = list(next(iter(tables.values())))[:MOST]
    size = (2 + 3 * len(tables), 1.4 + 0.28 * len(columns))
    figure, panels = plt.subplots(1, len(tables), figsize=size, sharex=True, sharey=True, squeeze=False)
    for ax, (name, table) in zip(panels.flat, tables.items(), strict=True):
        means = table.reindex(columns=columns).groupby(groups).mean().reindex(groups.unique())
        ax.hlines(range(len(columns)), means.min(), means.max(), color="#cccccc")
        for (group, row), colour, marker in zip(means.iterrows(), COLOURS, "os^Dv", strict=False):
            ax.plot(row.to_numpy(), range(len(columns)), marker, color=colour, label=group)
        ax.set(title=name, xlabel="mean answer", ylim=(len(columns) - 0.5, -0.5))
        ax.set_yticks(range(len(columns)), [wrap(column, 30, 1) for column in columns])
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
    return figure


def plot_effects(effects: pd.DataFrame) -> Figure:
    """A panel for each experiment, with each `condition`'s effect."""
    count, rows = effects["experiment"].nunique(), effects["condition"].nunique()
    figure, panels = plt.subplots(1, count, figsize=(2 + 3 * count, 1.1 + 0.3 * rows), sharey=True, squeeze=False)
    for ax, (name, table) in zip(panels.flat, effects.groupby("experiment", sort=False), strict=True):
        plot_intervals(table.set_index("condition"), "second arm less first", ax).set_title(str(name))
        ax.axvline(0, color="#999999", linewidth=1)
    return figure
