"""Putting questions to agents. `_prompt` makes every prompt that an agent is asked, and none of this changes one."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

from PIL import Image

from helpers.errors import InputError
from helpers.files.pictures import open_picture
from helpers.mind.memory import Hit, Memory, MemoryStream, listed
from helpers.mind.persona import NOBODY, Persona
from helpers.models import Choice, Model, Picture, Prompt, Rating, Template
from helpers.models.embeddings import Embedder

REMEMBERED = Template("memories, then the question", "You remember:\n{memories}\n\n{question}")
VOICE = Template("own voice", "{question}\nReply as {who}, in {length}.")
RECALL_OPTIONS = ("k", "budget", "kinds", "about", "weights", "touch", "memories", "among", "also")
Sight = Picture | Image.Image | str | PathLike[str] | None


class Mind(Protocol):
    """What asking needs of an agent."""

    persona: Persona
    memory: MemoryStream
    model: Model
    eye: Model | None
    setting: str
    seed: int
    questions: int
    recalls: int
    time_format: str

    @property
    def name(self) -> str: ...


@dataclass(frozen=True)
class Question:
    """One question to one agent. `cue` is what to recall for it, and `recall` holds the options of `recollect`."""

    agent: Mind
    text: str
    picture: Sight = None
    cue: str | None = None
    recall: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str) or not self.text.strip():
            raise InputError(f"A question needs some text; got {self.text!r}.")
        if unknown := set(self.recall) - set(RECALL_OPTIONS):
            raise TypeError(
                f"An agent's question takes no {min(unknown)!r}. It takes picture, cue, {', '.join(RECALL_OPTIONS)}."
            )

    @property
    def query(self) -> str:
        return self.text if self.cue is None else self.cue


class Words(str):
    """What an agent said: a text that also knows its `prompt`, and what was `recalled` for it."""

    prompt = Prompt("")
    recalled: tuple[Hit, ...] = ()


def recollect(
    agent: Mind,
    query: str,
    k: int | None = None,
    budget: int = 500,
    memories: Sequence[Memory] | None = None,
    also: Sequence[int] = (),
    **options: Any,
) -> tuple[str, list[Hit]]:
    """The k best memories that fit in `budget` tokens, as a list for a prompt and as hits.

    `options` go to `MemoryStream.retrieve`. Given `memories`, those are shown and nothing is retrieved.
    The memories with the ids in `also` come to mind whatever their scores, beside the k best.
    """
    if memories is not None:
        return listed(memories, budget, agent.time_format)[0], []
    k = agent.recalls if k is None else k
    options = {"touch": False, **options}
    hits = agent.memory.retrieve(query, agent.memory.latest(), k, **options) if k else []
    if also:
        scored = agent.memory.retrieve(query, agent.memory.latest(), len(agent.memory), touch=False)
        hits = [hit for hit in scored if hit.memory.id in also] + [hit for hit in hits if hit.memory.id not in also]
    text, shown = listed([hit.memory for hit in hits], budget, agent.time_format)
    return text, [hit for hit in hits if hit.memory in shown]


def _prompt(question: Question, text: str) -> tuple[Prompt, list[Hit]]:
    """Role, setting, memories, question: the most stable first, so that a local model reads it once."""
    memories, hits = recollect(question.agent, question.query, **question.recall)
    asked = REMEMBERED(memories=memories, question=text) if memories else text
    return Prompt(asked, who_and_where(question.agent), as_picture(question.picture)), hits


def who_and_where(agent: Mind) -> str:
    return "\n".join(filter(None, [agent.persona.role(), agent.setting]))


def as_picture(sight: Sight) -> Picture | None:
    if sight is None or isinstance(sight, Picture):
        return sight
    if isinstance(sight, Image.Image):
        return Picture.of(sight)
    if isinstance(sight, str | PathLike):
        return Picture.of(open_picture(Path(sight).expanduser(), 512))
    raise InputError(f"picture is a {type(sight).__name__}. Give the path of a photo, or a PIL image.")


def _ask(
    questions: Sequence[Question], texts: Sequence[str], put: Callable[[Model, dict[int, Prompt]], list[Any]]
) -> list[Any]:
    """Make the prompts, and `put` them to each model as one batch, by their places in `questions`."""
    embed_together(questions)
    posed = [_prompt(question, text) for question, text in zip(questions, texts, strict=True)]
    batches: dict[Model, dict[int, Prompt]] = {}
    for i, (question, (prompt, _)) in enumerate(zip(questions, posed, strict=True)):
        model = question.agent.eye if prompt.picture and question.agent.eye else question.agent.model
        batches.setdefault(model, {})[i] = prompt
    answers: dict[int, Any] = {}
    for model, prompts in batches.items():
        answers.update(zip(prompts, put(model, prompts), strict=True))
    for i, (prompt, hits) in enumerate(posed):
        answers[i].prompt, answers[i].recalled = prompt, tuple(hits)
        answers[i].seed = [questions[i].agent.seed, questions[i].agent.name]
    return [answers[i] for i in range(len(questions))]


def embed_together(questions: Sequence[Question]) -> None:
    """Embed the cues and new memories of a batch in one go. Retrieval then finds each vector in the journal."""
    texts: dict[Embedder, list[str]] = {}
    for question in questions:
        stream, retrieves = question.agent.memory, question.recall.get("k", question.agent.recalls) != 0
        searched = len(stream) and question.query and retrieves and "memories" not in question.recall
        if searched and isinstance(stream.embeddings, Embedder):
            texts.setdefault(stream.embeddings, []).extend([question.query, *stream.unembedded()])
    for embedder, batch in texts.items():
        embedder.embed_documents(list(dict.fromkeys(batch)))


def choose(questions: Sequence[Question], options: Sequence[Sequence[str]], ordered: bool = False) -> list[Choice]:
    """For each question, the chances of its own options."""

    def put(model: Model, prompts: dict[int, Prompt]) -> list[Choice]:
        return model.choose_each([(prompt, options[i]) for i, prompt in prompts.items()], ordered)

    return _ask(questions, [question.text for question in questions], put)


def rate(questions: Sequence[Question], low: int, high: int) -> list[Rating]:
    def put(model: Model, prompts: dict[int, Prompt]) -> list[Rating]:
        return model.rate(list(prompts.values()), low, high)

    return _ask(questions, [question.text for question in questions], put)


def say(questions: Sequence[Question], sentences: int = 2, temperature: float = 0.7, take: object = 0) -> list[Words]:
    """For each question, a reply of at most so many `sentences`, or at 0 of one line."""
    if not isinstance(sentences, int) or sentences < 0:
        raise InputError(f"sentences is {sentences!r}. Give the most to say, or 0 for a few words on one line.")

    def put(model: Model, prompts: dict[int, Prompt]) -> list[Words]:
        texts = model.write(
            list(prompts.values()),
            sentences=sentences,
            max_tokens=30 + 40 * sentences,
            temperature=temperature,
            replicate=[[questions[i].agent.seed, questions[i].agent.name, take] for i in prompts],
        )
        return [Words(unquoted(text)) for text in texts]

    length = {0: "a few words", 1: "one short sentence"}.get(sentences, f"at most {sentences} short sentences")
    return _ask(questions, [VOICE(question=q.text, who=called(q.agent.persona), length=length) for q in questions], put)


def called(persona: Persona) -> str:
    """Named at the end of a prompt, a speaker is less often mixed up with whoever else is in it."""
    return "yourself" if persona.anonymous or persona == NOBODY else persona.first_name


def unquoted(text: str) -> str:
    """A reply without the quotation marks around it, of which the last may have been cut off."""
    inner = re.fullmatch('["“]([^"“”]+)["”]?', text)
    return inner[1] if inner else text
