"""What drove a retrieval, and what a reflection rests on."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from helpers.mind.memory import Hit, Memory, MemoryStream
from helpers.report.theme import BLUE, GREEN, ORANGE, axes, wrap

EDGE = 0.34  # from the middle of a box to its side, in columns


def plot_shares(hits: Sequence[Hit], weights: Sequence[float], ax: Axes | None = None) -> Axes:
    """Each hit's score, split into its weighted parts."""
    ax, left = axes(ax, 8.5, 1.1 + 0.38 * len(hits)), np.zeros(len(hits))
    for part, weight, colour in zip(
        ("recency", "importance", "relevance"), weights, (BLUE, ORANGE, GREEN), strict=True
    ):
        widths = [weight * getattr(hit, part) for hit in hits]
        ax.barh(range(len(hits)), widths, left=left, color=colour, label=part)
        left += widths
    ax.set_yticks(range(len(hits)), [wrap(hit.memory.text, 55) for hit in hits], size=8.5)
    ax.invert_yaxis()
    ax.set_xlabel("retrieval score")
    ax.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
    return ax


def plot_tree(stream: MemoryStream, top: Memory, ax: Axes | None = None) -> Axes:
    """A reflection and all that it rests on, with a column for each level.

    An arrow that skips a level gets a gap of its own in that column, so that it passes behind no box.
    """
    columns: list[list[int]] = [[] for _ in range(stream.level(top) + 1)]  # a memory's id, for its box or its gap
    columns[-1], links = [top.id], []
    for level in range(len(columns) - 1, 0, -1):
        for i in columns[level]:
            below = stream[i].evidence if stream.level(stream[i]) == level else [i]
            links += [((level - 1, j), (level, i)) for j in below]
            columns[level - 1] += [j for j in below if j not in columns[level - 1]]
    height = {(x, i): -(row + 0.5) / len(ids) for x, ids in enumerate(columns) for row, i in enumerate(ids)}
    ax = axes(ax, 3.6 * len(columns), 1 + 0.8 * max(4, *map(len, columns)))
    for (x, i), y in height.items():
        if stream.level(stream[i]) == x:
            colour = "#fbe9c5" if x else "#dcebf5"
            box = {"boxstyle": "round,pad=0.4", "facecolor": colour, "edgecolor": "none"}
            ax.text(x, y, wrap(stream[i].text, 38, 5 if x else 3), ha="center", va="center", size=8, bbox=box)
        else:
            ax.plot([x - EDGE, x + EDGE], [y, y], color="#888", linewidth=1)
    for start, end in links:
        style = {"arrowstyle": "->" if start[1] != end[1] else "-", "color": "#888", "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", (end[0] - EDGE, height[end]), (start[0] + EDGE, height[start]), arrowprops=style)
    ax.set_xticks(range(len(columns)), ["observations", *(f"reflections, level {n}" for n in range(1, len(columns)))])
    ax.set(xlim=(-0.5, len(columns) - 0.5), ylim=(-1, 0), yticks=[])
    ax.spines[:].set_visible(False)
    return ax
