"""The three ways to ask a model: choose, rate and write. Each takes one prompt or page, or a list of them."""

import math
from collections.abc import Sequence
from functools import cached_property
from numbers import Integral
from random import Random
from typing import Any, TypeVar, overload

from pydantic import BaseModel, ValidationError

from helpers.chance import dice
from helpers.errors import InputError, UnusableReply
from helpers.models import instructions
from helpers.models.calls import YES_NO, Call, Prompt
from helpers.models.journal import Entry
from helpers.models.page import Page
from helpers.models.source import Source

One = str | Prompt | Page
Many = list[str] | list[Prompt] | list[Page]
Key = TypeVar("Key", str, int)


class Chances(dict[Key, float]):
    """A probability for each possible answer.

    `method` says how they were obtained, `prompt` what was asked, and `recalled` what came to an agent's mind.
    `share` is how much of the model's chance the answers held before they were scaled to add up to 1. Where it is
    low, the model wanted to say something else. It is None where the model shows no chances.
    """

    method = ""
    share: float | None = None
    prompt = Prompt("")
    recalled: tuple[Any, ...] = ()
    seed: object = 0

    @property
    def best(self) -> Key:
        """The likeliest answer."""
        return max(sorted(self), key=self.__getitem__)

    def draw(self, rng: Random | None = None, sharpness: float = 1.0) -> Key:
        """An answer drawn by its chance raised to `sharpness`: 1 follows the model, and more favours its likeliest.

        Without `rng`, the draws follow from the seed, who was asked and the prompt, so a rerun repeats them.
        """
        if sharpness < 0:
            raise InputError(f"sharpness is {sharpness}. Give 0 or more: 1 leaves the model's chances as they are.")
        return (rng or self._dice).choices(list(self), [p**sharpness for p in self.values()])[0]

    @cached_property
    def _dice(self) -> Random:
        seen = self.prompt.picture and self.prompt.picture.checksum
        return dice(self.seed, self.prompt.system, self.prompt.text, seen)


class Choice(Chances[str]):
    """A probability for each option. `.best` is the likeliest, and `.draw()` draws one."""


class Rating(Chances[int]):
    """A probability for each point of a scale. `.mean` is the expected point, and `.draw()` draws one."""

    @property
    def mean(self) -> float:
        """The expected point."""
        return round(math.fsum(point * p for point, p in self.items()), 4)


class Model(Source):
    """A language or vision model, as `load_model` gives it. A list of prompts goes to it as one batch."""

    @overload
    def choose(self, prompt: One, options: Sequence[str], ordered: bool = False) -> Choice: ...
    @overload
    def choose(self, prompt: Many, options: Sequence[str], ordered: bool = False) -> list[Choice]: ...
    def choose(self, prompt: One | Many, options: Sequence[str], ordered: bool = False) -> Any:
        """A probability for each option, whatever their order. `ordered` options, as of a scale, are shown as given."""
        return _like(prompt, self.choose_each([(each, options) for each in _prompts(prompt)], ordered))

    def choose_each(self, questions: Sequence[tuple[Prompt, Sequence[str]]], ordered: bool = False) -> list[Choice]:
        """`choose`, for a batch in which each prompt has options of its own."""
        calls = []
        for prompt, options in questions:
            if isinstance(options, str) or not options or not all(isinstance(o, str) and o.strip() for o in options):
                raise InputError(f"The options must be a list of texts, none empty; got {options!r}.")
            if len(set(options)) < len(options):
                raise InputError(f"The options {list(options)} repeat. Give each once.")
            settings = {"options": list(options), "ordered": True} if ordered else {"options": sorted(options)}
            calls.append(self._call("choose", prompt, settings))
        answered = zip(questions, self.run(calls), strict=True)
        return [_weighed(Choice, prompt, options, entry) for (prompt, options), entry in answered]

    @overload
    def rate(self, prompt: One, low: int = 1, high: int = 10) -> Rating: ...
    @overload
    def rate(self, prompt: Many, low: int = 1, high: int = 10) -> list[Rating]: ...
    def rate(self, prompt: One | Many, low: int = 1, high: int = 10) -> Any:
        """A distribution over the whole numbers from `low` to `high`."""
        if not (isinstance(low, Integral) and isinstance(high, Integral)):
            raise InputError(
                f"A scale's ends are whole numbers; got {low!r} and {high!r}. For a share, use 0 to 100 and divide."
            )
        if not 0 <= low < high <= 100:
            raise InputError(f"A scale must rise within 0 to 100; got {low} to {high}.")
        points, prompts = range(low, high + 1), _prompts(prompt)
        entries = self.run([self._call("rate", p, {"options": [str(point) for point in points]}) for p in prompts])
        return _like(prompt, [_weighed(Rating, p, points, entry) for p, entry in zip(prompts, entries, strict=True)])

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
            self._call("write", p, settings | ({"replicate": r} if temperature else {}), schema)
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

    def _call(self, verb: str, prompt: Prompt, settings: dict[str, Any], schema: type[BaseModel] | None = None) -> Call:
        if prompt.page and (schema or prompt.picture or prompt.system):
            raise InputError("A page is text alone, with no schema, picture or system text. Ask a question instead.")
        mark = instructions.mark(self.hosted, verb, prompt.page, settings.get("options", ()))
        return Call(verb, prompt, settings | mark, schema)


def _weighed(kind: Any, prompt: Prompt, keys: Sequence[Any], entry: Entry) -> Any:
    total = math.fsum(entry["answer"].values())
    chances = kind({key: entry["answer"][str(key)] / total for key in keys})
    chances.method, chances.prompt, chances.share = entry["method"], prompt, entry.get("share")
    return chances


def _prompts(prompt: One | Many) -> list[Prompt]:
    return [_as_prompt(each) for each in ([prompt] if isinstance(prompt, One) else prompt)]


def _as_prompt(prompt: One) -> Prompt:
    if not isinstance(prompt, Page):
        return Prompt(prompt) if isinstance(prompt, str) else prompt
    if prompt.recalls:
        raise InputError("This page has {memories}, and a model has none. Give the page to an agent.")
    return prompt.filled()


def _like(prompt: One | Many, results: list[Any]) -> Any:
    return results[0] if isinstance(prompt, One) else results
