"""One reply from a server, in whatever form of request it takes, and only if it took in the whole prompt."""

import base64
import threading
from dataclasses import replace
from typing import Any

from langchain_core.messages import HumanMessage, SystemMessage

from helpers.chance import digest
from helpers.errors import ModelError
from helpers.models.calls import Prompt
from helpers.models.hosted import replies
from helpers.models.hosted.dialects import dialect_of
from helpers.models.hosted.failures import Crowded, Flagged, Rejected
from helpers.models.hosted.quirks import THINKING_TOKENS, TOO_LONG, Quirks, shorter
from helpers.models.hosted.replies import Said
from helpers.models.hosted.traffic import Slots, send
from helpers.models.meter import Bill, Quote
from helpers.models.source import Source

PICTURE_TOKENS = 4000  # the most that a low-detail picture is billed as
END_TOKENS = 4  # that close a reply, and may be billed beyond its limit
FORMS = 16  # requests for one reply, at most


class Server:
    """A LangChain chat model, under the meter of the `source` that it answers for."""

    def __init__(self, source: Source, llm: Any) -> None:
        self.source, self.name, self.dialect = source, source.name, dialect_of(llm)
        self.quirks, self.halt, self.slots = Quirks(), threading.Event(), Slots()
        self._testing = threading.RLock()
        self._starts_in_thought: bool | None = None  # None until a whole reply has shown it
        self._ollama = "Ollama" in type(llm).__name__
        self._sees = False
        self._answers: dict[str, str] = {}  # a picture that gave these chances to these words
        self._whole: set[int] = set()  # lengths of prompts that were read whole

    def takes(self, setting: str) -> bool:
        """Whether a setting is still worth sending."""
        return setting in self.dialect.takes and setting not in self.quirks.lacks

    def ask(self, prompt: Prompt, limit: int, **wishes: Any) -> Said:
        """A reply of about `limit` tokens, with as many of the settings as the server takes."""
        ceiling, dropped, extra = 10**9, set(), 0
        for _ in range(FORMS):
            settings = {name: value for name, value in wishes.items() if self.takes(name) and name not in dropped}
            if "logprobs" in settings:
                settings["logprobs"] = self.quirks.top_logprobs
            room = max(extra, self.quirks.thinking)
            most = min(max(limit + room, self.quirks.shortest), ceiling)
            settings |= self._limit(most)
            merged = "system" in self.quirks.lacks
            try:
                said = self._request(prompt, settings, most, merged)
            except Flagged as flagged:
                return Said(refusal=str(flagged))
            except Rejected as error:
                too_long = TOO_LONG.search(error.said)
                if too_long and (lower := shorter(error.said, most, limit)):
                    ceiling = lower
                elif too_long or not self.quirks.learn(error.said, settings, bool(prompt.system) and not merged):
                    doubtful = [name for name in ("logprobs", "strict", "schema") if name in settings]
                    if not doubtful or (too_long and "logprobs" not in settings):
                        raise (self._too_long(str(error)) if too_long else error) from None
                    dropped.add(doubtful[0])
                self._announce_changes()
                continue
            if "schema" in wishes:
                self.quirks.works |= set(settings) & {"strict", "schema"}
                for name in dropped:
                    self.quirks.doubt(name)
            self._check_read(prompt, said)
            thinking = said.cut_off and (not said.text or (said.thought and not room))
            if not thinking or room > THINKING_TOKENS or most == ceiling or not self._limit(most):
                return said
            self.quirks.thinking = THINKING_TOKENS
            extra = 4 * room
        raise ModelError(f"The server of {self.name} rejected every form of a request. Check `model` and `base_url`.")

    def was_thought(self, said: Said) -> bool:
        """Whether a cut-off reply is only thinking. Some templates open the thought, so that no tag shows it."""
        if not (said.cut_off and said.text) or said.thought:
            return False
        with self._testing:
            if self._starts_in_thought is None:
                self.ask(Prompt("Say yes."), 1024)
                self._starts_in_thought = bool(self._starts_in_thought)
        return self._starts_in_thought

    def _limit(self, most: int) -> dict[str, int]:
        if name := next((name for name in self.dialect.limits if name not in self.quirks.lacks), None):
            return {name: most}
        if self.source.journal.meter.budget_usd is not None and self.source.price and self.source.price.written:
            raise ModelError(
                f"{self.name} takes no limit on a reply's length, so budget_usd cannot hold. Use max_calls."
            )
        self.quirks.overrun = max(self.quirks.overrun, THINKING_TOKENS)
        return {}

    def _request(self, prompt: Prompt, settings: dict[str, Any], most_written: int, merged: bool) -> Said:
        messages, price = _messages(prompt, merged), self.source.price
        # A token is at least a byte, so this bounds what the request can be billed.
        words = prompt.system + prompt.text
        most_read = len((words + str(settings)).encode()) + 32 + PICTURE_TOKENS * bool(prompt.picture)

        def quote() -> Quote:
            if not price:
                return Quote(None)
            feared = price.of((most_read, most_written + max(THINKING_TOKENS, 2 * self.quirks.overrun)))
            return Quote(feared if self.quirks.overrun else price.of((most_read, most_written)), feared)

        def invoke(bill: Bill) -> Said:
            message = self.dialect.invoke(messages, settings)
            if usage := message.usage_metadata:
                read = usage["input_tokens"]  # some servers count a thought in the total alone
                bill.tokens = (read, max(usage["output_tokens"], usage["total_tokens"] - read))
                bill.usd = price.of(bill.tokens) if price else None
                if bill.tokens[1] > most_written + END_TOKENS:
                    self.quirks.overrun = max(self.quirks.overrun, bill.tokens[1] - most_written)
            else:
                bill.tokens = (len(words) // 4, len(message.text) // 4)
            facts = message.response_metadata
            self.source.served.check(facts.get("model_name") or facts.get("model"))
            self._ollama |= facts.get("system_fingerprint") == "fp_ollama"
            said = replace(replies.read(message, bill.tokens), counted=bool(usage))
            if said.text and (said.thought or not said.cut_off) and not self._starts_in_thought:
                self._starts_in_thought = replies.starts_in_thought(message.text)
            if self._starts_in_thought and said.cut_off and not said.thought:
                return replace(said, text="", logprobs=(), thought=True)
            return said

        while True:
            with self.slots.taken() as at_once:
                try:
                    return send(self.source, invoke, quote, self.halt)
                except Crowded as crowded:
                    if at_once == 1:
                        raise self._too_long(str(crowded)) from None
                    self.slots.halve(at_once)

    def _check_read(self, prompt: Prompt, said: Said) -> None:
        """Ollama drops, unasked, the start of a long prompt and a picture that the model cannot see.

        Where the count of tokens hints at either, the prompt is sent again, changed, to see whether the count follows.
        """
        count, size = said.tokens[0], len((prompt.system + prompt.text).encode())
        at_a_limit = (count + 1) % 256 <= 3 or count % 500 == 0  # it keeps the limit, or half of it and 2
        if said.counted and 250 <= count <= size / 2 and (at_a_limit or count < size / 8):
            with self._testing:
                if count not in self._whole:
                    if self._count(replace(prompt, text="a " * 24 + prompt.text)) == count:
                        raise self._too_long(f"Its server read only {count:,} tokens, and dropped the rest.")
                    self._whole.add(count)
        if said.counted and prompt.picture and not self._sees:
            alike = self._answers.setdefault(digest(prompt.system, prompt.text, said.logprobs), prompt.picture.checksum)
            if self._ollama or (said.logprobs and alike != prompt.picture.checksum):
                with self._testing:
                    self._sees = self._sees or count - self._count(replace(prompt, picture=None)) >= 16
                if not self._sees:
                    raise ModelError(
                        f"{self.name} ignores pictures: it read as many tokens without one. Choose a vision model."
                    )

    def _count(self, prompt: Prompt) -> int:
        most = 16 + self.quirks.thinking
        return self._request(prompt, self._limit(most), most, "system" in self.quirks.lacks).tokens[0]

    def _too_long(self, cause: str) -> ModelError:
        return ModelError(
            f"A prompt is too long for the context of {self.name}. {cause} Shorten it, or raise the server's limit "
            "(OLLAMA_CONTEXT_LENGTH for Ollama, -c for llama-server)."
        )

    def _announce_changes(self) -> None:
        changes = {
            "temperature": "takes no temperature, so it writes at its own",
            "system": "has no system role, so that text opens the user's message",
        }
        for name in self.quirks.lacks & set(changes):
            self.source.journal.meter.announce(f"{self.name} {changes[name]}.")


def _messages(prompt: Prompt, merged: bool) -> list[Any]:
    text = f"{prompt.system}\n\n{prompt.text}".strip() if merged else prompt.text
    content: Any = text
    if prompt.picture:
        url = "data:image/png;base64," + base64.b64encode(prompt.picture.png()).decode()
        content = [{"type": "image_url", "image_url": {"url": url, "detail": "low"}}, {"type": "text", "text": text}]
    if prompt.system and not merged:
        return [SystemMessage(prompt.system), HumanMessage(content)]
    return [HumanMessage(content)]
