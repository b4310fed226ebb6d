"""The three verbs on any LangChain chat model: log-probabilities where the server has them, else structured output."""

import base64
import json
import string
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from langchain_core.messages import HumanMessage, SystemMessage

from helpers.chance import dice
from helpers.errors import ModelError, UnusableReply
from helpers.models import instructions
from helpers.models.calls import YES_NO, Call, Prompt, Reply, finished_text
from helpers.models.hosted import replies
from helpers.models.hosted.traffic import Rejected, each, send, without_keys
from helpers.models.meter import Bill, Meter
from helpers.models.prices import Price

TRIES = 4
THINKING_TOKENS = 4096  # room for a model that reasons before it answers
PICTURE_TOKENS = 3000  # the most that a low-detail picture is billed as
OPTIONAL = ("logprobs", "response_format", "temperature", "seed", "max_tokens", "max_completion_tokens")


class HostedLanguage:
    """`protocol` says that `llm` speaks OpenAI's protocol; any other model gets words only, at its own settings."""

    def __init__(self, name: str, llm: Any, meter: Meter, price: Price | None, protocol: bool) -> None:
        self.name, self.llm, self.meter, self.price, self.protocol = name, llm, meter, price, protocol
        self.lacks: set[str] = set() if protocol else set(OPTIONAL)
        self.length_name = "max_tokens" if getattr(llm, "openai_api_base", None) else "max_completion_tokens"
        self.thinking = 0
        self.halt = threading.Event()

    def answer(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        return each(lambda call: self.write(call) if call.verb == "write" else self.pick(call), calls, self.halt)

    def pick(self, call: Call) -> Reply:
        options, prompt = call.settings["options"], call.prompt
        if prompt.start:
            prompt = replace(prompt, text=f"{prompt.text}\n{instructions.COMPLETES(start=prompt.start)}")
        if "logprobs" not in self.lacks and (call.verb == "rate" or len(options) <= 20):
            ending, labels = lettered(call)
            reply, tokens = self.ask(prompt, ending, 4, temperature=1.0, logprobs=True)
            written = (reply.response_metadata.get("logprobs") or {}).get("content")
            if not written:
                self.lacks.add("logprobs")
            elif answer := replies.from_logprobs(written, labels):
                return Reply(answer, "logprobs", tokens)
        for attempt in range(TRIES):
            offered = list(replies.GRADES) if options == YES_NO else list(options)
            if call.verb == "choose" and not call.settings.get("ordered"):
                dice(call.ask, attempt).shuffle(offered)
            ending = instructions.ONLY_JSON(options=json.dumps(offered))
            shape = {"type": "object", "properties": {"answer": {"type": "string", "enum": offered}}}
            extra = {"response_format": response_format(shape)}
            if attempt >= TRIES // 2:  # a small model may manage a bare word where it fails at JSON
                named = " or ".join(options[::-1] if options == YES_NO else offered)
                ending, extra = instructions.ONLY_WORD(options=named), {}
            limit = 24 + max(len(o) for o in offered)
            reply, tokens = self.ask(prompt, ending, limit, temperature=0.5 * (attempt % 2), **extra)
            if answer := replies.from_text(reply.text, options):
                return Reply(answer, "structured" if extra else "text", tokens)
        raise self.unusable(call, reply.text)

    def write(self, call: Call) -> Reply:
        settings, extra = call.settings, {}
        if call.schema:
            extra = {"response_format": response_format(settings["schema"])}
        for attempt in range(TRIES):
            reply, tokens = self.ask(
                call.prompt,
                instruction(call),
                settings["max_tokens"] * (2 + 2 * attempt),
                temperature=settings["temperature"] or (0.7 if attempt else 0.0),
                seed=dice(call.ask, attempt).randrange(2**31),
                **extra,
            )
            if call.schema:
                answer = replies.from_json(reply.text)
                if call.fits(answer):
                    return Reply(answer, "structured", tokens)
            elif text := finished_text(reply.text, settings["sentences"], ended=not cut_off(reply)):
                return Reply(text, "generated", tokens)
        raise self.unusable(call, reply.text)

    def ask(self, prompt: Prompt, ending: str, limit: int, **wishes: Any) -> tuple[Any, tuple[int, int]]:
        """One reply. A setting that the server rejects is dropped, for this and later requests."""
        text = f"{prompt.text}\n\n{ending}".strip()
        content: Any = text
        if prompt.picture:
            url = "data:image/png;base64," + base64.b64encode(prompt.picture.png()).decode()
            content = [
                {"type": "image_url", "image_url": {"url": url, "detail": "low"}},
                {"type": "text", "text": text},
            ]
        messages = [*[SystemMessage(prompt.system)] * bool(prompt.system), HumanMessage(content)]
        # A token is at least a byte, so this bounds what the request can be billed.
        most_read = len((prompt.system + text + str(wishes)).encode()) + 32 + PICTURE_TOKENS * bool(prompt.picture)
        for _ in range(len(OPTIONAL) + 2):
            thinking = self.thinking
            options = {k: v for k, v in wishes.items() if k not in self.lacks}
            length = next((n for n in (self.length_name, *OPTIONAL[-2:]) if n not in self.lacks), None)
            most_written = limit + thinking if length else getattr(self.llm, "max_tokens", None) or THINKING_TOKENS
            options |= {length: most_written} if length else {}
            try:
                reply, tokens = self.request(messages, options, (most_read, most_written))
            except Rejected as error:
                named = [
                    name
                    for name in options
                    if name in str(error) or (name == "response_format" and "json" in str(error).lower())
                ]
                doubtful = named or [name for name in OPTIONAL[:2] if name in options]
                if not doubtful:
                    raise
                self.lacks.add(doubtful[0])
                continue
            if reply.text.strip() or not cut_off(reply) or thinking:
                return reply, tokens
            self.thinking = THINKING_TOKENS
        raise ModelError(f"The server of {self.name} rejected every form of a request. Check `model` and `base_url`.")

    def request(self, messages: list[Any], options: dict[str, Any], most: tuple[int, int]) -> tuple[Any, Any]:
        # Sent in the body as they are: LangChain would rename max_tokens, and raise on a cut-off structured reply.
        body = {**(getattr(self.llm, "extra_body", None) or {}), **options}
        body |= {"top_logprobs": 20} if "logprobs" in options else {}

        def invoke(bill: Bill) -> tuple[Any, tuple[int, int]]:
            reply = self.llm.invoke(messages, **({"extra_body": body} if self.protocol else {}))
            if usage := reply.usage_metadata:
                bill.tokens = (usage["input_tokens"], usage["output_tokens"])
                bill.usd = self.price.of(bill.tokens) if self.price else None
            else:
                bill.tokens = (sum(len(m.text) for m in messages) // 4, len(reply.text) // 4)
            return reply, bill.tokens

        return send(self.name, invoke, self.price.of(most) if self.price else None, self.meter, self.halt)

    def unusable(self, call: Call, last: str) -> UnusableReply:
        return UnusableReply(
            f"{self.name} gave no usable reply in {TRIES} tries to {call.prompt.text[-100:]!r}. "
            f"The last was {without_keys(last)[:100]!r}. Run again, or choose a stronger model."
        )


def lettered(call: Call) -> tuple[str, dict[str, str]]:
    """The instruction for a one-token reply, and the option that each such reply stands for."""
    options = call.settings["options"]
    if call.verb == "rate":
        return instructions.ONLY_SCALE(low=options[0], high=options[-1]), {o: o for o in options}
    if options == YES_NO:
        return instructions.ONLY_YES_OR_NO(), {o: o for o in options}
    shown = options if call.settings.get("ordered") else dice(call.ask).sample(options, len(options))
    labels = dict(zip(string.ascii_lowercase, shown, strict=False))
    listing = "\n".join(f"{letter.upper()}. {option}" for letter, option in labels.items())
    return instructions.ONLY_LETTER(listing=listing), labels


def instruction(call: Call) -> str:
    """What a local model is held to by its decoder, said in words."""
    if "schema" in call.settings:
        return instructions.FITS_SCHEMA(schema=json.dumps(call.settings["schema"]))
    most = call.settings["sentences"]
    length = "" if most is None else instructions.SENTENCES(most=most) if most else instructions.ONE_LINE()
    return f"{length} {instructions.BEGINS(start=call.prompt.start)}".strip() if call.prompt.start else length


def response_format(schema: dict[str, Any]) -> dict[str, Any]:
    closed = {"required": list(schema["properties"]), "additionalProperties": False, **schema}
    return {"type": "json_schema", "json_schema": {"name": "reply", "schema": closed}}


def cut_off(reply: Any) -> bool:
    reasons = [str(reply.response_metadata.get(k)).lower() for k in ("finish_reason", "stop_reason", "done_reason")]
    return bool({"length", "max_tokens", "content_filter"} & set(reasons))
