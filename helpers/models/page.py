"""A record that the model continues, where a question would ask it as an assistant."""

import re
from html import escape

from helpers.errors import InputError
from helpers.models.calls import Prompt

MEMORIES = "{memories}"
_OPENING_QUOTE = re.compile(r"""(?:(?:^|[\s(\[:])"|[“«「])\Z""")
_CLOSING = {'"': '["”]', "“": '["”]', "«": "»", "「": "」"}


class Page:
    """A text that breaks off where the answer goes. `choose`, `rate` and `say` take one in place of a question.

        day = Page("Ada's notes:\\n{memories}\\n\\nAda's day (time | place):\\n7 am | home\\n9 am |")
        day += f" {ada.choose(day, ['home', 'market']).draw()}\\n11 am |"

    It is shown as it is written, with no persona, chat template or instruction. `{memories}` stands for what the
    agent recalls. All other braces are text, and so is whatever `+` adds.
    """

    def __init__(self, text: str) -> None:
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"A page needs some text; got {text!r}.")
        self.parts = tuple(text.split(MEMORIES))

    @property
    def recalls(self) -> bool:
        """Whether the page has a place for memories."""
        return len(self.parts) > 1

    def filled(self, memories: str = "") -> Prompt:
        """The page as a model reads it."""
        return Prompt(memories.join(self.parts), page=True)

    def __add__(self, text: str) -> "Page":
        longer = Page(str(self))
        longer.parts = (*self.parts[:-1], self.parts[-1] + text)
        return longer

    def __str__(self) -> str:
        return MEMORIES.join(self.parts)

    def __repr__(self) -> str:
        return f"Page({str(self)!r})"

    def _repr_html_(self) -> str:
        return f"<b>Page</b><pre style='white-space:pre-wrap'>{escape(str(self))}</pre>"


def gap_after(text: str) -> str:
    """What stands between a text and its next word: a space, unless it ends in one, or in an opening mark."""
    return "" if not text or text[-1].isspace() or text[-1] in "([" or _OPENING_QUOTE.search(text) else " "


def entry_on(page: str, written: str, sentences: int | None) -> tuple[str, bool]:
    """The part of what was written that belongs to the page's open entry, and whether that entry has ended.

    A quotation ends at its closing mark, and an entry at the end of its line. With no limit on the `sentences`,
    it runs to the next blank line.
    """
    end = r"\n" if sentences is not None else r"\n\s*\n"
    if opened := _OPENING_QUOTE.search(page.rstrip(" ")):
        end += "|" + _CLOSING[opened[0][-1]]
    entry, *rest = re.split(end, written.lstrip(), maxsplit=1)
    return entry, bool(rest)
