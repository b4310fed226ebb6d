"""From a file of respondents to `People`: their personas, answers, weights and memories."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.errors import InputError
from helpers.files import inputs
from helpers.files.identifiers import redact
from helpers.files.tables import Header, Row, Table, full_name, header_name
from helpers.files.text import shipped_or_own, tell
from helpers.mind import Persona, read_cast
from helpers.mind.casts import FIELDS, cast_from
from helpers.settings import require
from helpers.survey import matching, roles, twin
from helpers.survey.asking import ANSWERED
from helpers.survey.exports import Column, Sheet, as_code, read_sheet
from helpers.survey.people import People, columns_of, picked
from helpers.survey.questions import Question, is_no_answer, plain, read_questions
from helpers.survey.transcripts import read_interviews


def read_people(
    path: str | Path | None,
    questions: Sequence[Question],
    demographics: Sequence[str] | None = None,
    *,
    weight: str | bool | None = None,
    known: Sequence[str] | str = (),
    codebook: str | Path | None = None,
    interviews: str | Path | None = None,
) -> People:
    """The respondents in a table or an export, in a cast of ours, or of "twin2k", which is downloaded on first use.

    A column named as a question's `id`, `text` or `column` holds people's answers. `demographics` and `weight` name
    columns, and by default are found by their titles. `known` names other answers that an agent may recall, or is
    "all". `interviews` is a transcript or a folder of them, each named after its person. They need no `path`.
    """
    known = [known] if isinstance(known, str) else list(map(str, known))
    transcripts = read_interviews(interviews) if interviews else {}
    if path is None:
        require(transcripts, "Give a file of people, or interviews.")
        people = from_cast([Persona(name, anonymous=True) for name in transcripts], (), questions)
    elif path == twin.NAME:
        sheet = twin.sheet([question.column or question.id for question in questions])
        people = from_sheet(
            sheet, questions, twin.DEMOGRAPHICS if demographics is None else demographics, weight, known
        )
        scores = {c.title: c.cells for c in sheet.columns if c.title in twin.SCORES.values()}
        untold = pd.DataFrame(scores, index=[f"Person {pid}" for pid in sheet.columns[0].cells])
        people = replace(people, untold=untold.drop(columns=people.demographics, errors="ignore"))
    elif (path := shipped_or_own(path, "casts")).is_dir():
        people = from_cast(read_cast(path), demographics, questions)
    else:
        sheet = read_sheet(path, codebook)
        if not any(map(sheet.find, twin_columns := {q.column for q in read_questions(twin.NAME)})):
            questions = [q.model_copy(update={"column": ""}) if q.column in twin_columns else q for q in questions]
        people = from_sheet(sheet, questions, demographics, weight, known)
        cells = list({cell for column in sheet.columns for cell in column.cells})
        if roles.IDENTIFIER in people.roles.values() or redact(cells) != cells:
            inputs.reading(path, "export" if sheet.export else "identifiers")  # only a copy without them may travel
        tell(path, how_it_was_read(people))
    names = {persona.name.casefold(): persona.name for persona in people.personas}
    for label, memories in transcripts.items():
        name = names.get(label.casefold()) or names.get(f"person {label}".casefold())
        if name is None:
            raise InputError(f"The interview {label!r} is nobody's. Call its file by its person's id or name.")
        people.known.setdefault(name, {}).update({f"turn {i}": text for i, text in enumerate(memories, 1)})
    return people


def from_cast(cast: list[Persona], demographics: Sequence[str] | None, questions: Sequence[Question]) -> People:
    """People who come with no answers."""
    asked = {full_name(name) for question in questions for name in (question.id, question.column)}
    blanks: dict[str, Any] = {name: blank for name, blank in {"age": None, "gender": ""}.items() if name in asked}
    cast = [replace(p, attributes=picked(p, p.attributes.keys() - asked), **blanks) for p in cast]
    people = People(cast, answers_table({}, pd.Series(dtype=float)), [], pd.Series(1.0, [p.name for p in cast]))
    table = people.table().replace("", None).dropna(axis=1, how="all")
    usual = [name for name in table if roles.demographic_in(Column(name, []))]
    return replace(people, demographics=usual if demographics is None else columns_of(table, demographics))


def from_sheet(
    sheet: Sheet,
    questions: Sequence[Question],
    demographics: Sequence[str] | None,
    weight: str | bool | None,
    known: Sequence[str],
) -> People:
    roles.refuse_a_row_of_units(sheet, questions)
    questions = [question for question in questions if not question.factors]
    columns = {question.id: matching.columns_for(sheet, question) for question in questions}
    taken = {column.title for own in columns.values() for column in own}
    role = roles.roles(sheet, taken, demographics, weight, known)
    given: dict[str, list[str | None]] = {}
    for question in questions:
        if columns[question.id]:
            given |= matching.answers_in(sheet, question, columns[question.id])
        else:
            matching.refuse_a_slip(sheet, question, taken)

    personas, shown = personas_in(sheet, role)
    if given or sheet.export:  # these are real people, so a name is only a label in tables
        personas = [replace(persona, anonymous=True) for persona in personas]
    weighed = next((column for column in sheet.columns if role[column.title] == roles.WEIGHT), None)
    weights = pd.Series(roles.read_weights(sheet, weighed) if weighed else 1.0, [p.name for p in personas])
    require(weights.any(), f"{sheet.path.name} gives everyone a weight of 0. Name another column in `weight`.")

    memories: dict[str, dict[str, str]] = {persona.name: {} for persona in personas}
    told = [(part.text, given[part.id], True) for q in questions if q.known and columns[q.id] for part in q.parts()]
    for column in (column for column in sheet.columns if role[column.title] == roles.KNOWN):
        told.append((column.wording or column.title, list(said(column)), bool(column.wording) or roles.asks(column)))
    for text, answers, is_a_question in told:
        for own, answer in zip(memories.values(), answers, strict=True):
            if answer:
                fact = f"{text.replace('_', ' ').capitalize()}: {answer}."
                own[text] = ANSWERED(question=text, answer=answer) if is_a_question else fact
    role |= {column.title: roles.KNOWN for q in questions if q.known for column in columns[q.id]}
    counted = [persona for persona in personas if weights[persona.name] > 0]
    in_order = {column.title: role[column.title] for column in sheet.columns}
    return People(counted, answers_table(given, weights), shown, weights[weights > 0], memories, in_order)


def said(column: Column) -> list[str]:
    """The cells as a prompt may show them."""
    return ["" if cell in column.missing else cell for cell in redact(column.cells)]


def personas_in(sheet: Sheet, role: dict[str, str]) -> tuple[list[Persona], list[str]]:
    """A persona for each row, and the names of their demographics."""
    cells = labels_in([column for column in sheet.columns if role[column.title] == roles.NAME])
    titles, shown = {name: name for name in cells}, []
    for column in sheet.columns:
        if role[column.title] not in (roles.DEMOGRAPHIC, roles.PROFILE):
            continue
        kind, title = roles.demographic_in(column), column.title
        if kind in ("age", "gender") and kind not in cells:
            title = kind
        elif column.wording or roles.asks(column):
            title = kind if kind and full_name(kind) not in cells else column.wording or title
        name = header_name(title) if header_name(title) not in cells else full_name(title)
        cells[name], titles[name] = one_spelling(said(column)) if kind else said(column), title
        shown += [full_name(title)] if role[column.title] == roles.DEMOGRAPHIC else []
    header = Header(sheet.path, sheet.separator, 0, list(cells), list(titles.values()))
    rows = [
        Row(sheet.path.name, line, {name: values[i] for name, values in cells.items()}, sheet.separator == ",")
        for i, line in enumerate(sheet.lines)
    ]
    return cast_from(Table(header, rows)), shown


def one_spelling(cells: list[str]) -> list[str]:
    """So that "Female", "FEMALE" and "female." are one group, and "Prefer not to say" is none."""
    keys = {cell: plain(cell).rstrip(".") for cell, _ in Counter(cells).most_common()}
    usual = {key: "" if is_no_answer(cell) else cell for cell, key in reversed(keys.items())}
    return [usual[keys[cell]] for cell in cells]


def labels_in(columns: list[Column]) -> dict[str, list[str]]:
    """People's whole names, with a number after a repeated one. Or else their ids, if each has their own."""
    parts = [next((c for c in columns if c.names[0] in FIELDS[part]), None) for part in ("name", "surname")]
    if not any(column and any(column.cells) for column in parts):
        ids = [[as_code(c) if c.endswith(".0") else c for c in said(column)] for column in columns]
        return next(({"id": own} for own in ids if all(own) and len(set(own)) == len(own)), {})
    names, seen = [], Counter[str]()
    for first, *last in zip(*(said(column) for column in parts if column), strict=True):
        name = " ".join([first, *(word for word in last if not f" {first}".endswith(f" {word}"))]).strip()
        seen[name.casefold()] += 1
        names.append(f"{name} {seen[name.casefold()]}" if name and seen[name.casefold()] > 1 else name)
    return {"name": names}


