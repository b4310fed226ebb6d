"""Tables as people save them (CSV in its dialects, xlsx, JSON, YAML), and CSV that is safe to open."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.errors import InputError
from helpers.files import identifiers
from helpers.files.grids import BROKEN, FORMULA, Grid, grids
from helpers.files.text import existing, tell

Columns = Mapping[str, Sequence[str]]  # our name for each column, and other names that users give it
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
NUMERALS = str.maketrans("−－．，", "--.,")  # as typesetters and East Asian keyboards give them
HEADER_WITHIN = 50  # rows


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
    return full_name(re.sub(r"[(\[].*[)\]]", "", text))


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
    """A table's header row. `names` are ours where we know the column, and `titles` are as the file has them."""

    path: Path
    separator: str
    line: int
    names: list[str]
    titles: list[str]

    def report(self, used: Iterable[str]) -> None:
        """Tell the user which columns a reader used, and which it left."""
        used = set(used)
        titles = [(name, " ".join(title.split())) for name, title in zip(self.names, self.titles, strict=True) if title]
        taken = [title for name, title in titles if name in used]
        left = [title for name, title in titles if name not in used]
        tell(self.path, f"used the columns {_listed(taken)}; left {_listed(left)}.")


def _listed(titles: list[str], most: int = 20) -> str:
    more = f" and {len(titles) - most} more" if len(titles) > most else ""
    return ", ".join(titles[:most]) + more if titles else "none"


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
        kept, left, changed = [], [], 0
        for name, title in zip(self.header.names, self.header.titles, strict=True):
            values = [row[name] for row in self]
            if name not in keep and identifiers.is_identifier(title, values):
                left.append(title)
                continue
            kept.append((name, title))
            columns[name] = identifiers.redact(values)
            changed += sum(value != after for value, after in zip(values, columns[name], strict=True))
        identifiers.report(self.header.path, left, changed)
        header = replace(self.header, names=[name for name, _ in kept], titles=[title for _, title in kept])
        rows = (replace(row, cells={name: columns[name][i] for name in columns}) for i, row in enumerate(self))
        return Table(header, rows)


def read_table(path: str | Path, columns: Columns, required: Sequence[str]) -> Table:
    """The rows under the line that best names `columns`. Other columns keep their own names, in lower case.

    rows = read_table("walks.csv", {"who": ["walker"], "steps": []}, required=["who"])
    rows.report(used=["who", "steps"])
    """
    table = Table(*open_table(path, columns, required))
    if not table:
        raise InputError(f"{Path(path).name} has a header and no rows. Add some.")
    return table


def open_table(path: str | Path, columns: Columns, required: Sequence[str]) -> tuple[Header, Iterator[Row]]:
    """The header, and the rows one at a time: `read_table` for a file that may be large."""
    path = existing(path)
    ours = {header_name(other): name for name, others in columns.items() for other in (name, *others)}

    def known(header: Header) -> int:
        return len(set(header.names) & set(columns))

    found, nearest = [], []
    for separator, grid in grids(path):
        top = list(islice(grid, HEADER_WITHIN))
        headers = [Header(path, separator, line, _names(cells, ours), cells) for line, cells in top]
        nearest += headers
        if fitting := [header for header in headers if known(header) and set(required) <= set(header.names)]:
            header = max(fitting, key=known)
            found.append((header, chain(top[headers.index(header) + 1 :], grid)))
    if not found:
        raise _no_header(path, columns, required, max(nearest, key=known, default=None))
    header, body = max(found, key=lambda option: (known(option[0]), len(option[0].names)))
    if header.separator == "sheet" and (sheets := sum(known(other) == known(header) for other, _ in found)) > 1:
        raise InputError(f"{path.name} has {sheets} sheets with these columns. Keep one.")
    if twice := [name for name in columns if header.names.count(name) > 1]:
        raise InputError(f"{path.name} has two columns that mean {twice[0]!r}. Remove or rename one.")
    return header, _rows(header, body)


def _names(titles: list[str], ours: Mapping[str, str]) -> list[str]:
    """Our name for each column that we know. Others that differ only within brackets keep those words."""
    own = [header_name(title) for title in titles]
    counts = Counter(own)
    names = [name if ours.get(name) in counts else ours.get(name, name) for name in own]
    return [full_name(t) if counts[n] > 1 and n not in ours else n for n, t in zip(names, titles, strict=True)]


def _no_header(path: Path, columns: Columns, required: Sequence[str], nearest: Header | None) -> InputError:
    missing = [name for name in required if not nearest or name not in nearest.names]
    wanted = "; ".join(" or ".join([name, *columns[name]]) for name in missing)
    if not required:
        wanted = f"at least one of {', '.join(list(columns)[:6])}"
    return InputError(f"{path.name} has no header row with the columns it needs ({wanted}). Add or rename them.")


def _rows(header: Header, body: Grid) -> Iterator[Row]:
    width = max(i for i, name in enumerate(header.names) if name) + 1
    file, titles = header.path.name, "".join(header.titles).casefold()
    for line, cells in body:
        if not any(cells) or cells == ["```"] or "".join(cells).casefold() == titles:
            continue
        row = Row(file, line, dict(zip(header.names, cells, strict=False)), header.separator == ",")
        if cells[0] == BROKEN:
            raise row.error(f"{cells[1]}. Check the quotes in this row and those before it.")
        if any(cells[width:]):
            fix = f"Put quotes around a value that holds {header.separator!r}."
            raise row.error(f"it has more cells than the header. {fix}")
        yield row
