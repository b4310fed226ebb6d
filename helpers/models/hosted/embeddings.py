"""Embeddings from a server, in batches as large as it takes."""

import math
import threading
from collections.abc import Iterator, Sequence
from typing import Any

from helpers.models.calls import Call, Reply
from helpers.models.embeddings import pack
from helpers.models.hosted.failures import Rejected
from helpers.models.hosted.traffic import each, send
from helpers.models.meter import Bill, Meter
from helpers.models.prices import Price


class HostedEmbeddings:
    """The back end for LangChain embeddings."""

    def __init__(self, name: str, client: Any, meter: Meter, price: Price | None) -> None:
        self.name, self.client, self.meter, self.price, self.halt = name, client, meter, price, threading.Event()
        self.batch = 64

    def answer(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        left = {i: call.prompt.text for i, call in enumerate(calls)}
        first = True  # it goes alone, so that too large a size is rejected only once
        while left:
            order = list(left)[: self.batch if first else None]
            batches = [order[at : at + self.batch] for at in range(0, len(order), self.batch)]
            try:
                for i, vectors in each(self.embed, [[left[j] for j in batch] for batch in batches], self.halt):
                    for j, vector in zip(batches[i], vectors, strict=True):
                        del left[j]
                        yield j, Reply(pack(vector), "hosted")
                first = False
            except Rejected:
                if len(batches[0]) == 1:
                    raise
                self.batch, first = len(batches[0]) // 2, True

    def embed(self, texts: list[str]) -> list[list[float]]:
        """One request."""
        size = sum(len(text.encode()) for text in texts)

        def request(bill: Bill) -> list[list[float]]:
            vectors: list[list[float]] = self.client.embed_documents(texts)
            if len(vectors) != len(texts) or not all(len(v) and math.isfinite(sum(v)) for v in vectors):
                raise ValueError(f"{len(vectors)} vectors came for {len(texts)} texts, or one is not numbers")
            bill.tokens = (size // 4, 0)  # LangChain hides the usage, so the worst case is what is charged
            return vectors

        return send(self.name, request, self.price.of((size, 0)) if self.price else None, self.meter, self.halt)
