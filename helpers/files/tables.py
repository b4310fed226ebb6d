"""Tables as people save them (CSV in its dialects, xlsx, JSON, YAML), and CSV that is safe to open."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from statistics import median_high
from typing import Any

import pandas as pd

from helpers.errors import InputError
from helpers.files import identifiers
from helpers.files.grids import BROKEN, FORMULA, MAX_CELLS, Lines, check_size, grids
from helpers.files.text import existing, tell

Columns = Mapping[str, Sequence[str]]  # our name for each column, and other names that users give it
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
NUMERALS = str.maketrans("−－．，", "--.,")  # as typesetters and East Asian keyboards give them
HEADER_WITHIN, MAX_ROWS = 50, 500_000
IMPORT_ID = '{"ImportId"'
QUALTRICS = {"StartDate": "Start Date", "ResponseId": "Response ID", "IPAddress": "IP Address"}


def to_csv(table: pd.DataFrame) -> str:
    """A spreadsheet would run a text that opens like a formula, so it gets the apostrophe that marks text."""

    def guard(value: Any) -> Any:
        return f"'{value}" if isinstance(value, str) and re.match(rf"\s*{FORMULA}", value) else value

    safe = table.copy()
    for at, dtype in enumerate(table.dtypes):
        column = table.iloc[:, at]
        if pd.api.types.is_float_dtype(dtype):
            safe.isetitem(at, column.round(6))
        elif not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(at, column.map(guard))
    return str(safe.rename(columns=guard).to_csv(index=False, lineterminator="\n"))


def header_name(text: str) -> str:
    """'  Age (years) ' and 'AGE' are the same header."""
    return full_name(re.sub(r"[(\[].*[)\]]", "", text[:1000]))


def full_name(text: str) -> str:
    """'Income (USD)' as 'income_usd'."""
    kept = [c if c.isalnum() or unicodedata.category(c).startswith("M") else " " for c in text.casefold()]
    return "_".join("".join(kept).split())


@dataclass(frozen=True)
class Row:
    """A row's cells as text, by column. `row["age"]` is empty where there is no such column."""

    file: str
    line: int
    cells: dict[str, str]
    commas_separate: bool = False

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def blank(self, column: str) -> bool:
        return self[column].lower() in MISSING

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.file}, row {self.line}: {identifiers.redact([cause])[0]}")

    def number(self, column: str, low: float = -math.inf, high: float = math.inf) -> float:
        text = self[column].translate(NUMERALS).lstrip("'")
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


@dataclass(frozen=True)
class Header:
    """A table's header row. `names` are ours where we know the column, and `titles` are as the file has them.

    No two columns have one name, unless it is empty. `wordings` are the questions in Qualtrics' second row.
    """

    path: Path
    separator: str
    line: int
    names: list[str]
    titles: list[str]
    wordings: list[str] = field(default_factory=list)

    def only(self, places: Sequence[int]) -> "Header":
        """The header of the columns at these places."""
        names, titles = [self.names[at] for at in places], [self.titles[at] for at in places]
        return replace(self, names=names, titles=titles, wordings=[self.wordings[at] for at in places if self.wordings])

    def report(self, used: Iterable[str]) -> None:
        """Tell the user which columns a reader used, and which it left."""
        used = set(used)
        titles = [(name, " ".join(title.split())) for name, title in zip(self.names, self.titles, strict=True) if title]
        taken = [title for name, title in titles if name in used]
        left = [title for name, title in titles if name not in used]
        tell(self.path, f"used the columns {_listed(taken)}; left {_listed(left)}.")


def _listed(titles: list[str], most: int = 20) -> str:
    more = f" and {len(titles) - most} more" if len(titles) > most else ""
    return ", ".join(identifiers.redact(titles[:most])) + more if titles else "none"


