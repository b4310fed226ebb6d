"""A rehearsal that counts a run's calls without making them. Its answers are stand-ins, and are never stored."""

import bisect
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from helpers.chance import dice, digest
from helpers.errors import InputError
from helpers.models.calls import YES_NO, Call, Reply
from helpers.models.embeddings import pack
from helpers.models.journal import Entry, Journal, recording, recordings
from helpers.models.prices import picture_tokens
from helpers.models.source import SIZES, Source

VECTORS = ("embed", "encode")  # the verbs that answer with one
CHARACTERS = 4.0  # in a token of English
WRAPPING = 18  # tokens of chat markup and of the instruction on how to answer
# Seconds on two recent cores in float32, for each GB of a model's download.
READ, WRITE, WRITE_BATCHED, LOOK = 0.0037, 0.06, 0.012, 2.5


class DryJournal(Journal):
    """Stores nothing."""

    rehearsing = True

    def prepare(self) -> None:
        pass

    def add(self, entry: Entry) -> None:
        self.used[entry["key"]] = entry

    @cached_property
    def examples(self) -> dict[str, Any]:
        """What the recorded models said. Borrowing it makes the rehearsal take a realistic course."""
        entries = (entry for file in recordings() for entry in recording(file).values())
        shown = (entry for entry in entries if not entry["ask"].get("private"))
        return {digest(entry["ask"]): entry["answer"] for entry in shown if entry["ask"].get("verb") not in VECTORS}


@dataclass
class Tally:
    model: str
    hosted: bool
    calls: int = 0
    read: int = 0
    written: int = 0
    usd: float | None = None
    minutes: float | None = None


class Rehearsal:
    def __init__(self, source: Source, journal: DryJournal) -> None:
        self.source, self.journal = source, journal
        self.tally = Tally(source.name, source.hosted, usd=0.0, minutes=0.0)
        self.prompts: list[str] = []
        self.pictures: set[str] = set()

    def answer(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        for i, call in enumerate(calls):
            answer = self.journal.examples.get(digest(call.ask)) or self.stand_in(call)
            self.count(
                call,
                answer,
                batched=len(calls) > 3,
                request=not (self.source.hosted and call.verb == "embed" and i % 64),
            )
            yield i, Reply(answer, "stand-in")

    def count(self, call: Call, answer: Any, batched: bool, request: bool) -> None:
        p, tally, talks = call.prompt, self.tally, call.verb in ("choose", "rate", "write")
        listed = call.settings["options"] if call.verb == "choose" and call.settings["options"] != YES_NO else []
        text = f"{p.picture.checksum if p.picture else ''}{p.system}{p.text}{'; '.join(listed)}"
        read = round(len(text) / CHARACTERS) + WRAPPING * talks
        read += picture_tokens(self.source.name) if p.picture and talks else 0
        written = round(len(str(answer)) / CHARACTERS) if call.verb == "write" else int(talks)
        tally.calls, tally.read, tally.written = tally.calls + request, tally.read + read, tally.written + written
        if self.source.hosted:
            tally.usd, tally.minutes = (
                self.source.price.of((tally.read, tally.written)) if self.source.price else None,
                None,
            )
        elif call.verb == "encode" and self.source.name in SIZES and tally.minutes is not None:
            tally.minutes += SIZES[self.source.name][1] / 60
        elif self.source.name in SIZES and tally.minutes is not None:
            at = bisect.bisect(self.prompts, text)
            shared = max(
                (len(os.path.commonprefix([text, other])) for other in self.prompts[max(0, at - 1) : at + 1]), default=0
            )
            self.prompts.insert(at, text)
            work = READ * ((len(text) - shared) / CHARACTERS + WRAPPING) + (call.verb == "write") * written * (
                WRITE_BATCHED if batched else WRITE
            )
            tally.minutes += (
                SIZES[self.source.name][0] * work + LOOK * bool(p.picture and p.picture.checksum not in self.pictures)
            ) / 60
            self.pictures.add(p.picture.checksum if p.picture else "")
        else:
            tally.minutes = None

    def stand_in(self, call: Call) -> Any:
        rng = dice(call.ask)
        if "options" in call.settings:
            # A target that is never seen makes walks run to their cap, so the estimate errs on the high side.
            blind = call.prompt.picture and call.settings["options"] == YES_NO
            return (
                {"no": 0.9, "yes": 0.1}
                if blind
                else {option: 0.1 + rng.random() for option in call.settings["options"]}
            )
        if "schema" in call.settings:
            raise InputError(
                "`flaneur estimate` cannot rehearse a call with a schema. Use max_calls or budget_usd instead."
            )
        if call.verb == "write":
            words = [
                "".join(rng.choices("bcdfglmnprst", k=5)).title()
                for _ in range(max(3, call.settings["max_tokens"] // 4))
            ]
            return f"{', '.join(words)}."
        if call.verb in VECTORS:
            return pack([rng.gauss(0, 1) for _ in range(self.width)])
        return {"detect": {"car": rng.randint(1, 9)}, "classify": {"street": 1.0}, "entail": {"entailment": 0.5}}.get(
            call.verb, {}
        )

    @cached_property
    def width(self) -> int:
        """Of this embedder's real vectors, among which the stand-ins must fit."""
        real = self.journal.example(self.source.identity)
        return len(real["answer"].rstrip("=")) * 3 // 8 if real and real["ask"]["verb"] in VECTORS else 384
