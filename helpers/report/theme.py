"""One look for every figure, in the Okabe-Ito colours that colour-blind readers can tell apart."""

import re
import textwrap
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib.pyplot as plt
import pandas as pd
from cycler import cycler
from matplotlib import font_manager
from matplotlib.axes import Axes

BLUE, ORANGE, GREEN, RED, PINK, SKY, YELLOW, GREY = COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#F0E442", "#999999",
)  # fmt: skip
# Those that are installed draw the letters that Matplotlib's own font lacks: on Linux, macOS and Windows in turn.
FALLBACKS = re.compile(
    r"Noto Sans( CJK [A-Z]{2}| [A-Z]{2}| Devanagari| Bengali| Tamil| Telugu| Thai| Ethiopic)?|WenQuanYi .*"
    r"|Droid Sans Fallback|Lohit .*|Arial Unicode MS|PingFang SC|Hiragino Sans|Kohinoor Devanagari"
    r"|Microsoft YaHei|Yu Gothic|Malgun Gothic|Nirmala UI|Leelawadee UI"
)
_noticed: set[str] = set()  # the fonts that the user has been told to install


def use_theme() -> None:
    """Give all later figures the project's look."""
    _noticed.clear()
    installed = sorted({font.name for font in font_manager.fontManager.ttflist if FALLBACKS.fullmatch(font.name)})
    plt.rcParams.update(
        {
            "axes.prop_cycle": cycler(color=COLOURS),
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": 11,
            "figure.constrained_layout.use": True,
            "figure.facecolor": "white",
            "figure.figsize": (7, 4),
            "font.family": ["sans-serif", *installed],
            "font.size": 9.5,
            "image.cmap": "cividis",
            "legend.frameon": False,
            "text.parse_math": False,
        }
    )


@contextmanager
def font_notice() -> Iterator[None]:
    """While a figure is drawn, turn Matplotlib's warning for each missing letter into one line that names a font."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph ")
        warnings.filterwarnings("ignore", "Matplotlib currently does not support")
        yield
    fonts = set()
    for warning in caught:
        if missing := re.match(r"Glyph (\d+)", str(warning.message)):
            fonts.add(_font_for(chr(int(missing[1]))))
        else:
            warnings.warn(warning.message, stacklevel=3)
    if new := sorted(fonts - _noticed - {""}):
        _noticed.update(new)
        print(
            f"Some letters are drawn as boxes, as no font here has them. Install {' and '.join(new)}, "
            "delete the folder that matplotlib.get_cachedir() names, and run again."
        )


def _font_for(letter: str) -> str:
    script = unicodedata.name(letter, "").partition(" ")[0]
    if script in ("CJK", "HIRAGANA", "KATAKANA", "HANGUL") or letter in "、。，：！？ー":
        return "Noto Sans CJK"
    if unicodedata.category(letter)[0] in "LM":
        return f"Noto Sans {script.title()}"
    return "Noto Sans" if script else ""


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
