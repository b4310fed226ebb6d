"""Real comments in the tables that forums export."""

from pathlib import Path

import pytest

from helpers.community import read_comments
from helpers.errors import InputError

CASES = Path(__file__).parent / "cases"


def read(text, column=None):
    Path("c.csv").write_text(text)
    return read_comments("c.csv", column)


def test_one_column_may_hold_commas_without_quotes():
    assert read("sep=;\ncomment\nWell, no.\nFine") == ["Well, no.", "Fine"]


def test_a_comment_is_not_taken_for_the_header():
    assert read_comments(CASES / "comments-header-word-inside.csv") == ["You are an idiot", "message", "Buy my stuff"]
    assert read("comment\nHi\ncomment\nBye") == ["Hi", "comment", "Bye"]
    for text in ("who,said\nAl,Hi\nBo,content\nCy,Bye", "said\ntext\nBye", "Hi there\nGo away\nbody\nBye"):
        with pytest.raises(InputError, match="no known column"):
            read(text)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("comment_ID,comment_author_email,comment_content\n1,a@example.org,Hi", None),
        ("authorDisplayName,textDisplay\nAl,Hi", None),
        ("Our forum\ncomment\nHi", None),
        ("post,comments,body\nA title,12,Hi", None),
        ("Export of 1 March\n\nwho;Reply (en);Reply (nl)\nAl;Hi;Hoi", "reply (en)"),
        ("comment,content\nBye,Hi", "Content"),
    ],
)
def test_the_column_is_found_or_named(text, column):
    assert read(text, column) == ["Hi"]


@pytest.mark.parametrize(
    ("text", "column", "said"),
    [
        ("comment,content\nBye,Hi", None, "several columns.*comments_column"),
        ("who,said\nAl,Hi", "sad", "no column 'sad'.*who, said"),
        ("text\n" + "ha" * 10_001, None, "row 2: .*20,000 characters"),
    ],
    ids=["several", "misnamed", "long"],
)
def test_a_doubtful_table_is_refused(text, column, said):
    with pytest.raises(InputError, match=said):
        read(text, column)
