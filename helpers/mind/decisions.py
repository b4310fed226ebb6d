"""The one record of a decision: who was asked what, what came to mind, the chances and the draw."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

import pandas as pd

from helpers.mind.memory import Hit, When
from helpers.models import Choice, Prompt
from helpers.report.display import card, table_html


@dataclass(frozen=True)
class Decision:
    """`chances` are the model's own, and `drawn_by` is what `sharpness` made of them for the draw.

    `asked` holds the question about each option. After `decide` that is one question, the same for all. After
    `weigh` each option has a question of its own, and its chance is that of a yes.
    """

    agent: str
    model: str
    at: When
    kind: str
    answer: str
    chances: Mapping[str, float]
    sharpness: float
    drawn_by: Mapping[str, float]
    asked: Mapping[str, Choice]

    @property
    def prompt(self) -> Prompt:
        """What was asked about the answer."""
        return self.asked[self.answer].prompt

    @property
    def recalled(self) -> tuple[Hit, ...]:
        """The memories in that prompt."""
        return self.asked[self.answer].recalled

    @property
    def one_by_one(self) -> bool:
        """Whether each option had a question of its own."""
        return any(set(choice) != set(self.asked) for choice in self.asked.values())

    @property
    def share(self) -> float:
        """How much of the model's chance the offered answers held, or NaN where the model does not show it."""
        return fmean(math.nan if choice.share is None else choice.share for choice in self.asked.values())

    def _repr_html_(self) -> str:
        chances = ", ".join(f"{option} {chance:.0%}" for option, chance in self.drawn_by.items())
        return card(f"{self.agent}: {self.answer}", self.prompt.text, note=chances)


class Decisions(list[Decision]):
    """Decisions in the order in which they were made, as `group.decide` gives them and `study.decisions` keeps them."""

    def table(self) -> pd.DataFrame:
        """A row for each decision. `chance` is the model's own of the answer, and `drawn_by` the one in the draw."""
        rows = []
        for d in self:
            figures = [round(figure, 6) for figure in (d.chances[d.answer], d.drawn_by[d.answer], d.share)]
            recalled = "\n".join(hit.memory.text for hit in d.recalled)
            rows.append([d.agent, d.model, d.at, d.kind, d.answer, *figures, d.prompt.text, recalled])
        columns = ["agent", "model", "at", "kind", "answer", "chance", "drawn_by", "share", "prompt", "recalled"]
        return pd.DataFrame(rows, columns=columns)

    def _repr_html_(self) -> str:
        return table_html(self.table().drop(columns=["prompt", "recalled"]))
