"""Which columns answer which questions, and the questions that an export itself holds."""

import difflib
import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from helpers.errors import InputError
from helpers.files.identifiers import redact
from helpers.files.tables import MISSING, full_name
from helpers.files.text import shipped_or_own, tell
from helpers.survey import roles, twin
from helpers.survey.cells import Reading, Unreadable, as_number, calls_by_number, read_answers, read_ticks, ticked
from helpers.survey.exports import Column, Sheet, read_sheet
from helpers.survey.questions import Question, is_no_answer, plain, read_questions

MOST_OPTIONS = 12  # a column with more different answers is free text


def columns_for(sheet: Sheet, question: Question) -> list[Column]:
    """None, one, or one for each row of a grid or option to tick. A column that the question names must be there."""
    if question.columns:
        return [roles.column_called(sheet, name) for name in question.columns]
    stems = [question.column] if question.column else [question.id, question.text]
    whole = None if question.rows else next(filter(None, map(sheet.find, stems)), None)
    if whole:
        return [whole]
    if not (question.rows or question.several):
        return [roles.column_called(sheet, question.column)] if question.column else []
    found = {item: column_of_item(sheet, stems, item) for item in question.rows or question.options}
    stem = full_name(stems[0])
    expected = question.column or any(found.values()) or any(c.names[0].startswith(f"{stem}_") for c in sheet.columns)
    if expected and (lost := [item for item, column in found.items() if not column]):
        raise InputError(f"{sheet.path.name} has no column for {lost[0]!r} of {question.id}. List its `columns`.")
    return [column for column in found.values() if column]


def column_of_item(sheet: Sheet, stems: list[str], item: str) -> Column | None:
    """As in "How often? [Bus]" or use_bus, or Q5_1 with the wording "How often? - Bus". Never by its place."""
    for stem in stems:
        if column := sheet.find(f"{stem} {item}"):
            return column
        siblings = [column for column in sheet.columns if column.names[0].startswith(f"{full_name(stem)}_")]
        worded = [column for column in siblings if full_name(column.wording.rpartition(" - ")[2]) == full_name(item)]
        if len(worded) == 1:
            return worded[0]
    return None


def refuse_a_slip(sheet: Sheet, question: Question, taken: set[str]) -> None:
    """A question that has no column, beside a column of nearly its name, whose answers would then reach prompts."""
    name = full_name(question.id)
    free = [c.names[0] for c in sheet.columns if c.title not in taken and c.names]
    alike = [other for other in free if re.findall(r"\d+", other) == re.findall(r"\d+", name)]
    for near in difflib.get_close_matches(name, alike, 1, 0.85):
        raise InputError(
            f"{sheet.path.name} has no column {question.id!r}, but has {near!r}. Give that as the question's `column`, "
            "or give the question another id."
        )


def answers_in(sheet: Sheet, question: Question, columns: list[Column]) -> dict[str, list[str | None]]:
    """For each of the question's `parts`, everyone's answer."""
    parts = [part.id for part in question.parts()]
    if not question.several:
        return {part: read_one(sheet, column, question) for part, column in zip(parts, columns, strict=True)}
    if len(columns) == 1:
        lists = read(sheet, columns[0], partial(read_lists, options=question.options))
        ticks = [[each and ("yes" if o in each.split("\n") else "no") for each in lists] for o in question.options]
    else:
        ticks = [read(sheet, c, partial(read_ticks, option=o)) for c, o in zip(columns, question.options, strict=True)]
        saw = [any(own) for own in zip(*ticks, strict=True)]  # an empty box is a no, unless all of a person's are
        ticks = [
            [tick or ("no" if seen and not cell else None) for tick, seen, cell in zip(own, saw, c.cells, strict=True)]
            for own, c in zip(ticks, columns, strict=True)
        ]
    return dict(zip(parts, ticks, strict=True))


def read_lists(cells: list[str], options: list[str], missing: frozenset[str]) -> Reading:
    named = {plain(option) for option in options}
    filled = [c for c in dict.fromkeys(cells) if plain(c) in named or not (c.lower() in MISSING or c in missing)]
    return {cell: "\n".join(ticked(cell, options)) for cell in filled}


