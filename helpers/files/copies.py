"""A copy of a file about people that may leave the machine."""

import csv
import io
import json
import re
from contextlib import redirect_stdout
from pathlib import Path

from helpers.errors import InputError
from helpers.files import identifiers, records
from helpers.files.tables import Table, read_table

PROSE = (".txt", ".md", ".vtt", ".srt")
AGENTS = ("agent.json", "scratch.json", "nodes.json")
PHOTO = ("photo", "scene", "image", "file", "filename", "file_name", "picture", "node", "path")
PHOTO_IDS = ("photo_id", "image_id", "location_id")
NAMES = ("name", "full_name", "first_name", "surname", "last_name")
MEASURES = r"(gps_)?(lat|lon|lng|long|latitude|longitude)|study_id|t|time"
PEOPLE, RATED = {*NAMES, "age", "gender", "text", "comment"}, {"rater", "rating", "qw"}
KNOWN = (*PHOTO, *PHOTO_IDS, *PEOPLE, *RATED)


def without_identifiers(path: Path, export: bool = False) -> bytes:
    """A table or a text in its own format, less what its reader leaves out. It reads as the file itself does."""
    if path.name.endswith(AGENTS):
        raise InputError(f"{path} is part of an agent's folder, of which no such copy can be made.")
    with redirect_stdout(io.StringIO()):
        if path.suffix.lower() in PROSE:
            return identifiers.read_redacted(path).encode()
        table = read_table(path, dict.fromkeys(KNOWN, ()), [], any_header=True)
        names = set(table.header.names)
        measured = names & {*PHOTO, *PHOTO_IDS, "qw"} and (names & RATED or not names & PEOPLE)
        if export:
            table = _emptied(table)
        elif measured:
            table = _numbered(table)
        else:
            table = table.screened(keep=[] if names & set(NAMES) else _labels(table))
    header = table.header
    top = [header.titles, header.wordings, ['{"ImportId":""}']] if header.wordings else [header.titles]
    rows = [[row[name] for name in header.names] for row in table]
    if path.suffix.lower() in records.ENDINGS:
        listed = [json.dumps(dict(zip(header.titles, row, strict=True)), ensure_ascii=False) for row in rows]
        return (
            "\n".join(listed) if path.suffix.lower() in (".jsonl", ".ndjson") else f"[{', '.join(listed)}]"
        ).encode()
    if header.separator == "sheet":
        from helpers.files.workbooks import as_workbook

        return as_workbook([*top, *rows])
    csv.writer(text := io.StringIO(), delimiter=header.separator).writerows([*top, *rows])
    return text.getvalue().encode()


def _labels(table: Table) -> list[str]:
    """The column that numbers people who have no names, which the tables of results need."""
    found = [name for name in table.header.names if re.fullmatch(r"p?id|(respondent|participant)(_id)?", name)]
    return [name for name in found if identifiers.redact(ids := [row[name] for row in table]) == ids]


def _emptied(table: Table) -> Table:
    """A survey's export, which is known by its header. So a column of identifiers stays, with nothing in it."""
    header, labels = table.header, _labels(table)
    for name, title, wording in zip(header.names, header.titles, header.wordings or header.titles, strict=True):
        values = [row[name] for row in table]
        traces = name in NAMES or identifiers.traces_a_respondent(title, wording, values)
        for row, value in zip(table, identifiers.redact(values), strict=True):
            row.cells[name] = "" if traces and name not in labels else value
    return table


def _numbered(table: Table) -> Table:
    """Ratings, positions or traces, in which whoever is named by an identifier is told apart by a number."""
    for name, title in zip(table.header.names, table.header.titles, strict=True):
        if name not in (*PHOTO, *PHOTO_IDS) and not re.fullmatch(MEASURES, name):
            values = [row[name] for row in table]
            whole = identifiers.is_identifier(title, values)
            for row, value in zip(table, identifiers.numbered(values, whole), strict=True):
                row.cells[name] = value
    return table
