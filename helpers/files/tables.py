"""Tables as people save them (CSV in its dialects, xlsx, JSON, YAML), and CSV that is safe to open."""

import csv
import io
import math
import re
import unicodedata
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.errors import InputError
from helpers.files.text import existing, read_data, read_text

Columns = Mapping[str, Sequence[str]]  # our name for each column, and other names that users give it
Grid = list[tuple[int, list[str]]]  # row number and cells
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
BROKEN = "\0"
FORMULA = r"[=+\-@\t\r]"


def to_csv(table: pd.DataFrame) -> str:
    """A spreadsheet would run a text that opens like a formula, so it gets the apostrophe that marks text."""

    def guard(value: Any) -> Any:
        return f"'{value}" if isinstance(value, str) and re.match(rf"\s*{FORMULA}", value) else value

    texts = {name: table[name].map(guard) for name in table if not pd.api.types.is_numeric_dtype(table[name])}
    return str(
        table.assign(**texts)
        .round(dict.fromkeys(table.select_dtypes("float"), 6))
        .to_csv(index=False, lineterminator="\n")
    )


def header_name(text: str) -> str:
    """'  Age (years) ' and 'AGE' are the same header."""
    return re.sub(r"[\W_]+", "_", re.sub(r"[(\[].*[)\]]", "", text).casefold()).strip("_")


@dataclass(frozen=True)
class Row:
    file: str
    line: int
    cells: dict[str, str]
    commas_separate: bool = False

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def blank(self, column: str) -> bool:
        return self[column].lower() in MISSING

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.file}, row {self.line}: {cause}")

    def number(self, column: str, low: float = -math.inf, high: float = math.inf) -> float:
        text = self[column].replace("−", "-").lstrip("'")
        grouped = self.commas_separate and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text)
        if grouped and low <= float(text.replace(",", "")) <= high:
            raise self.error(f"{column} is {text!r}, which may have a decimal or a thousands comma. Use a point.")
        try:
            value = float(text.replace(",", ".").replace("_", "?"))
        except ValueError:
            raise self.error(f"{column} is {text!r}, which is not a plain number. Correct it.") from None
        if not (math.isfinite(value) and low <= value <= high):
            raise self.error(f"{column} is {text}, which is outside {low:g} to {high:g}. Correct it.")
        return value


def read_table(path: str | Path, columns: Columns, required: Sequence[str]) -> list[Row]:
    """The rows under the first line that names the required columns. Other columns keep their own names."""
    path = existing(path)
    names = {header_name(other): ours for ours, others in columns.items() for other in (ours, *others)}
    found = []
    for separator, grid in _grids(path):
        for at, (_, cells) in enumerate(grid[:50]):
            own = [header_name(cell) for cell in cells]
            header = [name if names.get(name) in own else names.get(name, name) for name in own]
            if set(required) <= set(header) and (sum(map(bool, header)) > 1 or len(required) == 1):
                found.append((separator, header, grid[at + 1 :]))
                break
    if not found:
        wanted = "; ".join(" or ".join([name, *columns[name]]) for name in required)
        raise InputError(f"{path.name} has no header row with the columns it needs ({wanted}). Add or rename them.")
    if len(found) > 1 and found[0][0] == "sheet":
        raise InputError(f"{path.name} has {len(found)} sheets with these columns. Keep one.")
    separator, header, body = max(found, key=lambda option: len(option[1]))
    if twice := [name for name in columns if header.count(name) > 1]:
        raise InputError(f"{path.name} has two columns that mean {twice[0]!r}. Remove or rename one.")
    rows = []
    for line, cells in body:
        if not any(cells) or [names.get(header_name(c), header_name(c)) for c in cells] == header:
            continue
        row = Row(path.name, line, dict(zip(header, cells, strict=False)), separator == ",")
        if cells[0] == BROKEN:
            raise row.error(f"{cells[1]}. Check the quotes in this row and those before it.")
        if any(cells[max(i for i, name in enumerate(header) if name) + 1 :]):
            raise row.error(f"it has more cells than the header. Put quotes around a value that holds {separator!r}.")
        rows.append(row)
    if not rows:
        raise InputError(f"{path.name} has a header and no rows. Add some.")
    return rows


def _clean(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_clean, value))
    text = (
        ""
        if value is None
        else unicodedata.normalize("NFC", str(value)).replace("\xa0", " ").strip(" \t\n\u200b\ufeff")
    )
    return re.sub(rf"^'(?=\s*{FORMULA})", "", text)


def _grids(path: Path) -> list[tuple[str, Grid]]:
    """Each way in which the file could be a table."""
    ending = path.suffix.lower()
    if ending in (".json", ".yaml", ".yml"):
        data = read_data(path)
        lists = [v for v in data.values() if isinstance(v, list)] if isinstance(data, dict) else [data]
        if len(lists) != 1 or not isinstance(lists[0], list) or not all(isinstance(r, dict) for r in lists[0]):
            raise InputError(f"{path.name} must hold one list of records, each with named fields.")
        records = [{header_name(str(k)): v for k, v in record.items()} for record in lists[0]]
        header = list(dict.fromkeys(key for record in records for key in record))
        return [("", [(0, header), *((n, [_clean(r.get(k)) for k in header]) for n, r in enumerate(records, 1))])]
    if ending in (".xlsx", ".xlsm") or zipfile.is_zipfile(path):
        import openpyxl

        try:
            if sum(part.file_size for part in zipfile.ZipFile(path).infolist()) > 10**9:
                raise ValueError("it unpacks to over 1 GB")
            sheets = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), data_only=True).worksheets
        except (zipfile.BadZipFile, KeyError, ValueError, OSError) as error:
            raise InputError(f"{path.name} is not a usable workbook ({error}). Save it again as xlsx.") from None
        return [("sheet", [(n, [_clean(c) for c in row]) for n, row in enumerate(s.values, 1)]) for s in sheets]
    text, grids = read_text(path), []
    for separator in ",;\t|":
        tidy = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
        reader = csv.reader(io.StringIO(tidy), delimiter=separator, skipinitialspace=True, strict=True)
        grid: Grid = []
        try:
            grid.extend((reader.line_num, [_clean(cell) for cell in row]) for row in reader)
        except csv.Error as error:
            grid.append((reader.line_num, [BROKEN, str(error)]))  # it counts only if this separator finds the header
        grids.append((separator, grid))
    return grids