class Table(list[Row]):
    """The rows of a file, with its `header`."""

    def __init__(self, header: Header, rows: Iterable[Row]) -> None:
        super().__init__(rows)
        self.header = header

    def report(self, used: Iterable[str]) -> None:
        """Tell the user that the columns with these names were used, and that the others were left."""
        self.header.report(used)

    def screened(self, keep: Collection[str] = ()) -> "Table":
        """A table about people, less its identifiers, with a line on what went. Columns in `keep` are only redacted.

        read_table("people.csv", {"name": []}, ["name"]).screened()
        """
        columns: dict[str, list[str]] = {}
        header, kept, left, changed = self.header, [], [], 0
        for at, (name, title) in enumerate(zip(header.names, header.titles, strict=True)):
            values = [row[name] for row in self]
            asked = [title, *header.wordings[at : at + 1]]
            if name and name not in keep and any(identifiers.is_identifier(words, values) for words in asked):
                left.append(title)
                continue
            kept.append(at)
            columns[name] = identifiers.redact(values)
            changed += sum(value != after for value, after in zip(values, columns[name], strict=True))
        identifiers.report(header.path, left, changed)
        rows = (replace(row, cells={name: columns[name][i] for name in columns}) for i, row in enumerate(self))
        return Table(header.only(kept), rows)


