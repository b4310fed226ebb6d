"""Exact retrieval against LangChain's TimeWeightedVectorStoreRetriever on FAISS. Needs the `bench` extra."""

from datetime import datetime, timedelta
from functools import partial

import numpy as np
from langchain_classic.retrievers import TimeWeightedVectorStoreRetriever
from langchain_community.vectorstores import FAISS
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings

from benchmarks import timed
from helpers import MemoryStream


class Table(Embeddings):
    """Vectors looked up by number, so that neither side pays for a model."""

    def __init__(self, count: int) -> None:
        vectors = np.random.default_rng(0).normal(size=(count, 384)).astype(np.float32)
        self.vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self.vectors[int(text)] for text in texts]

    def embed_query(self, text: str) -> list[float]:
        return self.vectors[int(text)].tolist()


def compare(count: int) -> None:
    table, now = Table(count), datetime.now()
    stream, documents = MemoryStream(table), []
    for i in range(count):
        at = now - timedelta(minutes=count - i)
        stream.remember(str(i), at, importance=1 + i % 10)
        documents.append(
            Document(
                str(i), metadata={"last_accessed_at": at, "created_at": at, "buffer_idx": i, "importance": i % 10 / 10}
            )
        )
    store = FAISS.from_documents(documents, table, relevance_score_fn=lambda distance: 1 - distance / 4)
    retriever = TimeWeightedVectorStoreRetriever(
        vectorstore=store, memory_stream=documents, other_score_keys=["importance"], k=10
    )
    rivals = (lambda query: stream.retrieve(query, now, 10), retriever.invoke)
    # They take turns, so that a busy moment of the machine falls on both.
    turns = [[[timed(partial(f, str(100 * turn + i)))[0] for i in range(100)] for f in rivals] for turn in range(10)]
    ours, theirs = 1000 * np.median(turns, axis=(0, 2))
    print(f"{count:,} memories: ours {ours:.2f} ms, LangChain {theirs:.2f} ms: {theirs / ours:.1f} times faster")


if __name__ == "__main__":
    compare(10_000)
    compare(100_000)
