"""The memory stream: all that an agent has observed, concluded and planned."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from langchain_core.embeddings import Embeddings

from helpers.errors import InputError
from helpers.mind import retrieval, store
from helpers.mind.importance import importance as rate_importance
from helpers.mind.retrieval import PRESETS, Preset
from helpers.mind.sketch import WORTHWHILE, Sketch
from helpers.models import Model, load_embeddings, load_model, scope
from helpers.report.display import card

if TYPE_CHECKING:
    import pandas as pd

KINDS = ("observation", "reflection", "plan")
EPOCH = datetime(2000, 1, 1)
When = datetime | float  # a time of the simulation, or a step, which counts as an hour


def as_time(when: When) -> datetime:
    if isinstance(when, datetime):
        return when
    if isinstance(when, Real):
        return EPOCH + timedelta(hours=float(when))
    raise InputError(f"A time must be a datetime or a step number; got {when!r}.")


def check_text(text: object) -> None:
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"A memory needs some text; got {text!r}.")


def as_hours(when: datetime) -> float:
    return ((when.astimezone(UTC).replace(tzinfo=None) if when.tzinfo else when) - EPOCH) / timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class Memory:
    """`id` is its place in the stream, `evidence` the ids that it rests on, and `about` a tag to retrieve it by."""

    id: int
    text: str
    kind: str
    created: datetime
    last_access: datetime
    importance: float
    evidence: tuple[int, ...] = ()
    about: str = ""

    def _repr_html_(self) -> str:
        rests = f", from {', '.join(map(str, self.evidence))}" if self.evidence else ""
        note = f"{self.created:%a %H:%M}, importance {self.importance:.1f}{rests}"
        return card(f"{self.kind} {self.id}", self.text, note=note)


@dataclass(frozen=True)
class Hit:
    """A memory that came to mind. The three parts are scaled to 0..1, and `score` is their weighted sum.

    One that was given to the agent, and not retrieved, has NaN for all four.
    """

    memory: Memory
    score: float = math.nan
    recency: float = math.nan
    importance: float = math.nan
    relevance: float = math.nan

    def _repr_html_(self) -> str:
        if math.isnan(self.score):
            return card("given", self.memory.text)
        parts = f"recency {self.recency:.2f}, importance {self.importance:.2f}, relevance {self.relevance:.2f}"
        return card(f"{self.score:.2f}", self.memory.text, note=parts)


class MemoryStream:
    """All that someone remembers, oldest first. `study.memory()` makes one, and every agent has one as `.memory`.

        stream = study.memory()
        stream.remember("I keep bees on my roof.", at=0)
        stream.retrieve("honey", now=1, k=3)

    `preset` weighs recency, importance and relevance.
    """

    def __init__(
        self,
        embeddings: Embeddings | None = None,
        preset: str | Preset = "paper",
        model: Model | None = None,
        owner: str = "",
    ) -> None:
        if not isinstance(preset, Preset) and preset not in PRESETS:
            raise InputError(f"preset is {preset!r}. Use one of {', '.join(PRESETS)}, or a Preset of your own.")
        self.preset = preset if isinstance(preset, Preset) else PRESETS[preset]
        if embeddings is None:
            embeddings = scope.study.embeddings if scope.study else load_embeddings()
        self.embeddings: Embeddings = embeddings
        self.model, self.owner = model, owner
        self._study = scope.study  # whose model stands in, if this stream is given none
        self._memories: list[Memory] = []
        self._tagged: dict[str, list[int]] = {}
        self._numbers = np.empty((2, 64))  # hour of last access, and importance
        self._vectors = np.empty((0, 0), np.float32)
        self._embedded = 0
        self._levels: list[int] = []
        self._sketch = Sketch()

    def __len__(self) -> int:
        return len(self._memories)

    def __iter__(self) -> Iterator[Memory]:
        return iter(self._memories)

    def __getitem__(self, place: Any) -> Any:
        return self._memories[place]

    def rate(self, texts: Sequence[str]) -> list[float]:
        """The model's importance for each text."""
        for text in texts:
            check_text(text)
        self.model = self.model or (self._study.model if self._study else load_model())
        return [round(rating * self.preset.top / 10, 2) for rating in rate_importance(self.model, texts)]

    def remember(
        self,
        text: str,
        at: When,
        importance: float | None = None,
        kind: str = "observation",
        evidence: Sequence[int] = (),
        about: str = "",
    ) -> Memory:
        """Add a memory made at a datetime or a step. The model rates its `importance` unless that is given."""
        check_text(text)
        if kind not in KINDS:
            raise InputError(f"kind is {kind!r}. Use one of {', '.join(KINDS)}.")
        if any(not 0 <= i < len(self) for i in evidence):
            raise InputError(f"The evidence {list(evidence)} must be ids of earlier memories, below {len(self)}.")
        when = as_time(at)
        importance = self.rate([text])[0] if importance is None else importance
        if not (isinstance(importance, Real) and 0 <= float(importance) <= self.preset.top):
            raise InputError(f"importance is {importance!r}. Give a number from 0 to {self.preset.top:g}, or None.")
        return self.add(Memory(len(self), str(text), kind, when, when, float(importance), tuple(evidence), about))

    def add(self, memory: Memory) -> Memory:
        """Append a memory as it is; for loaders."""
        if len(self) == self._numbers.shape[1]:
            self._numbers = np.hstack([self._numbers, np.empty_like(self._numbers)])
        self._numbers[:, len(self)] = as_hours(memory.last_access), memory.importance
        self._tagged.setdefault(memory.about, []).append(len(self))
        self._memories.append(memory)
        return memory

    def tagged(self, about: str) -> list[Memory]:
        """The memories with this tag, oldest first."""
        return [self._memories[i] for i in self._tagged.get(about, [])]

    def unembedded(self) -> list[str]:
        """The texts that `vectors` has yet to embed."""
        return [memory.text for memory in self._memories[self._embedded :]]

    def vectors(self, given: Any = None) -> Any:
        """A unit vector for each memory. New memories are embedded here, in one batch, unless `given` has them."""
        if self._embedded < len(self):
            new = np.array(self.embeddings.embed_documents(self.unembedded()) if given is None else given, np.float32)
            if given is None:
                new /= np.maximum(np.linalg.norm(new, axis=1, keepdims=True), 1e-12)
            if len(self) > len(self._vectors):
                grown = np.empty((len(self) * 5 // 4 + 16, new.shape[1]), np.float32)
                grown[: self._embedded] = self._vectors[: self._embedded].reshape(-1, new.shape[1])
                self._vectors = grown
            self._vectors[self._embedded : len(self)], self._embedded = new, len(self)
        return self._vectors[: len(self)]

    def retrieve(
        self,
        query: str,
        now: When,
        k: int = 10,
        touch: bool = True,
        *,
        weights: Sequence[float] | None = None,
        about: str | None = None,
        kinds: Sequence[str] = KINDS,
        among: Sequence[int] | None = None,
    ) -> list[Hit]:
        """The k best of all the memories, or of those with the tag `about`, of the given kinds and `among` these ids.

        `touch` marks them as accessed at `now`. `weights` are for recency, importance and relevance.
        An empty query leaves relevance out.
        """
        when, preset = as_time(now), self.preset
        weights = (preset.recency, preset.importance, preset.relevance) if weights is None else weights
        if k < 0 or len(weights) != 3:
            raise InputError(f"k must be 0 or more, with three weights; got k={k} and {weights}.")
        ids: Any = range(len(self)) if about is None else self._tagged.get(about, [])
        if set(kinds) != set(KINDS):
            ids = [i for i in ids if self._memories[i].kind in kinds]
        if among is not None:
            ids = sorted(set(ids) & set(among))
        if not len(ids):
            return []
        rows: Any = slice(len(self)) if isinstance(ids, range) else ids
        parts = [retrieval.recency(self._numbers[0, rows], preset.decay), retrieval.scaled(self._numbers[1, rows])]
        scores = weights[0] * parts[0] + weights[1] * parts[1]
        if query:
            vector = np.fromiter(self.embeddings.embed_query(query), np.float64)
            vector /= (vector @ vector) ** 0.5 or 1
            if len(ids) == len(self) > WORTHWHILE > k > 0:
                ids = rows = self._sketch.contenders(self.vectors(), vector, scores, weights[2], k)
                parts, scores = [part[rows] for part in parts], scores[rows]
            parts.append(retrieval.relevance(self.vectors()[rows], vector))
        else:
            parts.append(np.full(len(ids), 0.5))
        scores += weights[2] * parts[2]
        hits, hour, top = [], as_hours(when), retrieval.best(scores, k)
        for place, *numbers in zip(top.tolist(), *(values[top].tolist() for values in (scores, *parts)), strict=True):
            i = int(ids[place])
            if touch and hour > self._numbers[0, i]:
                self._memories[i], self._numbers[0, i] = replace(self._memories[i], last_access=when), hour
            hits.append(Hit(self._memories[i], *numbers))
        return hits

    def latest(self) -> datetime:
        """The last moment that the stream knows of."""
        return self[int(self._numbers[0, : len(self)].argmax())].last_access if len(self) else EPOCH

    def next_step(self) -> datetime:
        """An hour after `latest`, or step 0 in an empty stream."""
        return self.latest() + timedelta(hours=1) if len(self) else EPOCH

    def level(self, memory: Memory) -> int:
        """0 for an observation or a plan; a reflection stands one above its highest evidence."""
        for each in self._memories[len(self._levels) : memory.id + 1]:
            below = max((self._levels[i] for i in each.evidence), default=0)
            self._levels.append(1 + below if each.kind == "reflection" else 0)
        return self._levels[memory.id]

    def copy(self) -> "MemoryStream":
        """A stream with the same memories, which goes its own way from here."""
        twin = MemoryStream(self.embeddings, self.preset, self.model, self.owner)
        for memory in self:
            twin.add(memory)
        twin._vectors, twin._embedded = self._vectors.copy(), self._embedded
        return twin

    def rewind(self, earlier: Sequence[Memory]) -> None:
        """Go back to what `list(stream)` once gave."""
        self._memories, self._tagged, self._levels, self._sketch = [], {}, [], Sketch()
        self._embedded = min(self._embedded, len(earlier))
        for memory in earlier:
            self.add(memory)

    def table(self) -> "pd.DataFrame":
        """A row for each memory."""
        import pandas as pd

        return pd.DataFrame(self._memories, columns=list(Memory.__slots__))

    def save(self, path: str | Path) -> None:
        """Store the stream in a Chroma folder, which can hold one stream for each owner."""
        records = [{name: getattr(memory, name) for name in Memory.__slots__} for memory in self]
        store.write(path, store.Saved(self.owner, asdict(self.preset), records, self.vectors()))

    @staticmethod
    def load(
        path: str | Path, embeddings: Embeddings | None = None, model: Model | None = None, owner: str | None = None
    ) -> "MemoryStream":
        """Open what `save` stored. Name the `owner` if the folder holds several streams."""
        saved = store.read(path, owner)
        stream = MemoryStream(embeddings, Preset(**saved.preset), model, saved.owner)
        for record in saved.records:
            stream.add(Memory(**record))
        if saved.embedded_by(stream.embeddings):
            stream.vectors(given=saved.vectors)
        return stream

    def as_retriever(self, k: int = 10, now: When | None = None) -> Any:
        """A LangChain retriever over this stream. Using it changes nothing."""
        from helpers.mind.retriever import StreamRetriever

        return StreamRetriever(memories=self, k=k, now=now)


def listed(memories: Sequence[Memory], budget: int | None = None, time_format: str = "") -> tuple[str, list[Memory]]:
    """A list for a prompt, oldest first, and the memories in it. None is ever cut short.

    With a `budget`, it holds the first memory, and as many of the next as fit in about that many tokens.
    """
    room = math.inf if budget is None else budget * 3  # English runs at over 3 bytes a token
    lines: dict[Memory, str] = {}
    for memory in memories:
        made = f"{memory.created.strftime(time_format)}: " if time_format else ""
        line = "- " + " ".join(f"{made}{memory.text}".split())
        room -= len(line.encode()) + 1
        if room < 0 and lines:
            break
        lines[memory] = line
    kept = sorted(lines, key=lambda memory: memory.id)
    return "\n".join(lines[memory] for memory in kept), kept
