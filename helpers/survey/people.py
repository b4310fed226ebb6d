"""Real respondents: who they are, kept apart from what they answered."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.chance import dice
from helpers.errors import InputError
from helpers.files.identifiers import redact
from helpers.files.tables import Header, Row, Table, full_name, header_name
from helpers.files.text import shipped_or_own, tell
from helpers.mind import Persona, read_cast
from helpers.mind.casts import FIELDS, cast_from
from helpers.mind.persona import cast_table
from helpers.settings import require
from helpers.survey import matching, roles, twin
from helpers.survey.asking import ANSWERED
from helpers.survey.exports import Column, Sheet, as_code, read_sheet
from helpers.survey.questions import Question, is_no_answer, plain, read_questions
from helpers.survey.transcripts import read_interviews
from helpers.survey.weights import Shares, by_shares, checked, rake

CONDITIONS = ("no persona", "demographics", "full profile")
STATED = 8  # attributes beyond the demographics. More would drown what matters, so they are recalled instead


@dataclass(frozen=True)
class People:
    """Respondents, as `read_people` gives them. No persona or memory holds an answer to a question that is asked.

    `answers` has a row for each answer given: `agent`, `question`, `option`, a `probability` of 1, and `weight`.
    `demographics` names the columns of `table()` that the condition of that name shows. `known` has each person's
    other answers in words, by what they are about. `roles` says how each column of the file was read.
    """

    personas: list[Persona]
    answers: pd.DataFrame
    demographics: list[str]
    weights: pd.Series
    known: dict[str, dict[str, str]] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.personas)

    def sample(self, count: int | None, seed: int = 0, shares: Shares | None = None) -> "People":
        """So many, drawn at random, or all. A larger sample begins with the smaller one, and reuses its calls.

            people.sample(100, shares={"party": {"Democrat": 0.5, "Republican": 0.5}})

        With `shares` they are drawn as near to those as whole people can be, and their weights make up the rest.
        """
        names, weights = [persona.name for persona in self.personas], self.weights
        if shares is not None:
            shares = dict(zip(columns_of(self.table(), list(checked(shares))), shares.values(), strict=True))
            kinds = self.table()[list(shares)].astype(object).map(lambda value: "" if pd.isna(value) else str(value))
            if count is not None and count < len(self):
                weights = pd.Series(1.0, by_shares(kinds, weights, shares, count, seed))
            weights = rake(kinds.loc[weights.index], weights, shares)
            names = list(weights.index)
        elif count is not None:
            names = sorted(names, key=lambda name: dice(seed, "sample", name).random())[:count]
        return self._only(names, weights)

    def first(self, count: int) -> "People":
        """The first so many."""
        return self._only([persona.name for persona in self.personas[:count]], self.weights)

    def _only(self, names: list[str], weights: pd.Series) -> "People":
        personas = {persona.name: persona for persona in self.personas}
        answers = self.answers[self.answers["agent"].isin(names)]
        answers = answers.assign(weight=answers["agent"].map(weights).astype(float))
        return replace(self, personas=[personas[name] for name in names], answers=answers, weights=weights[names])

    def cast(self, condition: str) -> list[Persona]:
        """The personas, knowing as much of themselves as one of the `CONDITIONS` allows. See also `memories`."""
        require(condition in CONDITIONS, f"There is no condition {condition!r}. Use {', '.join(CONDITIONS)}.")
        if condition == "full profile":
            recalled = self._recalled()
            return [replace(p, attributes=picked(p, p.attributes.keys() - recalled)) for p in self.personas]
        shown = self.demographics if condition == "demographics" else []
        return [
            Persona(
                persona.name,
                persona.age if "age" in shown else None,
                persona.gender if "gender" in shown else "",
                attributes=picked(persona, shown),
                anonymous=True,
            )
            for persona in self.personas
        ]

    def memories(self, condition: str) -> dict[str, list[str]]:
        """What each may recall. Only a full profile has any: other answers, an interview, and a long list of facts."""
        if condition != "full profile":
            return {}
        recalled = self._recalled()
        return {
            p.name: [*Persona(attributes=picked(p, recalled)).described(), *self.known.get(p.name, {}).values()]
            for p in self.personas
        }

    def _recalled(self) -> set[str]:
        further = {name for persona in self.personas for name in persona.attributes} - set(self.demographics)
        return further if len(further) > STATED else set()

    def typical(self) -> "People":
        """One made-up respondent with the commonest value of everything, to show a prompt that is nobody's."""
        facts = [
            {"age": p.age, "gender": p.gender, "traits": p.traits, "backstory": p.backstory} for p in self.personas
        ]
        attributes = commonest([p.attributes for p in self.personas])
        persona = Persona("Typical", **commonest(facts), attributes=attributes, anonymous=True)
        known = commonest([self.known.get(p.name, {}) for p in self.personas])
        return People([persona], self.answers[:0], self.demographics, pd.Series({"Typical": 1.0}), {"Typical": known})

    def table(self) -> pd.DataFrame:
        """Everyone's age, gender and attributes, by `agent`."""
        table = cast_table(self.personas).drop(columns=["traits", "backstory", "anonymous"], errors="ignore")
        return table.set_index("name").rename_axis("agent")

    def groups(self, column: str | None = None) -> pd.Series:
        """Each person's group: by a column, or by the demographic with a few values, politics first. May be empty."""
        table = self.table().replace("", None)
        if column is None:
            few = [name for name in self.demographics if name in table and 2 <= table[name].nunique() <= 6]
            column = min(few, key=lambda name: not re.search("party|politic", name), default=None)
            return pd.Series(dtype=str) if column is None else table[column].dropna().astype(str)
        return table[columns_of(table, [column])[0]].dropna().astype(str)


def picked(persona: Persona, names: Any) -> dict[str, Any]:
    return {name: value for name, value in persona.attributes.items() if name in names}


def commonest(records: Sequence[Any]) -> dict[str, Any]:
    values: dict[str, dict[str, list[Any]]] = {}
    for record in records:
        for name, value in record.items():
            values.setdefault(name, {}).setdefault(str(value), []).append(value)
    return {name: max(alike.values(), key=len)[0] for name, alike in values.items()}


def columns_of(table: pd.DataFrame, titles: Sequence[str]) -> list[str]:
    """The table's names for the columns that a user typed."""
    for title in titles:
        require(full_name(title) in table, f"The people have no attribute {title!r}. They have {', '.join(table)}.")
    return [full_name(title) for title in titles]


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
    elif (path := shipped_or_own(path, "casts")).is_dir():
        people = from_cast(read_cast(path), demographics, questions)
    else:
        sheet = read_sheet(path, codebook)
        if not any(map(sheet.find, twin_columns := {q.column for q in read_questions(twin.NAME)})):
            questions = [q.model_copy(update={"column": ""}) if q.column in twin_columns else q for q in questions]
        people = from_sheet(sheet, questions, demographics, weight, known)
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