def read_one(sheet: Sheet, column: Column, question: Question) -> list[str | None]:
    """A number, or a scale of numbers, is read by its codes: a label may stand at an end, as in "89 or older"."""
    if column.codes and (question.kind == "number" or calls_by_number(question)):
        words = {plain(option) for option in question.options} | {plain(cell) for cell in column.missing}
        spoken = {cell for cell in set(column.cells) if plain(cell) in words or re.fullmatch(r"[\d.,]+", cell)}
        cells = [cell if cell in spoken else code for cell, code in zip(column.cells, column.codes, strict=True)]
        column = Column(column.title, cells, missing=column.missing)
    answers = read(sheet, column, partial(read_answers, question=question))
    return [text or None for text in redact(text or "" for text in answers)] if question.kind == "text" else answers


def read(sheet: Sheet, column: Column, reader: Callable[..., Reading]) -> list[str | None]:
    try:
        reading = reader(column.cells, missing=column.missing)
    except Unreadable as error:
        line, cell = sheet.lines[column.cells.index(error.cell)], redact([error.cell])[0]
        raise InputError(
            f"{sheet.path.name}, row {line}: {column.title} is {cell[:80]!r}. {error}, or leave it empty. "
            "A `codebook` can say what a code means."
        ) from None
    return [reading.get(cell) for cell in column.cells]


def choose_questions(
    path: str | None, people: str | None, codebook: str | None, besides: Sequence[object]
) -> tuple[list[Question], bool]:
    """The questions of a file, or else those of the people's export, or else Twin-2K's. And whether they are drafts."""
    file = None if path or people in (None, twin.NAME) else shipped_or_own(str(people), "casts")
    names = [name for name in besides if isinstance(name, str) and name != "all"]
    drafts = questions_in(file, codebook, names) if file and file.is_file() else []
    return drafts or read_questions(path or twin.NAME), bool(drafts)


def questions_in(path: str | Path, codebook: str | Path | None = None, besides: Sequence[str] = ()) -> list[Question]:
    """The questions whose wording an export holds, but for demographics and the columns named in `besides`.

    A question's options are its column's labels, or else the answers that people gave. Only SPSS says which are scales.
    """
    sheet = read_sheet(Path(path).expanduser(), codebook)
    taken = {roles.column_called(sheet, name).title for name in besides}
    usable = [c for c in sheet.columns if c.title not in taken and (c.wording or " " in c.title) and sheet.export]
    usable = [c for c in usable if roles.usual_role(c, True, True, True) == roles.KNOWN]
    drafts = {column.title: drafted(column) for column in usable}
    if unknown := [title for title, question in drafts.items() if question is None]:
        tell(sheet.path, f"{', '.join(unknown)} cannot be asked without a file of questions that gives the answers.")
    return [question for question in drafts.values() if question]


def drafted(column: Column) -> Question | None:
    """Nothing, if its answers are bare numbers, which may be codes, or if everyone gave the same one."""
    fields: dict[str, Any] = {"id": column.title, "text": column.wording or column.title, "column": column.title}
    cells = [cell for cell in redact(column.cells) if cell not in column.missing and cell.lower() not in MISSING]
    seen = sorted({plain(cell): cell for cell in cells}.values(), key=lambda cell: (is_no_answer(cell), plain(cell)))
    labels = [label for label in column.labels if label not in column.missing]
    if len(labels) > 1 and set(seen) <= set(labels) and len(set(map(plain, labels))) == len(labels):
        return Question(**fields, options=labels, ordered=column.ordinal)
    if len(seen) < 2 or all(as_number(cell, ".") is not None or cell in labels for cell in seen):
        return None
    for mark in ";,":
        lists = [[part.strip() for part in cell.split(mark) if part.strip()] for cell in seen]
        options = sorted({plain(part): part for own in lists for part in own}.values())
        if len(options) <= MOST_OPTIONS and any(len(own) > 1 and set(own) <= set(seen) for own in lists):
            return Question(**fields, options=options, several=True)
    repeats = len(seen) <= MOST_OPTIONS and len(seen) <= len(cells) / 2
    return Question(**fields, options=seen if repeats else [])


def as_file(questions: Sequence[Question]) -> str:
    """The questions as YAML, one to a line, for `read_questions`."""
    lines = [json.dumps(question.model_dump(exclude_defaults=True), ensure_ascii=False) for question in questions]
    return "format: 1\nquestions:\n" + "".join(f"  - {line}\n" for line in lines)
