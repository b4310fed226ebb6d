"""A survey's questions, and the file that lists them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from matplotlib.ticker import MaxNLocator
from pydantic import AliasChoices, Field, field_validator, model_validator

from helpers.files.forms import Form, read_form
from helpers.files.grids import clean
from helpers.files.text import shipped_or_own
from helpers.report.display import card

NO_ANSWER = re.compile(
    r"(i )?((do not|don't|dont|can't|cannot) (know|say|tell|choose|remember)|prefer not to \w+|(would )?rather not say)"
    r"|dk|n/?a|not applicable|inapplicable|(does not|doesn't) apply|no (answer|opinion)|not (sure|asked)|unsure"
    r"|refused|refusal|declined?( to \w+)?|skipped|missing"
)


def plain(text: str) -> str:
    """A text less what differs between two typings of it: capitals, spaces, and the shapes of quotes and dashes."""
    return " ".join(
        unicodedata.normalize("NFKC", text).casefold().translate(str.maketrans("’‘`´“”–—−", "''''\"\"---")).split()
    )


@lru_cache(4096)
def is_no_answer(text: str) -> bool:
    """Whether these are words such as "Don't know", "(9) Refused" or "Not sure / no opinion"."""
    words = plain(text).strip("0123456789-=.:() ")
    return all(NO_ANSWER.fullmatch(part) for part in re.split(r" ?[,;/] ?(?=..)| or ", words))


class Question(Form):
    """A choice among `options`, a scale if those are `ordered`, a number from `low` to `high`, or else free text.

        Question(id="tax", text="Should fuel cost more?", options=["no", "perhaps", "yes"], ordered=True)
        Question(id="rent", text="What rent would be fair, in euros?", low=200, high=3000)

    docs/surveys.md has an example of each further field.
    """

    id: str = Field(min_length=1)
    text: str = Field(min_length=1)
    options: list[str] = Field(default_factory=list)
    ordered: bool = False
    low: float | None = Field(default=None, validation_alias=AliasChoices("low", "min"))
    high: float | None = Field(default=None, validation_alias=AliasChoices("high", "max"))
    off_scale: list[str] | None = None  # options with no place on the scale; None is "Don't know" and its like
    rows: list[str] = Field(default_factory=list)  # make it a grid, with these options for each row
    several: bool = False  # any number of the options may be ticked
    follows: str = ""  # the id of an earlier question, whose answer is remembered
    only_if: list[str] = Field(default_factory=list)  # the answers to that question which lead to this one
    experiment: str = ""  # questions that name the same one are its arms
    factors: dict[str, list[str]] = Field(default_factory=dict)  # make it a vignette, with a {place} for each
    pairs: bool = False  # make it a choice between two profiles of the factors
    each: int | None = Field(default=None, ge=1)  # vignettes or pairs for an agent
    column: str = ""  # holds people's own answers, if it is not called as the id is
    columns: list[str] = Field(default_factory=list)  # the same, for each row of a grid or option to tick
    known: bool = False  # it is not asked: a person's own answer is part of their full profile
    mean: float | None = None  # people's published mean, for when their answers are not at hand

    @field_validator("text")
    @classmethod
    def _tidied(cls, text: str) -> str:
        return clean(text)

    @field_validator("options", "only_if", mode="before")
    @classmethod
    def _flags_as_words(cls, options: Any) -> Any:
        return [str(o).lower() if isinstance(o, bool) else o for o in options] if isinstance(options, list) else options

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if problem := self._fault() or self._fault_of_design():
            raise ValueError(f"{self.id} {problem}")
        return self

    def _fault(self) -> str:
        if (self.low, self.high) != (None, None):
            if self.options or self.low is None or self.high is None or self.low >= self.high:
                return "asks for a number, so give it a `low` below its `high`, and no options"
        elif self.options or self.ordered or self.several:
            if len({plain(option) for option in self.options if option}) < max(2, len(self.options)):
                return "needs two or more options, none empty or repeated"
            if self.ordered and len(self.scale) < 2:
                return "needs two or more options that are on its scale"
        if self.off_scale and not (self.ordered and set(self.off_scale) <= set(self.options)):
            return "has `off_scale`, so make it `ordered`, and list those answers among its options too"
        if self.several and (self.ordered or self.rows):
            return "lets `several` be ticked, so it cannot be `ordered` or have `rows`"
        if self.columns and len(self.columns) != len(self.options if self.several else self.rows):
            return "needs as many `columns` as it has rows, or options to tick"
        if self.only_if and not self.follows:
            return "has `only_if`, so name the question that it `follows`"
        return ""

    def _fault_of_design(self) -> str:
        if (self.experiment or self.factors) and (self.rows or self.several or self.follows or self.known):
            return "is part of an experiment, so it cannot have `rows`, `several`, `follows` or `known`"
        if (self.experiment or (self.factors and not self.pairs)) and not self.has_mean:
            return "is part of an experiment, so make it a scale, a number or a choice of two"
        if (self.pairs or self.each) and not self.factors:
            return "has `pairs` or `each`, so give it `factors`"
        if self.factors and (self.experiment or (self.pairs and self.kind != "text")):
            return "has `factors`, so leave out `experiment`, and for pairs the answers too"
        for factor, levels in self.factors.items():
            if len(set(levels)) < max(2, len(levels)):
                return f"needs two or more levels of {factor!r}, none repeated"
            if factor in ("question", "agent", "task", "answer"):
                return f"has a factor called {factor!r}, as a column of its results is. Rename it"
            if not self.pairs and f"{{{factor}}}" not in self.text:
                return f"needs {{{factor}}} in its text, where that factor's level goes"
        if self.factors and (stray := set(re.findall(r"\{(\w+)\}", self.text)) - set(self.factors)):
            return f"has {{{min(stray)}}} in its text, and no such factor"
        return ""

    @property
    def kind(self) -> Literal["choice", "scale", "number", "text"]:
        """Which of the four kinds it is."""
        if self.options:
            return "scale" if self.ordered else "choice"
        return "text" if self.low is None else "number"

    @property
    def scale(self) -> list[str]:
        """The options, less those off the scale. "Not sure" in the middle of a scale is a point of it."""
        if self.off_scale is not None or not self.ordered:
            return [option for option in self.options if option not in (self.off_scale or ())]
        on = [i for i, option in enumerate(self.options) if not is_no_answer(option)]
        return self.options[on[0] : on[-1] + 1] if on else []

    @property
    def has_mean(self) -> bool:
        """Whether its answers lie on a line."""
        return self.kind in ("scale", "number") or len(self.options) == 2

    @property
    def ends(self) -> tuple[float, float]:
        """The least and the greatest `value` of an answer."""
        if self.low is not None and self.high is not None:
            return self.low, self.high
        return self.value(self.scale[0]), self.value(self.scale[-1])

    @property
    def in_digits(self) -> bool:
        """Whether it asks for a whole number within 0 to 100, so that each has a chance of its own."""
        if self.kind != "number":
            return False
        low, high = self.ends
        return 0 <= low < high - 1 < 100 and not (low % 1 or high % 1)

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
        """The number itself, or an option's place on the scale. Off the scale it is NaN.

        Places count from 1, or as the options do if they count up by ones, as from "0 - never" to "10 - always".
        """
        if self.kind == "number":
            return float(option)
        scale = self.scale
        if option not in scale:
            return float("nan")
        numbers = [re.findall(r"-?\d+", plain(each)) for each in scale]
        first = int(numbers[0][0]) if numbers[0] else 1
        counted = numbers == [[str(first + place)] for place in range(len(scale))]
        return (first if counted else 1) + scale.index(option)

    def parts(self) -> list["Question"]:
        """What is asked: a question for each row of a grid, a yes or no for each option to tick, or else itself."""
        if not (self.rows or self.several):
            return [self]
        whole = {"rows": [], "several": False, "columns": []} | ({"options": ["no", "yes"]} if self.several else {})
        return [
            self.model_copy(update=whole | {"id": f"{self.id}: {item}", "text": self._with(item)})
            for item in self.rows or self.options
        ]

    def version(self, cell: Mapping[str, str]) -> "Question":
        """The vignette with one level in each factor's place."""
        text = re.sub("|".join(re.escape(f"{{{factor}}}") for factor in cell), lambda m: cell[m[0][1:-1]], self.text)
        places = "-".join(str(self.factors[factor].index(level) + 1) for factor, level in cell.items())
        single: dict[str, Any] = {"id": f"{self.id} {places}", "text": text, "factors": {}, "each": None}
        return self.model_copy(update=single)

    def _with(self, item: str) -> str:
        return f'{self.text} Do you tick "{item}"?' if self.several else f"{self.text} {item}"

    def _repr_html_(self) -> str:
        answers = "from {:.15g} to {:.15g}".format(*self.ends) if self.kind == "number" else " · ".join(self.options)
        levels = [f"{factor}: {' / '.join(levels)}" for factor, levels in self.factors.items()]
        kind = "pairs" if self.pairs else "tick any" if self.several else self.kind
        return card(self.id, self.text, " / ".join(self.rows), *levels, answers, note=kind)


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


