"""Rich output in which any text stays text."""

import os
import re
from collections.abc import Callable, Iterable
from html import escape
from typing import Any

import pandas as pd
from IPython import get_ipython
from IPython.display import HTML, display

# Jupyter would otherwise read the text between two dollar signs as a formula.
NO_MATH = "tex2jax_ignore mathjax_ignore"


def put_out(text: str, html: str) -> None:
    """The HTML in a notebook, and the text in a script."""
    if get_ipython():
        display({"text/plain": text, "text/html": html}, raw=True)
    else:
        print(text)


def say(text: str) -> None:
    """A sentence that was computed from a result."""
    put_out(text, f"<p class='{NO_MATH}'>{escape(text)}</p>")


def show(table: pd.DataFrame, index: bool = False) -> None:
    """A table with its texts at full length."""
    text = f"<table of {len(table)} rows>" if get_ipython() else table.to_string(index=index)
    put_out(text, table_html(table, index))


def table_html(table: pd.DataFrame, index: bool = False) -> str:
    with pd.option_context("display.max_colwidth", None):
        html = table.to_html(index=index, border=0, na_rep="", justify="left", float_format="{:z.3g}".format)
    html = re.sub("<(t[dh])>", r"<\1 style='text-align:left'>", html)
    return f"<div class='{NO_MATH}'>{html}</div>"


def card(title: str, *lines: str, note: str = "", html: str = "") -> str:
    """A box of text. Only `html` is taken as markup."""
    body = "".join(f"<div style='margin-top:4px'>{escape(line)}</div>" for line in lines if line)
    return (
        f"<div class='{NO_MATH}' style='border:1px solid #bbb;border-radius:6px;padding:8px 12px;margin:4px 0;"
        f"max-width:52em'>{html}<b>{escape(title)}</b> <small style='opacity:.7'>{escape(note)}</small>{body}</div>"
    )


def cards(things: Iterable[Any], width: int = 22) -> HTML:
    """Objects that show themselves, side by side."""
    cells = "".join(thing._repr_html_() for thing in things)
    return HTML(
        "<div style='display:grid;gap:0 "
        f"8px;grid-template-columns:repeat(auto-fill,minmax({width}em,1fr))'>{cells}</div>"
    )


def slider(view: Callable[..., Any], **ranges: tuple[float, float, float, float]) -> None:
    """Show `view(**values)` with a slider (first value, lowest, highest, step) for each argument.

    A widget needs a running kernel, so `flaneur run` shows the first values as a still.
    """

    def draw(**values: float) -> None:
        if (shown := view(**values)) is not None:
            display(shown)

    if os.environ.get("FLANEUR_BATCH"):
        draw(**{name: first for name, (first, *_) in ranges.items()})
        say(f"This is a still. Run the notebook in JupyterLab to move: {', '.join(ranges)}.")
        return
    import ipywidgets

    controls = {
        name: (ipywidgets.IntSlider if isinstance(step, int) else ipywidgets.FloatSlider)(
            value=first, min=low, max=high, step=step, description=name, continuous_update=False
        )
        for name, (first, low, high, step) in ranges.items()
    }
    display(ipywidgets.VBox([*controls.values(), ipywidgets.interactive_output(draw, controls)]))
