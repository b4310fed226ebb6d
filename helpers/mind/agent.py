"""An agent: a persona, a memory stream and a model to think with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from helpers.mind.memory import KINDS, Memory, MemoryStream, When, as_time, listed
from helpers.mind.persona import Persona
from helpers.mind.reflection import reflect
from helpers.models import Model, Prompt, Template
from helpers.report.display import card

INTERVIEW = Template(
    "interview", "You remember:\n{memories}\n\nAnswer as yourself, only from what you remember. {question}"
)


@dataclass(frozen=True)
class Answer:
    agent: str
    question: str
    text: str
    memories: tuple[Memory, ...]

    def _repr_html_(self) -> str:
        recalled = [f"↳ {memory.kind} {memory.id}: {memory.text}" for memory in self.memories]
        return card(self.question, f"{self.agent}: {self.text}", *recalled)


@dataclass
class Agent:
    """It reflects once the importance of its new observations sums to `threshold`, counted on a scale of 1 to 10."""

    persona: Persona
    memory: MemoryStream
    model: Model
    threshold: float = 150.0
    questions: int = 3
    seed: int = 0
    unreflected: float = 0.0

    def __post_init__(self) -> None:
        self.memory.model = self.memory.model or self.model
        self.memory.owner = self.memory.owner or self.name

    @property
    def name(self) -> str:
        return self.persona.name

    def observe(self, text: str, at: When, importance: float | None = None, about: str = "") -> Memory:
        """Remember something, and reflect if enough has happened."""
        memory = self.memory.remember(text, at, importance, about=about)
        self.unreflected += memory.importance * 10 / self.memory.preset.top
        if self.unreflected >= self.threshold:
            self.reflect(at)
        return memory

    def reflect(self, now: When) -> list[Memory]:
        insights = reflect(self.memory, self.model, self.persona.first_name, as_time(now), self.questions, self.seed)
        self.unreflected = 0.0
        return insights

    def recall(
        self, query: str, now: When | None = None, k: int = 5, budget: int = 500, **options: Any
    ) -> tuple[str, list[Memory]]:
        """The best memories as a list for a prompt, within `budget` tokens, and those memories."""
        hits = self.memory.retrieve(query, self.memory.latest() if now is None else now, k, **options)
        text, memories = listed([hit.memory for hit in hits], budget)
        return text or "- nothing", memories

    def prompt(self, text: str, start: str = "") -> Prompt:
        return Prompt(text, self.persona.role(), start=start)

    def pose(
        self,
        question: str,
        now: When | None = None,
        k: int = 5,
        budget: int = 500,
        kinds: Sequence[str] = KINDS,
        start: str = "",
    ) -> tuple[Prompt, list[Memory]]:
        """The prompt of an interview question, and the memories in it. It changes nothing."""
        text, memories = self.recall(question, now, k, budget, touch=False, kinds=kinds)
        return self.prompt(INTERVIEW(memories=text, question=question), start), memories

    def interview(self, question: str, now: When | None = None, sentences: int = 2, **options: Any) -> Answer:
        """An answer from retrieved memories, which leaves the agent as it was. `options` go to `pose`."""
        return interview_all([self], question, now, sentences, **options)[0]

    def chat(self, words: str, now: When, speaker: str = "A visitor") -> Answer:
        """Like an interview, but the agent remembers the exchange."""
        answer = self.interview(words, now)
        self.observe(f'{speaker} said to me: "{words}" I replied: "{answer.text}"', now)
        return answer

    def copy(self) -> "Agent":
        return replace(self, memory=self.memory.copy())

    def save(self, folder: str | Path, form: str = "flaneur") -> None:
        """Write a folder that `load_agent` opens: in our form, or in `cs222`'s."""
        from helpers.mind.folders import save_agent

        save_agent(self, Path(folder), form)

    def _repr_html_(self) -> str:
        return card(self.name, self.persona.backstory, note=f"{len(self.memory)} memories")


def interview_all(
    agents: Sequence[Agent], question: str, now: When | None = None, sentences: int = 2, **options: Any
) -> list[Answer]:
    """One question to many agents, as one batch."""
    posed = [agent.pose(question, now, **options) for agent in agents]
    texts = (
        agents[0].model.write([prompt for prompt, _ in posed], sentences=sentences, max_tokens=100) if agents else []
    )
    return [Answer(a.name, question, text, tuple(m)) for a, text, (_, m) in zip(agents, texts, posed, strict=True)]
