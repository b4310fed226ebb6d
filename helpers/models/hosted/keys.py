"""A key goes only to its own service, and into no message."""

import os
import re
from urllib.parse import urlsplit

from helpers.errors import ModelError

OPENAI = "https://api.openai.com/v1"


def key_variable(url: str | None) -> str:
    """The environment variable that holds a server's key, such as FLANEUR_KEY_OPENROUTER_AI."""
    openais = [OPENAI, os.environ.get("OPENAI_BASE_URL"), os.environ.get("OPENAI_API_BASE")]
    if not url or _place(url) in [_place(each) for each in openais if each]:
        return "OPENAI_API_KEY"
    return f"FLANEUR_KEY_{_place(url)}"


def key_for(url: str | None) -> str:
    """A server's key. Any server but OpenAI's may need none."""
    variable = key_variable(url)
    key = os.environ.get(variable, "").strip()
    if not key and not url:
        raise ModelError("OPENAI_API_KEY is not set. Export it, or give `base_url` for another server.")
    if not (key.isascii() and key.isprintable()):
        raise ModelError(f"{variable} holds a line break or another character that no key has. Export it again.")
    return key or "none"


def without_keys(text: str) -> str:
    """The text, less any key that a server or a library echoed."""
    for name, value in os.environ.items():
        if re.search("KEY|TOKEN|SECRET", name):
            for part in (part for part in value.split() if len(part) >= 6):
                text = text.replace(part, "[key]")
    return re.sub(r"\bsk-[\w*.-]+", "[key]", text)


def _place(url: str) -> str:
    """A host, and its port unless that is https's. A hyphen is two underscores, so that a look-alike differs."""
    parts = urlsplit(url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    host = re.sub(r"\W", "_", (parts.hostname or "").replace("-", "__")).upper()
    return host if (parts.scheme, port) == ("https", 443) else f"{host}_{port}"