def read_table(path: str | Path, columns: Columns, required: Sequence[str], any_header: bool = False) -> Table:
    """The rows under the line that best names `columns`. Other columns keep their own names, in lower case.

        rows = read_table("walks.csv", {"who": ["walker"], "steps": []}, required=["who"])
        rows.report(used=["who", "steps"])

    With `any_header`, a table that names none of them has its first full row for a header.
    """
    header, rows = open_table(path, columns, required, any_header)
    table = Table(header, islice(rows, min(MAX_ROWS, MAX_CELLS // len(header.names)) + 1))
    check_size(header.path, len(table), len(header.names))
    if len(table) > MAX_ROWS:
        raise InputError(f"{header.path.name} is over the limit of {MAX_ROWS:,} rows. Split it, or take a sample.")
    if not table:
        raise InputError(f"{header.path.name} has a header and no rows. Add some.")
    return table


def open_table(
    path: str | Path, columns: Columns, required: Sequence[str], any_header: bool = False
) -> tuple[Header, Iterator[Row]]:
    """The header, and the rows one at a time: `read_table` for a file that may be large."""
    path = existing(path)
    ours = {header_name(other): name for name, others in columns.items() for other in (name, *others)}

    def known(header: Header) -> int:
        return len(set(header.names) & set(columns))

    found, nearest = [], []
    for grid in grids(path):
        top = list(islice(grid.lines, HEADER_WITHIN))
        headers = [Header(path, grid.separator, line, _names(cells, ours), cells) for line, cells in top]
        headers = [replace(each, wordings=_wordings(each, top[at:])) for at, each in enumerate(headers, 1)]
        headers = headers if grid.separator else headers[:1]  # records have their fields' names, and no title
        nearest += headers
        fitting = [header for header in headers if known(header) and set(required) <= set(header.names)]
        fitting = [header for header in fitting if known(header) > 1 or not _is_inside(header, headers)]
        if not fitting and any_header and not required:
            fitting = _first_full(headers)
        if fitting and (exported := [header for header in headers if header.wordings and _width(header)]):
            fitting = [header for header in exported[:1] if set(required) <= set(header.names)]
        if fitting:
            header = max(fitting, key=known)
            below = top[headers.index(header) + 1 :]
            # One column of prose has commas in some rows. A separator that occurs in none then keeps them whole.
            prose = any_header and {len(cells) > len(header.names) for _, cells in below if cells} == {True, False}
            found.append(((known(header), len(header.names), not prose), header, chain(below, grid.lines), grid))
    if not found:
        raise _no_header(path, columns, required, nearest, known)
    _, header, body, grid = max(found, key=lambda option: option[0])
    if header.separator == "sheet" and (sheets := sum(known(other) == known(header) for _, other, *_ in found)) > 1:
        raise InputError(f"{path.name} has {sheets} sheets with these columns. Keep one.")
    if twice := [name for name in columns if header.names.count(name) > 1]:
        raise InputError(f"{path.name} has two columns that mean {twice[0]!r}. Remove or rename one.")
    if left := grid.hidden(header.line):
        tell(path, f"left out what is hidden: {_listed(left)}.")
    header = replace(header, names=_numbered(header.names))
    return header, _rows(header, body)


def _wordings(header: Header, below: list[tuple[int, list[str]]]) -> list[str]:
    """Qualtrics puts a row of its questions under the header, and in CSV a row of ids."""
    first, second, *_ = *(cells for _, cells in below if any(cells)), [""], [""]
    if second[0].startswith(IMPORT_ID) or set(zip(header.titles, first, strict=False)) & QUALTRICS.items():
        return (first + [""] * len(header.titles))[: len(header.titles)]
    return []


def _width(header: Header) -> int:
    return 0 if header.titles[:1] == [BROKEN] else sum(map(bool, header.titles))


def _is_inside(header: Header, headers: list[Header]) -> bool:
    """Whether a row that holds one known word is a row of data: the one above it is as wide, and is no title."""
    at = headers.index(header)
    if at == 0 or len((above := headers[at - 1]).titles) != len(header.titles) or _width(above) < _width(header):
        return False
    first = at == 1 or not _width(headers[at - 2])
    a_title = first and re.search(r"\W", above.titles[0]) and not any(title.isdecimal() for title in header.titles)
    return not a_title


def _first_full(headers: list[Header]) -> list[Header]:
    """The first row with a title for each column that most rows have. Only the first column may lack one."""
    rows = [header for header in headers if _width(header)]
    if not rows:
        return []
    width = median_high(max(at for at, title in enumerate(row.titles, 1) if title) for row in rows)
    full = [row for row in rows if len(row.titles) >= width and all(row.titles[1:width]) and any(row.names)]
    return full[:1]


def _numbered(names: list[str]) -> list[str]:
    """A second column called `note` is `note#2`."""
    seen: Counter[str] = Counter()
    unique = []
    for name in names:
        seen[name] += 1
        unique.append(f"{name}#{seen[name]}" if name and seen[name] > 1 else name)
    return unique


def _names(titles: list[str], ours: Mapping[str, str]) -> list[str]:
    """Our name for each column that we know. Others that differ only within brackets keep those words."""
    own = [header_name(title) for title in titles]
    counts = Counter(own)
    names = [name if ours.get(name) in counts else ours.get(name, name) for name in own]
    return [full_name(t) if counts[n] > 1 and n not in ours else n for n, t in zip(names, titles, strict=True)]


def _no_header(
    path: Path, columns: Columns, required: Sequence[str], rows: list[Header], known: Callable[[Header], int]
) -> InputError:
    if rows and rows[0].titles[:1] == [BROKEN]:
        return InputError(f"{path.name}, row {rows[0].line}: {rows[0].titles[1]}")
    nearest = max(rows, key=known, default=None)
    missing = [name for name in required if not nearest or name not in nearest.names] or required
    wanted = "; ".join(" or ".join([name, *columns[name]]) for name in missing)
    if not required:
        wanted = f"at least one of {', '.join(list(columns)[:6])}"
    return InputError(f"{path.name} has no header row with the columns it needs ({wanted}). Add or rename them.")


def _rows(header: Header, body: Lines) -> Iterator[Row]:
    width = max(i for i, name in enumerate(header.names) if name) + 1
    file = header.path.name
    tops = {"".join(header.titles).casefold() if width > 1 else "", "".join(header.wordings).casefold()}
    for line, cells in body:
        if not any(cells) or cells == ["```"] or "".join(cells).casefold() in tops or cells[0].startswith(IMPORT_ID):
            continue
        row = Row(file, line, dict(zip(header.names, cells, strict=False)), header.separator == ",")
        if cells[0] == BROKEN:
            raise row.error(cells[1])
        if any(cells[width:]):
            fix = f"Put quotes around a value that holds {header.separator!r}."
            raise row.error(f"it has more cells than the header. {fix}")
        yield row
