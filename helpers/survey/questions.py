"""A survey's questions, and the file that lists them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from matplotlib.ticker import MaxNLocator
from pydantic import AliasChoices, Field, field_validator, model_validator

from helpers.files.forms import Form, read_form
from helpers.files.text import shipped_or_own
from helpers.report.display import card


class Question(Form):
    """A choice among `options`, a scale if those are `ordered`, a number from `low` to `high`, or else free text.

        Question(id="tax", text="Should fuel cost more?", options=["no", "perhaps", "yes"], ordered=True)
        Question(id="rent", text="What rent would be fair, in euros?", low=200, high=3000)

    Two questions that name one `experiment` are its arms. `column` holds people's own answers, if it is not
    called as the `id` is. `mean` is people's published mean, for when their answers are not at hand.
    """

    id: str = Field(min_length=1)
    text: str = Field(min_length=1)
    options: list[str] = Field(default_factory=list)
    ordered: bool = False
    low: float | None = Field(default=None, validation_alias=AliasChoices("low", "min"))
    high: float | None = Field(default=None, validation_alias=AliasChoices("high", "max"))
    experiment: str = ""
    column: str = ""
    mean: float | None = None

    @field_validator("options", mode="before")
    @classmethod
    def _flags_as_words(cls, options: Any) -> Any:
        return [str(o).lower() if isinstance(o, bool) else o for o in options] if isinstance(options, list) else options

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if (self.low, self.high) != (None, None):
            if self.options or self.low is None or self.high is None or self.low >= self.high:
                raise ValueError(f"{self.id} asks for a number, so give it a `low` below its `high`, and no options")
        elif self.options or self.ordered:
            distinct = {option.casefold() for option in self.options if option}
            if len(distinct) < max(2, len(self.options)):
                raise ValueError(f"{self.id} needs two or more options, none empty or repeated")
        if self.experiment and not self.has_mean:
            raise ValueError(f"{self.id} is an experiment's arm, so make it a scale, a number or a choice of two")
        return self

    @property
    def kind(self) -> Literal["choice", "scale", "number", "text"]:
        """Which of the four kinds it is."""
        if self.options:
            return "scale" if self.ordered else "choice"
        return "text" if self.low is None else "number"

    @property
    def has_mean(self) -> bool:
        """Whether its answers lie on a line."""
        return self.kind in ("scale", "number") or len(self.options) == 2

    @property
    def ends(self) -> tuple[float, float]:
        """The least and the greatest `value` of an answer."""
        return (1, len(self.options)) if self.low is None or self.high is None else (self.low, self.high)

    @property
    def in_digits(self) -> bool:
        """Whether it asks for a whole number within 0 to 100, so that each has a chance of its own."""
        low, high = self.ends
        return self.kind == "number" and 0 <= low < high - 1 < 100 and not (low % 1 or high % 1)

    def offered(self) -> list[str]:
        """The answers that an agent can give. A wide or fine range of numbers is offered as a dozen round ones."""
        if self.kind != "number":
            return self.options
        low, high = self.ends
        if self.in_digits:
            return [str(number) for number in range(int(low), int(high) + 1)]
        ticks = np.round(MaxNLocator(10, steps=[1, 2, 5, 10]).tick_values(low, high), 12) + 0.0  # never "-0"
        return [f"{number:.15g}" for number in (low, *ticks[(low < ticks) & (ticks < high)], high)]

    def value(self, option: str) -> float:
        """The number itself, or an option's place in the list, from 1."""
        return float(option) if self.kind == "number" else self.options.index(option) + 1

    def _repr_html_(self) -> str:
        answers = "from {:.15g} to {:.15g}".format(*self.ends) if self.kind == "number" else " · ".join(self.options)
        return card(self.id, self.text, answers, note=self.kind)


class Questionnaire(Form):
    format: int = 1
    name: str = ""
    questions: list[Question] = Field(min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _a_bare_list(cls, data: Any) -> Any:
        return {"questions": data} if isinstance(data, list) else data

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if problem := misfit(self.questions):
            raise ValueError(problem)
        return self


def read_questions(path: str | Path) -> list[Question]:
    """The questions of a JSON or YAML file, or of one of ours: `read_questions("twin2k")`."""
    return read_form(shipped_or_own(path, "surveys"), Questionnaire).questions


def experiments(questions: Sequence[Question]) -> dict[str, list[Question]]:
    """Each experiment's arms. Its effect is the second's mean less the first's."""
    arms = defaultdict(list)
    for question in questions:
        if question.experiment:
            arms[question.experiment].append(question)
    return dict(arms)


def misfit(questions: Sequence[Question]) -> str:
    """Why these questions cannot make one survey, or nothing."""
    for name, count in Counter(question.id for question in questions).items():
        if count > 1:
            return f"two questions have the id {name!r}. Give each its own"
    for name, arms in experiments(questions).items():
        if len(arms) != 2 or arms[0].ends != arms[1].ends:
            return f"the experiment {name!r} needs two questions with answers of the same range"
    return ""
