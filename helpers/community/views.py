"""A forum as a page, and as figures."""

import base64
from collections import Counter
from collections.abc import Iterator
from html import escape

import matplotlib.pyplot as plt
import networkx as nx
import pandas as pd
from matplotlib.figure import Figure

from helpers.community.forum import Forum, Message
from helpers.report.display import NO_MATH
from helpers.report.theme import BLUE, GREEN, GREY, ORANGE, PINK, RED, SKY, brief

STANCE_COLOURS = {"agree": BLUE, "disagree": RED, "question": ORANGE, "add": GREEN}
STRAY_COLOURS = {"advert": PINK, "aside": GREY}
DEEPEST = 4  # replies are indented so far, or a long exchange would leave no room on a phone
FLAG = "background:#fde3d8;color:#6b2000;border-radius:4px;margin-top:4px;padding:3px 8px;width:fit-content"
BOX = "border:1px solid #bbb;border-radius:6px;margin:12px 0;padding:2px 12px 12px"


def feed(forum: Forum, posts: int | None = None, flags: pd.DataFrame | None = None) -> str:
    """The threads as HTML; the busiest `posts` of them if a number is given.

    With `flags`, the table of `check_messages`, a message that the moderator flagged has the rule under it.
    """
    breaches: dict[int, list[str]] = {}
    for row in [] if flags is None else flags[flags["flagged"]].to_dict("records"):
        breaches.setdefault(row["id"], []).append(f"“{row['rule']}” Chance of a breach: {row['chance']:.0%}.")
    shown = forum.posts if posts is None else sorted(forum.posts, key=lambda post: -len(forum.thread(post)))[:posts]
    threads = [list(in_reading_order(post, forum.thread(post))) for post in shown]
    c, flagged = forum.community, [message for thread in threads for message, _ in thread if message.id in breaches]
    parts = [
        "<p style='background:#fbe9c5;color:#000;padding:8px'><b>Simulated.</b> Every member is invented, and every "
        f"message was written by {escape(forum.model.name)}.</p>",
        f"<p><b>{escape(c.name)}</b>: {escape(' '.join(c.rules))}</p>",
    ]
    if forum.notice:
        parts.append(f"<p><b>Pinned by a moderator:</b> {escape(forum.notice)}</p>")
    if flags is not None:
        parts.append(list_of_flags(flagged, sum(map(len, threads))))
    for thread in threads:
        messages = [message_html(forum, message, depth, breaches.get(message.id, [])) for message, depth in thread]
        parts.append(f"<article style='{BOX}'>{''.join(messages)}</article>")
    style = "max-width:50em;margin:auto;font-family:sans-serif;line-height:1.4;overflow-wrap:break-word"
    return f"<div class='{NO_MATH}' style='{style}'>{''.join(parts)}</div>"


def in_reading_order(message: Message, thread: list[Message], depth: int = 0) -> Iterator[tuple[Message, int]]:
    """A message and then its replies, each with how deep it lies."""
    yield message, depth
    for reply in thread:
        if reply.parent_id == (message.id if depth else None):
            yield from in_reading_order(reply, thread, depth + 1)


def message_html(forum: Forum, message: Message, depth: int, breaches: list[str]) -> str:
    colour = (STANCE_COLOURS | STRAY_COLOURS).get(message.stance, GREY)
    tags = [f"to {forum.parent(message).author}" if depth else "", f"round {message.round}", message.stance]
    title = f"<div style='font-size:1.15em;font-weight:bold'>{escape(message.title)}</div>" if message.title else ""
    flags = "".join(f"<div role='note' style='{FLAG}'><b>Flagged:</b> {escape(breach)}</div>" for breach in breaches)
    style = f"border-left:3px solid {colour};margin:10px 0 0 {min(depth, DEEPEST)}em;padding-left:10px"
    return (
        f"<div id='message-{message.id}' style='{style}'>{title}<b>{escape(message.author)}</b> "
        f"<small style='opacity:.7'>{escape(' · '.join(filter(None, tags)))}</small>"
        f"<div style='white-space:pre-wrap'>{escape(message.text)}</div>{flags}</div>"
    )


def list_of_flags(flagged: list[Message], count: int) -> str:
    summary = f"The moderator, which is the same model, flagged {len(flagged)} of these {count} messages."
    links = [f"<li><a href='#message-{m.id}'>{escape(m.author)}: {escape(brief(m.text, 70))}</a></li>" for m in flagged]
    return f"<details><summary>{summary}</summary><ul>{''.join(links)}</ul></details>" if links else f"<p>{summary}</p>"


def page(forum: Forum, flags: pd.DataFrame | None = None) -> str:
    """One HTML file that needs nothing else."""
    title = f"{escape(forum.community.name)} (simulated)"
    head = "<meta charset='utf-8'><meta name='viewport' content='width=device-width, initial-scale=1'>"
    return f"<!doctype html><html lang='en'>{head}<title>{title}</title><body>{feed(forum, flags=flags)}</body></html>"


def page_link(forum: Forum, flags: pd.DataFrame | None = None) -> str:
    """A link that holds the whole page, so that it works wherever the notebook is opened."""
    data = base64.b64encode(page(forum, flags).encode()).decode()
    return f"<p><a download='feed.html' href='data:text/html;base64,{data}'>feed.html</a> has every thread.</p>"


def plot_activity(forum: Forum) -> Figure:
    """Who answers whom, and how much and how each member writes."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(12, max(4.6, 0.17 * len(forum.members))))
    names = [member.name for member in forum.members]
    graph = nx.DiGraph()
    graph.add_nodes_from(names)
    pairs = [(c.author, forum.parent(c).author, c.stance) for c in forum.comments]
    colours = STANCE_COLOURS | {s: c for s, c in STRAY_COLOURS.items() if any(s == pair[2] for pair in pairs)}
    at, size = nx.circular_layout(graph), min(1100, 18000 // len(names))
    for i, (stance, colour) in enumerate(colours.items()):
        counts = Counter((a, b) for a, b, s in pairs if s == stance)
        nx.draw_networkx_edges(
            graph, at, list(counts), [size / 1000 * n for n in counts.values()], colour, node_size=size,
            connectionstyle=f"arc3,rad={0.06 + 0.06 * i}", ax=left,
        )  # fmt: skip
    nx.draw_networkx_nodes(
        graph, at, node_size=size, node_color=["#f5c6ad" if m.conduct else "#eee" for m in forum.members], ax=left
    )
    nx.draw_networkx_labels(graph, at, {name: name.split()[0] for name in names}, font_size=7, ax=left)
    left.set_title("Replies (disruptive members in red)")
    left.set_axis_off()
    written = Counter((m.author, "post" if m.post_id is None else m.stance) for m in forum.messages)
    table = pd.DataFrame({kind: [written[name, kind] for name in names] for kind in ("post", *colours)}, index=names)
    table[::-1].plot.barh(
        stacked=True,
        fontsize=8,
        color=[SKY, *colours.values()],
        ax=right,
        xlabel="messages",
        title="Participation and stance",
    )
    right.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure
