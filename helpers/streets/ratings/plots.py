"""Figures of a ratings table."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.mind import NOBODY
from helpers.report.theme import BLUE, COLOURS, GREY, axes, brief
from helpers.streets.ratings.places import groups_of

NAMED = 40  # the most scenes that an axis names


def plot_heat_maps(ratings: pd.DataFrame) -> Figure:
    """Raters by scenes, for each attribute, from the lowest scene to the highest. The colours span the figures."""
    attributes, raters = ratings["attribute"].unique(), ratings["agent"].nunique()
    height = 1.5 + 0.25 * min(raters, NAMED)
    figure, panels = plt.subplots(len(attributes), figsize=(9, height * len(attributes)), squeeze=False)
    for ax, (attribute, rows) in zip(panels.flat, ratings.groupby("attribute", sort=False), strict=True):
        table = rows.pivot_table("expected", "agent", "scene", sort=False)
        table = table[table.mean().sort_values(kind="stable").index]
        image = ax.imshow(table, cmap="viridis", aspect="auto", interpolation="nearest")
        figure.colorbar(image, ax=ax, label="expected rating")
        for (row, column), value in np.ndenumerate(table.to_numpy()) if max(table.shape) <= 20 else ():
            ink = "black" if image.norm(value) > 0.55 else "white"
            ax.text(column, row, f"{value:.1f}", ha="center", va="center", size=7.5, color=ink)
        scenes = [brief(name) for name in table] if table.shape[1] <= NAMED else []
        names = [brief(name, 22) for name in table.index] if raters <= NAMED else []
        ax.set_xticks(range(len(scenes)), scenes, rotation=90 if max(map(len, scenes), default=0) > 3 else 0)
        ax.set_yticks(range(len(names)), names)
        ax.set(title=attribute, xlabel="scenes, from the lowest to the highest")
    return figure


def plot_scene_means(ratings: pd.DataFrame) -> Figure:
    """Each scene's mean for each group, and the control's figure."""
    attributes, scenes = ratings["attribute"].unique(), ratings["scene"].nunique()
    size = (4.5 * len(attributes), 1.6 + 0.2 * min(scenes, NAMED))
    figure, panels = plt.subplots(1, len(attributes), figsize=size, squeeze=False)
    groups = groups_of(ratings).replace("", "personas").mask(ratings["agent"] == NOBODY.name, NOBODY.name)
    for ax, (attribute, rows) in zip(
        panels.flat, ratings.assign(group=groups).groupby("attribute", sort=False), strict=True
    ):
        means = rows.pivot_table("expected", "scene", "group", sort=False)
        means = means.loc[means.mean(axis=1).sort_values(kind="stable").index]
        for i, (group, values) in enumerate(means.items()):
            style = {"marker": "x", "color": "black"} if group == NOBODY.name else {"color": COLOURS[i % len(COLOURS)]}
            ax.scatter(values, range(scenes), s=28 if scenes <= NAMED else 5, label=group, **style)
        names = [brief(name) for name in means.index] if scenes <= NAMED else []
        ax.set_yticks(range(len(names)), names)
        ax.set(title=attribute, xlabel="mean expected rating", ylabel="scene")
        ax.grid(alpha=0.25)
    ax.legend()
    return figure


def plot_two_ratings(across: pd.Series, up: pd.Series, title: str, ax: Axes | None = None) -> Axes:
    """A dot for each scene that both rate. The series' names label the axes."""
    ax, scenes = axes(ax, 5, 4), across.index.intersection(up.index)
    ax.scatter(across[scenes], up[scenes], s=22)
    for scene in scenes if len(scenes) <= 20 else ():
        ax.annotate(brief(scene), (across[scene], up[scene]), xytext=(4, 2), textcoords="offset points", size=8)
    ax.set(title=title, xlabel=str(across.name), ylabel=str(up.name))
    return ax


def plot_learning_curve(curve: pd.DataFrame, uncalibrated: float, ceiling: float, ax: Axes | None = None) -> Axes:
    """A `learning_curve`, between the agreement before calibration and the best that can be had."""
    ax = axes(ax, 5, 4)
    ax.fill_between(curve["rated"], curve["least"], curve["most"], color=BLUE, alpha=0.15, linewidth=0)
    ax.plot(curve["rated"], curve["spearman"], "o-", label="calibrated: mean and range of the repeats")
    ax.axhline(uncalibrated, color=GREY, linestyle="--", label="not calibrated")
    if not np.isnan(ceiling):
        ax.axhline(ceiling, color="black", linestyle=":", label="a perfect rater")
    ax.set(xlabel="photos calibrated on", ylabel="Spearman with people, on other photos")
    ax.legend()
    return ax
