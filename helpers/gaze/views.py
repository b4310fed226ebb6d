"""Scenes and head traces as pictures."""

import io
import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont

from helpers.errors import Unavailable
from helpers.gaze.head import Head
from helpers.gaze.measures import CONE
from helpers.gaze.panorama import APART, VIEWS, Panorama
from helpers.gaze.render import render
from helpers.gaze.scene import DT, Stage
from helpers.report.theme import BLUE, COLOURS, GREY, RED, wrap

WIDE, HIGH = 256, 192


def plot_stages(stages: Sequence[Stage]) -> Figure:
    """Each stage a quarter of the way along its path, with a row for each condition."""
    conditions = list(dict.fromkeys(stage.condition for stage in stages))
    columns = len(stages) // len(conditions)
    figure, panels = plt.subplots(
        len(conditions), columns, figsize=(2.5 * columns, 2.15 * len(conditions)), squeeze=False
    )
    for ax, stage in zip(panels.flat, sorted(stages, key=lambda s: conditions.index(s.condition)), strict=True):
        ax.imshow(render(stage, stage.ticks // 4, stage.headings[stage.ticks // 4], 0, WIDE).pixels)
        ax.set_title(f"{stage.scene.name}, {stage.condition}", size=9)
        ax.set_axis_off()
    return figure


def plan_view(head: Head, tick: int) -> Image.Image:
    stage, yaw = head.stage, head.rows[tick][1]
    image = Image.new("RGB", (WIDE, HIGH), "#f6f6f6")
    pen, centre = ImageDraw.Draw(image), (stage.track.min(0) + stage.track.max(0)) / 2
    scale = HIGH / (np.ptp(stage.track, axis=0).max() + 5)

    def at(x: float, y: float) -> tuple[float, float]:
        return WIDE / 2 + (x - centre[0]) * scale, HIGH / 2 - (y - centre[1]) * scale

    for block in (block for block in stage.scene.scenery if min(block.z) < 1 < max(block.z)):
        pen.rectangle([at(min(block.x), max(block.y)), at(max(block.x), min(block.y))], "#cccccc")
    here = stage.track[tick]
    edges = [at(here[0] + 7 * math.sin(a), here[1] + 7 * math.cos(a)) for a in np.radians([yaw - CONE, yaw + CONE])]
    pen.polygon([at(*here), *edges], "#fbd98a")
    pen.line([at(*point) for point in stage.track], "#999999")
    for entity in stage.entities.values():
        if pose := entity.pose(tick * DT):
            pen.circle(at(*pose[:2]), 3, RED if entity in stage.scene.distractors else BLUE)
    pen.circle(at(*here), 4, "black")
    return image


def frame(head: Head, tick: int) -> Image.Image:
    """The walker's view, the plan with the gaze cone and distractors in red, and the current reason."""
    t, yaw, pitch, _, phase = head.rows[tick]
    image = Image.new("RGB", (2 * WIDE + 4, HIGH + 58), "white")
    image.paste(render(head.stage, tick, yaw, pitch, WIDE).image(), (0, 0))
    image.paste(plan_view(head, tick), (WIDE + 4, 0))
    action = next((a for a in reversed(head.actions) if a.tick <= tick), None)
    doing = (
        f"{wrap(str(action), 56, 1)} ({action.driver or 'no driver'})\n{textwrap.fill(action.reason, 84, max_lines=2)}"
        if action and phase in ("turn", "hold")
        else phase
    )
    ImageDraw.Draw(image).multiline_text((4, HIGH + 4), f"{t:.1f} s: {doing}", "black", ImageFont.load_default(12))
    return image


def animation(head: Head) -> bytes:
    """A GIF in real time."""
    stride = -(-head.stage.ticks // 150)
    frames = [frame(head, tick).quantize(128, Image.Quantize.FASTOCTREE) for tick in range(0, head.stage.ticks, stride)]
    buffer = io.BytesIO()
    frames[0].save(buffer, "GIF", save_all=True, append_images=frames[1:], duration=round(1000 * DT * stride), loop=0)
    return buffer.getvalue()


def plot_frames(head: Head) -> Figure:
    """Stills from the end of the first few turns."""
    ticks = [i for i in range(1, len(head.rows)) if head.rows[i][4] == "hold" != head.rows[i - 1][4]][:4] or [0]
    figure, panels = plt.subplots(-(-len(ticks) // 2), 2, figsize=(10.5, 2.6 * -(-len(ticks) // 2)), squeeze=False)
    for ax in panels.flat:
        ax.set_axis_off()
    for ax, tick in zip(panels.flat, ticks, strict=False):
        ax.imshow(frame(head, tick))
    return figure


def plot_traces(heads: Mapping[str, Head]) -> Figure:
    """Yaw over time, and the line of sight on a sphere, both relative to the body."""
    figure = plt.figure(figsize=(10.5, 3.8))
    grid = figure.add_gridspec(1, 5)
    line, sphere = figure.add_subplot(grid[:3]), figure.add_subplot(grid[3:])

    def on_sphere(yaw: Any, pitch: Any) -> tuple[Any, Any]:
        return np.sin(np.radians(yaw)) * np.cos(np.radians(pitch)), np.sin(np.radians(pitch))

    arc = np.linspace(-90, 90, 61)
    for angle in range(-90, 91, 30):
        for curve in ((np.full(61, angle), arc), (arc, np.full(61, angle))):
            sphere.plot(*on_sphere(*curve), color="#ddd", linewidth=0.8)
    for (name, head), colour in zip(heads.items(), COLOURS, strict=False):
        trace = head.trace()
        line.plot(trace["t"], trace["yaw"] - trace["body_yaw"], color=colour, label=name)
        sphere.plot(
            *on_sphere(trace["yaw"] - trace["body_yaw"], trace["pitch"]), ".-", color=colour, markersize=3, linewidth=1
        )
    line.set(xlabel="seconds", ylabel="yaw from the walking direction (degrees, right is up)")
    line.legend(ncols=4, loc="lower center", bbox_to_anchor=(0.5, 1))
    sphere.set(aspect=1, title="The line of sight on a sphere (grid: 30°)")
    sphere.set_axis_off()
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
