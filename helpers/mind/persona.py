"""Who an agent is."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from helpers.models import Template
from helpers.report.display import card

ROLE = Template("persona", "You are {who}. {traits}{backstory}")


@dataclass(frozen=True)
class Persona:
    name: str
    age: int | None = None
    gender: str = ""
    traits: tuple[str, ...] = ()
    backstory: str = ""

    @property
    def first_name(self) -> str:
        return self.name.split()[0]

    def role(self) -> str:
        """The words that put a model in this person's place."""
        who = ", ".join(filter(None, [self.name, self.gender, f"aged {self.age}" if self.age else ""]))
        traits = f"You are {', '.join(self.traits)}. " if self.traits else ""
        return ROLE(who=who, traits=traits, backstory=self.backstory).strip()

    def _repr_html_(self) -> str:
        note = ", ".join(filter(None, [str(self.age or ""), self.gender]))
        return card(self.name, " · ".join(self.traits), self.backstory, note=note)


def cast_table(cast: Sequence[Persona]) -> pd.DataFrame:
    rows = [(p.name, p.age, p.gender, ", ".join(p.traits), p.backstory) for p in cast]
    return pd.DataFrame(rows, columns=["name", "age", "gender", "traits", "backstory"]).astype({"age": "Int64"})
