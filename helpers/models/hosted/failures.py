"""What a server's failure means. Every provider has classes and wordings of its own."""

import os
import re
from typing import Any

from helpers.errors import ModelError

LONGEST_WAIT = 120  # seconds
_UNITS = {"ms": 0.001, "mi": 60, "m": 60, "h": 3600}


class Rejected(ModelError):
    """The server will not take the request in this form. `said` is all that it said, in lower case."""

    said = ""


class Flagged(ModelError):
    """The server's moderation refused this prompt."""


def without_keys(text: str) -> str:
    """The text, less any key that a server or a library echoed."""
    for name, value in os.environ.items():
        if re.search("KEY|TOKEN|SECRET", name):
            for part in (part for part in value.split() if len(part) >= 6):
                text = text.replace(part, "[key]")
    return re.sub(r"\bsk-[\w*.-]+", "[key]", text)


def _causes(error: Any) -> list[Any]:
    return [error, *_causes(error.__cause__)] if error else []


def status_of(error: Exception) -> int | None:
    """The HTTP status, which LangChain may have wrapped."""
    found = (getattr(cause, name, None) for cause in _causes(error) for name in ("status_code", "code"))
    return next((status for status in found if isinstance(status, int) and 400 <= status < 600), None)


def is_free(error: Exception) -> bool:
    """Whether the request is known to have been refused, or never to have arrived."""
    lost = "ConnectionError" in type(error).__name__ or "ConnectError" in type(error).__name__
    return bool(status_of(error)) or lost or _refused_by_client(error)


def is_broken_key(error: Exception) -> bool:
    """Whether the key could not even be put into a request."""
    return any("Illegal header value" in str(cause) for cause in _causes(error))


def _refused_by_client(error: Exception) -> bool:
    return isinstance(error, ValueError | TypeError) and bool(re.search("temperature|authentication", str(error)))


def diagnose(name: str, error: Any) -> tuple[ModelError, float | None]:
    """Our error for a provider's, and the pause that the server asks for: 0 for none, None if a retry is useless."""
    status, words = status_of(error), without_keys(str(error)).lower()
    said = without_keys(f"{type(error).__name__}: {error}")[:400].rstrip(".")
    kind = f"{getattr(error, 'code', '')} {getattr(error, 'type', '')}"
    fix = "Set OPENAI_API_KEY, or its provider's variable, to a valid one."
    if is_broken_key(error):
        return ModelError(f"The key for {name} holds a line break or the like. {fix}"), None
    if status in (400, 403) and re.search("flagged|moderation|content.(filter|policy|management)", words):
        return Flagged(said), None
    if status == 401 or re.search("api_key_invalid|api key not valid|could not resolve authentication", words):
        return ModelError(f"The server of {name} refused the key ({status or 'none was set'}). {fix}"), None
    if status == 403 and "logprobs" not in words:
        return ModelError(f"The server of {name} refused the key, or its use here. {fix} {said}."), None
    if status == 402 or re.search("insufficient_quota|billing|credit", kind) or "credit balance" in words:
        return ModelError(f"The account for {name} is out of credit or quota. Add credit, then run again."), None
    if status == 404:
        hint = "Check `model`, and that `base_url` ends in /v1."
        return ModelError(f"The server does not know {name}. {hint} {said}."), None
    names_a_setting = status != 429 and re.search("logprobs|system role", words)  # some servers say so with a 500
    if (status and status < 500 and status not in (408, 409, 429)) or names_a_setting or _refused_by_client(error):
        rejected = Rejected(f"The server of {name} rejected a request. {said}.")
        rejected.said = words
        return rejected, None
    if (pause := _pause(error, words)) > LONGEST_WAIT:
        return ModelError(
            f"The server of {name} asks for a wait of {pause / 60:.0f} min. Run again then. {said}."
        ), None
    return ModelError(f"No answer from {name}. {said}."), pause


def _pause(error: Exception, words: str) -> float:
    """Seconds, from the header `Retry-After` or from words such as "try again in 1m20s"."""
    for cause in _causes(error):
        after = str(getattr(getattr(cause, "response", None), "headers", {}).get("retry-after", ""))
        if re.fullmatch(r"\d+(\.\d+)?", after):
            return float(after)
    asked = re.search(r"(?:try again in|retry in|retry after|retrydelay)\W+((?:[\d.]+ ?[a-z]+ ?)+)", words)
    parts = re.findall(r"(\d+(?:\.\d+)?) ?(ms|mi|m|h|s)", asked[1].replace("millis", "ms")) if asked else []
    return sum(float(number) * _UNITS.get(unit, 1) for number, unit in parts)
