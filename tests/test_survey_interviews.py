"""Agents from interviews."""

import zipfile
from pathlib import Path

import pytest

from benchmarks.survey_recall import PROBES, places
from helpers import start
from helpers import survey as s
from helpers.errors import InputError
from helpers.models.loading import EMBEDDER

MEMORIES = [
    'Asked "Any pets?", I answered "A cat. Or: two.".',
    'Asked "And work?", I answered "Buses.".',
]
PLAIN = "Interviewer: Any pets?\nParticipant: A cat.\nOr: two.\nInterviewer: And work?\nParticipant: Buses.\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", PLAIN),
        (
            "a.txt",
            "Date: 3 May\r\n\r\nQ1: Any pets?\r\nA1: A cat. Or: two.\r\nQ2: And work?\r\nA2: Buses.",
        ),
        (
            "a.md",
            "**Jo Li:** Any pets?\n\n**Al:** A cat.\n\n**Al:** Or: two.\n\n**Jo Li:** And work?\n**Al:** Buses.",
        ),
        (
            "a.txt",
            "[00:01] I: Any pets?\n[00:02] R: A cat. Or: two.\n[00:09] I: And work?\nR (0:11): Buses.",
        ),
        (
            "a.txt",
            "Jo  0:01\nAny pets?\n\nAl  0:02\nA cat. Or: two.\n\nJo  0:09\nAnd work?\n\nAl  0:11\nBuses.",
        ),
        (
            "a.vtt",
            "WEBVTT\n\n1\n00:01.000 --> 00:02.000\n<v Jo>Any pets?</v>\n\n2\n00:02.000 --> 00:05.000\n"
            "Al: A cat. Or: two.\n\n00:06.000 --> 00:07.000\nJo: And work?\n\n"
            "00:08.000 --> 00:09.000\nAl: Buses.",
        ),
        ("a.csv", "question,answer\nAny pets?,A cat. Or: two.\nAge?,\nAnd work?,Buses.\n"),
        ("a.csv", "Speaker;Text\nJo;Any pets?\nAl;A cat. Or: two.\nJo;And work?\nAl;Buses.\n"),
    ],
)
def test_a_transcript_is_read_as_people_save_it(name, text):
    Path(name).write_text(text)
    assert s.read_interviews(name) == {"a": MEMORIES}


def test_a_folder_gives_an_agent_for_each_and_joins_their_people():
    Path("talks").mkdir()
    Path("talks/7.txt").write_text(PLAIN.replace("Buses.", "Write to al@example.org"))
    Path("talks/.DS_Store").write_text("")
    with zipfile.ZipFile("talks/8.docx", "w") as word:
        body = "".join(f"<p><r><t>{line}</t></r></p>" for line in PLAIN.splitlines())
        space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        word.writestr("word/document.xml", f'<document xmlns="{space}"><body>{body}</body></document>')
    group = s.interviewed(start("talks", model="blind"), "talks")
    assert [memory.text for memory in group["8"].memory] == MEMORIES and "[e-mail" in group["7"].memory[1].text
    Path("people.csv").write_text("id,age\n7,30\n8,40\n9,50\n")
    memories = s.read_people("people.csv", [], interviews="talks").memories("full profile")
    assert [len(own) for own in memories.values()] == [2, 2, 0]
    Path("talks/10.txt").write_text(PLAIN)
    with pytest.raises(InputError, match="'10' is nobody's"):
        s.read_people("people.csv", [], interviews="talks")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Just some notes.", "no two speakers"),
        ("Jo: Hello.\nAl: Hello.", "one person's"),
        ("I: Who?\nP1: Me.\nP2: Me.", "p1, p2"),
    ],
)
def test_who_answers_is_never_guessed(text, cause):
    Path("a.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        s.read_interviews("a.txt")


def test_the_end_of_a_long_answer_is_recalled_and_no_word_is_lost():
    story = " ".join(f"In year {n} nothing much happened." for n in range(300)) + " Then I bought a tuba."
    Path("a.txt").write_text(f"Q: Your life?\nA: {story}\n{PLAIN}".replace("Participant", "A"))
    agent = s.interviewed(start("talks", model="blind"), "a.txt")[0]
    assert "tuba" in agent.choose("bought a tuba?", ["yes", "no"]).prompt.text
    assert " ".join(memory.text.split('"')[3] for memory in agent.memory[:-2]) == story


@pytest.mark.live(EMBEDDER)
def test_the_turn_that_answers_a_question_is_recalled():
    study = start("talks", model="blind")
    study.embeddings = study.embedder(EMBEDDER)
    assert sum(place <= 5 for place in places(s.interviewed(study, "nora")[0], PROBES)) >= 9
    veteran = s.interviewed(study, Path(__file__).parent / "cases" / "survey" / "interview.txt")[0]
    assert places(veteran, {"Are you religious?": "believing", "Do you own a firearm?": "cousin"}) == [1, 1]
