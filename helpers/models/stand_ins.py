"""Answers for a rehearsal, so that it takes a likely course: the recorded ones where they fit, and else noise."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from helpers.chance import dice, digest
from helpers.models.calls import YES_NO, Call
from helpers.models.controls import noise
from helpers.models.embeddings import pack
from helpers.models.entries import Entry

VECTORS = ("embed", "encode")  # the verbs that answer with one
Ask = dict[str, Any]


def question(ask: Ask) -> str:
    """A name for what a call asks, whichever model it is put to."""
    return digest({name: part for name, part in ask.items() if name not in ("instructions", "draw")})


def kinds(ask: Ask) -> list[str]:
    """Names for the calls that are like this one, the nearest first: by their form, and the words at their ends."""
    form = [ask.get(name) for name in ("verb", "options", "sentences", "max_tokens", "schema", "page")]
    form.append("picture" in ask)
    words = ask.get("text", "").split()
    return [digest(form, words[:3], words[-6:]), digest(form, words[-3:]), digest(form)]


def width_of(vector: str) -> int:
    """How many numbers a packed vector has."""
    return len(vector.rstrip("=")) * 3 // 8


class StandIns:
    """`own` is the recording of the study that is rehearsed, and `others` the rest. Each `take` draws anew."""

    def __init__(self, own: Iterable[Entry], others: Iterable[Entry], take: int = 0) -> None:
        self.take = take
        self.said: dict[str, Any] = {}
        self.alike: dict[str, list[Any]] = {}
        for entry in own:
            if not entry["ask"].get("private"):
                self.said.setdefault(question(entry["ask"]), entry["answer"])
                for kind in kinds(entry["ask"]):
                    self.alike.setdefault(kind, []).append(entry["answer"])
        for entry in others:
            if not entry["ask"].get("private"):
                self.said.setdefault(question(entry["ask"]), entry["answer"])

    def recorded(self, call: Call) -> Any:
        """What any model answered to this very question, or None."""
        return self.said.get(question(call.ask))

    def guess(self, call: Call) -> Any:
        """An answer like those that were recorded for this kind of question, or else the noise model's."""
        rng = dice(self.take, call.ask)
        if examples := next((self.alike[kind] for kind in kinds(call.ask) if kind in self.alike), None):
            example = rng.choice(examples)
            if not isinstance(example, str):
                return example
            # Only its length is taken: equal texts would make later calls equal, and so too few.
            words = re.findall(r"[^\W\d_]+", f"{call.prompt.system} {call.prompt.text}") or ["nothing"]
            return re.sub(r"\w+", lambda old: rng.choice(words).capitalize(), example)
        if call.prompt.picture and call.settings.get("options") == YES_NO:
            return {"no": 0.9, "yes": 0.1}  # most pictures lack what is looked for, so a walk goes on
        return noise(call, self.take)

    def vector(self, call: Call, width: int | None) -> str:
        """The recorded vector, if it has the `width` of those that it will be compared with, or else a random one."""
        recorded = self.recorded(call)
        if recorded and width in (None, width_of(recorded)):
            return str(recorded)
        return pack(np.random.default_rng(dice(self.take, call.ask).getrandbits(64)).normal(size=width or 384))
