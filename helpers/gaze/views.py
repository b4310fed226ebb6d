"""Scenes and head traces as pictures."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from PIL import Image, ImageDraw

from helpers.errors import Unavailable
from helpers.gaze.head import Head
from helpers.gaze.measures import CONE
from helpers.gaze.panorama import APART, VIEWS, Panorama
from helpers.gaze.render import render
from helpers.gaze.scene import DT, Stage
from helpers.report.theme import BLUE, COLOURS, GREY, RED, wrap

WIDE = 256  # pixels


def plot_stages(stages: Sequence[Stage]) -> Figure:
    """Each stage just after its first distractor appears, with a row for each condition."""
    conditions = list(dict.fromkeys(stage.condition for stage in stages))
    columns = len(stages) // len(conditions)
    figure, panels = plt.subplots(
        len(conditions), columns, figsize=(2.5 * columns, 2.15 * len(conditions)), squeeze=False
    )
    for ax, stage in zip(panels.flat, sorted(stages, key=lambda s: conditions.index(s.condition)), strict=True):
        appears = min((entity.appears for entity in stage.scene.distractors), default=0)
        tick = min(round((appears + 2) / DT), stage.ticks - 1)
        ax.imshow(render(stage, tick, stage.headings[tick], 0, WIDE).pixels)
        ax.set_title(f"{stage.scene.name}, {stage.condition}", size=9)
        ax.set_axis_off()
    return figure


def first_person(head: Head, tick: int, width: int = WIDE) -> Image.Image:
    return render(head.stage, tick, *head.rows[tick][1:3], width).image()


def plan_view(head: Head, tick: int, width: int = WIDE) -> Image.Image:
    """The scene from above, around the walker: the cone of its gaze, distractors in red, and a ring on its target."""
    stage, yaw, here = head.stage, head.rows[tick][1], head.stage.track[tick]
    image = Image.new("RGB", (width, width * 3 // 4), "#f6f6f6")
    pen, scale = ImageDraw.Draw(image), image.height / min(np.ptp(stage.track, axis=0).max() + 5, 24)
    centre = stage.track[min(tick + 20, stage.ticks - 1)]

    def at(x: float, y: float) -> tuple[float, float]:
        return image.width / 2 + (x - centre[0]) * scale, image.height / 2 - (y - centre[1]) * scale

    for block in reversed(stage.scene.scenery):
        shade = "#c4c4c4" if min(block.z) < 1 < max(block.z) else "#e4e4e4"
        pen.rectangle([at(min(block.x), max(block.y)), at(max(block.x), min(block.y))], shade)
    edges = [at(here[0] + 9 * math.sin(a), here[1] + 9 * math.cos(a)) for a in np.radians([yaw - CONE, yaw + CONE])]
    pen.polygon([at(*here), *edges], "#fbd98a")
    pen.line([at(*point) for point in stage.track], "#999999")
    action, dot = head.doing(tick), width / 70
    for entity in stage.entities.values():
        if pose := entity.pose(tick * DT):
            pen.circle(at(*pose[:2]), dot, RED if entity in stage.scene.distractors else BLUE)
            if action and action.target == entity.name:
                pen.circle(at(*pose[:2]), 2.2 * dot, outline="black", width=2)
    pen.circle(at(*here), 1.3 * dot, "black")
    return image


def plot_frames(head: Head) -> Figure:
    """Stills from the end of the turns to four different targets."""
    holds = [i for i in range(1, len(head.rows)) if head.rows[i][4] == "hold" != head.rows[i - 1][4]]
    actions = {action.target: (tick, action) for tick in reversed(holds) if (action := head.doing(tick))}
    stills = sorted(actions.values(), key=lambda still: (not still[1].target, still[0]))[:4]
    figure, panels = plt.subplots(2, 2, figsize=(10.5, 5.4))
    for ax in panels.flat:
        ax.set_axis_off()
    for ax, (tick, action) in zip(panels.flat, stills, strict=False):
        ax.imshow(np.hstack([np.asarray(view(head, tick)) for view in (first_person, plan_view)]))
        title = wrap(f"{tick * DT:.1f} s: {action} ({action.driver or 'no driver'})", 70, 1)
        ax.set_title(f"{title}\n{wrap(action.reason, 70, 1)}", size=9, loc="left")
    return figure


def plot_traces(heads: Mapping[str, Sequence[Head]]) -> Figure:
    """For each kind of head, the line of sight of all its trials on a sphere, and the first one's yaw over time."""
    figure, (spheres, lines) = plt.subplots(2, len(heads), figsize=(11, 4.8), height_ratios=[3, 2], squeeze=False)

    def on_sphere(yaw: Any, pitch: Any) -> tuple[Any, Any]:
        return np.sin(np.radians(yaw)) * np.cos(np.radians(pitch)), np.sin(np.radians(pitch))

    arc = np.linspace(-90, 90, 61)
    for sphere, line, (name, trials), colour in zip(spheres, lines, heads.items(), COLOURS, strict=False):
        for angle in range(-90, 91, 30):
            for curve in ((np.full(61, angle), arc), (arc, np.full(61, angle))):
                sphere.plot(*on_sphere(*curve), color="#ddd", linewidth=0.8)
        traces = [head.trace().eval("aside = yaw - body_yaw") for head in trials]
        for trace in traces:
            sphere.plot(*on_sphere(trace["aside"], trace["pitch"]), ".-", color=colour, ms=2, linewidth=0.8, alpha=0.6)
        sphere.set(aspect=1, title=name)
        sphere.set_axis_off()
        line.plot(traces[0]["t"], traces[0]["aside"], color=colour)
        line.set(xlabel="seconds", ylim=(-85, 85))
    lines[0].set_ylabel("degrees to the right")
    return figure


