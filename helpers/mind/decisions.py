"""The one record of a decision: who was asked what, what came to mind, the chances and the draw."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from statistics import fmean
from typing import Any

import pandas as pd

from helpers.mind.memory import Hit, as_hours, as_time
from helpers.models import Choice, Prompt
from helpers.report.display import card, table_html
from helpers.settings import require

COLUMNS = ["agent", "model", "at", "kind", "answer", "chance", "drawn_by", "share", "prompt", "recalled"]


@dataclass(frozen=True)
class Decision:
    """`chances` are the model's own, and `drawn_by` is what `sharpness` made of them for the draw.

    `questions` holds what `choose` or `say` gave, with its prompt and memories. After `decide` that is one question.
    After `weigh` each option has its own, and its chance is that of a yes; after `balance` each has several. An answer
    that was written has no `chances`, and one that was not drawn has no `drawn_by`.
    """

    at: Any  # a datetime, or a number on the study's own clock
    kind: str
    answer: str
    chances: Mapping[str, float] = field(default_factory=dict)
    questions: Sequence[Any] = ()
    agent: str = ""
    model: str = ""
    sharpness: float = 1.0
    drawn_by: Mapping[str, float] = field(default_factory=dict)
    about: Any = None  # the later time that it is for, as a plan is
    mind: int = field(default=0, compare=False, repr=False)  # tells apart agents of one name, such as copies
    own_notes: dict[str, float | str] = field(default_factory=dict)  # see `Decisions.note`
    shared_notes: dict[str, float | str] = field(default_factory=dict)

    @property
    def one_by_one(self) -> bool:
        """Whether each option had a question of its own."""
        choices = [question for question in self.questions if isinstance(question, Choice)]
        return len(self.questions) > 1 or any(set(choice) != set(self.chances) for choice in choices)

    @property
    def all_asked(self) -> dict[str, Sequence[Any]]:
        """The questions about each option."""
        if not self.one_by_one:
            return dict.fromkeys(self.chances, self.questions) if self.questions else {}
        count = len(self.questions) // max(1, len(self.chances))
        return {option: self.questions[i * count : (i + 1) * count] for i, option in enumerate(self.chances) if count}

    @property
    def asked(self) -> dict[str, Any]:
        """The first question about each option."""
        return {option: questions[0] for option, questions in self.all_asked.items()}

    @property
    def prompt(self) -> Prompt:
        """What was asked about the answer."""
        return self.asked.get(self.answer, self.questions[0]).prompt if self.questions else Prompt("")

    @property
    def recalled(self) -> tuple[Hit, ...]:
        """The memories in that prompt."""
        return self.asked.get(self.answer, self.questions[0]).recalled if self.questions else ()

    @property
    def question(self) -> str:
        """That prompt without its memories, or the last line of a page."""
        if self.prompt.page:
            return self.prompt.text.rsplit("\n", 1)[-1]
        return self.prompt.text.split("\n\n", 1)[-1] if self.recalled else self.prompt.text

    @property
    def share(self) -> float:
        """How much of the model's chance the offered answers held, or NaN where the model does not show it."""
        shares = [getattr(question, "share", None) for question in self.questions] or [None]
        return fmean(math.nan if share is None else share for share in shares)

    def _repr_html_(self) -> str:
        recalled = [f"↳ {hit.memory.text}" for hit in self.recalled]
        lines = [self.question, *recalled]
        for title, chances in {"The model's chances": self.chances, "In the draw": self.drawn_by}.items():
            if chances:
                lines.append(f"{title}: " + ", ".join(f"{option} {chance:.0%}" for option, chance in chances.items()))
        return card(f"{self.agent}: {self.answer}", *lines, note=self.kind)


class Decisions(list[Decision]):
    """Decisions in the order in which they were made, as `group.decide` gives them and `study.decisions` keeps them."""

    def note(self, **values: Any) -> None:
        """Keep the state of your world with these decisions, for their table and the player.

            made = fishers.decide("How many fish do you catch?", ["0", "5", "10"], at=month)
            made.note(lake=stock, coins=[coins[decision.agent] for decision in made])

        A number or a text holds for all. A list has one for each decision, and a dict one for each agent's name.
        """
        for name, value in values.items():
            require(name not in COLUMNS, f"A decision has its own {name!r}. Give your note another name.")
            shared = isinstance(value, str) or not isinstance(value, Iterable)
            if isinstance(value, pd.Series) and {d.agent for d in self} <= set(value.index):
                value = value.to_dict()
            each: list[Any]
            if isinstance(value, Mapping):
                each = [value.get(d.agent) for d in self]
            else:
                each = [value] * len(self) if shared else list(value)
            require(len(each) == len(self), f"{name} has {len(each)} values for {len(self)} decisions. Give one each.")
            for decision, own in zip(self, each, strict=True):
                own = own.item() if hasattr(own, "item") and not isinstance(own, Iterable) else own  # one of numpy's
                require(isinstance(own, Real | str), f"{name} is {own!r} for {decision.agent}. Give a number or text.")
                (decision.shared_notes if shared else decision.own_notes)[name] = own

    def runs(self) -> list["Decisions"]:
        """These decisions, run by run. A new run begins where someone's time starts again, as in a second trial."""
        runs: list[Decisions] = []
        earlier: list[dict[str, dict[str, Decision]]] = []  # in each run, each agent's last decision of each kind
        run_of: dict[int, int] = {}
        for decision in self:
            newest = len(runs) - 1
            for number in (run_of.get(decision.mind, newest), newest) if runs else ():
                if all(_goes_on(decision, last) for last in earlier[number].get(decision.agent, {}).values()):
                    break
            else:
                number = len(runs)
                runs.append(Decisions())
                earlier.append({})
            runs[number].append(decision)
            earlier[number].setdefault(decision.agent, {})[decision.kind] = decision
            run_of[decision.mind] = number
        return runs

    def table(self) -> pd.DataFrame:
        """A row for each decision, and its notes. `chance` is the model's own, and `drawn_by` the one in the draw."""
        rows = []
        for d in self:
            figures = [d.chances.get(d.answer, math.nan), d.drawn_by.get(d.answer, math.nan), d.share]
            recalled = "\n".join(hit.memory.text for hit in d.recalled)
            cells = [d.agent, d.model, d.at, d.kind, d.answer, *(round(f, 6) for f in figures), d.prompt.text, recalled]
            rows.append(dict(zip(COLUMNS, cells, strict=True)) | d.shared_notes | d.own_notes)
        return pd.DataFrame(rows, columns=None if rows else COLUMNS)

    def _repr_html_(self) -> str:
        return table_html(self.table().drop(columns=["prompt", "recalled"]))


def _goes_on(decision: Decision, last: Decision) -> bool:
    """Whether a decision can follow another of the same agent's name in one run."""
    hours = as_hours(as_time(decision.at)) - as_hours(as_time(last.at))
    if decision.mind == last.mind:
        return hours >= 0 or decision.kind != last.kind
    return hours > 0 and decision.model == last.model
