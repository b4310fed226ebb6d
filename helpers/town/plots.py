"""A town's day as timelines, as a map, and as news that spreads."""

from collections import defaultdict
from itertools import groupby

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from helpers.report.theme import BLUE, COLOURS, axes
from helpers.town.layout import DAY, TICK, Layout, spoken
from helpers.town.resident import FIRST_DAY, moment
from helpers.town.state import TownState


def across(layout: Layout, minute: float) -> float:
    """Where a minute lies on an axis of hours on which each night takes one."""
    night = DAY - (layout.bedtime - layout.minute(layout.wake))
    return (minute - (layout.day_of(int(minute)) - 1) * max(0, night - 60)) / 60


def label_hours(ax: Axes, layout: Layout, end: int, most: int = 16) -> None:
    """Clock times along such an axis, with the weekday under each day's first."""
    days = [layout.hours(day) for day in range(1, layout.day_of(end - 1) + 1)]
    stride = -(-sum(map(len, days)) // most)
    ticks = {
        across(layout, minute): f"{moment(minute):%H:%M}" + (f"\n{moment(minute):%a}" if minute == hours[0] else "")
        for hours in days
        for minute in hours[::stride]
        if minute < end
    }
    ax.set_xticks(list(ticks), list(ticks.values()))
    ax.set_xlabel("time")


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
                ax.barh(
                    row, len(times) * TICK / 60, 0.45, across(town.layout, times[0]), color=colours.get(place, "#ddd")
                )
    talks = [(across(town.layout, talk.at), names.index(name)) for talk in town.talks for name in talk.people]
    replans = [(across(town.layout, replan.at), names.index(replan.agent) - 0.34) for replan in town.replans]
    marks = [
        ax.scatter([x for x, _ in talks], [y for _, y in talks], c="white", edgecolors="black", zorder=3),
        ax.scatter([x for x, _ in replans], [y for _, y in replans], c="black", marker="v", zorder=3),
    ]
    places = [Patch(color=colour) for colour in [*colours.values(), "#ddd"]]
    labels = [*colours, "home", "talk", "re-plan"]
    ax.legend([*places, *marks], labels, loc="upper left", bbox_to_anchor=(1, 1))
    ax.set_yticks(range(len(names)), names)
    ax.set(ylim=(len(names) - 0.5, -0.7))
    label_hours(ax, town.layout, town.now)
    return ax


def plot_map(town: TownState, minute: int, ax: Axes | None = None) -> Axes:
    """The places and roads, and who was where at a minute."""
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
    ax.set_title(
        f"{moment(minute):%A} {spoken(minute)}" + (f"; on the road: {', '.join(here[''])}" if here[""] else "")
    )
    ax.margins(0.12)
    ax.set_axis_off()
    return ax


def plot_diffusion(diffusion: pd.DataFrame, names: list[str], end: int, layout: Layout | None = None) -> Figure:
    """For each fact, who told whom and when; and how many had heard. Given the `layout`, nights are cut short."""

    def hour(minute: float) -> float:
        return across(layout, minute) if layout else minute / 60

    hours = ((diffusion["at"] - FIRST_DAY).dt.total_seconds() / 60).map(hour)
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
        curve.step([*rows["hour"], hour(end - TICK)], [*range(1, len(rows) + 1), len(rows)], where="post", color=colour)
    curve.set(xlabel="hour", ylabel="people who have heard", ylim=(0, len(names) + 0.3))
    curve.legend(curve.lines, [str(fact) for fact, _ in facts])
    if layout:
        for ax in panels[0]:
            label_hours(ax, layout, end, most=4)
    return figure
