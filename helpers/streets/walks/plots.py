"""Routes and visits drawn on a world."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from helpers.report.theme import BLUE, ORANGE, axes, wrap
from helpers.streets.walks.routes import Path, streets_of
from helpers.streets.world import World


def plot_world(
    world: World, paths: Sequence[Path] = (), mark: str | None = None, ax: Axes | None = None, letters: float = 7
) -> Axes:
    """The streets in grey, those walked as wide as their use, and the node `mark` in orange."""
    ax, at = axes(ax, 6, 5), world.position
    use = Counter(street for path in paths for street in streets_of(path))
    ax.add_collection(LineCollection([(at(a), at(b)) for a, b in world.graph.edges], colors="#ddd", linewidths=1))
    unit = 7 / max(4, 1.5 * len(paths), *use.values())
    ax.add_collection(
        LineCollection([(at(a), at(b)) for a, b in use], colors=BLUE, linewidths=[0.4 + n * unit for n in use.values()])
    )
    few, visited = len(world.graph) <= 60, {node for path in paths for node in path}
    nodes = [node for node in world.graph if few or node in visited or node == mark]
    if nodes:
        fills = [ORANGE if node == mark else "white" for node in nodes]
        ax.scatter(
            [at(node)[0] for node in nodes],
            [at(node)[1] for node in nodes],
            s=3.4 * letters**2 if few else 12,
            c=fills,
            edgecolors="#888",
            linewidths=0.6,
            zorder=3,
            clip_on=False,
        )
    for node in nodes * few:
        ax.text(*at(node), node, ha="center", va="center_baseline", size=letters)
    ax.margins(0.09)
    ax.autoscale_view()
    ax.set_aspect(1 / math.cos(math.radians(at(next(iter(world.graph)))[1])) if world.geographic else 1)
    ax.set_axis_off()
    return ax


def plot_routes(world: World, groups: Mapping[str, Sequence[Path]], columns: int = 5) -> Figure:
    """A panel for each group of paths, with its commonest route and how often it was taken."""
    columns = min(columns, len(groups))
    rows = -(-len(groups) // columns)
    figure, panels = plt.subplots(rows, columns, figsize=(2.5 * columns, 2.75 * rows), squeeze=False, layout="none")
    figure.subplots_adjust(0.01, 0.01, 0.99, 1 - 0.2 / rows, 0.05, 0.3)
    for ax in panels.flat:
        ax.set_axis_off()
    for ax, (name, paths) in zip(panels.flat, groups.items(), strict=False):
        route, times = min(Counter(map(tuple, paths)).items(), key=lambda item: (-item[1], len(item[0]), item[0]))
        plot_world(world, paths, route[0], ax, letters=5.5 if len(world.graph) > 20 else 7)
        count = f" ×{times}" if len(paths) > 1 else ""
        ax.set_title(f"{name}\n{wrap(' '.join(route), 36, 1)}{count}", size=8.5)
    return figure


def plot_values(world: World, values: Mapping[str, float], label: str, ax: Axes | None = None) -> Axes:
    """A number at each node, as a colour."""
    ax = plot_world(world, ax=ax, letters=0.1)
    few = len(world.graph) <= 60
    x, y = zip(*map(world.position, values), strict=True)
    dots = ax.scatter(x, y, c=list(values.values()), s=480 if few else 30, zorder=4, clip_on=False)
    for node, value in values.items() if few else ():
        dark = value < np.mean([min(values.values()), max(values.values())])
        ax.text(
            *world.position(node), node, ha="center", va="center_baseline", color="white" if dark else "black", zorder=5
        )
    ax.figure.colorbar(dots, ax=ax, label=label, shrink=0.8)
    return ax
