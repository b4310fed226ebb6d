"""A workbook is read as its owner sees it."""

from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from helpers.errors import InputError
from helpers.mind import Persona, read_cast

CASES = Path(__file__).parent / "cases"


def book_of(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


@pytest.mark.parametrize("case", ["cast-bold-far-cell.xlsx", "cast-merged-cells.xlsx"])
def test_formatting_far_from_the_table_changes_nothing(case):
    assert read_cast(CASES / case) == [Persona("Ada Vik", 40)]


def test_a_formula_with_no_stored_value_is_refused():
    with pytest.raises(InputError, match="row 2: the formula in D2 has no stored value"):
        read_cast(CASES / "cast-hidden.xlsx")


def test_hidden_rows_columns_and_sheets_are_left_out_and_named(capsys):
    book = book_of(["name", "pay", "illness", "age"], ["Ada", 9, "gout", 40], ["Bo", 8, "=1+1", 51])
    book.active.column_dimensions.group("B", "C", hidden=True)
    book.active.row_dimensions[3].hidden = True
    old = book.create_sheet()
    old.append(["name", "age"])
    old.sheet_state = "hidden"
    book.save("cast.xlsx")
    assert read_cast("cast.xlsx") == [Persona("Ada", 40)]
    assert "hidden: column pay, column illness, row 3." in capsys.readouterr().out


def test_a_merged_cell_counts_in_each_of_its_rows_and_a_day_has_no_time():
    book = book_of(["name", "group", "moved in"], ["Ada", "young", datetime(2020, 3, 1)], ["Bo"], ["Cy"])
    book.active.merge_cells("B2:B3")
    book.save("cast.xlsx")
    assert [dict(person.attributes) for person in read_cast("cast.xlsx")] == [
        {"group": "young", "moved_in": "2020-03-01"},
        {"group": "young"},
        {},
    ]
