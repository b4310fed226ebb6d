"""An index of a forum's messages, so that a long forum is not read through for every new one."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from helpers.report.wording import ngrams, words

REPEAT = 0.6  # the share of a text's runs of three words that makes it a repeat


class Lookup:
    """The ids of the messages in each thread (the posts are under None), and of those with each run of three words."""

    def __init__(self) -> None:
        self.threads: dict[int | None, list[int]] = defaultdict(list)
        self.runs: dict[tuple[str, ...], set[int]] = defaultdict(set)
        self.wordings: set[tuple[str, ...]] = set()
        self.count = 0

    def of(self, messages: Sequence[Any]) -> "Lookup":
        """Take in the messages that are new."""
        if len(messages) < self.count:  # some were taken away
            vars(self).update(vars(Lookup()))
        for message in messages[self.count :]:
            self.threads[message.post_id].append(message.id)
            self.wordings.add(tuple(words(message.text)))
            for run in ngrams(message.text, 3):
                self.runs[run].add(message.id)
        self.count = len(messages)
        return self

    def holds(self, text: str) -> bool:
        """Whether the text repeats a message."""
        holders = sorted((self.runs.get(run, set()) for run in set(ngrams(text, 3))), key=len)
        if not holders:
            return tuple(words(text)) in self.wordings
        # A message with most of the runs has one of the rarest few, so the common ones need not be followed.
        rarest = holders[: len(holders) - math.floor(REPEAT * len(holders)) + 1]
        return any(sum(number in ids for ids in holders) / len(holders) > REPEAT for number in set().union(*rarest))
