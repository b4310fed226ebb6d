"""Respondents' files as their columns: any table, the exports of Qualtrics and Google Forms, SPSS and Stata."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.errors import InputError
from helpers.files.grids import clean
from helpers.files.tables import full_name, read_table
from helpers.files.text import existing, tell
from helpers.mind.casts import COLUMNS
from helpers.survey.cells import as_number
from helpers.survey.questions import is_no_answer

LABELLED = (".sav", ".zsav", ".dta")
QUALTRICS = ("startdate", "enddate", "responseid", "distributionchannel", "recordeddate")
TRIALS = ("survey preview", "survey test", "spam", "survey preview spam", "preview", "test", "1", "2", "8", "9")
EVERY_COLUMN = "*"


@dataclass(frozen=True)
class Column:
    """`wording` is the question, where the file has it beside the `title`.

    A cell holds its value's label if it has one, and `codes` has the values. `labels` are all the labels, in the order
    of their codes. Cells that are among `missing` stand for no answer.
    """

    title: str
    cells: list[str]
    wording: str = ""
    codes: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    missing: frozenset[str] = frozenset()
    ordinal: bool = False

    @property
    def names(self) -> list[str]:
        """What a user may call it."""
        return [full_name(text) for text in (self.title, self.wording) if text]

    def labelled(self, labels: dict[str, str], missing: frozenset[str] = frozenset()) -> "Column":
        """With the `labels` in place of their codes. `missing` are the codes that stand for no answer."""
        named = {cell: labels.get(as_code(cell), cell) for cell in set(self.cells)}
        blank = {named[cell] for cell in named if as_code(cell) in missing}
        blank |= {label for label in labels.values() if is_no_answer(label)}
        return replace(
            self,
            cells=[named[cell] for cell in self.cells],
            codes=self.codes or self.cells,
            labels=[label for code, label in labels.items() if code not in missing] or self.labels,
            missing=self.missing | blank,
        )


@dataclass(frozen=True)
class Sheet:
    """`lines` numbers the respondents' rows as the file does. In an `export`, each column answers a question."""

    path: Path
    columns: list[Column]
    lines: list[int]
    separator: str = "sheet"
    export: bool = False

    def find(self, name: str) -> Column | None:
        """The column with this title, or else with this wording."""
        wanted = full_name(name)
        found = [column for column in self.columns if full_name(column.title) == wanted]
        found = found or [column for column in self.columns if wanted in column.names]
        if len(found) > 1:
            raise InputError(f"{self.path.name} has {len(found)} columns called {name!r}. Rename all but one.")
        return found[0] if found else None

    def without(self, rows: set[int]) -> "Sheet":
        def kept(values: list[Any]) -> list[Any]:
            return [value for i, value in enumerate(values) if i not in rows]

        columns = [replace(column, cells=kept(column.cells), codes=kept(column.codes)) for column in self.columns]
        return replace(self, columns=columns, lines=kept(self.lines))


def as_code(value: Any) -> str:
    """2, 2.0 and "2,0" are one code."""
    if isinstance(value, str):
        number = as_number(value, "." if "." in value else ",")
        return value if number is None or re.search(r"[.,]\d{3}", value) else f"{number:.15g}"
    return "" if pd.isna(value) else f"{value:.15g}" if isinstance(value, float) else str(value)


def read_sheet(path: Path, codebook: str | Path | None = None) -> Sheet:
    """A file's respondents, less the trial runs that Qualtrics marks, and with a `codebook`'s labels."""
    path = existing(path, holds="people")
    sheet = from_statistics(path) if path.suffix.lower() in LABELLED else from_table(path)
    if any(full_name(column.title).replace("_", "") in QUALTRICS for column in sheet.columns):
        sheet = without_trials(sheet)
    if not sheet.lines:
        raise InputError(f"{path.name} has a header and no respondents. Export it again, once people have answered.")
    return with_codebook(sheet, codebook) if codebook else sheet


