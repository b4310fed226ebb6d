"""What a regression makes of the same demographics, having seen other people's answers."""

from collections.abc import Sequence

import pandas as pd

from helpers.report.regression import held_out
from helpers.survey.people import People
from helpers.survey.questions import Question, in_parts

FEWEST = 10  # answers to a question, to fit it


def regression(
    people: People, questions: Sequence[Question], seed: int = 0, inputs: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Each respondent's chance of each answer, by a ridge regression that was fitted to the others, in ten folds.

    It is given the demographics, and any further `inputs` by agent. The table has the columns of `people.answers`,
    and rows only where a person did answer.
    """
    facts = people.table().reindex(columns=people.demographics)
    features = as_features(facts if inputs is None else facts.join(inputs.add_prefix("input ")))
    answers = {name: rows.set_index("agent")["option"] for name, rows in people.answers.groupby("question")}
    parts = [people.answers[:0]]
    for question in in_parts(questions):
        if question.kind != "text" and len(answers.get(question.id, ())) >= FEWEST:
            chances = held_out(features, pd.get_dummies(answers[question.id]), seed).clip(lower=0)
            chances = chances.div(chances.sum(axis=1), axis=0).round(6).rename_axis(columns="option")
            parts.append(chances.stack().reset_index(name="probability").assign(question=question.id))
    table = pd.concat(parts, ignore_index=True)
    return table.assign(weight=table["agent"].map(people.weights).astype(float))


def as_features(table: pd.DataFrame) -> pd.DataFrame:
    """A column for each value that two people share, and for each figure one with the spread of such a column."""
    columns = [pd.Series(0.0, table.index)]
    for _, values in table.dropna(axis=1, how="all").items():
        if pd.api.types.is_numeric_dtype(values):
            figures = values.astype(float)
            columns.append(((figures - figures.mean()) / figures.std() / 2).fillna(0))
        else:
            marks = pd.get_dummies(values, dtype=float)
            columns += [marks[value] for value in marks if marks[value].sum() > 1]
    return pd.concat(columns, axis=1, ignore_index=True)
