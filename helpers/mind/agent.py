"""An agent: a persona, a memory stream and a model to think with."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from random import Random
from typing import Any

from helpers.mind import asking, deciding, insights
from helpers.mind.asking import Question, Sight, Words
from helpers.mind.decisions import Decision, Decisions
from helpers.mind.memory import Memory, MemoryStream, When, as_time, listed
from helpers.mind.persona import Persona
from helpers.mind.saving import save_agent
from helpers.models import Choice, Model, Page, Rating, Template
from helpers.report.display import card
from helpers.settings import at_least, require, within

CHATTED = Template("chat so far", "Your talk so far:\n{earlier}\n{speaker} now says: {words}")
DESCRIBE = Template("what a picture shows", "What do you see?")
CHAT_TURNS = 6  # exchanges that a chat carries


@dataclass(frozen=True)
class Answer:
    """An agent's reply in an interview, with the memories that it had before it."""

    agent: str
    question: str
    text: str
    memories: tuple[Memory, ...]

    def _repr_html_(self) -> str:
        recalled = [f"↳ {memory.kind} {memory.id}: {memory.text}" for memory in self.memories]
        return card(self.question, f"{self.agent}: {self.text}", *recalled)


@dataclass
class Agent:
    """Someone who remembers, and can be asked. `study.agent(persona)` makes one.

        ada = study.agent(Persona("Ada Vik", 40))
        ada.observe("I keep bees on my roof.")
        ada.choose("Which animals do you keep?", ["bees", "goats"]).best
        ada.rate("How much do you like honey?", 1, 10).mean
        ada.say("A friend greets you.")

    `observe`, `reflect` and `chat` change the agent's memory, and asking does not. Each asking verb takes a question
    or a `Page`. It also takes `picture` (a path or a PIL image), `cue` (what to recall, if not the question), `k` (how
    many memories), `kinds`, and `memories` (to show these, and retrieve none).
    """

    persona: Persona
    memory: MemoryStream
    model: Model
    threshold: float = 150.0  # it reflects once its new observations' importance, from 1 to 10 each, sums to this
    questions: int = 3  # that it asks itself when it reflects
    seed: int = 0
    unreflected: float = 0.0
    setting: str = ""  # what holds throughout, such as a game's rules; it follows the persona in every prompt
    eye: Model | None = None  # answers the questions that come with a picture, in place of `model`
    recalls: int = 5  # memories that come to mind for a question
    time_format: str = ""  # such as "%A %H:%M", to show when each memory was made
    log: Decisions = field(default_factory=Decisions, repr=False, compare=False)  # in a study, `study.decisions`
    decided: int = 0  # how many decisions it has made

    def __post_init__(self) -> None:
        within(0, threshold=self.threshold)
        at_least(0, questions=self.questions, recalls=self.recalls)
        for name, text in {"setting": self.setting, "time_format": self.time_format}.items():
            require(isinstance(text, str), f"{name} is {text!r}. Give a text.")
        self.memory.model = self.memory.model or self.model
        self.memory.owner = self.memory.owner or self.name

    @property
    def name(self) -> str:
        """The persona's name."""
        return self.persona.name

    def observe(
        self,
        text: str = "",
        at: When | None = None,
        importance: float | None = None,
        about: str = "",
        *,
        picture: Sight = None,
    ) -> Memory:
        """Remember something, and reflect if enough has happened.

        `at` is a datetime or a step, by default the next step. The model rates `importance` unless it is given.
        Of a `picture`, the agent remembers what it says that it sees, after the text.
        """
        if picture is not None:
            text = f"{text} {self.say(DESCRIBE(), picture=picture, temperature=0, k=0)}".strip()
        memory = self.note(text, at, importance, about)
        if self.unreflected >= self.threshold:
            self.reflect(memory.created)
        return memory

    def note(self, text: str, at: When | None = None, importance: float | None = None, about: str = "") -> Memory:
        """`observe`, with any reflection left for later."""
        memory = self.memory.remember(text, self.memory.next_step() if at is None else at, importance, about=about)
        self.unreflected += memory.importance * 10 / self.memory.preset.top
        return memory

    def recall(
        self, query: str, now: When | None = None, k: int = 5, budget: int | None = None, **options: Any
    ) -> tuple[str, list[Memory]]:
        """The best memories as a list for a prompt, and those memories. A `budget` of tokens leaves out the last."""
        options.setdefault("touch", False)
        hits = self.memory.retrieve(query, self.memory.latest() if now is None else now, k, **options)
        text, memories = listed([hit.memory for hit in hits], budget, self.time_format)
        return text or "- nothing", memories

    def reflect(self, now: When | str | None = None, topic: str = "") -> list[Memory]:
        """Draw and remember insights from recent memories, or one on a topic, as in `ada.reflect("my bees")`."""
        return reflect_all([self], now, topic)[0]

    def choose(
        self,
        question: str | Page,
        options: Sequence[str],
        *,
        ordered: bool = False,
        picture: Sight = None,
        cue: str | None = None,
        **recall: Any,
    ) -> Choice:
        """The chance of each option: take `.best`, or `.draw()`. `ordered` options are shown as given."""
        return asking.choose([Question(self, question, picture, cue, recall)], [options], ordered)[0]

    def decide(
        self,
        question: str | Page,
        options: Sequence[str],
        *,
        at: When | None = None,
        kind: str = "",
        sharpness: float = 1.0,
        rng: Random | None = None,
        **asked: Any,
    ) -> Decision:
        """`choose`, and then draw an answer and put it on record. See `Group.decide`."""
        return deciding.from_one_question(self, self.choose(question, options, **asked), at, kind, sharpness, rng)

    def rate(
        self,
        question: str | Page,
        low: int = 1,
        high: int = 10,
        *,
        picture: Sight = None,
        cue: str | None = None,
        **recall: Any,
    ) -> Rating:
        """The chance of each whole number from `low` to `high`: take `.mean`, or `.draw()`."""
        return asking.rate([Question(self, question, picture, cue, recall)], low, high)[0]

    def say(
        self,
        situation: str | Page,
        sentences: int = 2,
        *,
        temperature: float = 0.7,
        take: object = 0,
        picture: Sight = None,
        cue: str | None = None,
        **recall: Any,
    ) -> Words:
        """The agent's own words, in at most so many `sentences` (0 is a few words). Another `take` gives others."""
        return asking.say([Question(self, situation, picture, cue, recall)], sentences, temperature, take)[0]

    def interview(self, question: str, now: When | None = None, sentences: int = 2, **options: Any) -> Answer:
        """An answer from retrieved memories, shown beside them. `options` are those of recall, such as `k`.

        Recency counts from the agent's own last moment, whatever `now` is.
        """
        cue = options.pop("cue", None)
        (words,) = asking.interview([Question(self, question, cue=cue, recall=options)], sentences)
        return answer_of(self, question, words)

    def chat(self, words: str, now: When | None = None, speaker: str = "A visitor") -> Answer:
        """Like an interview, but the agent remembers the exchange, and has your earlier ones in mind."""
        tag = f"chat with {speaker}"
        earlier, _ = listed([memory for memory in self.memory if memory.about == tag][-CHAT_TURNS:])
        asked = CHATTED(earlier=earlier, speaker=speaker, words=words) if earlier else words
        answer = replace(self.interview(asked, now, cue=words), question=words)
        self.observe(f'{speaker} said to me: "{words}" I replied: "{answer.text}"', now, about=tag)
        return answer

    def forget(self) -> None:
        """Lose every memory, as a control for what memory does."""
        self.memory.rewind([])
        self.unreflected = 0.0

    def copy(self) -> "Agent":
        """A twin with the same memories, which goes its own way from here."""
        return replace(self, memory=self.memory.copy())

    def save(self, folder: str | Path, form: str = "flaneur") -> None:
        """Write a folder that `load_agent` opens: in our form, or in `cs222`'s."""
        save_agent(self, folder, form)

    def _repr_html_(self) -> str:
        return card(self.name, self.persona.backstory, note=f"{len(self.memory)} memories")


def reflect_all(agents: Sequence[Agent], now: When | str | None = None, topic: str = "") -> list[list[Memory]]:
    """Each agent's new insights. Agents who reflect at one time go as one batch."""
    if isinstance(now, str):  # a topic, given in the place of the time
        return reflect_all(agents, None, now)
    batches: dict[datetime, dict[int, Agent]] = {}
    for i, agent in enumerate(agents):
        batches.setdefault(agent.memory.latest() if now is None else as_time(now), {})[i] = agent
    drawn: dict[int, list[Memory]] = {}
    for when, batch in batches.items():
        drawn.update(zip(batch, insights.reflect(list(batch.values()), when, topic), strict=True))
    if not topic:
        for agent in agents:
            agent.unreflected = 0.0
    return [drawn[i] for i in range(len(agents))]


def answer_of(agent: Agent, question: str, words: Words) -> Answer:
    memories = sorted((hit.memory for hit in words.recalled), key=lambda memory: memory.id)
    return Answer(agent.name, question, str(words), tuple(memories))
