"""A map as plain data, and its two forms: a page that needs no network, and a figure."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from html import escape
from pathlib import Path
from string import Template
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize, to_hex
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from helpers.report.theme import brief, wrap
from helpers.streets.directions import Position, in_metres
from helpers.streets.world import World

PAGE = Path(__file__).parent / "page"
LABELLED = 30  # the most dots that are named in the figure
SIDES = [(0, 1), (1, 0), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)]  # of a dot, for its label
UNRATED = "#ffffff"


@dataclass(frozen=True)
class Mark:
    """A dot (one point) or a line, and what a click on it shows."""

    name: str
    points: Sequence[Position]
    table: Sequence[Sequence[str]] = ()  # its first row is the header
    photos: Sequence[dict[str, Any]] = ()  # caption, src as a data address, and a table of its own
    reasons: Sequence[dict[str, str]] = ()  # topic, who and text


@dataclass(frozen=True)
class Layer:
    """One colouring of the marks. The page has one switch for the `topic` and one for the `view`."""

    topic: str
    view: str
    values: Sequence[float]  # one for each mark
    legend: str
    span: tuple[float, float]
    palette: str = "viridis"

    def colours(self) -> ScalarMappable:
        return ScalarMappable(Normalize(*self.span), self.palette)


@dataclass(frozen=True)
class Chart:
    """Marks on streets. `switches` are the captions of the page's two switches. The `unplaced` are listed."""

    title: str
    streets: World
    marks: Sequence[Mark]
    layers: Sequence[Layer]
    switches: tuple[str, str]
    caution: str = ""
    notes: Sequence[str] = ()
    unplaced: Sequence[Mark] = ()

    def flat(self, points: Sequence[Position]) -> Any:
        """Points on the plane: in metres, or for a drawn world in its own units."""
        return in_metres(points, self.marks[0].points[0]) if self.streets.geographic else np.reshape(points, (-1, 2))

    def lines(self) -> Any:
        """The two ends of each street."""
        ends = [self.streets.position(node) for a, b in self.streets.graph.edges if a < b for node in (a, b)]
        return self.flat(ends).reshape(-1, 2, 2)

    def bounds(self) -> tuple[Any, Any]:
        """The south-west and north-east corners of the marks, with a margin."""
        points = self.flat([point for mark in self.marks for point in mark.points])
        size = max(np.ptp(points, axis=0).max(), 60 if self.streets.geographic else 1)
        half = np.maximum(np.ptp(points, axis=0), size / 2) / 2 + size / 7
        centre = (points.min(0) + points.max(0)) / 2
        return centre - half, centre + half


def as_text(value: float) -> str:
    return "none" if math.isnan(value) else f"{value:.2f}".removesuffix(".00")


def page(chart: Chart) -> str:
    """One HTML file that holds the map, its photos and its script."""

    def coloured(layer: Layer) -> dict[str, Any]:
        colour = layer.colours().to_rgba
        return {
            **asdict(layer),
            "values": [as_text(value) for value in layer.values],
            "ticks": [as_text(value) for value in np.linspace(*layer.span, 3)],
            "colours": [to_hex(rgba) if rgba[3] else UNRATED for rgba in colour(np.array(layer.values, float))],
            "ramp": [to_hex(rgba) for rgba in colour(np.linspace(*layer.span, 9))],
        }

    data = {
        "metres": chart.streets.geographic,
        "bounds": np.round(chart.bounds(), 2).tolist(),
        "streets": chart.lines().round(2).tolist(),
        "marks": [vars(mark) | {"points": chart.flat(mark.points).round(2).tolist()} for mark in chart.marks],
        "unplaced": [vars(mark) for mark in chart.unplaced],
        "layers": [coloured(layer) for layer in chart.layers],
    }
    return Template((PAGE / "map.html").read_text("utf-8")).substitute(
        title=escape(chart.title),
        topics=escape(chart.switches[0]),
        views=escape(chart.switches[1]),
        caution=escape(chart.caution),
        notes=escape(" ".join([*chart.notes, chart.streets.note])),
        style=(PAGE / "map.css").read_text("utf-8"),
        script=(PAGE / "map.js").read_text("utf-8"),
        data=json.dumps(data, ensure_ascii=False, allow_nan=False).replace("<", "\\u003c"),  # no text can end the tag
    )


def plot_chart(chart: Chart, columns: int = 4) -> Figure:
    """A panel for each layer of a map of dots. Each topic starts a row."""
    rows = []
    for topic in dict.fromkeys(layer.topic for layer in chart.layers):
        layers = [layer for layer in chart.layers if layer.topic == topic]
        rows += [layers[at : at + columns] for at in range(0, len(layers), columns)]
    across = max(map(len, rows))
    width = max(3.1 * across, 5.5)
    low, high = chart.bounds()
    height = min(width / across * (high - low)[1] / (high - low)[0], 5) + 1
    figure, panels = plt.subplots(len(rows), across, figsize=(width, height * len(rows) + 0.7), squeeze=False)
    for ax in panels.flat:
        ax.set_axis_off()
    for axes, layers in zip(panels, rows, strict=True):
        for ax, layer in zip(axes, layers, strict=False):
            _plot_layer(chart, layer, ax)
    lost = brief(", ".join(mark.name for mark in chart.unplaced), 120)
    notes = [f"Rated, but with no position ({len(chart.unplaced)}): {lost}." if lost else "", chart.caution]
    figure.supxlabel(wrap(" ".join([*notes, chart.streets.note]).strip(), int(width * 17), 8), size=7.5)
    if len(chart.marks) <= LABELLED:
        figure.draw_without_rendering()  # to know where the dots fall
        for axes, layers in zip(panels, rows, strict=True):
            for ax, layer in zip(axes, layers, strict=False):
                _label_dots(chart, layer, ax)
    return figure


def _plot_layer(chart: Chart, layer: Layer, ax: Axes) -> None:
    dots, (low, high) = chart.flat([mark.points[0] for mark in chart.marks]), chart.bounds()
    few = len(dots) <= LABELLED
    ax.add_collection(LineCollection(chart.lines(), colors="#c8c8c8", linewidths=1.5))
    colours = layer.colours().to_rgba(np.array(layer.values, float))
    ax.scatter(dots[:, 0], dots[:, 1], c=colours, s=150 if few else 16, edgecolors="#333", linewidths=0.4, zorder=3)
    if chart.streets.geographic:
        length = 10 ** math.floor(math.log10((high - low)[0] / 2.5))
        ax.plot([low[0], low[0] + length], [low[1]] * 2, color="black", clip_on=False)
        ax.annotate(f"{length:,} m", low, xytext=(0, 3), textcoords="offset points", size=7)
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect=1)
    ax.set_title(wrap(f"{layer.topic}: {layer.view}", 36), size=9.5)
    bar = ax.figure.colorbar(layer.colours(), ax=ax, location="bottom", shrink=0.8, pad=0.03)
    bar.set_label(wrap(layer.legend, 46), size=7.5)
    bar.ax.tick_params(labelsize=7.5)


def _label_dots(chart: Chart, layer: Layer, ax: Axes) -> None:
    """Each label stands clear of the others, with a line to its dot. Where its name finds no room, it has none."""
    dots, point = chart.flat([mark.points[0] for mark in chart.marks]), ax.figure.dpi / 72
    centres, taken = ax.transData.transform(dots), list[Bbox]()
    for i, (mark, value) in enumerate(zip(chart.marks, layer.values, strict=True)):
        figure = f"{value:.{1 if layer.span[1] - layer.span[0] > 1 else 2}f}"
        for words in (f"{brief(mark.name, 18)}: {figure}", figure):
            label = ax.annotate(words, dots[i], (0, 0), textcoords="offset points", ha="center", va="center", size=7)
            label.set_in_layout(False)
            half = np.array(label.get_window_extent().size) / 2
            middles = [centres[i] + np.array(side) * (half + 8 * point) for side in SIDES]
            boxes = [Bbox([middle - half, middle + half]) for middle in middles]
            free = [box for box in boxes if not box.count_overlaps(taken) and _is_by(box, centres, i, ax)]
            if free:
                label.xyann = tuple((half + free[0].min - centres[i]) / point)
                end = ax.transData.inverted().transform(np.clip(centres[i], free[0].min, free[0].max))
                ax.plot(*zip(dots[i], end, strict=True), color="#333", linewidth=0.5)
                taken.append(free[0])
                break
            label.remove()


def _is_by(box: Bbox, centres: Any, own: int, ax: Axes) -> bool:
    """Whether a box lies within the panel's width, and clearly nearer to one dot than to any other."""
    gaps = np.linalg.norm(np.clip(centres, box.min, box.max) - centres, axis=1)
    return ax.bbox.x0 <= box.x0 and box.x1 <= ax.bbox.x1 and bool((np.delete(gaps, own) > gaps[own] + 4).all())


def feature(kind: str, coordinates: Any, properties: Any) -> dict[str, Any]:
    return {"type": "Feature", "geometry": {"type": kind, "coordinates": coordinates}, "properties": properties}
