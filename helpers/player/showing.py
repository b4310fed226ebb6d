"""A replay as one HTML file, which is saved among a run's results and shown in its notebook."""

import json
from collections.abc import Iterable
from dataclasses import replace
from html import escape
from pathlib import Path
from string import Template

import networkx as nx

from helpers.mind import Decision
from helpers.player.cards import as_shown
from helpers.player.games import game_replay, last_run
from helpers.player.packing import pack
from helpers.player.records import Replay
from helpers.report.display import put_out, say
from helpers.settings import require
from helpers.study import Study

PAGE = Path(__file__).parent / "page"
SCRIPTS = "records elements clock series ground seats bubbles stage film board charts decision panel player"
LARGEST_INLINE = 4_000_000  # characters; a notebook that holds more is slow to open and to save
FRAME = "<iframe title='player' sandbox='allow-scripts' allow='fullscreen *' style='{style}' srcdoc='{page}'></iframe>"
FRAME_STYLE = "width:100%;height:660px;border:1px solid #bbb;border-radius:8px;box-sizing:border-box"
NO_FRAME = "If no player shows here, run the notebook or trust it. Each run also saves the player as {name}."


def page(replay: Replay) -> str:
    """One HTML file that holds the records, the style and the script, and asks for nothing else."""
    records = json.dumps(pack(as_shown(replay)), allow_nan=False, separators=(",", ":"))
    return Template((PAGE / "player.html").read_text("utf-8")).substitute(
        title=escape(replay.title),
        style=(PAGE / "player.css").read_text("utf-8"),
        script="\n".join((PAGE / f"{name}.js").read_text("utf-8") for name in SCRIPTS.split()),
        records=records.replace("<", "\\u003c"),  # no text can end the tag
    )


def watch(
    study: Study,
    replay: Replay | Iterable[Decision] | None = None,
    name: str = "replay.html",
    *,
    network: nx.Graph | None = None,
    colour: str = "",
) -> None:
    """Save a player among the run's results, and show it in the notebook.

        watch(study)                 # a table of the study's decisions, with a chart of each number noted
        watch(study, network=graph)  # the agents on a networkx graph, whose nodes are their names

    `replay` is some decisions, by default all, or a `Replay`. Of several runs, it shows the last on the study's model.
    `colour` names the kind of decision, or the note, that the agents' colours follow.
    """
    if not isinstance(replay, Replay):
        replay = game_replay(last_run(study, study.decisions if replay is None else replay), study.name, network)
    if colour:
        known = list(dict.fromkeys(series.name for series in replay.series if series.who))
        require(colour in known, f"colour is {colour!r}. Use a kind of decision or a note on each agent: {known}.")
        replay = replace(replay, colour=colour)
    html = page(replay)
    study.file(name, html)
    if len(html) > LARGEST_INLINE:
        say(f"At {len(html) / 1e6:.0f} MB the player is too large for a notebook. Open {name}, in this run's folder.")
        return
    frame = FRAME.format(style=FRAME_STYLE, page=html.replace("&", "&amp;").replace("'", "&#39;"))
    hint = f"<div><small>{escape(NO_FRAME.format(name=name))}</small></div>"
    put_out(f"<player: {name}>", frame + hint)
