"""A named model behind the journal: recorded calls are replayed, and the rest go to its back end."""

import sys
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from helpers.errors import NotRecorded
from helpers.models.calls import Backend, Call, Picture, Prompt
from helpers.models.journal import FORMAT, Entry, Journal
from helpers.models.prices import Price
from helpers.models.stamps import origins

# Download in GB, and seconds for a typical call on a two-core laptop.
SIZES = {
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": (3.4, 3.0),
    "HuggingFaceTB/SmolLM2-360M-Instruct": (0.7, 0.7),
    "HuggingFaceTB/SmolLM2-135M-Instruct": (0.3, 0.3),
    "HuggingFaceTB/SmolVLM-500M-Instruct": (1.0, 1.0),
    "facebook/detr-resnet-50": (0.2, 2.0),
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
        self._spoke = 0.0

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
        keys = list(calls)
        self.journal.prepare()
        self._tell(len(keys))
        for done, (i, reply) in enumerate(self.backend.answer(list(calls.values())), 1):
            entry = {"format": FORMAT, "key": keys[i], "model": self.identity, "ask": calls[keys[i]].ask}
            self.journal.add(entry | {"answer": reply.answer, "method": reply.method, "tokens": reply.tokens})
            if not self.hosted:
                with self.journal.meter.request() as bill:
                    bill.tokens = reply.tokens
            self._tell(len(keys) - done)

    def _tell(self, left: int) -> None:
        if not self._spoke:
            note = "Calls go to its server." if self.hosted else "Its weights are downloaded on first use."
            if self.name in SIZES:
                size, seconds = SIZES[self.name]
                note = f"First use downloads {size} GB, and 100 calls take about {100 * seconds:.0f} s on two cores."
            print(f"Running {self.name} live. {note} `flaneur estimate` gives a whole run's cost.", file=sys.stderr)
        elif time.monotonic() - self._spoke > 60:
            print(f"{self.journal.meter.live} live calls so far, {left} left in this batch.", file=sys.stderr)
        else:
            return
        self._spoke = time.monotonic()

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

    def entail(self, pairs: Sequence[tuple[str, str]]) -> list[dict[str, float]]:
        """For each (text, claim), the chances of entailment, neutral and contradiction."""
        return [e["answer"] for e in self.run([Call("entail", Prompt(text), {"claim": c}) for text, c in pairs])]
