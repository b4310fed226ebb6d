"""The cells of an Excel workbook that its owner sees."""

import io
import warnings
import zipfile
from bisect import bisect_right
from dataclasses import dataclass, field
from datetime import datetime, time
from itertools import chain
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.utils import get_column_letter
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from helpers.errors import InputError
from helpers.files import inputs

MAX_UNPACKED = 300_000_000


@dataclass
class Sheet:
    """Only cells that hold something are kept, by row and column, since a formatted range can have billions."""

    rows: dict[int, dict[int, Any]] = field(default_factory=dict)
    uncomputed: dict[int, str] = field(default_factory=dict)  # by row, a formula that has no stored value
    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: dict[int, dict[int, Any]] = field(default_factory=dict)

    def hidden(self, header: int) -> list[str]:
        """What was left out, in words, given the number of the header's row."""
        columns = [str(cells.get(header, get_column_letter(at))) for at, cells in self.hidden_columns.items()]
        return [f"column {title}" for title in columns] + [f"row {number}" for number in self.hidden_rows]


class _Parser(WorkSheetParser):  # type: ignore[misc]
    """openpyxl's own sheets either fill every range with cells, or do not say what is hidden."""

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        stored = cell["value"] is not None or element.get("t") == "str"
        return cell | {"uncomputed": not stored and element.find(FORMULA_TAG) is not None}


def read_sheets(path: Path) -> list[Sheet]:
    """The sheets that are not hidden."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                raise InputError(f"{path.name} unpacks to over {MAX_UNPACKED // 10**6} MB. Save it as CSV.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, keep_links=False)
            sheets = [_sheet(book, sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except InputError:
        raise
    except Exception as error:  # a damaged workbook raises errors of a dozen classes
        raise InputError(f"{path.name} is not a usable workbook ({error}). Save it again as xlsx.") from None
    if len(sheets) < len(book.worksheets) or any(sheet.hidden(0) for sheet in sheets):
        inputs.reading(path, "identifiers")
    return sheets


def _sheet(book: Any, source: Any) -> Sheet:
    with source._get_source() as xml:
        parser = _Parser(xml, source._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats)
        filled = [
            (number, [cell for cell in cells if cell["value"] is not None or cell["uncomputed"]])
            for number, cells in parser.parse()
        ]
    spans = [span for span in parser.column_dimensions.values() if _is_hidden(span)]
    hidden = {at for span in spans for at in range(int(span["min"]), min(int(span["max"]), 2**14) + 1)}
    sheet = Sheet()
    for number, cells in filled:
        if cells and _is_hidden(parser.row_dimensions.get(str(number), {})):
            sheet.hidden_rows.append(number)
            continue
        for cell in cells:
            at, value = cell["column"], cell["value"]
            if at in hidden:
                sheet.hidden_columns.setdefault(at, {})[number] = value
                continue
            if cell["uncomputed"]:
                sheet.uncomputed[number] = f"{get_column_letter(at)}{number}"
            is_a_day = isinstance(value, datetime) and value.time() == time()
            sheet.rows.setdefault(number, {})[at] = value.date() if is_a_day else value
    _fill_down(sheet.rows, parser.merged_cells.mergeCell if parser.merged_cells else [])
    return sheet


def _is_hidden(attributes: dict[str, str]) -> bool:
    return attributes.get("hidden") in ("1", "true")


def _fill_down(rows: dict[int, dict[int, Any]], merged: list[Any]) -> None:
    """A cell that is merged over several rows is a value of each, though it is stored in the first alone."""
    numbers = sorted(rows)
    for span in merged:
        if (value := rows.get(span.min_row, {}).get(span.min_col)) is not None:
            for number in numbers[bisect_right(numbers, span.min_row) : bisect_right(numbers, span.max_row)]:
                rows[number][span.min_col] = value


def as_workbook(rows: list[list[str]]) -> bytes:
    """An xlsx file in which every cell is text."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([ILLEGAL_CHARACTERS_RE.sub("", cell) for cell in row])
    for cell in chain.from_iterable(book.active.iter_rows()):
        cell.data_type = "s"
    book.save(file := io.BytesIO())
    return file.getvalue()
