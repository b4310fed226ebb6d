"""Write JSON whose punctuation and keys are given, so that the model supplies only the values.

A `Form` is a generator: it yields what it needs from the model next, and so many forms can share each pass.
"""

import json
import math
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import Any

from helpers.chance import dice
from helpers.errors import InputError, UnusableReply
from helpers.models import instructions
from helpers.models.calls import Call, Reply
from helpers.models.local.chat import Chat
from helpers.models.local.scoring import Offer
from helpers.models.local.writing import TRIES, Draft

# Yields a draft to be written, or an offer, for which it is sent the chance of each option.
Filling = Generator[Draft | Offer, Any, Any]


class Form:
    """One call's schema, filled in from left to right. `before` is always the JSON so far."""

    def __init__(self, chat: Chat, call: Call) -> None:
        self.chat, self.call, self.schema = chat, call, call.settings["schema"]
        self.prompt = replace(call.prompt, text=f"{call.prompt.text}\n{instructions.IN_JSON()}")
        self.temperature = call.settings["temperature"]
        self.rng = dice(call.ask)

    def fill(self) -> Filling:
        """Ends with the reply."""
        for _ in range(TRIES if self.temperature else 1):
            answer = yield from self.value(self.schema, "")
            if self.call.fits(answer):
                used = (len(self.chat.tokens(self.prompt)), len(self.chat.encode(json.dumps(answer))))
                return Reply(answer, f"guided, {self.chat.form}", used)
        raise UnusableReply(f"{self.chat.name} wrote {answer}, which does not fit the schema. Loosen the schema.")

    def value(self, part: dict[str, Any], before: str) -> Filling:
        """A value for one part of the schema."""
        if "$ref" in part:
            part = self.schema["$defs"][part["$ref"].split("/")[-1]]
        kind = part.get("type")
        if "anyOf" in part:
            return (yield from self.value(part["anyOf"][0], before))
        if "enum" in part or "const" in part or kind == "boolean":
            values = [True, False] if kind == "boolean" else part.get("enum", [part.get("const")])
            return json.loads((yield from self.pick(before, [json.dumps(v, ensure_ascii=False) for v in values])))
        if kind == "integer" and part.get("maximum", math.inf) - part.get("minimum", -math.inf) <= 200:
            return int((yield from self.pick(before, [str(n) for n in range(part["minimum"], part["maximum"] + 1)])))
        if kind in ("integer", "number"):
            return (yield from self.free(before, ",}]\n", int if kind == "integer" else float))
        if kind == "string":
            return (yield from self.free(before + '"', '"\n', str))
        if kind == "object":
            return (yield from self.fields(part, before))
        if kind == "array":
            return (yield from self.items(part, before))
        raise InputError(f"A local model cannot fill {part}. Use text, numbers, choices, lists and objects.")

    def fields(self, part: dict[str, Any], before: str) -> Filling:
        """An object, in the schema's order."""
        fields: dict[str, Any] = {}
        for key, child in part.get("properties", {}).items():
            opened = json.dumps({**fields, key: 0}, ensure_ascii=False).removesuffix("0}")
            fields[key] = yield from self.value(child, before + opened)
        return fields

    def items(self, part: dict[str, Any], before: str) -> Filling:
        """A list, which the model ends when it likes."""
        items: list[Any] = []
        while len(items) < part.get("maxItems", 8):
            opened = before + json.dumps(items, ensure_ascii=False).removesuffix("]")
            if len(items) >= max(1, part.get("minItems", 1)) and (yield from self.pick(opened, [",", "]"])) == "]":
                break
            items.append((yield from self.value(part["items"], f"{opened}, " if items else opened)))
        return items

    def pick(self, before: str, options: list[str]) -> Filling:
        """One of the options."""
        chances = yield Offer(self.prompt, options, before.rstrip(" "))
        if self.temperature:
            return self.rng.choices(options, [chances[option] for option in options])[0]
        return max(options, key=chances.__getitem__)

    def free(self, before: str, stops: str, convert: Callable[[str], Any]) -> Filling:
        """What the model writes before any character of `stops`."""
        tokens, limit = self.chat.tokens(self.prompt, before.rstrip(" ")), self.call.settings["max_tokens"]
        for attempt in range(TRIES):
            heat = self.temperature or (0.7 if attempt else 0)
            draft = Draft(tokens, limit, heat, self.rng, lambda text: any(stop in text for stop in stops))
            yield draft
            text = min((draft.text.split(stop)[0] for stop in stops), key=len).strip()
            try:
                if draft.ended and text:
                    return convert(text)
            except ValueError:
                continue
        raise UnusableReply(f"{self.chat.name} could not complete {before[-60:]!r} in {TRIES} tries.")
