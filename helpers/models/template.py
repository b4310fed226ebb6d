"""Prompts that a notebook can show and replace."""

import sys
from collections.abc import Mapping
from html import escape
from string import Formatter
from weakref import WeakSet

from helpers.errors import InputError

_templates: "WeakSet[Template]" = WeakSet()
_recorded: dict[str, str] = {}
_used: "WeakSet[Template]" = WeakSet()


def edited_templates() -> dict[str, str]:
    """The text of each prompt that has been replaced, by its name."""
    return dict(sorted((t.name, t.text) for t in list(_templates) if t._text != t.original))


def use_wording(wording: Mapping[str, str]) -> None:
    """From now on, ask in a recording's words, by the prompts' names. A text that the user has set comes first."""
    _recorded.clear()
    _recorded.update(wording)


def used_wording(other_than_todays: bool = False) -> dict[str, str]:
    """The words of each of the package's prompts that has been used. A notebook's own prompts and edits stay in it."""
    used = [t for t in list(_used) if t.packaged and not (other_than_todays and t.unedited == t.original)]
    return dict(sorted((t.name, t.unedited) for t in used))


def _fields(text: str) -> set[str]:
    try:
        return {name for _, name, _, _ in Formatter().parse(text) if name is not None}
    except ValueError as error:
        raise InputError(f"The prompt {text!r} has a stray brace ({error}). Write a literal one twice.") from None


class Template:
    """A named prompt. Call it to fill it in; set `.text` to replace it. Filled-in text is never read as a template."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.fields, self._text, self.original = name, _fields(text), text, text
        self.packaged = sys._getframe(1).f_globals.get("__name__", "").startswith("helpers.")
        _templates.add(self)

    @property
    def unedited(self) -> str:
        """The words of the recording in use, if it has this prompt of the package's, and otherwise today's."""
        recorded = _recorded.get(self.name, self.original) if self.packaged else self.original
        return recorded if recorded == self.original or _fields(recorded) <= self.fields else self.original

    @property
    def text(self) -> str:
        _used.add(self)
        return self.unedited if self._text == self.original else self._text

    @text.setter
    def text(self, text: str) -> None:
        if unknown := _fields(text) - self.fields:
            raise InputError(f"The prompt {self.name!r} has no field {min(unknown)!r}. It has {sorted(self.fields)}.")
        self._text = text

    def __call__(self, **values: object) -> str:
        return self.text.format(**values)

    def __repr__(self) -> str:
        return f"Template({self.name!r}, {self.text!r})"

    def _repr_html_(self) -> str:
        return f"<b>Prompt: {escape(self.name)}</b><pre style='white-space:pre-wrap'>{escape(self.text)}</pre>"
