"""Strict readers of a hosted model's replies. A number is never fished out of prose: each gives None instead."""

import json
import re
from dataclasses import dataclass
from typing import Any

from helpers.models.hosted.chances import Token, bare

# Without log-probabilities a yes or no is asked for in grades, so that options can still be ranked.
GRADES = {"definitely no": 0.02, "probably no": 0.25, "unsure": 0.5, "probably yes": 0.75, "definitely yes": 0.98}
_OPENS = re.compile(r"<(?:think|thinking|thought|reasoning)>|\[THINK\]|<\|channel\|>analysis")
_CLOSES = re.compile(r"</(?:think|thinking|thought|reasoning)>|\[/THINK\]|<\|channel\|>final<\|message\|>")
_ENDS = re.compile(r"(?:\s|<[^<>\s]+>)*\Z")  # blanks, and tokens such as <|im_end|>
_CUT = {"length", "max_tokens", "max_output_tokens", "model_context_window_exceeded"}
_BLOCKED = {"content_filter", "refusal", "safety", "prohibited_content", "blocklist", "spii", "recitation"}
_BLOCKED |= {"image_safety", "content_filtered", "guardrail_intervened"}
# An assistant's stock refusal. A character who says "I can't help with the party" does not match.
_REFUSAL = re.compile(
    r"(?:(?:I'm |I am )?sorry|I apologi[sz]e|unfortunately|as an AI[\w ]*)?[,.]? ?(?:but )?"
    r"I(?: can't| cannot| won't|(?: am|'m) (?:unable|not able) to) "
    r"(?:(?:help|assist|comply|fulfill?|continue)(?: you)?(?: with)? (?:that|this|your)(?: request)?(?:[.!]|$)"
    r"|(?:create|generate|write|produce|provide) (?:\w+ )?content\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Said:
    """A reply, without the model's thinking. A refused one has no text, and `refusal` says why."""

    text: str = ""
    logprobs: tuple[Token, ...] = ()
    tokens: tuple[int, int] = (0, 0)
    cut_off: bool = False
    thought: bool = False
    refusal: str = ""
    counted: bool = False  # `tokens` is the server's own count


def read(message: Any, tokens: tuple[int, int]) -> Said:
    """What a LangChain message says, whatever its provider."""
    facts = message.response_metadata
    given = [facts.get(name) for name in ("finish_reason", "stop_reason", "done_reason", "stopReason")]
    reasons = {str(reason).lower() for reason in [*given, (facts.get("incomplete_details") or {}).get("reason")]}
    *thoughts, text = _CLOSES.split(message.text)
    text, *unclosed = _OPENS.split(text)
    text = text.strip()
    refusals = [
        *reasons & _BLOCKED,
        message.additional_kwargs.get("refusal"),
        (facts.get("prompt_feedback") or {}).get("block_reason"),
        *(part.get("refusal") for part in message.content if isinstance(part, dict)),
        _REFUSAL.match(text.replace("’", "'")) and text,
    ]
    if refusal := next(filter(None, refusals), None):
        return Said(tokens=tokens, refusal=str(refusal))
    counted = ((message.usage_metadata or {}).get("output_token_details") or {}).get("reasoning")
    logprobs = facts["logprobs"].get("content") if isinstance(facts.get("logprobs"), dict) else None
    cut_off, thought = bool(reasons & _CUT or unclosed), bool(thoughts or unclosed or counted)
    return Said(text, _spelling(text, logprobs or []) if text else (), tokens, cut_off, thought)


def starts_in_thought(text: str) -> bool:
    """Whether a reply closes a thought that it did not open."""
    return bool(_CLOSES.search(text)) and not _OPENS.search(text)


def _spelling(text: str, tokens: list[Token]) -> tuple[Token, ...]:
    """The tokens that spell the text, or its start. A server may list a thought's tokens first, with no tag."""
    words = [token["token"] for token in tokens]
    written = _ENDS.sub("", "".join(words))
    if not written.endswith(text):
        return tuple(tokens) if text.startswith(written.lstrip()) else ()
    first, before = 0, len(written) - len(text)
    while before >= len(words[first]):
        before -= len(words[first])
        first += 1
    return tuple(tokens[first:])


def from_json(text: str) -> Any:
    """The one JSON object or list in a reply, whatever words or fences stand around it."""
    found, at = [], 0
    while opening := re.compile(r"[{\[]").search(text, at):
        try:
            value, at = json.JSONDecoder().raw_decode(text, opening.start())
        except json.JSONDecodeError as error:
            at = max(error.pos, opening.end())  # a part of a broken object is not the answer
            continue
        if value not in found:
            found.append(value)
    found = [value for value in found if isinstance(value, dict)] or found
    return found[0] if len(found) == 1 else None


def from_text(text: str, options: list[str]) -> dict[str, float] | None:
    """The one option that the reply is, as JSON or in bare words."""
    parsed = from_json(text)
    said = bare(parsed.get("answer", text) if isinstance(parsed, dict) else text)
    if options == ["no", "yes"]:
        opening = re.match(r"(yes|no)(?:$|[,.!:;\n])", said)
        yes = GRADES.get(said, GRADES[f"definitely {opening[1]}"] if opening else None)
        return None if yes is None else {"no": round(1 - yes, 5), "yes": yes}
    matches = [o for o in options if bare(o) == said]
    return {o: float(o in matches) for o in options} if len(matches) == 1 else None
