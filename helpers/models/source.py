"""A named model behind the journal: recorded calls are replayed, and the rest go to its back end."""

import base64
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from helpers.chance import digest
from helpers.errors import NotRecorded
from helpers.models import interrupts
from helpers.models.calls import SAMPLED, Backend, Call, Picture, Prompt
from helpers.models.journal import FORMAT, Entry, Journal
from helpers.models.prices import Price
from helpers.models.served import Served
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
        self.served = Served(name)

    @cached_property
    def backend(self) -> Backend:
        return self.connect()

    def download_gb(self) -> float:
        """What the first live call would download: 0 if nothing, and NaN if the size is unknown."""
        if self.hosted or "/" not in self.name or "backend" in vars(self):  # no folder's or control's name has a slash
            return 0
        from huggingface_hub import constants

        snapshots = Path(constants.HF_HUB_CACHE, f"models--{self.name.replace('/', '--')}", "snapshots")
        has_weights = any(snapshots.glob("*/*.safetensors")) or any(snapshots.glob("*/*.bin"))
        return 0 if has_weights else SIZES.get(self.name, (math.nan,))[0]

    def run(self, calls: Sequence[Call]) -> list[Entry]:
        """The entry for each call. Equal calls share one, unless it is a sample: then each is asked again, alone."""
        keys = [call.key(self.identity) for call in calls]
        if not (self.hosted and any("options" in call.settings for call in calls)):
            self._ask({key: call for key, call in zip(keys, calls, strict=True) if not self._find(key)})
            return [self.journal.used[key] for key in keys]

        calls = _with_draws(calls, keys)
        own = [call.alone().key(self.identity) for call in calls]
        waiting = [i for i in range(len(calls)) if not (self._find(own[i]) or self._find(keys[i]))]
        self._ask({keys[i]: calls[i] for i in waiting})
        self._ask({own[i]: calls[i].alone() for i in waiting if not (self._find(own[i]) or self._find(keys[i]))})
        used = self.journal.used
        if any(mine not in used and used[key]["method"] in SAMPLED for mine, key in zip(own, keys, strict=True)):
            self.journal.meter.announce(
                f"Some answers of {self.name} were stored by flaneur 0.2.0 or earlier, which took its likeliest "
                'option and not a sample. They stand, since they are paid for. Mode "fresh" replaces them.'
            )
        return [used.get(mine) or used[key] for mine, key in zip(own, keys, strict=True)]

    def _find(self, key: str) -> Entry | None:
        if entry := self.journal.find(key):
            self.served.check(entry.get("served"))
        return entry

    def _ask(self, missing: dict[str, Call]) -> None:
        if missing and self.journal.mode == "replay":
            call = next(iter(missing.values()))
            raise NotRecorded(
                f"No recording holds this call to {self.name}: {str(call.ask)[:400]}. "
                f'Use mode "auto" to run it live, or go back to the recorded parameters.{origins()}'
            )
        if missing and self.hosted and not self.served.model:
            self.served.check((self.journal.example(self.identity) or {}).get("served"))
        while missing:
            self.journal.prepare()
            self.journal.meter.check()
            # A hosted back end meters each request itself, retries included.
            batch = list(missing)[: None if self.hosted else self.journal.meter.room()]
            self._live({key: missing.pop(key) for key in batch})

    def _live(self, calls: dict[str, Call]) -> None:
        progress = self.journal.progress
        if self.journal.rehearsing:
            return self._keep(calls, lambda: None)
        progress.greet(self.name, self.download_gb())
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
            key, call = keys[i], calls[keys[i]]
            if call.draw is not None and reply.method in SAMPLED:
                key, call = call.alone().key(self.identity), call.alone()
            entry = {"format": FORMAT, "key": key, "model": self.identity, "ask": call.ask}
            entry |= {"answer": reply.answer, "method": reply.method, "tokens": reply.tokens}
            more = {"share": reply.share, "served": self.served.model or None}
            self.journal.add(entry | {name: value for name, value in more.items() if value is not None})
            if not self.hosted:
                with self.journal.meter.request() as bill:
                    bill.tokens = reply.tokens
            count()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"


def _with_draws(calls: Sequence[Call], keys: Sequence[str]) -> list[Call]:
    """Each call with its asker, and the number of times that the asker has put it before in this batch."""
    before: Counter[str] = Counter()
    drawn = []
    for call, key in zip(calls, keys, strict=True):
        asked = digest(key, call.prompt.asker)
        drawn.append(replace(call, draw=digest(asked, before[asked])[:12]))
        before[asked] += 1
    return drawn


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
