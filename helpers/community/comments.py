"""Real comments, read from a table."""

from pathlib import Path

from helpers.errors import InputError
from helpers.files.identifiers import redact
from helpers.files.tables import Table, full_name, read_table
from helpers.files.text import existing

USUAL = ("text", "comment", "comments", "body", "message", "content", "comment_text", "comment_body")
# Taken in this order where a table has none of those: WordPress's, YouTube's, and other exports' names.
OTHERS = ("comment_content", "snippet_textoriginal", "textoriginal", "textdisplay", "full_text", "review", "post")
MAX_LENGTH = 20_000


def read_comments(path: str | Path, column: str | None = None) -> list[str]:
    """The texts in a table, less identifiers such as phone numbers. Empty ones are left out.

        read_comments("export.csv", column="Reply")

    By default the column is the one called `text`, `comment`, `body`, `message`, `content` or the like.
    """
    names = [full_name(column)] if column else [*USUAL, *OTHERS]
    rows = read_table(existing(path, holds="people"), dict.fromkeys(names, ()), [], any_header=True)
    name = _text_column(rows, column)
    rows.report(used=[name])
    for row in rows:
        if len(row[name]) > MAX_LENGTH:
            raise row.error(f"the comment is over the limit of {MAX_LENGTH:,} characters. Shorten or remove it.")
    return [row[name] for row in rows.screened(keep=[name]) if row[name]]


def _named(rows: Table, column: str) -> list[str]:
    columns = zip(rows.header.names, rows.header.titles, strict=True)
    return [name for name, title in columns if full_name(column) in (full_name(title), name)]


def _text_column(rows: Table, column: str | None) -> str:
    """A column of numbers, such as a count of `comments`, is not the one."""
    worded = [name for name in rows.header.names if not all(row[name].isdecimal() for row in rows if row[name])]
    usual = [name for name in worded if name in USUAL]
    found = ["text"] if "text" in usual else usual or [name for name in OTHERS if name in worded][:1]
    found = _named(rows, column) if column else found
    if len(found) != 1:
        cause = "several columns" if found else f"no column {column!r}" if column else "no known column"
        titles = ", ".join(redact(title[:40] for title in rows.header.titles[:20] if title))
        raise InputError(
            f"{rows.header.path.name} has {cause} of comments. Its header is {titles}. "
            "Call the right one `text`, or name it: `comments_column` in a notebook, `column` in `read_comments`."
        )
    return found[0]
