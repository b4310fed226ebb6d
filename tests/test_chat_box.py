"""The chat box, through its widgets."""

import pytest

from helpers import Persona, start
from helpers.errors import InputError
from helpers.report import chat, chat_box
from helpers.streets import Walk
from tests.scripted import scripted
from tests.test_town import found

REPLY = "I keep <b>bees</b>."


@pytest.fixture
def opened(monkeypatch):
    """Opens a box, and gives its log, status line, text box and tick box."""

    def parts(agent):
        shown = []
        monkeypatch.setattr(chat, "display", shown.append)
        chat_box(agent)
        log, status, _, row = shown[0].children
        return log, status, *row.children

    monkeypatch.delenv("FLANEUR_BATCH", raising=False)
    return parts


def beekeeper():
    return scripted(lambda call: REPLY if call.verb == "write" else None)


def ada():
    return start("chat", model="blind").agent(Persona("Ada Vik", 40), beekeeper())


@pytest.mark.parametrize("kind", ["agent", "walk", "resident"])
def test_any_agent_answers_and_remembers_unless_it_is_interviewed(kind, opened):
    someone = found(beekeeper(), count=1)["Odile"] if kind == "resident" else ada()
    agent = someone.agent if kind == "resident" else someone
    log, status, words, remembers = opened(Walk(agent.name, 1, "A", walker=agent) if kind == "walk" else someone)
    known = len(agent.memory)
    words.value = "W"
    words.value = "What do you <i>keep</i>?"
    assert not log.value and status.value.endswith("scripted answers live.</div>")
    words.value += "\n"
    assert f"{agent.name}:</b> I keep &lt;b&gt;bees" in log.value and "&lt;i&gt;keep" in log.value
    assert len(agent.memory) == known + 1 and words.value == status.value == ""
    words.value = "\n"
    remembers.value, words.value = False, "What did I ask?\n"
    assert log.value.count("You:") == 2 and "came to mind" in log.value and len(agent.memory) == known + 1


@pytest.mark.parametrize(
    ("values", "sent", "left"),
    [
        (["W", "Why?\n", "Why?\n\n"], ["Why?"], ""),  # Enter twice, while the kernel is busy
        (["Why?\n", "Why?\nAnd"], ["Why?"], "And"),
        (["Why?\n", "Why?\n"], ["Why?", "Why?"], ""),
        (["Why bees?", "Why be\nes?"], ["Why bees?"], ""),  # Enter with the cursor inside
        (["Two lines,\npasted"], [], "Two lines,\npasted"),
    ],
)
def test_enter_sends_the_whole_question_once(values, sent, left, opened):
    agent = ada()
    _, _, words, _ = opened(agent)
    for value in values:
        words.value = value
    assert [memory.text.split('"')[1] for memory in agent.memory] == sent and words.value == left


def test_a_download_is_announced_before_anything_is_typed_and_the_wait_is_shown(opened, monkeypatch):
    agent, statuses = ada(), []
    monkeypatch.setattr(agent.model, "download_gb", lambda: 6.2)
    _, status, words, _ = opened(agent)
    assert "downloads about 6.2 GB" in status.value
    status.observe(lambda change: statuses.append(change.new), "value")
    words.value = "Why?\n"
    assert "Ada Vik is thinking" in statuses[0] and "Why?" in statuses[0]


def test_a_failure_is_shown_in_the_box_and_the_words_are_kept(opened):
    log, status, words, _ = opened(Walk("random walk", 1, "A"))
    words.value = "Why?\n"
    assert "is a rule, with no agent to ask" in status.value and words.value == "Why?" and not log.value


def test_a_batch_run_shows_a_line_and_what_cannot_chat_is_refused(monkeypatch):
    lines = []
    monkeypatch.setenv("FLANEUR_BATCH", "1")
    monkeypatch.setattr(chat, "say", lines.append)
    chat_box(ada())
    assert lines == ["Run the notebook in JupyterLab to chat with Ada Vik here."]
    with pytest.raises(InputError, match="A list cannot chat"):
        chat_box([ada()])
