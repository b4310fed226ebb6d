"""Even chances, babble, and vectors that only count words. None of it is ever journalled."""

import re
import zlib
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import numpy as np

from helpers.chance import dice
from helpers.errors import InputError
from helpers.models.calls import Call, Reply
from helpers.models.embeddings import Embedder, pack
from helpers.models.journal import Entry, Journal
from helpers.models.source import Source

BLIND = "blind"
WIDTH = 384  # of its vectors
UNSENSED = {"detect": {}, "segment": {}, "classify": {"place": 1.0}, "entail": {"entailment": 0.5}}


class Babble:
    """Even chances, text drawn from the words of the prompt, and vectors that only count words."""

    def answer(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        for i, call in enumerate(calls):
            yield i, Reply(babble(call), BLIND)


def babble(call: Call, rng: Random | None = None) -> Any:
    if "options" in call.settings:
        return dict.fromkeys(call.settings["options"], 1 / len(call.settings["options"]))
    words = re.findall(r"\w+(?:['’]\w+)?", f"{call.prompt.system} {call.prompt.text}") or ["nothing"]
    if call.verb == "embed":
        return pack(counted(call.prompt.text))
    rng = rng or dice(call.ask)
    if call.verb == "encode":
        return pack(np.ones(WIDTH))
    if call.verb in UNSENSED:
        return UNSENSED[call.verb]
    if "schema" in call.settings:
        return filled(call.settings["schema"], call.settings["schema"], words, rng)
    if call.settings["sentences"] == 0:
        return phrase(words, 4, rng)
    count = call.settings["sentences"] or 2
    length = max(3, min(14, call.settings["max_tokens"] // (2 * count)))
    return " ".join(f"{phrase(words, length, rng)}." for _ in range(count))


def counted(text: str, width: int = WIDTH) -> Any:
    """A vector of how often each word occurs."""
    words = re.findall(r"\w+(?:['’]\w+)?", text) or ["nothing"]
    return np.bincount([zlib.crc32(word.lower().encode()) % width for word in words], minlength=width)


def phrase(words: list[str], length: int, rng: Random) -> str:
    text = " ".join(rng.choices(words, k=length))
    return text[0].upper() + text[1:]


def filled(part: dict[str, Any], schema: dict[str, Any], words: list[str], rng: Random) -> Any:
    """Any value that fits this part of a JSON schema."""
    if "$ref" in part:
        return filled(schema["$defs"][part["$ref"].split("/")[-1]], schema, words, rng)
    if "anyOf" in part:
        return filled(part["anyOf"][0], schema, words, rng)
    if "enum" in part or "const" in part:
        return rng.choice(part.get("enum") or [part["const"]])
    match part.get("type"):
        case "object":
            return {key: filled(child, schema, words, rng) for key, child in part.get("properties", {}).items()}
        case "array":
            return [filled(part["items"], schema, words, rng) for _ in range(part.get("minItems", 1))]
        case "string":
            return phrase(words, 4, rng)[: part.get("maxLength")]
        case "boolean":
            return rng.random() < 0.5
        case "integer" | "number":
            low = part.get("minimum", min(0, part.get("maximum", 0)))
            high = part.get("maximum", low + 10)
            return rng.randint(low, high) if part["type"] == "integer" else rng.uniform(low, high)
    raise InputError(f"The blind model cannot fill {part}. Use text, numbers, choices, lists and objects.")


def unjournalled(source: Source, calls: Sequence[Call]) -> list[Entry]:
    return [{"answer": reply.answer, "method": reply.method, "share": 1.0} for _, reply in source.backend.answer(calls)]


class BlindEmbedder(Embedder):
    def __init__(self, journal: Journal) -> None:
        super().__init__(BLIND, Babble, journal)

    def run(self, calls: Sequence[Call]) -> list[Entry]:
        return unjournalled(self, calls)
