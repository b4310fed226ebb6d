"""A small box in which to talk with an agent."""

import math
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

    log, status, work = ipywidgets.HTML(), ipywidgets.HTML(what_it_takes(agent)), ipywidgets.Output()
    # In a one-line box, the news of Enter can reach the kernel before the last letters do. Here it is one of them.
    words = ipywidgets.Textarea(
        placeholder=f"Say something to {name}, and press Enter", rows=2, layout={"flex": "1 12em"}
    )
    remembers = ipywidgets.Checkbox(True, description="remembers", indent=False, layout={"width": "8em"})
    remembers.layout.display = None if hasattr(agent, "interview") else "none"
    sent = ""

    def ask(said: str) -> None:
        status.value = line("You", said) + aside(f"{name} is thinking…") + what_it_takes(agent)
        with work:  # a download's bar and other notices would go to the log console, unseen, and so would an error
            try:
                answer = agent.chat(said, **options) if remembers.value else agent.interview(said)
            except (Exception, KeyboardInterrupt) as error:
                status.value, words.value = line("No answer", str(error) or type(error).__name__), said
            else:
                log.value += line("You", said) + reply(name, answer)
                status.value = ""
        work.clear_output()

    def on_typing(change: Any) -> None:
        nonlocal sent
        # Keys that were pressed before the browser had emptied the box arrive behind the words that were sent.
        typed = change.new if change.new == sent else change.new.removeprefix(sent)
        enter_within = "\n" in typed and typed.replace("\n", "") == change.old.replace("\n", "") != ""
        if typed.endswith("\n") or (enter_within and len(typed) > len(change.old)):
            sent, words.value = change.new, ""
            if said := (change.old if enter_within else typed).strip():
                ask(said)
        elif typed != change.new:
            words.value = typed

    words.observe(on_typing, "value")
    row = ipywidgets.HBox([words, remembers], layout={"flex_flow": "row wrap"})
    display(ipywidgets.VBox([log, status, work, row], layout={"max_width": "52em"}))


def what_it_takes(someone: Any) -> str:
    """Which model answers, and what it would have to download."""
    minds: list[Any] = [someone, getattr(someone, "walker", None), getattr(someone, "agent", None)]
    model = next((mind.model for mind in minds if hasattr(mind, "model")), None)
    if model is None:
        return ""
    if model.journal.mode == "replay":
        return aside('This run only replays. To ask something new, set mode to "auto" and run the notebook again.')
    size = model.download_gb()
    amount = "that model" if math.isnan(size) else f"about {size:g} GB"
    return aside(f"{model.name} answers live." + (f" The first answer downloads {amount}, once." if size else ""))


def line(who: str, words: str) -> str:
    return f"<div class='{NO_MATH}' style='line-height:1.4;margin:4px 0'><b>{escape(who)}:</b> {escape(words)}</div>"


def aside(words: str) -> str:
    return f"<div class='{NO_MATH}' role='status' style='line-height:1.4;opacity:.75'>{escape(words)}</div>"


def reply(name: str, answer: Any) -> str:
    """An answer, and under it the memories that it drew on."""
    memories = "".join(line(memory.kind, memory.text) for memory in getattr(answer, "memories", ()))
    recalled = f"<details style='opacity:.75'><summary>came to mind</summary>{memories}</details>" if memories else ""
    return line(name, str(getattr(answer, "text", answer))) + recalled
