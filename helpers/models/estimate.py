"""A rehearsal that counts a run's calls without making them. Its answers are stand-ins, and are never stored."""

import bisect
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from helpers.models.calls import YES_NO, Call, Reply
from helpers.models.journal import Entry, Journal, recording, recordings
from helpers.models.prices import picture_tokens
from helpers.models.source import SIZES, Source
from helpers.models.stand_ins import VECTORS, StandIns, width_of

# Tokenizers differ little on English: a token is a short word, up to three digits, or a run of marks.
_TOKEN = re.compile(r"[A-Za-z]{1,10}|\d{1,3}|[^\W\d_]{1,2}|[^\w\s]+\n*|\n+")
WRAPPING = {"choose": 25, "rate": 30, "write": 18}  # tokens of chat markup, and of the instruction on how to answer
MOST_ORDERS = 16  # in which a local model reads a list of options
LOCAL_PICTURE = 64  # tokens
EMBEDDED_AT_ONCE = 64
# Seconds on two recent cores, for each GB of a model's download.
READ, WRITE, WRITE_BATCHED, LOOK = 0.0037, 0.06, 0.012, 2.5


def tokens_in(text: str) -> int:
    """About how many tokens a text has."""
    return len(_TOKEN.findall(text))


class DryJournal(Journal):
    """Stores nothing."""

    rehearsing = True

    def prepare(self) -> None:
        pass

    def add(self, entry: Entry) -> None:
        self.used[entry["key"]] = entry

    @cached_property
    def stand_ins(self) -> StandIns:
        """From the recordings. The number in `FLANEUR_ESTIMATE` says which take this is."""
        own: list[Entry] = []
        others: list[Entry] = []
        for file in recordings():
            (own if file.stem == self.usual_run else others).extend(recording(file).values())
        take = os.environ.get("FLANEUR_ESTIMATE", "")
        return StandIns(own, others, int(take) if take.isdigit() else 0)


@dataclass
class Tally:
    model: str
    hosted: bool
    calls: int = 0
    guessed: int = 0  # of the answers, those that no recording had
    read: int = 0
    written: int = 0
    usd: float | None = 0.0
    minutes: float | None = 0.0


class Rehearsal:
    """The back end that takes a model's place, and keeps the `tally` of what that model would have done."""

    def __init__(self, source: Source, journal: DryJournal) -> None:
        self.source, self.journal, self.tally = source, journal, Tally(source.name, source.hosted)
        self.prompts: list[str] = []  # sorted
        self.pictures: set[str] = set()
        real = journal.example(source.identity)
        self.width = width_of(real["answer"]) if real and real["ask"]["verb"] in VECTORS else None

    def answer(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        stand_ins, tally = self.journal.stand_ins, self.tally
        for i, call in enumerate(calls):
            if call.verb in VECTORS:
                answer = stand_ins.vector(call, self.width)
                self.width = width_of(answer)
            elif (answer := stand_ins.recorded(call)) is None:
                answer = stand_ins.guess(call)
                tally.guessed += 1
            read, written = self.tokens(call, answer)
            tally.calls += not (self.source.hosted and call.verb == "embed" and i % EMBEDDED_AT_ONCE)
            tally.read, tally.written = tally.read + read, tally.written + written
            if self.source.hosted:
                tally.usd = self.source.price.of((tally.read, tally.written)) if self.source.price else None
            elif self.source.name in SIZES:
                tally.minutes = (tally.minutes or 0) + self.seconds(call, written, batched=len(calls) > 3) / 60
            else:
                tally.minutes = None
            yield i, Reply(answer, "stand-in")

    def tokens(self, call: Call, answer: Any) -> tuple[int, int]:
        """Read and written, as the journal counts them: a local network that writes no words counts none."""
        prompt, hosted = call.prompt, self.source.hosted
        read = tokens_in(f"{prompt.system}\n{prompt.text}".strip())
        if call.verb not in WRAPPING:
            return read * hosted, 0
        if hosted or not prompt.page:
            read += WRAPPING[call.verb] + tokens_in("; ".join(listed(call)))
        if hosted:
            read += tokens_in(str(call.settings.get("schema", "")))
        if prompt.picture:
            read += picture_tokens(self.source.name) if hosted else LOCAL_PICTURE
        return read * self.orders(call), tokens_in(str(answer)) if call.verb == "write" else int(hosted)

    def orders(self, call: Call) -> int:
        """How many times the prompt is read, each with the options in another order."""
        once = self.source.hosted or call.prompt.page or call.settings.get("ordered")
        return 1 if once else min(len(listed(call)), MOST_ORDERS) or 1

    def seconds(self, call: Call, written: int, batched: bool) -> float:
        """Of a local model, which does not read again what an earlier prompt began with."""
        gigabytes, typical = SIZES[self.source.name]
        if call.verb not in WRAPPING:
            return typical
        picture = call.prompt.picture.checksum if call.prompt.picture else ""
        text = f"{picture}\n{call.prompt.system}\n{call.prompt.text}"
        at = bisect.bisect(self.prompts, text)
        neighbours = self.prompts[max(0, at - 1) : at + 1]
        shared = max((len(os.path.commonprefix([text, other])) for other in neighbours), default=0)
        self.prompts.insert(at, text)
        read = tokens_in(text[shared:]) + WRAPPING[call.verb] + self.orders(call) * tokens_in("; ".join(listed(call)))
        looks = bool(picture) and picture not in self.pictures
        self.pictures.add(picture)
        return gigabytes * (READ * read + written * (WRITE_BATCHED if batched else WRITE)) + LOOK * looks


def listed(call: Call) -> list[str]:
    """The options that a prompt spells out."""
    return call.settings["options"] if call.verb == "choose" and call.settings["options"] != YES_NO else []
