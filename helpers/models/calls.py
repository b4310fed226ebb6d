"""What is asked of a model, and what comes back, as plain records."""

import io
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Protocol

from PIL import Image
from pydantic import BaseModel, ValidationError
from sentencex import get_sentence_boundaries

from helpers.chance import digest

YES_NO = ["no", "yes"]
SAMPLED = ("structured", "text")  # the methods by which a choice or a rating is one sampled option


@dataclass(frozen=True)
class Picture:
    """Pixels that are loaded only for a live call. The checksum covers all that determines them."""

    checksum: str
    load: Callable[[], Image.Image] = field(compare=False, repr=False)

    @classmethod
    def of(cls, image: Image.Image) -> "Picture":
        image = image.convert("RGB")
        return cls(digest(image.size, image.tobytes().hex()), lambda: image)

    def png(self) -> bytes:
        """The pixels as a PNG file. Many questions about one picture encode it once."""
        with _encoding:  # or each of a batch's threads would decode a whole panorama at the same time
            return _png(self)


_encoding = threading.Lock()


@lru_cache(64)
def _png(picture: Picture) -> bytes:
    buffer = io.BytesIO()
    picture.load().save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


@dataclass(frozen=True)
class Prompt:
    """A question, with who is asked (`system`) and what they see. Or a `page`, which the model continues as it is.

    The model does not see the `asker`. Where an answer can only be sampled, each asker gets a sample of its own.
    """

    text: str
    system: str = ""
    picture: Picture | None = None
    page: bool = False
    asker: object = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Call:
    verb: str
    prompt: Prompt
    settings: dict[str, Any] = field(default_factory=dict)
    schema: type[BaseModel] | None = None  # its JSON form is in the settings
    draw: object = None  # tells equal calls apart, if they turn out to be sampled

    def fits(self, answer: Any) -> bool:
        try:
            return bool(self.schema and self.schema.model_validate(answer) is not None)
        except ValidationError:
            return False

    @cached_property
    def ask(self) -> dict[str, Any]:
        """All of the call that can change the answer, as the journal stores it."""
        p = self.prompt
        parts = {"system": p.system, "picture": p.picture and p.picture.checksum, "text": p.text, "page": p.page}
        return {"verb": self.verb, **{name: part for name, part in parts.items() if part}, **self.settings}

    def key(self, model: str) -> str:
        return digest(model, self.ask)

    def alone(self) -> "Call":
        """The call as one sample, whose answer no equal call shares."""
        return replace(self, settings=self.settings | {"draw": self.draw})


@dataclass(frozen=True)
class Reply:
    answer: Any
    method: str
    tokens: tuple[int, int] = (0, 0)  # read, written
    share: float | None = None  # of the model's chance, that the options held


class Backend(Protocol):
    def answer(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        """Yield (index, reply) as each call finishes."""


# sentencex takes a whole quotation for one sentence, and the number of a list's first item for another.
_QUOTE_OR_NUMBER = re.compile(r"""(?<!\S)["'](?=\w)|[“«「]|(?:^ *|(?<=[.?!:] ))\d\.(?!\S)""", re.MULTILINE)


def sentence_ends(text: str) -> list[int]:
    """The position after each whole sentence."""
    # With a name after it, a text that breaks off at "Dr." shows as unfinished.
    spoken = _QUOTE_OR_NUMBER.sub(lambda mark: " " * len(mark[0]), text) + " Smith"
    ends = [len(spoken[: part["end_index"]].rstrip()) for part in get_sentence_boundaries("en", spoken)]
    return [end for end in dict.fromkeys(ends) if 0 < end <= len(text) and not re.match(r"[\w:*]", text[end - 1])]


def finished_text(text: str, sentences: int | None, ended: bool) -> str:
    """The part of a reply that may be kept: never half a sentence. Empty when there is none.

    `sentences` is the most to keep, 0 for one line such as a title, or None for all.
    `ended` says that the model stopped by itself and was not cut off.
    """
    text = text.strip()
    if sentences == 0:
        return text.split("\n")[0].strip() if ended or "\n" in text else ""
    ends = sentence_ends(text)
    if sentences and len(ends) >= sentences:
        return text[: ends[sentences - 1]]
    return text if ended else text[: ends[-1]] if ends else ""
