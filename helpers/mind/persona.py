"""Who an agent is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from helpers.models import Template
from helpers.report.display import card

RESERVED = ("no persona", "random walk", "self-avoiding walk", "moderator")  # the names of controls
ROLE = Template("persona", "You are {who}. {traits}{backstory}")


@dataclass(frozen=True, init=False)
class Persona:
    """A person for a model to play. Any further keyword is an attribute, which reaches the prompt and the results.

        Persona("Ada Vik", 40, backstory="Ada keeps bees.", party="Green")
        Persona(age="65+", gender="man", income="under $30,000")

    `age` is in years, or a band. The name of an `anonymous` persona is only its label in tables.
    """

    name: str = ""
    age: int | str | None = None
    gender: str = ""
    traits: tuple[str, ...] = ()
    backstory: str = ""
    attributes: Mapping[str, Any] = field(default_factory=dict, hash=False)
    anonymous: bool = False

    def __init__(
        self,
        name: str = "",
        age: int | str | None = None,
        gender: str = "",
        traits: Sequence[str] = (),
        backstory: str = "",
        attributes: Mapping[str, Any] | None = None,
        anonymous: bool = False,
        **further: Any,
    ) -> None:
        traits = (traits,) if isinstance(traits, str) and traits else tuple(traits)
        # Frozen, so that a persona can be a key, and so set through its dictionary.
        vars(self).update(name=name, age=age, gender=gender, traits=traits, backstory=backstory)
        vars(self).update(attributes={**(attributes or {}), **further}, anonymous=anonymous or not name)

    @property
    def first_name(self) -> str:
        """What others call this person."""
        return self.name if self.anonymous else self.name.split()[0]

    def role(self) -> str:
        """The words that put a model in this person's place. Empty if nothing is known of them."""
        facts = [self.gender, f"aged {self.age}" if self.age else ""]
        traits = f"You are {', '.join(self.traits)}. " if self.traits else ""
        story = " ".join(filter(None, [self.backstory, *self.described()]))
        if self.name == NOBODY.name or (self.anonymous and not any([*facts, traits, story])):
            return ""
        who = ", ".join(filter(None, ["a person" if self.anonymous else self.name, *facts]))
        return ROLE(who=who, traits=traits, backstory=story).strip()

    def described(self) -> list[str]:
        """A short sentence for each attribute that has a value."""
        values = {name.replace("_", " ").capitalize(): in_words(value) for name, value in self.attributes.items()}
        return [f"{name}: {value}." for name, value in values.items() if value]

    def _repr_html_(self) -> str:
        note = ", ".join(filter(None, [str(self.age or ""), self.gender]))
        return card(self.name, " · ".join(self.traits), self.backstory, " ".join(self.described()), note=note)


NOBODY = Persona("no persona")  # the control: the model, asked as nobody in particular


def in_words(value: Any) -> str:
    """An attribute's value on one line, with no brackets or quotes of Python's."""
    if isinstance(value, Mapping):
        return ", ".join(f"{str(name).replace('_', ' ')} {in_words(part)}" for name, part in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(in_words, value))
    return "" if pd.isna(value) else " ".join(str(value).split())


def with_attributes(table: pd.DataFrame, personas: Sequence[Persona]) -> pd.DataFrame:
    """The table with a column for each attribute, given a persona for each row. A taken name becomes `persona_NAME`."""
    names = dict.fromkeys(name for persona in personas for name in persona.attributes)
    columns = {f"persona_{n}" if n in table else n: [p.attributes.get(n) for p in personas] for n in names}
    return pd.concat([table, pd.DataFrame(columns, index=table.index)], axis=1)


def cast_table(cast: Sequence[Persona]) -> pd.DataFrame:
    """A row for each persona, which `read_cast` reads back once it is saved."""
    rows = [(p.name, p.age, p.gender, ", ".join(p.traits), p.backstory) for p in cast]
    table = pd.DataFrame(rows, columns=["name", "age", "gender", "traits", "backstory"])
    banded = any(isinstance(persona.age, str) for persona in cast)
    if any(persona.anonymous for persona in cast):
        table["anonymous"] = [persona.anonymous for persona in cast]
    table = with_attributes(table if banded else table.astype({"age": "Int64"}), cast)
    for name in table.columns[table.dtypes == "object"]:
        table[name] = [in_words(value) if isinstance(value, Mapping | list | tuple) else value for value in table[name]]
    return table
