"""A file's cells as text, before any header is known: CSV in its dialects, xlsx, and records in JSON or YAML."""

import csv
import io
import json
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from helpers.errors import InputError
from helpers.files.text import read_data, read_text

Grid = Iterator[tuple[int, list[str]]]  # the number and the cells of each row
BROKEN = "\0"  # the first cell of a row that cannot be split; the second is the cause
FORMULA = r"[=+\-@\t\r]"
CONTROL = re.compile(r"\x00|\x1b\[[\d;]*m")  # the padding of fixed-width exports, and a terminal's colours
GUARD = re.compile(rf"^'(?=\s*{FORMULA})")


def grids(path: Path) -> list[tuple[str, Grid]]:
    """Each way in which the file could be a table, with its separator. Rows are split only as they are asked for."""
    ending = path.suffix.lower()
    if ending in (".json", ".jsonl", ".ndjson", ".yaml", ".yml"):
        return [("", _records(path))]
    if ending in (".xlsx", ".xlsm") or zipfile.is_zipfile(path):
        return [("sheet", sheet) for sheet in _sheets(path)]
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path.name} is empty. Save or export it again.")
    return [(separator, _separated(text, separator)) for separator in ",;\t|"]


def clean(value: Any) -> str:
    """A cell as text, less its padding and the apostrophe that guards a formula."""
    if isinstance(value, list):
        return ", ".join(map(clean, value))
    if isinstance(value, dict):
        return ", ".join(f"{name} {clean(part)}" for name, part in value.items())
    text = "" if value is None else CONTROL.sub("", unicodedata.normalize("NFC", str(value)))
    return GUARD.sub("", text.replace("\xa0", " ").strip(" \t\n\u200b\ufeff"))


def _separated(text: str, separator: str) -> Grid:
    padded = re.compile(rf'" +(?={re.escape(separator)}|$)')
    lines = (line.group() for line in re.finditer(r".*\n|.+", text))
    tidied = (padded.sub('"', line) if '" ' in line else line for line in lines)
    reader = csv.reader(tidied, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            whole = "".join(row)
            plain = whole.isascii() and whole.isprintable() and "'" not in whole  # as are most rows of a large file
            yield reader.line_num, list(map(str.strip if plain else clean, row))
    except csv.Error as error:
        yield reader.line_num, [BROKEN, str(error)]  # it counts only if this separator finds the header


def _sheets(path: Path) -> list[Grid]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > 10**9:
                raise ValueError("it unpacks to over 1 GB")
        sheets = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), data_only=True).worksheets
    except (zipfile.BadZipFile, KeyError, ValueError, OSError) as error:
        raise InputError(f"{path.name} is not a usable workbook ({error}). Save it again as xlsx.") from None
    return [((n, [clean(cell) for cell in row]) for n, row in enumerate(sheet.values, 1)) for sheet in sheets]


def _records(path: Path) -> Grid:
    data = _json_lines(path) if path.suffix.lower() in (".jsonl", ".ndjson") else read_data(path)
    lists = [value for value in data.values() if isinstance(value, list)] if isinstance(data, dict) else [data]
    if len(lists) != 1 or not isinstance(lists[0], list) or not all(isinstance(r, dict) for r in lists[0]):
        raise InputError(f"{path.name} must hold one list of records, each with named fields.")
    records = [dict(_fields(record)) for record in lists[0]]
    header = list(dict.fromkeys(name for record in records for name in record))
    yield 0, header
    for number, record in enumerate(records, 1):
        yield number, [clean(record.get(name)) for name in header]


def _fields(record: dict[Any, Any], within: str = "") -> Iterator[tuple[str, Any]]:
    """{"job": {"title": "baker"}} has the field "job title"."""
    for key, value in record.items():
        name = f"{within} {clean(key).casefold().replace('_', ' ')}".strip()
        if isinstance(value, dict):
            yield from _fields(value, name)
        else:
            yield name, value


def _json_lines(path: Path) -> list[Any]:
    records = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            records += [json.loads(line)] if line.strip() else []
        except ValueError as error:
            raise InputError(f"{path.name}, row {number}: it is not JSON ({error}). Put one record a line.") from None
    return records
