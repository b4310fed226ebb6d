"""A named model behind the journal: recorded calls are replayed, and the rest go to its back end."""

import base64
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from helpers.errors import NotRecorded
from helpers.models import interrupts
from helpers.models.calls import Backend, Call, Picture, Prompt
from helpers.models.journal import FORMAT, Entry, Journal
from helpers.models.prices import Price
from helpers.models.stamps import origins

# Download in GB, and seconds for a typical call on a two-core laptop.
SIZES = {
    "HuggingFaceTB/SmolLM3-3B": (6.2, 1.5),
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": (3.4, 3.0),
    "HuggingFaceTB/SmolLM2-360M-Instruct": (0.7, 0.7),
    "HuggingFaceTB/SmolLM2-135M-Instruct": (0.3, 0.3),
    "HuggingFaceTB/SmolVLM-500M-Instruct": (1.0, 1.0),
    "facebook/detr-resnet-50": (0.2, 2.0),
    "google/siglip2-base-patch16-224": (1.5, 0.3),
    "facebook/bart-large-mnli": (1.6, 0.5),
    "sentence-transformers/all-MiniLM-L6-v2": (0.1, 0.02),
}


class Source:
    """`identity` is the name in the journal's keys: a hosted model's includes its server, a folder's its content."""

    def __init__(
        self, name: str, connect: Callable[[], Backend], journal: Journal, identity: str = "", hosted: bool = False
    ) -> None:
        self.name, self.identity, self.journal, self.hosted = name, identity or name, journal, hosted
        self.connect = connect
        self.price: Price | None = None

    @cached_property
    def backend(self) -> Backend:
        return self.connect()

    def run(self, calls: Sequence[Call]) -> list[Entry]:
        keys = [call.key(self.identity) for call in calls]
        missing = {key: call for key, call in zip(keys, calls, strict=True) if not self.journal.find(key)}
        if missing and self.journal.mode == "replay":
            call = next(iter(missing.values()))
            raise NotRecorded(
                f"No recording holds this call to {self.name}: {str(call.ask)[:400]}. "
                f'Use mode "auto" to run it live, or go back to the recorded parameters.{origins()}'
            )
        while missing:
            self.journal.meter.check()
            # A hosted back end meters each request itself, retries included.
            batch = list(missing)[: None if self.hosted else self.journal.meter.room()]
            self._live({key: missing.pop(key) for key in batch})
        return [self.journal.used[key] for key in keys]

    def _live(self, calls: dict[str, Call]) -> None:
        progress = self.journal.progress
        self.journal.prepare()
        if self.journal.rehearsing:
            return self._keep(calls, lambda: None)
        progress.greet(self.name)
        try:
            with interrupts.between_imports():
                self.backend  # noqa: B018  Loading has a bar of its own, and is no guide to the time left.
                with progress.batch(len(calls)) as count:
                    self._keep(calls, count)
        except KeyboardInterrupt as interrupt:
            progress.explain(interrupt)
            raise

    def _keep(self, calls: dict[str, Call], count: Callable[[], None]) -> None:
        keys = list(calls)
        for i, reply in self.backend.answer(list(calls.values())):
            entry = {"format": FORMAT, "key": keys[i], "model": self.identity, "ask": calls[keys[i]].ask}
            entry |= {"answer": reply.answer, "method": reply.method, "tokens": reply.tokens}
            self.journal.add(entry if reply.share is None else entry | {"share": reply.share})
            if not self.hosted:
                with self.journal.meter.request() as bill:
                    bill.tokens = reply.tokens
            count()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"


class Sensor(Source):
    """A network that measures. Each method takes a batch."""

    def _look(self, verb: str, pictures: Sequence[Picture], **settings: Any) -> list[Any]:
        return [e["answer"] for e in self.run([Call(verb, Prompt("", picture=p), settings) for p in pictures])]

    def detect(self, pictures: Sequence[Picture], threshold: float = 0.85) -> list[dict[str, int]]:
        """How many objects of each kind."""
        return self._look("detect", pictures, threshold=threshold)

    def segment(self, pictures: Sequence[Picture]) -> list[dict[str, float]]:
        """The share of the pixels in each class."""
        return self._look("segment", pictures)

    def classify(self, pictures: Sequence[Picture]) -> list[dict[str, float]]:
        """The five likeliest classes."""
        return self._look("classify", pictures)

    def encode(self, things: Sequence[Picture | str]) -> Any:
        """A unit vector for each picture or text, in one space where words lie near the pictures that they fit."""
        prompts = [Prompt(thing) if isinstance(thing, str) else Prompt("", picture=thing) for thing in things]
        entries = self.run([Call("encode", prompt) for prompt in prompts])
        return np.array([np.frombuffer(base64.b64decode(entry["answer"]), "<f2") for entry in entries], dtype=float)

    def entail(self, pairs: Sequence[tuple[str, str]]) -> list[dict[str, float]]:
        """For each (text, claim), the chances of entailment, neutral and contradiction."""
        return [e["answer"] for e in self.run([Call("entail", Prompt(text), {"claim": c}) for text, c in pairs])]
