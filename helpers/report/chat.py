"""A small box in which to talk with an agent."""

import os
from html import escape
from typing import Any

from IPython.display import display

from helpers.errors import InputError
from helpers.report.display import NO_MATH, say


def chat_box(agent: Any, **options: Any) -> None:
    """Show a box for talking with anything that has `chat`: an agent, a walk, a member or a resident.

        chat_box(town["Wren"])

    The agent remembers what is said. Untick "remembers" to interview it, which changes nothing. `options` go to
    `chat`. A widget needs a running kernel, so `flaneur run` shows one line in its place.
    """
    if not callable(getattr(agent, "chat", None)):
        raise InputError(f"A {type(agent).__name__} cannot chat. Give one agent, walk, member or resident.")
    name = str(getattr(agent, "name", None) or getattr(agent, "agent", "the agent"))
    if os.environ.get("FLANEUR_BATCH"):
        say(f"Run the notebook in JupyterLab to chat with {name} here.")
        return
    import ipywidgets

    log, status = ipywidgets.HTML(), ipywidgets.HTML()
    words = ipywidgets.Text(placeholder=f"Say something to {name}", layout={"flex": "1"})
    send = ipywidgets.Button(description="Send", layout={"width": "6em"})
    remembers = ipywidgets.Checkbox(True, description="remembers", indent=False, layout={"width": "9em"})
    remembers.layout.display = None if hasattr(agent, "interview") else "none"

    def ask(*_: object) -> None:
        if not (said := words.value.strip()):
            return
        status.value = line(name, "…")
        try:
            answer = agent.chat(said, **options) if remembers.value else agent.interview(said)
        except (Exception, KeyboardInterrupt) as error:  # a widget's errors would go to the log console, unseen
            status.value = line("No answer", str(error) or type(error).__name__)
        else:
            log.value += line("You", said) + reply(name, answer)
            status.value = words.value = ""

    words.on_msg(ask)  # the only message that a text box sends is that Enter was pressed
    send.on_click(ask)
    display(ipywidgets.VBox([log, status, ipywidgets.HBox([words, send, remembers])], layout={"max_width": "52em"}))


def line(who: str, words: str) -> str:
    return f"<div class='{NO_MATH}' style='line-height:1.4;margin:4px 0'><b>{escape(who)}:</b> {escape(words)}</div>"


def reply(name: str, answer: Any) -> str:
    """An answer, and under it the memories that it drew on."""
    memories = "".join(line(memory.kind, memory.text) for memory in getattr(answer, "memories", ()))
    recalled = f"<details style='opacity:.75'><summary>came to mind</summary>{memories}</details>" if memories else ""
    return line(name, str(getattr(answer, "text", answer))) + recalled
