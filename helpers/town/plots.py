"""A town's day as timelines, and as news that spreads."""

from itertools import groupby

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from helpers.report.theme import COLOURS, axes
from helpers.town.layout import DAY, TICK, Layout
from helpers.town.resident import FIRST_DAY, moment
from helpers.town.town import Town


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


def plot_days(town: Town, ax: Axes | None = None) -> Axes:
    """Where each resident was, with marks for talks and re-plans. Gaps are time on the road."""
    ax, names = axes(ax, 10, 1.6 + 0.22 * len(town.residents)), [r.name for r in town.residents]
    public = [name for name, place in town.layout.places.items() if not place.home]
    colours = {name: COLOURS[i % 7] for i, name in enumerate(public)}
    for row, name in enumerate(names):
        mine = [(at, place) for at, who, place, _ in town.track if who == name]
        for (place, _), stay in groupby(enumerate(mine), lambda item: (item[1][1], item[1][0] - TICK * item[0])):
            times = [at for _, (at, _) in stay]
            if place:
                ax.barh(
                    row, len(times) * TICK / 60, 0.6, across(town.layout, times[0]), color=colours.get(place, "#ddd")
                )
    talks = [(across(town.layout, talk.at), names.index(name)) for talk in town.talks for name in talk.people]
    replans = [(across(town.layout, replan.at), names.index(replan.agent) - 0.34) for replan in town.replans]
    marks = [
        ax.scatter([x for x, _ in talks], [y for _, y in talks], s=14, c="white", edgecolors="black", zorder=3),
        ax.scatter([x for x, _ in replans], [y for _, y in replans], s=18, c="black", marker="v", zorder=3),
    ]
    places = [Patch(color=colour) for colour in [*colours.values(), "#ddd"]]
    labels = [*colours, "home", "talk", "re-plan"]
    ax.legend([*places, *marks], labels, loc="upper left", bbox_to_anchor=(1, 1))
    ax.set_yticks(range(len(names)), names)
    ax.set(ylim=(len(names) - 0.5, -0.7))
    label_hours(ax, town.layout, town.now)
    return ax


def plot_diffusion(diffusion: pd.DataFrame, town: Town) -> Figure:
    """For each fact that was passed on, who told whom and when; and for all, how many had heard."""
    names, layout = [resident.name for resident in town.residents], town.layout
    hours = ((diffusion["at"] - FIRST_DAY).dt.total_seconds() / 60).map(lambda minute: across(layout, minute))
    facts = list(diffusion.assign(hour=hours).groupby("fact", sort=False))
    dull = [fact.name for fact in town.facts if fact.dull]
    count = sum(name not in dull for name, _ in facts) + 1
    figure, panels = plt.subplots(1, count, figsize=(4 * count, 2 + 0.16 * len(names)), sharex=True, squeeze=False)
    *trees, curve = panels[0]
    for (fact, rows), colour in zip(facts, COLOURS * len(facts), strict=False):
        times, heard = [*rows["hour"], across(layout, town.now - TICK)], [*range(1, len(rows) + 1), len(rows)]
        curve.step(times, heard, "--" if fact in dull else "-", where="post", color=colour)
        if fact in dull:
            continue
        ax = trees.pop(0)
        spots = {row["agent"]: (row["hour"], names.index(row["agent"])) for row in rows.to_dict("records")}
        ax.scatter(*zip(*spots.values(), strict=True), color=colour)
        for agent, source in zip(rows["agent"], rows["heard_from"], strict=True):
            if source in spots:
                arrow = {"arrowstyle": "->", "color": colour, "shrinkB": 4, "alpha": 0.6}
                ax.annotate("", spots[agent], spots[source], arrowprops=arrow)
        ax.set_yticks(range(len(names)), names, fontsize=8)
        ax.set(title=f"{fact}: who told whom", ylim=(len(names) - 0.5, -0.5))
    curve.set(ylabel="people who have heard", ylim=(0, len(names) + 0.3))
    curve.legend(curve.lines, [f"{fact} (dull)" if fact in dull else str(fact) for fact, _ in facts])
    for ax in panels[0]:
        label_hours(ax, layout, town.now, most=4)
    return figure
