"""The three ways to ask a model: choose, rate and write. Each takes one prompt or a list of them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any, overload

from pydantic import BaseModel, ValidationError

from helpers.errors import InputError, UnusableReply
from helpers.models.calls import YES_NO, Call, Prompt
from helpers.models.source import Source

One = str | Prompt
Many = list[str] | list[Prompt]


class Choice(dict[str, float]):
    """A probability for each option. `method` says how it was obtained."""

    method = ""

    @property
    def best(self) -> str:
        return max(sorted(self), key=self.__getitem__)


class Rating(dict[int, float]):
    """A probability for each point of a scale. `method` says how it was obtained."""

    method = ""

    @property
    def mean(self) -> float:
        return round(math.fsum(point * p for point, p in self.items()), 4)

    def draw(self, rng: Random) -> int:
        return rng.choices(list(self), list(self.values()))[0]


class Model(Source):
    @overload
    def choose(self, prompt: One, options: Sequence[str]) -> Choice: ...
    @overload
    def choose(self, prompt: Many, options: Sequence[str]) -> list[Choice]: ...
    def choose(self, prompt: One | Many, options: Sequence[str]) -> Any:
        """A probability for each option, whatever their order."""
        if isinstance(options, str) or not options or not all(isinstance(o, str) and o.strip() for o in options):
            raise InputError(f"The options must be a list of texts, none empty; got {options!r}.")
        if len(set(options)) < len(options):
            raise InputError(f"The options {list(options)} repeat. Give each once.")
        return _like(prompt, self._weigh("choose", prompt, sorted(options), Choice, list(options)))

    @overload
    def rate(self, prompt: One, low: int = 1, high: int = 10) -> Rating: ...
    @overload
    def rate(self, prompt: Many, low: int = 1, high: int = 10) -> list[Rating]: ...
    def rate(self, prompt: One | Many, low: int = 1, high: int = 10) -> Any:
        """A distribution over the whole numbers from `low` to `high`."""
        if not 0 <= low < high <= 100:
            raise InputError(f"A scale must rise within 0 to 100; got {low} to {high}.")
        points = list(range(low, high + 1))
        return _like(prompt, self._weigh("rate", prompt, [str(p) for p in points], Rating, points))

    def write(
        self,
        prompt: One | Many,
        *,
        schema: type[BaseModel] | None = None,
        sentences: int | None = None,
        max_tokens: int = 120,
        temperature: float = 0.0,
        replicate: object = 0,
    ) -> Any:
        """Text that ends with a whole sentence, or an object of the pydantic class `schema`.

        `sentences` is the most to write, and 0 asks for one line, such as a title. Above temperature 0,
        each `replicate` (any JSON value, or a list with one for each prompt) gives another repeatable sample.
        """
        prompts = _prompts(prompt)
        replicates = replicate if isinstance(replicate, list) else [replicate] * len(prompts)
        shape = {"schema": schema.model_json_schema()} if schema else {"sentences": sentences}
        settings = {**shape, "max_tokens": max_tokens, "temperature": float(temperature)}
        calls = [
            Call("write", p, settings | ({"replicate": r} if temperature else {}), schema)
            for p, r in zip(prompts, replicates, strict=True)
        ]
        answers = [entry["answer"] for entry in self.run(calls)]
        try:
            return _like(prompt, [schema.model_validate(a) for a in answers] if schema else answers)
        except ValidationError as error:
            raise UnusableReply(f"A recorded reply of {self.name} no longer fits the schema: {error}") from None

    def chances(self, prompts: Many) -> list[float]:
        """The chance of a yes to each question: `choose` between yes and no."""
        return [choice["yes"] for choice in self.choose(prompts, YES_NO)]

    def would(self, prompts: Many, act: str, otherwise: str) -> list[float]:
        """The chance that each reply is "I will `act`" and not "I will `otherwise`".

        A small model heeds a memory far better when it finishes a sentence than when it says yes or no.
        """
        opened = [replace(prompt, start="I will") for prompt in _prompts(prompts)]
        return [choice[act] for choice in self.choose(opened, [act, otherwise])]

    def _weigh(self, verb: str, prompt: One | Many, options: list[str], kind: Any, keys: list[Any]) -> list[Any]:
        results = []
        for entry in self.run([Call(verb, p, {"options": options}) for p in _prompts(prompt)]):
            total = math.fsum(entry["answer"].values())
            results.append(kind({key: entry["answer"][str(key)] / total for key in keys}))
            results[-1].method = entry["method"]
        return results


def _prompts(prompt: One | Many) -> list[Prompt]:
    return [Prompt(p) if isinstance(p, str) else p for p in ([prompt] if isinstance(prompt, One) else prompt)]


def _like(prompt: One | Many, results: list[Any]) -> Any:
    return results[0] if isinstance(prompt, One) else results
