"""One look for every figure, in the Okabe-Ito colours that colour-blind readers can tell apart."""

import textwrap

import matplotlib.pyplot as plt
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes

BLUE, ORANGE, GREEN, RED, PINK, SKY, YELLOW, GREY = COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#F0E442", "#999999",
)  # fmt: skip


def use_theme() -> None:
    plt.rcParams.update(
        {
            "axes.prop_cycle": cycler(color=COLOURS),
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": 11,
            "figure.constrained_layout.use": True,
            "figure.facecolor": "white",
            "figure.figsize": (7, 4),
            "font.size": 9.5,
            "image.cmap": "cividis",
            "legend.frameon": False,
            "text.parse_math": False,
        }
    )


def axes(ax: Axes | None, width: float = 7, height: float = 4) -> Axes:
    return ax or plt.subplots(figsize=(width, height))[1]


def wrap(text: str, width: int, lines: int = 2) -> str:
    return textwrap.fill(text, width, max_lines=lines, placeholder=" …")


def brief(name: str, width: int = 14) -> str:
    """A long file name by its two ends, to label an axis."""
    return name if len(name) <= width else f"{name[: width // 2 - 1]}…{name[-width // 2 :]}"


def plot_intervals(table: pd.DataFrame, label: str, ax: Axes | None = None, colour: str = BLUE) -> Axes:
    """A dot and a bar for each row of a table with the columns mean, low and high."""
    ax = axes(ax, 6, 1 + 0.3 * len(table))
    rows = range(len(table))
    ax.hlines(rows, table["low"], table["high"], color=colour)
    ax.plot(table["mean"], rows, "o", color=colour)
    ax.set_yticks(rows, [str(name) for name in table.index])
    ax.set(xlabel=label, ylim=(len(table) - 0.5, -0.5))
    ax.grid(axis="x", alpha=0.3)
    return ax
