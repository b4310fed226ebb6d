"""The study that is open. A model that is loaded meanwhile comes under its mode, its caps and its run.json."""

from typing import Any, Protocol

from helpers.models.embeddings import Embedder
from helpers.models.journal import Journal
from helpers.models.model import Model
from helpers.models.source import Sensor


class Scope(Protocol):
    model: Model
    embeddings: Embedder
    journal: Journal

    def load(self, model: Any, base_url: str | None = None, price: Any = None) -> Model: ...
    def embedder(self, model: Any, base_url: str | None = None) -> Embedder: ...
    def sensor(self, name: str, task: str) -> Sensor: ...


study: Scope | None = None
