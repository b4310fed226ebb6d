"""A town's day as timelines, as a map, and as news that spreads."""

from collections import defaultdict
from itertools import groupby

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from helpers.report.theme import BLUE, COLOURS, axes
from helpers.town.layout import TICK, spoken
from helpers.town.resident import FIRST_DAY
from helpers.town.state import TownState


def plot_days(town: TownState, ax: Axes | None = None) -> Axes:
    """Where each resident was, with marks for talks and re-plans. Gaps are time on the road."""
    ax, names = axes(ax, 10, 1.4 + 0.5 * len(town.residents)), [r.name for r in town.residents]
    public = [name for name, place in town.layout.places.items() if not place.home]
    colours = {name: COLOURS[i % 7] for i, name in enumerate(public)}
    for row, name in enumerate(names):
        mine = [(at, place) for at, who, place, _ in town.track if who == name]
        for (place, _), stay in groupby(enumerate(mine), lambda item: (item[1][1], item[1][0] - TICK * item[0])):
            times = [at for _, (at, _) in stay]
            if place:
                ax.barh(row, len(times) * TICK / 60, 0.45, times[0] / 60, color=colours.get(place, "#ddd"))
    talks = [(talk.at / 60, names.index(name)) for talk in town.talks for name in talk.people]
    replans = [(replan.at / 60, names.index(replan.agent) - 0.34) for replan in town.replans]
    marks = [
        ax.scatter([x for x, _ in talks], [y for _, y in talks], c="white", edgecolors="black", zorder=3, label="talk"),
        ax.scatter([x for x, _ in replans], [y for _, y in replans], c="black", marker="v", zorder=3, label="re-plan"),
    ]
    places = [Patch(color=colour, label=name) for name, colour in {**colours, "home": "#ddd"}.items()]
    ax.legend(handles=places + marks, loc="upper left", bbox_to_anchor=(1, 1))
    ax.set_yticks(range(len(names)), names)
    ax.set(xlabel="hour", ylim=(len(names) - 0.5, -0.7))
    return ax


def plot_map(town: TownState, minute: int, ax: Axes | None = None) -> Axes:
    ax, at = axes(ax, 6.5, 5), {name: (place.x, place.y) for name, place in town.layout.places.items()}
    for a, b, _ in town.layout.roads:
        ax.plot(*zip(at[a], at[b], strict=True), color="#ddd", linewidth=4)
    here = defaultdict(list)
    for when, name, place, _ in town.track:
        if when == minute:
            here[place].append(name)
    for name, (x, y) in at.items():
        ax.text(
            x,
            y,
            name,
            ha="center",
            va="center",
            bbox={"boxstyle": "round", "facecolor": "#fbe9c5" if here[name] else "white", "edgecolor": "#888"},
        )
        ax.annotate(
            "\n".join(here[name]),
            (x, y),
            xytext=(0, -12),
            textcoords="offset points",
            ha="center",
            va="top",
            color=BLUE,
            weight="bold",
        )
    ax.set_title(spoken(minute) + (f"; on the road: {', '.join(here[''])}" if here[""] else ""))
    ax.margins(0.12)
    ax.set_axis_off()
    return ax


def plot_diffusion(diffusion: pd.DataFrame, names: list[str], end: int) -> Figure:
    """For each fact, who told whom and when; and how many knew."""
    hours = (diffusion["at"] - FIRST_DAY).dt.total_seconds() / 3600
    facts = list(diffusion.assign(hour=hours).groupby("fact", sort=False))
    figure, panels = plt.subplots(
        1, len(facts) + 1, figsize=(3.7 * len(facts) + 3.7, 1.8 + 0.3 * len(names)), sharex=True, squeeze=False
    )
    curve = panels[0, -1]
    for ax, (fact, rows), colour in zip(panels[0], facts, COLOURS * len(facts), strict=False):
        spots = {row["agent"]: (row["hour"], names.index(row["agent"])) for row in rows.to_dict("records")}
        ax.scatter(*zip(*spots.values(), strict=True), color=colour)
        for agent, source in zip(rows["agent"], rows["heard_from"], strict=True):
            if source in spots:
                ax.annotate(
                    "", spots[agent], spots[source], arrowprops={"arrowstyle": "->", "color": colour, "shrinkB": 4}
                )
        ax.set_yticks(range(len(names)), names)
        ax.set(title=f"{fact}: who told whom", xlabel="hour", ylim=(len(names) - 0.5, -0.5))
        curve.step(
            [*rows["hour"], end / 60], [*range(1, len(rows) + 1), len(rows)], where="post", color=colour, label=fact
        )
    curve.set(xlabel="hour", ylabel="people who have heard", ylim=(0, len(names) + 0.3))
    curve.legend()
    return figure