def answers_table(given: dict[str, list[str | None]], weights: pd.Series) -> pd.DataFrame:
    rows = [
        (name, question, answers[i], 1.0, weight)
        for i, (name, weight) in enumerate(weights.items())
        for question, answers in given.items()
        if answers[i] is not None and weight > 0
    ]
    table = pd.DataFrame(rows, columns=["agent", "question", "option", "probability", "weight"])
    return table.astype({"probability": float, "weight": float})


def how_it_was_read(people: People) -> str:
    def listed(titles: Sequence[str]) -> str:
        return ", ".join(redact(titles[:12])) + (f" and {len(titles) - 12} more" if len(titles) > 12 else "")

    answered = listed(people.answers["question"].unique().tolist()) or "no question"
    lines = [
        f"{len(people):,} people, with answers to {answered}. Demographics: {listed(people.demographics) or 'none'}."
    ]
    labels = {roles.WEIGHT: "Weight", roles.IDENTIFIER: "Identifiers, left out", roles.PROFILE: "In the full profile"}
    for role, label in (labels | {roles.KNOWN: "Answers to recall", roles.UNUSED: "Not used"}).items():
        if titles := [title for title, own in people.roles.items() if own == role]:
            lines.append(f"{label}: {listed(titles)}.")
    return "\n  ".join(lines)
