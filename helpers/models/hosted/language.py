"""The three verbs on any LangChain chat model: log-probabilities where the server has them, else structured output."""

import json
import math
import re
import string
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from helpers.chance import dice
from helpers.errors import UnusableReply
from helpers.models import instructions
from helpers.models.calls import YES_NO, Call, Prompt, Reply, finished_text
from helpers.models.hosted import chances, replies
from helpers.models.hosted.keys import without_keys
from helpers.models.hosted.replies import Said
from helpers.models.hosted.server import Server
from helpers.models.hosted.traffic import each
from helpers.models.page import entry_on

TRIES = 4


class HostedLanguage:
    """The back end for a chat model on a server."""

    def __init__(self, server: Server) -> None:
        self.name, self.server = server.name, server

    def answer(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        return each(lambda call: self.write(call) if call.verb == "write" else self.pick(call), calls, self.server.halt)

    def pick(self, call: Call) -> Reply:
        """Choose or rate. A call whose log-probabilities cannot be read falls back alone."""
        prompt = call.prompt
        readable = call.verb == "rate" or len(call.settings["options"]) <= self.server.quirks.top_logprobs
        weighed = readable and "draw" not in call.settings and self.server.takes("logprobs")
        if weighed and (reply := self.weigh(call, prompt)):
            return reply
        reply = self.sample(call, prompt)
        if self.server.takes("logprobs"):
            change = f"Some answers of {self.name} came with no usable log-probabilities"
        else:
            change = f"{self.name} gives no log-probabilities"
        change += ", so each is one sampled option. run.json counts them under `methods`."
        self.server.source.journal.meter.announce(change)
        return reply

    def weigh(self, call: Call, prompt: Prompt) -> Reply | None:
        """A chance for each option, from the first token's log-probabilities."""
        ending, labels = lettered(call)

        def read(said: Said) -> dict[str, float] | None:
            return chances.held_by_options(list(said.logprobs), labels)

        said = self.ask(prompt, ending, 4, lambda said: not read(said), temperature=1.0, logprobs=True)
        if any(token.get("top_logprobs") for token in said.logprobs):
            self.server.quirks.prove("logprobs")
        elif said.text:
            self.server.quirks.doubt("logprobs")
        if not (held := read(said)):
            return None
        share = math.fsum(held.values())
        answer = {option: round(chance / share, 5) for option, chance in held.items()}
        return Reply(answer, "logprobs", said.tokens, round(min(share, 1.0), 4))

    def sample(self, call: Call, prompt: Prompt) -> Reply:
        """One option, which the model draws by its own chances."""
        options = call.settings["options"]
        for attempt in range(TRIES):
            rng = dice(call.alone().ask, attempt)
            offered = list(replies.GRADES) if options == YES_NO else list(options)
            if call.verb == "choose" and not call.settings.get("ordered"):
                rng.shuffle(offered)
            ending = instructions.ONLY_JSON(options=json.dumps(offered))
            extra = shaped({"type": "object", "properties": {"answer": {"type": "string", "enum": offered}}})
            if attempt >= TRIES // 2:  # a small model may manage a bare word where it fails at JSON
                named = " or ".join(options[::-1] if options == YES_NO else offered)
                ending, extra = instructions.ONLY_WORD(options=named), {}
            limit = 24 + max(len(o) for o in offered)
            said = self.ask(prompt, ending, limit, lambda _: True, temperature=1.0, seed=rng.randrange(2**31), **extra)
            if answer := replies.from_text(said.text, options):
                return Reply(answer, "structured" if extra else "text", said.tokens)
        raise self.unusable(call, said)

    def write(self, call: Call) -> Reply:
        """Whole sentences, or an object that fits the call's schema."""
        settings = call.settings

        def finished(said: Said) -> str:
            text, ended = said.text, False
            if call.prompt.page:
                text, ended = entry_on(call.prompt.text, without_echo(call.prompt.text, text), settings["sentences"])
            return finished_text(text, settings["sentences"], ended=ended or not said.cut_off)

        for attempt in range(TRIES):
            said = self.ask(
                call.prompt,
                instruction(call),
                settings["max_tokens"] * (2 + 2 * attempt),
                lambda said: bool(call.schema or finished(said)),
                temperature=settings["temperature"] or (0.7 if attempt else 0.0),
                seed=dice(call.ask, attempt).randrange(2**31),
                **shaped(settings["schema"]) if call.schema else {},
            )
            if call.schema:
                answer = replies.from_json(said.text)
                if call.fits(answer):
                    return Reply(answer, "structured", said.tokens)
            elif text := finished(said):
                return Reply(text, "generated", said.tokens)
        raise self.unusable(call, said)

    def ask(self, prompt: Prompt, ending: str, limit: int, doubtful: Callable[[Said], bool], **wishes: Any) -> Said:
        """One reply. If it is cut off and `doubtful`, and proves to be only thinking, it is asked for again."""
        text = instructions.CONTINUE(page=prompt.text) if prompt.page else prompt.text
        prompt = replace(prompt, text=f"{text}\n\n{ending}".strip())
        said = self.server.ask(prompt, limit, **wishes)
        if said.cut_off and doubtful(said) and self.server.was_thought(said):
            return self.server.ask(prompt, limit, **wishes)
        return said

    def unusable(self, call: Call, last: Said) -> UnusableReply:
        """The error for a call that has had all its tries."""
        cause, fix = f"was {without_keys(last.text)[:100]!r}", "Run again, or choose a stronger model."
        if last.refusal:
            cause, fix = f"was refused: {without_keys(last.refusal)[:300]}", "Reword it, or choose another model."
        elif last.thought and not last.text:
            cause, fix = "never finished thinking", "Choose a model that thinks less."
        asked = call.prompt.text[-100:]
        return UnusableReply(f"{self.name} gave no usable reply in {TRIES} tries to {asked!r}. The last {cause}. {fix}")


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


def without_echo(page: str, reply: str) -> str:
    """Before it goes on, a chat model may open a code block, or write the page or its last line again."""
    begun = page.rpartition("\n")[2].strip()
    reply = re.sub(r"\A```\w*\n|\n?```\Z", "", reply)
    for echo in (page.strip(), begun):
        mid_word = echo[-1:].isalnum() and reply[len(echo) :][:1].isalnum()
        if reply.startswith(echo) and not mid_word:
            reply = reply.removeprefix(echo).lstrip()
    return reply.lstrip('"“') if begun.endswith(('"', "“")) else reply


def instruction(call: Call) -> str:
    """What a local model is held to by its decoder, said in words."""
    if "schema" in call.settings:
        return instructions.FITS_SCHEMA(schema=json.dumps(call.settings["schema"]))
    most = call.settings["sentences"]
    return "" if most is None else instructions.SENTENCES(most=most) if most else instructions.ONE_LINE()


def shaped(schema: dict[str, Any]) -> dict[str, Any]:
    """The settings that hold a reply to a schema. Strict mode has no place for a dict with free keys."""
    free_keys = re.search(r'"additionalProperties": (\{|true)', json.dumps(schema))
    return {"schema": schema} if free_keys else {"schema": schema, "strict": True}
