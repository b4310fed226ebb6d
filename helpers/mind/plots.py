"""What drove a retrieval, and what a reflection rests on."""

from collections.abc import Sequence

import networkx as nx
import numpy as np
from matplotlib.axes import Axes

from helpers.mind.memory import Hit, Memory, MemoryStream
from helpers.report.theme import BLUE, GREEN, ORANGE, axes, wrap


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
    """A reflection and all that it rests on, with a column for each level."""
    graph = nx.DiGraph([(memory.id, i) for memory in stream for i in memory.evidence])
    graph.add_node(top.id)
    ids = list(nx.dfs_preorder_nodes(graph, top.id))
    columns = [[i for i in ids if stream.level(stream[i]) == level] for level in range(stream.level(top) + 1)]
    at = {
        i: (level, -(row + 0.5) / len(column)) for level, column in enumerate(columns) for row, i in enumerate(column)
    }
    ax = axes(ax, 3.3 * len(columns), 1 + 0.62 * max(4, *map(len, columns)))
    for above, below in graph.subgraph(ids).edges:
        ax.annotate("", (at[above][0] - 0.36, at[above][1]), (at[below][0] + 0.3, at[below][1]), zorder=1,
                    arrowprops={"arrowstyle": "->", "color": "#888"})  # fmt: skip
    for i, (x, y) in at.items():
        box = {"boxstyle": "round,pad=0.4", "facecolor": "#fbe9c5" if x else "#dcebf5", "edgecolor": "none"}
        ax.text(x, y, wrap(stream[i].text, 38, 6 if x else 3), ha="center", va="center", size=8, bbox=box)
    ax.set_xticks(range(len(columns)), ["observations", *(f"reflections, level {n}" for n in range(1, len(columns)))])
    ax.set(xlim=(-0.5, len(columns) - 0.5), ylim=(-1, 0), yticks=[])
    ax.spines[:].set_visible(False)
    return ax
