"""Embeddings from a server, in batches as large as it takes."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from helpers.models.calls import Call, Reply
from helpers.models.embeddings import pack
from helpers.models.hosted.failures import Rejected
from helpers.models.hosted.traffic import each, send
from helpers.models.meter import Bill, Quote
from helpers.models.source import Source


class Embedded(NamedTuple):
    """A server's reply, with its count of tokens and its name for the model where the client shows them."""

    vectors: list[list[float]]
    tokens: int | None = None
    model: str = ""


class HostedEmbeddings:
    """The back end for an embedder on a server. `client` makes one request."""

    def __init__(self, source: Source, client: Callable[[list[str]], Embedded]) -> None:
        self.source, self.client, self.halt = source, client, threading.Event()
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
        """One request. Unless the server counts its tokens, the worst case is charged."""
        price = self.source.price
        most = sum(len(text.encode()) + 2 for text in texts)  # a token is at least a byte, and two mark a text's ends

        def request(bill: Bill) -> list[list[float]]:
            vectors, tokens, model = self.client(texts)
            bill.tokens = (tokens or most // 4, 0)
            if tokens and price:
                bill.usd = price.of(bill.tokens)
            self.source.served.check(model)
            if len(vectors) != len(texts) or not all(len(v) and math.isfinite(sum(v)) for v in vectors):
                raise ValueError(f"{len(vectors)} vectors came for {len(texts)} texts, or one is not numbers")
            return vectors

        return send(self.source, request, lambda: Quote(price.of((most, 0)) if price else None), self.halt)
