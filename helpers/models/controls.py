"""The three models that understand nothing: blind, noise and parrot. They cost nothing, and are never journalled."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

from helpers.chance import dice
from helpers.models.blind import BLIND, WIDTH, babble, unjournalled
from helpers.models.calls import YES_NO, Call, Reply, sentence_ends
from helpers.models.embeddings import pack
from helpers.models.journal import Entry, Journal
from helpers.models.model import Model
from helpers.models.source import Sensor

NOISE, PARROT = "noise", "parrot"
CONTROLS = (BLIND, NOISE, PARROT)
# Words that nearly every English prompt has, so that sharing one tells nothing.
COMMON = frozenset(
    re.findall(
        r"\w+",
        "a an and are at be did do does for had has have i in is it me my of on or that the this to was were what "
        "which who with you your",
    )
)


def noise(call: Call, seed: int = 0) -> Any:
    """Random chances and random words, the same whenever the prompt and the seed are."""
    rng = dice(NOISE, seed, call.ask)
    if "options" in call.settings:
        return shares({option: rng.expovariate(1) for option in sorted(call.settings["options"])})
    if call.verb == "encode":
        return pack([rng.random() - 0.5 for _ in range(WIDTH)])
    return babble(call, rng)


def parrot(call: Call) -> Any:
    """It favours the option that shares most words with the prompt, and says its memories back.

    It says yes as far as one of its memories has the words of the question.
    """
    options = call.settings.get("options")
    if options is None and "sentences" not in call.settings:
        return babble(call)
    lines = [line for line in f"{call.prompt.system}\n{call.prompt.text}".splitlines() if line.strip()] or ["nothing"]
    memories = [line[2:] for line in lines if line.startswith("- ") and line[2:].strip()]
    if options is None:
        return said_back(call, memories or lines, cue=call.prompt.text.rpartition("\n\n")[2])
    if sorted(option.lower() for option in options) == YES_NO:
        yes = 0.05 + 0.9 * max((held(lines[-1], line) for line in memories or lines[:-1]), default=0.0)
        return shares({option: yes if option.lower() == "yes" else 1 - yes for option in options})
    # An option that is a number in a list stands for that line's words.
    listed = {option: line for option in options for line in lines if line.startswith(f"{option}. ")}
    counts = Counter(word for line in lines if line not in listed.values() for word in words_in(line))
    found = {option: [counts[word] for word in set(words_in(listed.get(option, option)))] for option in options}
    shared = {option: sum(count > 0 for count in found[option]) for option in options}
    return shares(
        {option: 100.0 ** (shared[option] - max(shared.values())) * (1 + sum(found[option])) for option in found}
    )


@lru_cache(4096)
def words_in(text: str) -> tuple[str, ...]:
    """The words of a text in small letters, but for the commonest."""
    return tuple(word for word in re.findall(r"\w+", text.lower()) if word not in COMMON)


def held(question: str, text: str) -> float:
    """The share of a question's words that a text has too."""
    asked = set(words_in(question))
    return len(asked.intersection(words_in(text))) / len(asked) if asked else 0.0


def said_back(call: Call, memories: list[str], cue: str) -> str:
    """The start of a memory, drawn by the words that it shares with the cue. For one line, a few of its words."""
    rng, asked = dice(PARROT, call.ask), set(words_in(cue))
    (memory,) = rng.choices(memories, [(1 + len(asked.intersection(words_in(each)))) ** 2 for each in memories])
    if call.settings["sentences"] == 0:
        words = re.findall(r"\w+(?:['’]\w+)?", memory) or ["nothing"]
        first = rng.randrange(max(1, len(words) - 3))
        return " ".join(words[first : first + 4]).capitalize()
    ends = sentence_ends(memory)[: call.settings["sentences"]]
    text = " ".join((memory[: ends[-1]] if ends else memory).split()[: call.settings["max_tokens"]])
    return text if sentence_ends(text)[-1:] == [len(text)] else f"{text}."


def shares(weights: dict[str, float]) -> dict[str, float]:
    total = math.fsum(weights.values())
    return {option: round(weight / total, 9) for option, weight in weights.items()}


def answer(name: str, call: Call, seed: int = 0) -> Any:
    """What the control of this name answers."""
    return noise(call, seed) if name == NOISE else parrot(call) if name == PARROT else babble(call)


class Mindless:
    def __init__(self, name: str, seed: int) -> None:
        self.name, self.seed = name, seed

    def answer(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        for i, call in enumerate(calls):
            yield i, Reply(answer(self.name, call, self.seed), self.name)


class Control(Model):
    """`blind`, `noise` or `parrot`. Each `seed` gives another noise."""

    def __init__(self, name: str, journal: Journal, seed: int = 0) -> None:
        super().__init__(name, partial(Mindless, name, seed), journal)

    def run(self, calls: Sequence[Call]) -> list[Entry]:
        return unjournalled(self, calls)

    def sensor(self) -> Sensor:
        """The same control in the place of a network, for a study in which that network is what judges."""
        return ControlSensor(self.name, lambda: self.backend, self.journal)


class ControlSensor(Sensor):
    def run(self, calls: Sequence[Call]) -> list[Entry]:
        return unjournalled(self, calls)
