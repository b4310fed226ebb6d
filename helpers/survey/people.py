"""Real respondents: who they are, kept apart from what they answered."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from helpers.chance import dice
from helpers.files.tables import full_name
from helpers.mind import Persona
from helpers.mind.persona import cast_table
from helpers.settings import require
from helpers.survey.weights import Shares, by_shares, checked, rake

CONDITIONS = ("no persona", "demographics", "full profile")
STATED = 8  # attributes beyond the demographics. More would drown what matters, so they are recalled instead


@dataclass(frozen=True)
class People:
    """Respondents, as `read_people` gives them. No persona or memory holds an answer to a question that is asked.

    `answers` has a row for each answer given: `agent`, `question`, `option`, a `probability` of 1, and `weight`.
    `demographics` names the columns of `table()` that the condition of that name shows. `known` has each person's
    other answers in words, by what they are about. `roles` says how each column of the file was read.
    `untold` has further attributes by `agent`, for splitting results, which are in no persona.
    """

    personas: list[Persona]
    answers: pd.DataFrame
    demographics: list[str]
    weights: pd.Series
    known: dict[str, dict[str, str]] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)
    untold: pd.DataFrame = field(default_factory=pd.DataFrame)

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
