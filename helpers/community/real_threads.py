"""People's threads, read from a table."""

import re
from dataclasses import dataclass
from pathlib import Path

from helpers.community.comments import MAX_LENGTH
from helpers.errors import InputError
from helpers.files.identifiers import redact
from helpers.files.tables import Row, read_table
from helpers.files.text import existing

COLUMNS = {
    "thread": ("thread id", "topic id", "discussion id", "conversation id"),
    "author": ("user", "poster", "author name"),
    "text": ("body", "message", "content", "comment"),
}
GONE = ("", "[deleted]", "[removed]")


@dataclass(frozen=True)
class RealThread:
    """A post, and the first reply of each other person who answered it. Authors' names are not kept."""

    name: str
    post: str
    replies: tuple[str, ...]


def read_threads(path: str | Path) -> list[RealThread]:
    """The threads in a table of `thread`, `text` and perhaps `author`, less identifiers such as phone numbers.

        read_threads("forum.csv")

    A thread's first row is its post. One whose post is empty or was deleted is left out.
    """
    table = read_table(existing(path, holds="people"), COLUMNS, ["thread", "text"])
    table.report(used=COLUMNS)
    by_thread: dict[str, list[Row]] = {}
    for row, screened in zip(table, table.screened(keep=["thread", "text"]), strict=True):
        if row.blank("thread") or re.fullmatch(r"#[A-Z/0]+[!?]", row["thread"]):  # as a spreadsheet's #REF!
            raise row.error("it names no thread. Give every row its thread, or remove the row.")
        if len(row["text"]) > MAX_LENGTH:
            raise row.error(f"the text is over the limit of {MAX_LENGTH:,} characters. Shorten or remove it.")
        by_thread.setdefault(row["thread"], []).append(screened)
    threads = [_thread(name, rows) for name, rows in by_thread.items() if rows[0]["text"] not in GONE]
    if not any(thread.replies for thread in threads):
        raise InputError(
            f"No thread in {table.header.path.name} has a reply by another person. "
            "Give a post and its replies the same `thread`, with the post first."
        )
    return threads


def _thread(name: str, rows: list[Row]) -> RealThread:
    post, *later = rows
    spoken, replies = {post["author"]}, []
    for row in later:
        if row["text"] not in GONE and (row["author"] in GONE or row["author"] not in spoken):
            spoken.add(row["author"])
            replies.append(row["text"])
    return RealThread(name if name.isdecimal() else redact([name])[0], post["text"], tuple(replies))
