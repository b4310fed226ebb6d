"""A file's cells as text, before any header is known: CSV in its dialects, xlsx, and records in JSON or YAML."""

import csv
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from helpers.errors import InputError
from helpers.files import records
from helpers.files.text import read_text

if TYPE_CHECKING:
    from helpers.files.workbooks import Sheet

Lines = Iterator[tuple[int, list[str]]]  # the number and the cells of each row
MAX_COLUMNS, MAX_CELLS, MAX_CELL = 16_384, 10_000_000, 131_072  # the last is the csv module's own
BROKEN = "\0"  # the first cell of a row that cannot be read; the second is the cause and the fix
TOO_LONG = f"a cell has over {MAX_CELL:,} characters. Shorten it."
FORMULA = r"[=+\-@\t\r]"
CONTROL = re.compile(r"\x00|\x1b\[[\d;]*m|[\ud800-\udfff]")  # padding, a terminal's colours, and half an emoji
GUARD = re.compile(rf"^'(?=\s*{FORMULA})")


class Grid(NamedTuple):
    """One way in which a file could be a table. Rows are split only as they are asked for."""

    separator: str
    lines: Lines
    hidden: Callable[[int], list[str]] = lambda _header: []


def grids(path: Path) -> list[Grid]:
    ending = path.suffix.lower()
    if ending in records.ENDINGS:
        return [Grid("", _of_records(path))]
    if ending in (".xlsx", ".xlsm") or zipfile.is_zipfile(path):
        from helpers.files.workbooks import read_sheets

        return [Grid("sheet", _of_sheet(path, sheet), sheet.hidden) for sheet in read_sheets(path)]
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path.name} is empty. Save or export it again.")
    return [Grid(separator, _separated(text, separator)) for separator in ",;\t|"]


def clean(value: Any) -> str:
    """A cell as text, less its padding and the apostrophe that guards a formula."""
    text = "" if value is None else CONTROL.sub("", unicodedata.normalize("NFC", str(value)))
    return GUARD.sub("", text.replace("\xa0", " ").strip(" \t\n\u200b\ufeff"))


def check_size(path: Path, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"{path.name} is over the limit of {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. Keep what you need."
        )


def _separated(text: str, separator: str) -> Lines:
    padded = re.compile(rf'" +(?={re.escape(separator)}|$)')
    lines = (line.group() for line in re.finditer(r".*\n|.+", text))
    tidied = (padded.sub('"', line) if '" ' in line else line for line in lines)
    reader = csv.reader(tidied, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            if len(row) > MAX_COLUMNS:
                yield reader.line_num, [BROKEN, f"it has over {MAX_COLUMNS:,} columns. Keep what you need."]
                return
            whole = "".join(row)
            plain = whole.isascii() and whole.isprintable() and "'" not in whole  # as are most rows of a large file
            yield reader.line_num, list(map(str.strip if plain else clean, row))
    except csv.Error as error:  # it counts only if this separator finds the header
        cause = TOO_LONG if "limit" in str(error) else f"{error}."
        yield reader.line_num, [BROKEN, f"{cause} Check the quotes in this row and those before it."]


def _cells(values: list[Any]) -> list[str]:
    if any(isinstance(value, str) and len(value) > MAX_CELL for value in values):
        return [BROKEN, TOO_LONG]
    return [clean(value) for value in values]


def _of_sheet(path: Path, sheet: "Sheet") -> Lines:
    columns = sorted({column for cells in sheet.rows.values() for column in cells})
    check_size(path, len(sheet.rows), len(columns))
    for number, cells in sheet.rows.items():
        if at := sheet.uncomputed.get(number):
            yield number, [BROKEN, f"the formula in {at} has no stored value. Open the file in Excel, and save it."]
        else:
            yield number, _cells([cells.get(column) for column in columns])


def _of_records(path: Path) -> Lines:
    found = records.read_records(path)
    header = list(dict.fromkeys(name for record in found for name in record))
    if len(found) * len(header) > max(200_000, 20 * sum(map(len, found))):
        raise InputError(
            f"{path.name} has {len(found):,} records with {len(header):,} fields among them. Give all the same fields."
        )
    check_size(path, len(found), len(header))
    yield 0, _cells(list(header))
    for number, record in enumerate(found, 1):
        yield number, _cells([record.get(name) for name in header])
