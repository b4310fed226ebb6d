"""A forum as a page, and as figures."""

import base64
from collections import Counter
from html import escape

import matplotlib.pyplot as plt
import networkx as nx
import pandas as pd
from matplotlib.figure import Figure

from helpers.community.forum import Forum, Message
from helpers.report.display import NO_MATH
from helpers.report.theme import BLUE, GREEN, GREY, ORANGE, PINK, RED, SKY

STANCE_COLOURS = {"agree": BLUE, "disagree": RED, "question": ORANGE, "add": GREEN}
STRAY_COLOURS = {"advert": PINK, "aside": GREY}


def feed(forum: Forum, posts: int | None = None) -> str:
    """The threads as HTML; the busiest `posts` of them if a number is given."""

    def tree(message: Message, thread: list[Message]) -> str:
        parent = None if message.post_id is None else message.id
        replies = "".join(tree(reply, thread) for reply in thread if reply.parent_id == parent)
        tags = " · ".join(filter(None, [f"round {message.round}", message.stance, message.conduct]))
        title = f"<div style='font-size:1.15em;font-weight:bold'>{escape(message.title)}</div>" if message.title else ""
        return (
            "<div style='border-left:3px solid "
            f"{(STANCE_COLOURS | STRAY_COLOURS).get(message.stance, GREY)};margin:10px 0 0;padding-left:14px'>"
            f"{title}<b>{escape(message.author)}</b> <small style='opacity:.7'>{escape(tags)}</small>"
            f"<div style='white-space:pre-wrap'>{escape(message.text)}</div>{replies}</div>"
        )

    shown = forum.posts if posts is None else sorted(forum.posts, key=lambda post: -len(forum.thread(post)))[:posts]
    c, box = forum.community, "border:1px solid #bbb;border-radius:6px;margin:12px 0;padding:2px 12px 12px"
    pinned = f"<p><b>Pinned by a moderator:</b> {escape(forum.notice)}</p>" if forum.notice else ""
    return (
        f"<div class='{NO_MATH}' style='max-width:50em;font-family:sans-serif;line-height:1.4'>"
        f"<p style='background:#fbe9c5;color:#000;padding:8px'><b>Simulated.</b> Every member is invented, and every "
        f"message was written by {escape(forum.model.name)}.</p><p><b>{escape(c.name)}</b>: "
        f"{escape(' '.join(c.rules))}</p>{pinned}"
        + "".join(f"<div style='{box}'>{tree(post, forum.thread(post))}</div>" for post in shown)
        + "</div>"
    )


def page(forum: Forum) -> str:
    """One HTML file that needs nothing else."""
    title = f"{escape(forum.community.name)} (simulated)"
    head = "<meta charset='utf-8'><meta name='viewport' content='width=device-width, initial-scale=1'>"
    body = f"<body style='overflow-wrap:anywhere'>{feed(forum)}</body>"
    return f"<!doctype html><html lang='en'>{head}<title>{title}</title>{body}</html>"


def page_link(forum: Forum) -> str:
    """A link that holds the whole page, so that it works wherever the notebook is opened."""
    data = base64.b64encode(page(forum).encode()).decode()
    return f"<p><a download='feed.html' href='data:text/html;base64,{data}'>feed.html</a> has every thread.</p>"


def plot_activity(forum: Forum) -> Figure:
    """Who answers whom, and how much and how each member writes."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.6))
    names = [member.name for member in forum.members]
    graph = nx.DiGraph()
    graph.add_nodes_from(names)
    pairs = [(c.author, forum.parent(c).author, c.stance) for c in forum.comments]
    colours = STANCE_COLOURS | {s: c for s, c in STRAY_COLOURS.items() if any(s == pair[2] for pair in pairs)}
    at = nx.circular_layout(graph)
    for i, (stance, colour) in enumerate(colours.items()):
        counts = Counter((a, b) for a, b, s in pairs if s == stance)
        nx.draw_networkx_edges(
            graph, at, list(counts), [1.1 * n for n in counts.values()], colour, node_size=1100,
            connectionstyle=f"arc3,rad={0.06 + 0.06 * i}", ax=left,
        )  # fmt: skip
    nx.draw_networkx_nodes(
        graph, at, node_size=1100, node_color=["#f5c6ad" if m.conduct else "#eee" for m in forum.members], ax=left
    )
    nx.draw_networkx_labels(graph, at, {name: name.split()[0] for name in names}, font_size=8, ax=left)
    left.set_title("Replies (disruptive members in red)")
    left.set_axis_off()
    written = Counter((m.author, "post" if m.post_id is None else m.stance) for m in forum.messages)
    table = pd.DataFrame({kind: [written[name, kind] for name in names] for kind in ("post", *colours)}, index=names)
    table[::-1].plot.barh(
        stacked=True,
        color=[SKY, *colours.values()],
        ax=right,
        xlabel="messages",
        title="Participation and stance",
    )
    right.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure
