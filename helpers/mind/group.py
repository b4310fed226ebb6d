"""Many agents, asked as one batch."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, TypeVar

import pandas as pd

from helpers.errors import InputError
from helpers.mind import asking, deciding
from helpers.mind.agent import DESCRIBE, Agent, Answer, answer_of, reflect_all
from helpers.mind.asking import Question, Words
from helpers.mind.decisions import Decisions
from helpers.mind.memory import Hit, Memory, When
from helpers.mind.persona import with_attributes
from helpers.models import Choice, Page, Rating
from helpers.models.calls import YES_NO
from helpers.report.display import table_html

Result = TypeVar("Result")
Texts = str | list[str]
Asked = str | Page | list[str] | list[Page]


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

    A text, a page, options, a picture, a cue or `memories` is either one for all, or a list with one for each agent.
    An agent may stand in a group more than once, to be asked several things in one batch.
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
            batches.setdefault((agent.memory.model, agent.memory.preset), {})[i] = words
        weights: dict[int, float] = {}
        for batch in batches.values():
            weights.update(zip(batch, self[min(batch)].memory.rate(list(batch.values())), strict=True))
        return [weights[i] for i in range(len(self))]

    def recall(self, query: Texts, **options: Any) -> list[tuple[str, list[Memory]]]:
        """`Agent.recall`, for each."""
        return [agent.recall(cue, **options) for agent, cue in zip(self, self._each(query, "query"), strict=True)]

    def retrieve(self, query: Texts, k: int | None = None) -> list[list[Hit]]:
        """Each agent's k best memories, or all of them, the best first and with their scores. It changes nothing."""
        cues = self._each(query, "query")
        asking.embed_together([Question(agent, cue, recall={"k": 1}) for agent, cue in zip(self, cues, strict=True)])
        streams = zip([agent.memory for agent in self], cues, strict=True)
        return [s.retrieve(cue, s.latest(), len(s) if k is None else k, touch=False) for s, cue in streams]

    def reflect(self, now: When | str | None = None, topic: str = "") -> list[list[Memory]]:
        """Each agent's new insights, from its recent memories or on a topic."""
        return reflect_all(self, now, topic)

    def choose(
        self,
        question: Asked,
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

    def decide(
        self,
        question: Asked,
        options: Sequence[str] | Sequence[Sequence[str]],
        *,
        at: When | None = None,
        kind: str = "",
        sharpness: float = 1.0,
        rng: Random | list[Random] | None = None,
        **asked: Any,
    ) -> Decisions:
        """`choose`, and then draw each agent's answer and put it on record in `study.decisions`.

            made = people.decide("Do you go out?", ["yes", "no"], at=0, kind="outing")
            made[0].answer

        A chance is raised to `sharpness` for the draw: 1 follows the model, and 0 ignores it. Unless `rng` is given,
        the draw follows from the seed, the agent, the prompt, `at` and `kind`. An agent remembers a decision only if
        it then observes it.
        """
        choices = zip(self, self.choose(question, options, **asked), self._each(rng, "rng"), strict=True)
        return Decisions(deciding.from_one_question(a, choice, at, kind, sharpness, own) for a, choice, own in choices)

    def weigh(
        self,
        questions: Mapping[str, str] | list[dict[str, str]],
        *,
        at: When | None = None,
        kind: str = "",
        sharpness: float = 1.0,
        rng: Random | list[Random] | None = None,
        memories: Sequence[Mapping[str, Sequence[Memory | Hit]]] | None = None,
        **recall: Any,
    ) -> Decisions:
        """Like `decide`, but each option has a yes-or-no question of its own, and is drawn by its odds of a yes.

            people.weigh({"park": "Is the park worth a visit now?", "cafe": "Is the cafe worth a visit now?"})

        `memories`, if given, are for each agent and option.
        """
        offers = self._each(questions, "questions")
        if not all(isinstance(offer, Mapping) and offer for offer in offers):
            raise InputError('Give a question for each option, as in {"park": "Is the park worth a visit now?"}.')
        cells = [(i, option) for i, offer in enumerate(offers) for option in offer]
        if memories is not None:
            in_mind = self._each(list(memories), "memories")
            recall["memories"] = [in_mind[i][option] for i, option in cells]
        asked = Group(self[i] for i, _ in cells)
        answers = iter(asked.choose([offers[i][option] for i, option in cells], YES_NO[::-1], **recall))
        own = [{option: [next(answers)] for option in offer} for offer in offers]
        return self.balance(own, [1], at=at, kind=kind, sharpness=sharpness, rng=rng)

    def balance(
        self,
        answers: Sequence[Mapping[str, Sequence[Choice]]],
        weights: Sequence[float],
        *,
        at: When | None = None,
        kind: str = "",
        sharpness: float = 1.0,
        rng: Random | list[Random] | None = None,
    ) -> Decisions:
        """Like `weigh`, from several yes-or-no answers about each option, which `choose` has given already.

            people.balance([{"park": [near, pleasant], "cafe": [near_too, pleasant_too]}], weights=[1, 0.5])

        An option's odds are the product of its answers' odds, each raised to its weight.
        """
        each = zip(self, self._each(list(answers), "answers"), self._each(rng, "rng"), strict=True)
        return Decisions(
            deciding.from_separate_questions(agent, asked, weights, at, kind, sharpness, own)
            for agent, asked, own in each
        )

    def rate(
        self,
        question: Asked,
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
        situation: Asked,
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
        cue = options.pop("cue", None)
        said = asking.interview(self._questions(question, None, cue, options), sentences)
        return Answers([answer_of(agent, question, words) for agent, words in zip(self, said, strict=True)], self)

    def copy(self) -> "Group":
        """Twins of all the agents, which go their own way from here."""
        return Group(agent.copy() for agent in self)

    def _questions(self, text: Asked, picture: Any, cue: Texts | None, recall: dict[str, Any]) -> list[Question]:
        pictures = [asking.as_picture(p) for p in picture] if isinstance(picture, list) else asking.as_picture(picture)
        parts = self._each(text, "question"), self._each(pictures, "picture"), self._each(cue, "cue")
        given, recalls = recall.get("memories"), [recall] * len(self)
        if isinstance(given, list) and given and all(isinstance(each, list | tuple) for each in given):
            recalls = [recall | {"memories": own} for own in self._each(given, "memories")]
        return [Question(*fields) for fields in zip(self, *parts, recalls, strict=True)]

    def _each(self, value: Any, what: str) -> list[Any]:
        if not isinstance(value, list):
            return [value] * len(self)
        if len(value) != len(self):
            raise InputError(f"{what} is a list of {len(value)} for {len(self)} agents. Give one, or one for each.")
        return value
