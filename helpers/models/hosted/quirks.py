"""What has been learnt about one server from the requests that it rejected."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from helpers.models.hosted.dialects import LIMITS

THINKING_TOKENS = 4096  # room for a model that reasons before it answers
DOUBTS = 3  # calls that must do without a setting, with none that could use it, before it is given up
TOO_LONG = re.compile(r"context.(length|window|size)|maximum (model|number of tokens)|too (long|large|many tokens)")
_UNKNOWN = re.compile(r"unsupported|not supported|unknown|unrecogni|unexpected|not permitted|not allowed|extra")
_NO_SYSTEM = re.compile(
    r"system.{0,20}(role|message|prompt)|role.{0,40}system|developer instruction|must alternate|and assistant roles"
    r"|messages\.0\.role"
)
_WORDS = {
    "logprobs": "logprob",
    "strict": "strict|invalid schema",
    "schema": "response_format|json(?! payload)|text.format",
    "temperature": "temperature",
    "seed": "seed",
}


@dataclass
class Quirks:
    """`lacks` holds the settings that are no longer sent, and "system" where that role is refused."""

    lacks: set[str] = field(default_factory=set)
    works: set[str] = field(default_factory=set)
    doubts: Counter[str] = field(default_factory=Counter)
    top_logprobs: int = 20
    shortest: int = 0  # the lowest limit that the server takes
    thinking: int = 0
    overrun: int = 0  # the most tokens that were billed beyond a limit, as some servers bill a thought

    def prove(self, setting: str) -> None:
        """One call could use a setting."""
        self.works.add(setting)
        self.lacks.discard(setting)

    def doubt(self, setting: str) -> None:
        """One call had to do without a setting, for no stated reason."""
        self.doubts[setting] += 1
        if self.doubts[setting] >= DOUBTS and setting not in self.works:
            self.lacks.add(setting)

    def learn(self, said: str, sent: dict[str, Any], system: bool) -> bool:
        """Adapt to a rejection of the settings `sent`. False if it names nothing that can be changed for good."""
        length = next((name for name in LIMITS if name in sent), "")
        if length and re.search(r"max_\w*tokens|output limit", said):
            least = re.search(r"(?:>=|at least|greater than or equal to|minimum(?: value)?(?: of| is)?) (\d+)", said)
            if least and sent[length] < int(least[1]) <= THINKING_TOKENS:
                self.shortest = int(least[1])
                return True
            if re.search("was reached|budget_tokens", said) and sent[length] < THINKING_TOKENS:
                self.thinking = THINKING_TOKENS
                return True
        if sent.get("logprobs", 0) > 5 and "logprob" in said and re.search(r"top_logprobs|\b(5|20)\b", said):
            self.top_logprobs = 5
            return True
        named = [name for name, words in _WORDS.items() if name in sent and re.search(words, said)]
        if "logprobs" in named and "logprobs" in self.works:
            return False
        if length and length in said and _UNKNOWN.search(said):
            named.append(length)
        if system and _NO_SYSTEM.search(said):
            named.insert(0, "system")
        self.lacks.update(named[:1])
        return bool(named)


def shorter(said: str, limit: int, needed: int) -> int | None:
    """A lower limit that may fit, where a server finds the prompt and the limit together too long."""
    if sizes := re.search(r"context length is (\d+).*?(\d+) (?:input tokens|in the messages)", said):
        room = int(sizes[1]) - int(sizes[2])
        return room if min(needed, 16) <= room < limit else None
    return max(needed, limit // 2) if limit > needed else None
