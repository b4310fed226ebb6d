"""The chat box, through its widgets."""

import pytest

from helpers import Persona, start
from helpers.errors import InputError
from helpers.report import chat, chat_box
from helpers.streets import Walk
from tests.scripted import scripted
from tests.test_town_sandbox import sandbox

REPLY = "I keep <b>bees</b>."


@pytest.fixture
def opened(monkeypatch):
    """Opens a box, and gives its log, status line, text box, button and tick box."""

    def parts(agent):
        shown = []
        monkeypatch.setattr(chat, "display", shown.append)
        chat_box(agent)
        log, status, row = shown[0].children
        return log, status, *row.children

    monkeypatch.delenv("FLANEUR_BATCH", raising=False)
    return parts


def beekeeper():
    return scripted(lambda call: REPLY if call.verb == "write" else None)


def ada():
    return start("chat", model="blind").agent(Persona("Ada Vik", 40), beekeeper())


@pytest.mark.parametrize("kind", ["agent", "walk", "resident"])
def test_any_agent_answers_and_remembers_unless_it_is_interviewed(kind, opened):
    someone = sandbox(beekeeper(), count=1)["Odile"] if kind == "resident" else ada()
    agent = someone.agent if kind == "resident" else someone
    log, status, words, send, remembers = opened(Walk(agent.name, 1, "A", walker=agent) if kind == "walk" else someone)
    known = len(agent.memory)
    words.value = "What do you <i>keep</i>?"
    words._handle_custom_msg({"event": "submit"}, [])  # as the browser does on Enter
    assert f"{agent.name}:</b> I keep &lt;b&gt;bees" in log.value and "&lt;i&gt;keep" in log.value
    assert len(agent.memory) == known + 1 and words.value == status.value == ""
    send.click()
    remembers.value, words.value = False, "What did I ask?"
    send.click()
    assert log.value.count("You:") == 2 and "came to mind" in log.value and len(agent.memory) == known + 1


def test_a_failure_is_shown_in_the_box_and_the_words_are_kept(opened):
    log, status, words, send, _ = opened(Walk("random walk", 1, "A"))
    words.value = "Why?"
    send.click()
    assert "is a rule, with no agent to ask" in status.value and words.value == "Why?" and not log.value


def test_a_batch_run_shows_a_line_and_what_cannot_chat_is_refused(monkeypatch):
    lines = []
    monkeypatch.setenv("FLANEUR_BATCH", "1")
    monkeypatch.setattr(chat, "say", lines.append)
    chat_box(ada())
    assert lines == ["Run the notebook in JupyterLab to chat with Ada Vik here."]
    with pytest.raises(InputError, match="A list cannot chat"):
        chat_box([ada()])
