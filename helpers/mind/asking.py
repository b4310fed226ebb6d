"""Putting questions to agents. `_prompt` makes every prompt that an agent is asked, and none of this changes one."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

from PIL import Image

from helpers.errors import InputError
from helpers.files.pictures import open_picture
from helpers.mind.memory import Hit, Memory, MemoryStream, listed
from helpers.mind.persona import NOBODY, Persona
from helpers.models import Choice, Model, Page, Picture, Prompt, Rating, Template
from helpers.models.embeddings import Embedder

REMEMBERED = Template("memories, then the question", "You remember:\n{memories}\n\n{question}")
VOICE = Template("own voice", "{question}\nReply as {who}, in {length}.")
FROM_MEMORY = Template("interview", "Answer as yourself, only from what you remember. {question}")
RECALL_OPTIONS = ("k", "budget", "kinds", "about", "weights", "touch", "memories")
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
    """A question or page for one agent. `cue` is what to recall for it; `recall` holds the options of `recollect`."""

    agent: Mind
    text: str | Page
    picture: Sight = None
    cue: str | None = None
    recall: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str | Page) or not str(self.text).strip():
            raise InputError(f"A question needs some text; got {self.text!r}.")
        if unknown := set(self.recall) - set(RECALL_OPTIONS):
            raise TypeError(
                f"An agent's question takes no {min(unknown)!r}. It takes picture, cue, {', '.join(RECALL_OPTIONS)}."
            )

    @property
    def query(self) -> str:
        if self.cue is not None:
            return self.cue
        return self.text.filled().text if isinstance(self.text, Page) else self.text

    @property
    def retrieves(self) -> bool:
        """Whether the agent's memory is searched for it."""
        has_room = self.text.recalls if isinstance(self.text, Page) else True
        return has_room and self.recall.get("memories") is None and self.recall.get("k", self.agent.recalls) != 0


class Words(str):
    """What an agent said: a text that also knows its `prompt`, and what was `recalled` for it."""

    prompt = Prompt("")
    recalled: tuple[Hit, ...] = ()


def recollect(
    agent: Mind,
    query: str,
    k: int | None = None,
    budget: int | None = None,
    memories: Sequence[Memory | Hit] | None = None,
    **options: Any,
) -> tuple[str, list[Hit]]:
    """The k best memories, whole, as a list for a prompt and as hits. A `budget` of tokens leaves out the last.

    `options` go to `MemoryStream.retrieve`. Given `memories`, those are shown and nothing is retrieved.
    """
    if memories is not None:
        if isinstance(memories, str) or not all(isinstance(each, Memory | Hit) for each in memories):
            raise InputError("memories takes what `observe`, `recall` or `retrieve` gave. Observe a text first.")
        hits = [each if isinstance(each, Hit) else Hit(each) for each in memories]
    else:
        k, now = agent.recalls if k is None else k, agent.memory.latest()
        hits = agent.memory.retrieve(query, now, k, **{"touch": False, **options}) if k else []
    text, shown = listed([hit.memory for hit in hits], budget, agent.time_format)
    return text, [hit for hit in hits if hit.memory in shown]


def _prompt(question: Question, text: str, nothing: str = "") -> tuple[Prompt, list[Hit]]:
    """Role, setting, memories, question: the most stable first, so that a local model reads it once.

    `nothing` stands for the memories if none come to mind. A page is shown as it is, with any memories in their place.
    """
    picture = as_picture(question.picture)
    if isinstance(question.text, Page) and not question.text.recalls:
        given = question.recall.get("memories") or []  # the page has them in a form of its own
        return replace(question.text.filled(), picture=picture), [m if isinstance(m, Hit) else Hit(m) for m in given]
    memories, hits = recollect(question.agent, question.query, **question.recall)
    if isinstance(question.text, Page):
        return replace(question.text.filled(memories), picture=picture), hits
    asked = REMEMBERED(memories=memories or nothing, question=text) if memories or nothing else text
    return Prompt(asked, who_and_where(question.agent), picture), hits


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
    questions: Sequence[Question],
    texts: Sequence[str],
    put: Callable[[Model, dict[int, Prompt]], list[Any]],
    nothing: str = "",
) -> list[Any]:
    """Make the prompts, and `put` them to each model as one batch, by their places in `questions`."""
    embed_together(questions)
    posed = [_prompt(question, text, nothing) for question, text in zip(questions, texts, strict=True)]
    batches: dict[Model, dict[int, Prompt]] = {}
    for i, (question, (prompt, _)) in enumerate(zip(questions, posed, strict=True)):
        model = question.agent.eye if prompt.picture and question.agent.eye else question.agent.model
        batches.setdefault(model, {})[i] = replace(prompt, asker=(question.agent.seed, question.agent.name))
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
        stream = question.agent.memory
        if len(stream) and question.query and question.retrieves and isinstance(stream.embeddings, Embedder):
            texts.setdefault(stream.embeddings, []).extend([question.query, *stream.unembedded()])
    for embedder, batch in texts.items():
        embedder.embed_documents(list(dict.fromkeys(batch)))


def choose(questions: Sequence[Question], options: Sequence[Sequence[str]], ordered: bool = False) -> list[Choice]:
    """For each question, the chances of its own options."""

    def put(model: Model, prompts: dict[int, Prompt]) -> list[Choice]:
        return model.choose_each([(prompt, options[i]) for i, prompt in prompts.items()], ordered)

    return _ask(questions, [str(question.text) for question in questions], put)


def rate(questions: Sequence[Question], low: int, high: int) -> list[Rating]:
    def put(model: Model, prompts: dict[int, Prompt]) -> list[Rating]:
        return model.rate(list(prompts.values()), low, high)

    return _ask(questions, [str(question.text) for question in questions], put)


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


def interview(questions: Sequence[Question], sentences: int = 2) -> list[Words]:
    """For each question, the likeliest answer from what the agent recalls."""

    def put(model: Model, prompts: dict[int, Prompt]) -> list[Words]:
        return [Words(text) for text in model.write(list(prompts.values()), sentences=sentences, max_tokens=100)]

    return _ask(questions, [FROM_MEMORY(question=question.text) for question in questions], put, nothing="- nothing")


def called(persona: Persona) -> str:
    """Named at the end of a prompt, a speaker is less often mixed up with whoever else is in it."""
    return "yourself" if persona.anonymous or persona == NOBODY else persona.first_name


def unquoted(text: str) -> str:
    """A reply without the quotation marks around it, of which the last may have been cut off."""
    inner = re.fullmatch('["“]([^"“”]+)["”]?', text)
    return inner[1] if inner else text
