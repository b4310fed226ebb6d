"""Many agents, asked as one batch."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import pandas as pd

from helpers.errors import InputError
from helpers.mind import asking
from helpers.mind.agent import DESCRIBE, Agent, Answer, interview_all, reflect_all
from helpers.mind.asking import Question, Words
from helpers.mind.memory import Memory, When
from helpers.mind.persona import with_attributes
from helpers.models import Choice, Rating
from helpers.report.display import table_html

Result = TypeVar("Result")
Texts = str | list[str]


class Answers(list[Result]):
    """A group's answers, in its order. `table()` sets them beside who gave them."""

    def __init__(self, answers: Iterable[Result], agents: Sequence[Agent]) -> None:
        super().__init__(answers)
        self.agents = list(agents)

    def table(self) -> pd.DataFrame:
        """A tidy table: `agent`, `model`, the answer, and the personas' age, gender and attributes.

        A choice has a row for each `option`, with its `probability`. A rating has `mean`, and words have `text`.
        """
        rows, personas = [], []
        for agent, answer in zip(self.agents, self, strict=True):
            for cells in as_rows(answer):
                who = {"age": agent.persona.age, "gender": agent.persona.gender}
                rows.append({"agent": agent.name, "model": agent.model.name, **cells, **who})
                personas.append(agent.persona)
        return with_attributes(pd.DataFrame(rows), personas)

    def _repr_html_(self) -> str:
        return table_html(self.table())


def as_rows(answer: Any) -> list[dict[str, Any]]:
    if isinstance(answer, Choice):
        return [{"option": option, "probability": round(p, 6)} for option, p in answer.items()]
    if isinstance(answer, Rating):
        return [{"mean": answer.mean}]
    if isinstance(answer, Answer):
        return [{"question": answer.question, "text": answer.text}]
    return [{"text": str(answer)}]


class Group(list[Agent]):
    """A list of agents with an agent's verbs. Each is asked through its own model. `study.agents(cast)` makes one.

        people = study.agents("cast.csv")
        people.observe("The council plans to close Mill Street to cars.")
        people.rate("How much do you like the plan?", 1, 7).table()

    A text, options, a picture or a cue is either one for all, or a list with one for each agent. An agent may
    stand in a group more than once, to be asked several things in one batch.
    """

    def __getitem__(self, which: Any) -> Any:
        """An agent by its place or its name; a slice is a group."""
        if isinstance(which, str):
            for agent in self:
                if agent.name == which:
                    return agent
            raise InputError(f"Nobody is called {which!r}. The group has {', '.join(a.name for a in self[:30])}.")
        found = super().__getitem__(which)
        return Group(found) if isinstance(which, slice) else found

    def __add__(self, others: Any) -> "Group":  # type: ignore[override]
        return Group([*self, *others])

    def observe(
        self,
        text: Texts = "",
        at: When | None = None,
        importance: float | list[float] | None = None,
        about: Texts = "",
        *,
        picture: Any = None,
    ) -> list[Memory]:
        """Each agent remembers the text, and reflects if enough has happened."""
        texts = self._each(text, "text")
        if picture is not None:
            seen = self.say(DESCRIBE(), picture=picture, temperature=0, k=0)
            texts = [f"{words} {sight}".strip() for words, sight in zip(texts, seen, strict=True)]
        weights = self.importance(texts) if importance is None else self._each(importance, "importance")
        notes = zip(self, texts, weights, self._each(about, "about"), strict=True)
        memories = [agent.note(words, at, weight, tag) for agent, words, weight, tag in notes]
        due = {id(agent): agent for agent in self if agent.unreflected >= agent.threshold}
        reflect_all(list(due.values()), at)
        return memories

    def importance(self, text: Texts) -> list[float]:
        """How much each agent's model finds that the text would matter, as a memory."""
        batches: dict[Any, dict[int, str]] = {}
        for i, (agent, words) in enumerate(zip(self, self._each(text, "text"), strict=True)):
            batches.setdefault((agent.memory.model, agent.memory.recipe, agent.memory.preset), {})[i] = words
        weights: dict[int, float] = {}
        for batch in batches.values():
            weights.update(zip(batch, self[min(batch)].memory.rate(list(batch.values())), strict=True))
        return [weights[i] for i in range(len(self))]

    def recall(self, query: Texts, **options: Any) -> list[tuple[str, list[Memory]]]:
        """`Agent.recall`, for each."""
        return [agent.recall(cue, **options) for agent, cue in zip(self, self._each(query, "query"), strict=True)]

    def reflect(self, now: When | str | None = None, topic: str = "") -> list[list[Memory]]:
        """Each agent's new insights, from its recent memories or on a topic."""
        return reflect_all(self, now, topic)

    def choose(
        self,
        question: Texts,
        options: Sequence[str] | Sequence[Sequence[str]],
        *,
        ordered: bool = False,
        picture: Any = None,
        cue: Texts | None = None,
        **recall: Any,
    ) -> Answers[Choice]:
        """Each agent's chances of the options."""
        own = len(options) > 0 and all(isinstance(each, list | tuple) for each in options)
        offered: list[Any] = self._each(list(options), "options") if own else [options] * len(self)
        return Answers(asking.choose(self._questions(question, picture, cue, recall), offered, ordered), self)

    def rate(
        self,
        question: Texts,
        low: int = 1,
        high: int = 10,
        *,
        picture: Any = None,
        cue: Texts | None = None,
        **recall: Any,
    ) -> Answers[Rating]:
        """Each agent's chances of the whole numbers from `low` to `high`."""
        return Answers(asking.rate(self._questions(question, picture, cue, recall), low, high), self)

    def say(
        self,
        situation: Texts,
        sentences: int = 2,
        *,
        temperature: float = 0.7,
        take: object = 0,
        picture: Any = None,
        cue: Texts | None = None,
        **recall: Any,
    ) -> Answers[Words]:
        """Each agent's own words."""
        return Answers(asking.say(self._questions(situation, picture, cue, recall), sentences, temperature, take), self)

    def interview(self, question: str, now: When | None = None, sentences: int = 2, **options: Any) -> Answers[Answer]:
        """Each agent's answer, with the memories that it recalled."""
        return Answers(interview_all(self, question, now, sentences, **options), self)

    def copy(self) -> "Group":
        """Twins of all the agents, which go their own way from here."""
        return Group(agent.copy() for agent in self)

    def _questions(self, text: Texts, picture: Any, cue: Texts | None, recall: dict[str, Any]) -> list[Question]:
        pictures = [asking.as_picture(p) for p in picture] if isinstance(picture, list) else asking.as_picture(picture)
        parts = self._each(text, "question"), self._each(pictures, "picture"), self._each(cue, "cue")
        ids = {name: self._each(recall[name], name) for name in ("among", "also") if name in recall}  # each its own
        recalls = [recall | {name: lists[i] for name, lists in ids.items()} for i in range(len(self))]
        return [Question(*fields) for fields in zip(self, *parts, recalls, strict=True)]

    def _each(self, value: Any, what: str) -> list[Any]:
        if not isinstance(value, list):
            return [value] * len(self)
        if len(value) != len(self):
            raise InputError(f"{what} is a list of {len(value)} for {len(self)} agents. Give one, or one for each.")
        return value
