"""What a server's failure means. Every provider has classes and wordings of its own."""

import re
from typing import Any

from helpers.errors import ModelError
from helpers.models.hosted.keys import key_variable, without_keys

TRIES = 5
THROTTLED_TRIES = 8  # their pauses add up to a minute, over which most limits are counted
LONGEST_WAIT = 120  # seconds
_UNITS = {"ms": 0.001, "mi": 60, "m": 60, "h": 3600}


class Rejected(ModelError):
    """The server will not take the request in this form. `said` is all that it said, in lower case."""

    said = ""


class Flagged(ModelError):
    """The server's moderation refused this prompt."""


class Crowded(ModelError):
    """The requests in flight do not fit together into the context that they share, as llama-server's slots do."""


class Passing(ModelError):
    """A failure that is worth so many `tries`, after the `pause` in seconds that the server asked for, if any."""

    def __init__(self, message: str, pause: float = 0, tries: int = TRIES) -> None:
        super().__init__(message)
        self.pause, self.tries = pause, tries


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


def diagnose(name: str, error: Any) -> ModelError:
    """Our error for a provider's."""
    told = without_keys(_told(error))
    status, words = status_of(error), told.lower()
    said = f"{type(error).__name__}: {told}"[:400].rstrip(".")
    kind = f"{getattr(error, 'code', '')} {getattr(error, 'type', '')}"
    fix = f"Set {_key_of(error)} to a valid one."
    if is_broken_key(error):
        return ModelError(f"The key for {name} holds a line break or the like. {fix}")
    if status in (400, 403) and re.search("flagged|moderation|content.(filter|policy|management)", words):
        return Flagged(said)
    if status == 401 or re.search("api_key_invalid|api key not valid|a valid api key|resolve authentication", words):
        return ModelError(f"The server of {name} refused the key ({status or 'none was set'}). {fix}")
    if status == 403 and "logprobs" not in words:
        return ModelError(f"The server of {name} refused the key, or its use here. {fix} {said}.")
    if status == 402 or re.search("insufficient_quota|billing|credit", kind) or "credit balance" in words:
        return ModelError(f"The account for {name} is out of credit or quota. Add credit, then run again.")
    if status == 404:
        return ModelError(f"The server does not know {name}. Check `model`, and that `base_url` ends in /v1. {said}.")
    if re.search("context size has been exceeded|kv cache", words):
        return Crowded(f"{said}.")
    # Some servers refuse a setting with a 500, as llama-server does for an error in the chat template.
    names_a_setting = status != 429 and re.search("logprobs|system role|assistant roles|must alternate", words)
    if (status and status < 500 and status not in (408, 409, 429)) or names_a_setting or _refused_by_client(error):
        rejected = Rejected(f"The server of {name} rejected a request. {said}.")
        rejected.said = words
        return rejected
    if (pause := _pause(error, words)) > LONGEST_WAIT:
        return ModelError(f"The server of {name} asks for a wait of {pause / 60:.0f} min. Run again then. {said}.")
    return Passing(f"No answer from {name}. {said}.", pause, THROTTLED_TRIES if status == 429 else TRIES)


def _told(error: Exception) -> str:
    """All that the server said. OpenAI's client shows it only if it has the form of OpenAI's own errors."""
    bodies = [getattr(cause, "body", None) for cause in _causes(error)]
    return " ".join([str(error), *(part for part in dict.fromkeys(_messages(bodies)) if part not in str(error))])


def _messages(body: Any) -> list[str]:
    if isinstance(body, list):
        return [message for part in body for message in _messages(part)]
    if not isinstance(body, dict):
        return [body] if isinstance(body, str) else []
    if "msg" in body:  # FastAPI's, whose `input` repeats the request and so names every setting
        return [f"{'.'.join(map(str, body.get('loc') or []))}: {body['msg']}"]
    return _messages([body.get(name) for name in ("error", "message", "detail", "metadata", "raw")])


def _key_of(error: Exception) -> str:
    ours = [cause for cause in _causes(error) if "openai" in type(cause).__module__ and hasattr(cause, "request")]
    return key_variable(str(ours[0].request.url)) if ours else "its provider's variable"


def _pause(error: Exception, words: str) -> float:
    """Seconds, from the header `Retry-After` or from words such as "try again in 1m20s"."""
    for cause in _causes(error):
        after = str(getattr(getattr(cause, "response", None), "headers", {}).get("retry-after", ""))
        if re.fullmatch(r"\d+(\.\d+)?", after):
            return float(after)
    asked = re.search(r"(?:try again in|retry in|retry after|retrydelay)\W+((?:[\d.]+ ?[a-z]+ ?)+)", words)
    parts = re.findall(r"(\d+(?:\.\d+)?) ?(ms|mi|m|h|s)", asked[1].replace("millis", "ms")) if asked else []
    return sum(float(number) * _UNITS.get(unit, 1) for number, unit in parts)
