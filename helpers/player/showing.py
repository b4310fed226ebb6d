"""A replay as one HTML file, which is saved among a run's results and shown in its notebook."""

import json
from html import escape
from pathlib import Path
from string import Template

from IPython.display import display

from helpers.player.packing import pack
from helpers.player.records import Replay
from helpers.report.display import say
from helpers.study import Study

PAGE = Path(__file__).parent / "page"
SCRIPTS = ("records.js", "elements.js", "clock.js", "ground.js", "stage.js", "decision.js", "panel.js", "player.js")
LARGEST_INLINE = 4_000_000  # characters; a notebook that holds more is slow to open and to save
FRAME = "<iframe title='player' sandbox='allow-scripts' allow='fullscreen *' style='{style}' srcdoc='{page}'></iframe>"
FRAME_STYLE = "width:100%;height:660px;border:1px solid #bbb;border-radius:8px;box-sizing:border-box"
NO_FRAME = "If no player shows here, run the notebook or trust it. Each run also saves the player as {name}."


def page(replay: Replay) -> str:
    """One HTML file that holds the records, the style and the script, and asks for nothing else."""
    records = json.dumps(pack(replay), allow_nan=False, separators=(",", ":"))
    return Template((PAGE / "player.html").read_text("utf-8")).substitute(
        title=escape(replay.title),
        style=(PAGE / "player.css").read_text("utf-8"),
        script="\n".join((PAGE / name).read_text("utf-8") for name in SCRIPTS),
        records=records.replace("<", "\\u003c"),  # no text can end the tag
    )


def watch(study: Study, replay: Replay, name: str = "replay.html") -> None:
    """Save the player among the run's results, and show it in the notebook."""
    html = page(replay)
    study.file(name, html)
    if len(html) > LARGEST_INLINE:
        say(f"At {len(html) / 1e6:.0f} MB the player is too large for a notebook. Open {name}, in this run's folder.")
        return
    frame = FRAME.format(style=FRAME_STYLE, page=html.replace("&", "&amp;").replace("'", "&#39;"))
    hint = f"<div><small>{escape(NO_FRAME.format(name=name))}</small></div>"
    display({"text/plain": f"<player: {name}>", "text/html": frame + hint}, raw=True)
