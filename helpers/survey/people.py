"""Real respondents: who they are, kept apart from what they answered."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.chance import dice
from helpers.errors import InputError
from helpers.files.tables import full_name
from helpers.files.text import shipped_or_own, tell
from helpers.mind import Persona, read_cast
from helpers.mind.persona import cast_table
from helpers.settings import require
from helpers.survey import twin
from helpers.survey.questions import Question

CONDITIONS = ("no persona", "demographics", "full profile")
COUNTED = r"income|educ|household|child|party|ideolog|politic|relig|region|race|employ|marital"
SHORT = 80  # characters; a longer text is no demographic


@dataclass(frozen=True)
class People:
    """Respondents, as `read_people` gives them. No persona holds an answer to the survey.

    `answers` has a row for each answer given: `agent`, `question`, `option`, and a `probability` of 1.
    `demographics` names the columns of `table()` that the condition of that name shows.
    """

    personas: list[Persona]
    answers: pd.DataFrame
    demographics: list[str]

    def __len__(self) -> int:
        return len(self.personas)

    def sample(self, count: int | None, seed: int = 0) -> "People":
        """So many, drawn at random, or all. A larger sample begins with the smaller one, and reuses its calls."""
        drawn = self.personas
        if count is not None:
            drawn = sorted(drawn, key=lambda persona: dice(seed, "sample", persona.name).random())[:count]
        return replace(self, personas=drawn, answers=self.answers[self.answers["agent"].isin([p.name for p in drawn])])

    def cast(self, condition: str) -> list[Persona]:
        """The personas, knowing as much of themselves as one of the `CONDITIONS` allows."""
        require(condition in CONDITIONS, f"There is no condition {condition!r}. Use {', '.join(CONDITIONS)}.")
        if condition == "full profile":
            return self.personas
        shown = self.demographics if condition == "demographics" else []
        return [
            Persona(
                persona.name,
                persona.age if "age" in shown else None,
                persona.gender if "gender" in shown else "",
                attributes={name: value for name, value in persona.attributes.items() if name in shown},
                anonymous=True,
            )
            for persona in self.personas
        ]

    def table(self) -> pd.DataFrame:
        """Everyone's age, gender and attributes, by `agent`."""
        table = cast_table(self.personas).drop(columns=["traits", "backstory", "anonymous"], errors="ignore")
        return table.set_index("name").rename_axis("agent")

    def groups(self, column: str | None = None) -> pd.Series:
        """Each person's group: by a column, or by the demographic with a few values, politics first. May be empty."""
        table = self.table().replace("", None)
        if column is None:
            few = [name for name in self.demographics if 2 <= table[name].nunique() <= 6]
            column = min(few, key=lambda name: not re.search("party|politic", name), default=None)
            return pd.Series(dtype=str) if column is None else table[column].dropna().astype(str)
        return table[columns_of(table, [column])[0]].dropna().astype(str)


def read_people(path: str | Path, questions: Sequence[Question], demographics: Sequence[str] | None = None) -> People:
    """The respondents in a table, in a cast of ours, or of "twin2k", which is downloaded on first use.

    A column named as a question's `id` or `column` holds people's answers: an option, or its number from 1.
    `demographics` names columns. By default it is age, gender, every short text, and figures such as income.
    """
    columns = {question.id: full_name(question.column or question.id) for question in questions}
    if path == twin.NAME:
        cast = twin.respondents(list(columns.values()))
        demographics = twin.DEMOGRAPHICS if demographics is None else demographics
    else:
        cast = read_cast(shipped_or_own(path, "casts"))
    rows = [
        (persona.name, question.id, as_option(persona.attributes[columns[question.id]], question, persona.name), 1.0)
        for persona in cast
        for question in questions
        if columns[question.id] in persona.attributes
    ]
    answers = pd.DataFrame(rows, columns=["agent", "question", "option", "probability"]).astype({"probability": float})
    hidden = set(columns.values())
    personas = [replace(p, attributes={k: v for k, v in p.attributes.items() if k not in hidden}) for p in cast]
    table = People(personas, answers, []).table().replace("", None).dropna(axis=1, how="all")
    shown = [n for n in table if is_demographic(table[n])] if demographics is None else columns_of(table, demographics)
    if path != twin.NAME:
        answered = ", ".join(answers["question"].unique()) or "no question"
        tell(shipped_or_own(path, "casts"), f"answers to {answered}. Demographics: {', '.join(shown) or 'none'}.")
    return People(personas, answers, shown)


def is_demographic(column: pd.Series) -> bool:
    if column.name == "age" or re.search(COUNTED, str(column.name)):
        return True
    return bool(not pd.api.types.is_numeric_dtype(column) and column.dropna().astype(str).str.len().max() <= SHORT)


def columns_of(table: pd.DataFrame, titles: Sequence[str]) -> list[str]:
    """The table's names for the columns that a user typed."""
    for title in titles:
        require(full_name(title) in table, f"The people have no attribute {title!r}. They have {', '.join(table)}.")
    return [full_name(title) for title in titles]


def as_option(cell: Any, question: Question, who: str) -> str:
    """A person's answer as an agent would give it. An option's own words come before its number."""
    text = f"{cell:.15g}" if isinstance(cell, float) else " ".join(str(cell).split())
    if question.kind == "text":
        return text
    for option in question.options:
        if text.casefold() == option.casefold():
            return option
    low, high = question.ends
    numbered = question.kind == "number" or not all(re.fullmatch(r"-?\d+", option) for option in question.options)
    if numbered and re.fullmatch(r"-?\d+(\.\d+)?", text) and low <= float(text) <= high:
        if question.kind == "number":
            return f"{float(text):.15g}"
        if float(text).is_integer():
            return question.options[int(float(text)) - 1]
    allowed = [f"one of {'; '.join(question.options)}"] if question.options else []
    allowed += [f"a number from {low:.15g} to {high:.15g}"] if numbered else []
    raise InputError(f"{who} answered {text!r} to {question.id}. Give {', or '.join(allowed)}, or leave it empty.")