def in_parts(questions: Sequence[Question]) -> list[Question]:
    """The questions, with each grid and each list to tick taken apart."""
    return [part for question in questions for part in question.parts()]


def distinct(lists: Iterable[Sequence[Question]]) -> list[Question]:
    """Each question of some agents' lists, once."""
    return list({question.id: question for own in lists for question in own}.values())


def experiments(questions: Sequence[Question]) -> dict[str, list[Question]]:
    """Each experiment's arms. The first is the one that the others are compared with."""
    arms = defaultdict(list)
    for question in questions:
        if question.experiment:
            arms[question.experiment].append(question)
    return dict(arms)


def misfit(questions: Sequence[Question]) -> str:
    """Why these questions cannot make one survey, or nothing."""
    questions = in_parts(questions)
    for name, count in Counter(question.id for question in questions).items():
        if count > 1:
            return f"two questions have the id {name!r}. Give each its own"
    for name, arms in experiments(questions).items():
        if len(arms) < 2 or len({arm.ends for arm in arms}) > 1:
            return f"the experiment {name!r} needs two questions or more, with answers of the same range"
    earlier: dict[str, Question] = {}
    for question in questions:
        if question.follows and not question.known:
            if question.follows not in earlier:
                return f"{question.id} follows {question.follows!r}, and no question of that id is asked before it"
            if unknown := set(question.only_if) - set(earlier[question.follows].offered()):
                return f"{question.id} is asked only after {min(unknown)!r}, which is no answer to {question.follows}"
        if not (question.known or question.factors):
            earlier[question.id] = question
    return ""
