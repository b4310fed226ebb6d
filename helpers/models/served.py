"""Which model stands behind a hosted name. Servers change it, and answers of two models must not mix."""

import threading
from pathlib import PurePosixPath, PureWindowsPath

from helpers.chance import digest
from helpers.errors import ModelError


class Served:
    """`model` is what the replies to the name `asked` call their model, once one has said."""

    def __init__(self, asked: str) -> None:
        self.asked, self.model = asked, ""
        self._turn = threading.Lock()

    def check(self, model: object) -> None:
        """Take note of the model that a reply names, live or from the journal, and refuse a second one."""
        if not (model and isinstance(model, str)):
            return
        if PurePosixPath(model).is_absolute() or PureWindowsPath(model).is_absolute():
            model = f"{PureWindowsPath(model).name}#{digest(model)[:6]}"  # the server's folders stay out of recordings
        with self._turn:
            self.model = self.model or model
        if model != self.model:
            raise ModelError(
                f"{self.asked} has answered as two models, {self.model} and {model}, whose answers must not mix. Set "
                "the model to the exact name of the one that you mean, or FLANEUR_JOURNAL to a new folder."
            )
