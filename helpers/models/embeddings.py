"""Embeddings that go through the journal, so that retrieval replays too."""

import base64
from collections.abc import Callable
from typing import Any

import numpy as np
from langchain_core.embeddings import Embeddings

from helpers.models.calls import Call, Prompt
from helpers.models.source import Source


def pack(vector: Any) -> str:
    """A unit vector as base64 of little-endian float16."""
    values = np.asarray(vector, dtype=np.float64)
    return base64.b64encode((values / (np.linalg.norm(values) or 1)).astype("<f2").tobytes()).decode()


class Embedder(Source, Embeddings):
    aside: Callable[[list[str]], list[str]] | None = (
        None  # while a control runs, this embeds, and nothing is journalled
    )

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        if self.aside:
            packed = self.aside(texts)
        else:
            packed = [entry["answer"] for entry in self.run([Call("embed", Prompt(text)) for text in texts])]
        return [np.frombuffer(base64.b64decode(vector), "<f2").astype(float).tolist() for vector in packed]

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]