def plot_panorama(heads: Sequence[Head], names: Sequence[str]) -> Figure:
    """Where each head looked in one panorama, with time running down, and its reason beside each glance.

    `names` are the eye's for the five views. The views themselves are shown where the photo can be had.
    """
    stage = heads[0].stage
    assert isinstance(stage, Panorama)
    try:
        photos = [stage.picture(turn, APART).load() for turn in VIEWS.values()]
    except Unavailable:
        photos = []
    heights = [2.0 if photos else 0.8] + [3.1] * len(heads)
    figure = plt.figure(figsize=(11.5, sum(heights) + 0.3))
    grid = figure.add_gridspec(len(heights), 2, height_ratios=heights, width_ratios=[6, 5])
    top = figure.add_subplot(grid[0, 0])
    for turn, name in zip(VIEWS.values(), names, strict=True):
        top.text(turn, -0.05, wrap(name, 17, 4), ha="center", va="top", size=8)
    for turn, photo in zip(VIEWS.values(), photos, strict=False):
        top.imshow(photo, extent=(turn - APART / 2, turn + APART / 2, 0, 1), aspect="auto")
    top.set(xlim=(-88, 88), ylim=(-0.5, 1 if photos else 0), title="What the eye saw in each direction")
    top.set_axis_off()
    credit = figure.add_subplot(grid[0, 1])
    credit.text(0, 0.5, wrap(f"{stage.scene.name}. {stage.credit}", 70, 3), size=8, color=GREY, va="center")
    credit.set_axis_off()
    for row, head in enumerate(heads, 1):
        ax, words, trace = figure.add_subplot(grid[row, 0]), figure.add_subplot(grid[row, 1]), head.trace()
        ax.plot(trace["yaw"], trace["t"], color=BLUE)
        ax.plot(trace["yaw"].where(trace["phase"] == "hold"), trace["t"], color=BLUE, linewidth=5)
        ax.set(xlim=(-88, 88), ylim=(trace["t"].max(), -0.3), xticks=list(VIEWS.values()), ylabel="seconds")
        ax.set(title=f"Goal: {wrap(head.stage.scene.goal, 70)}", xlabel="yaw (degrees to the right)")
        ax.grid(axis="x", alpha=0.3)
        for number, action in enumerate(head.actions):
            why = f"{action.tick * DT:.1f} s, {action.target}, {action.driver or 'no driver'}: {action.reason}"
            lines = max(1, 16 // len(head.actions))
            words.text(0, 1 - number / len(head.actions), wrap(why, 84, lines), size=8, va="top")
        words.set_axis_off()
    return figure