def from_table(path: Path) -> Sheet:
    rows = read_table(path, COLUMNS | dict.fromkeys(["timestamp", *QUALTRICS], ()), [], any_header=True)
    header, last = rows.header, rows[-1]
    if last[header.names[0]].casefold().strip(":") in ("total", "totals", "sum", "mean", "average"):
        raise last.error("it seems to be a row of totals, and not a person. Remove it.")
    rows[:] = [row for row in rows if set(row.cells.values()) - {"", "-"}]
    columns = []
    for name, title, wording in zip(header.names, header.titles, header.wordings or header.titles, strict=True):
        if re.fullmatch(r"(unnamed_\d+(#\d+)?)?", name):  # the row numbers that pandas and R save
            continue
        if "#" in name:
            raise InputError(f"{path.name} has two columns called {title!r}. Rename one.")
        wording = "" if full_name(wording) == full_name(title) else " ".join(wording.split())
        columns.append(Column(" ".join(title.split()), [row[name] for row in rows], wording))
    export = bool(header.wordings) or any(column.title.endswith("?") for column in columns)
    export = export or {"startdate", "responseid"} <= set(header.names) or "timestamp" in header.names[:1]
    return Sheet(path, columns, [row.line for row in rows], header.separator, export)


def from_statistics(path: Path) -> Sheet:
    """An SPSS or Stata file, with its variables' and values' labels, and what it declares as missing."""
    import pyreadstat

    read: Any = pyreadstat.read_dta if path.suffix.lower() == ".dta" else pyreadstat.read_sav
    try:
        table, meta = read(path, user_missing=True)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(f"{path.name} cannot be read as SPSS or Stata ({error}). Save or export it again.") from None
    columns = []
    for title in table:
        single = meta.readstat_variable_types[title] == "float"  # Stata's 1.8 is 1.7999999523
        values = {
            v: float(f"{v:.7g}") if single and isinstance(v, float) else v for v in table[title].dropna().unique()
        }
        cells = {value: clean(value) if isinstance(value, str) else as_code(same) for value, same in values.items()}
        missing = [*meta.missing_user_values.get(title, [])]
        for span in meta.missing_ranges.get(title, []):
            missing += [value for value in values if span["lo"] <= value <= span["hi"]]
        labels = {as_code(code): clean(label) for code, label in meta.variable_value_labels.get(title, {}).items()}
        wording = " ".join(clean(meta.column_names_to_labels.get(title)).split())
        column = Column(title, [cells.get(value, "") for value in table[title]], wording)
        column = replace(column, ordinal=meta.variable_measure.get(title) == "ordinal")
        columns.append(column.labelled(in_order(labels), frozenset(map(as_code, missing))))
    return Sheet(path, columns, list(range(1, len(table) + 1)), export=True)


def in_order(labels: dict[str, str]) -> dict[str, str]:
    return dict(sorted(labels.items(), key=lambda pair: float("inf") if (n := as_number(pair[0], ".")) is None else n))


def without_trials(sheet: Sheet) -> Sheet:
    marks = [sheet.find(name) for name in ("Status", "DistributionChannel")] if sheet.find("IPAddress") else []
    marks = marks or [sheet.find("DistributionChannel")]
    trials = {i for column in marks if column for i, cell in enumerate(column.cells) if cell.lower() in TRIALS}
    if trials:
        tell(sheet.path, f"left out previews, tests and spam ({len(trials)} in all).")
    return sheet.without(trials)


def with_codebook(sheet: Sheet, path: str | Path) -> Sheet:
    """A codebook is a table of `column`, `code` and `label`. An empty label marks a code for no answer."""
    names = {"column": ["variable"], "code": ["value"], "label": []}
    books: dict[str, dict[str, str]] = {}
    for row in read_table(path, names, list(names)):
        column = sheet.find(row["column"])
        if column is None and row["column"] != EVERY_COLUMN:
            raise row.error(f"{sheet.path.name} has no column {row['column']!r}. Name one, or {EVERY_COLUMN} for all.")
        book = books.setdefault(column.title if column else EVERY_COLUMN, {})
        if book.setdefault(as_code(row["code"]), row["label"]) != row["label"]:
            raise row.error(f"the code {row['code']} of {row['column']} has two labels. Keep one.")
    columns = []
    for column in sheet.columns:
        book = books.get(EVERY_COLUMN, {}) | books.get(column.title, {})
        labels = in_order({code: label for code, label in book.items() if label})
        columns.append(column.labelled(labels, frozenset(book.keys() - labels.keys())) if book else column)
    return replace(sheet, columns=columns)
