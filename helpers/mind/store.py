"""Memory streams in a Chroma folder: a collection for each owner, replaced whole or not at all."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from filelock import FileLock
from langchain_core.embeddings import Embeddings

from helpers.chance import digest
from helpers.errors import InputError
from helpers.mind.memory import Memory, MemoryStream
from helpers.mind.retrieval import Preset
from helpers.models import Model

FORMAT = 1
BATCH = 5000


@contextmanager
def _client(path: Path, create: bool = False) -> Iterator[Any]:
    import chromadb

    if path.is_file() or not (create or (path / "chroma.sqlite3").exists()):
        raise InputError(f"{path} is not a folder of saved memories. Give the folder that `save` writes.")
    path.mkdir(parents=True, exist_ok=True)
    with FileLock(path / "flaneur.lock"):  # Chroma's folder is not safe across processes
        client = chromadb.PersistentClient(str(path), chromadb.Settings(anonymized_telemetry=False))
        try:
            yield client
        finally:
            client.close()


def _whole(client: Any) -> dict[str, Any]:
    """For each owner, the newest collection that was written to its end."""
    ours = [c for c in client.list_collections() if "owner" in (c.metadata or {})]
    if any(c.metadata["format"] > FORMAT for c in ours):
        raise InputError("These memories were saved by a later flaneur. Upgrade flaneur.")
    ours.sort(key=lambda c: c.metadata["generation"])
    return {c.metadata["owner"]: c for c in ours if c.count() == c.metadata["count"]}


def save_stream(stream: MemoryStream, path: Path) -> None:
    vectors = stream.vectors()
    with _client(path, create=True) as client:
        _whole(client)
        older = [c for c in client.list_collections() if (c.metadata or {}).get("owner") == stream.owner]
        generation = 1 + max((c.metadata["generation"] for c in older), default=0)
        about = {"format": FORMAT, "owner": stream.owner, "generation": generation, "count": len(stream)}
        collection = client.create_collection(
            f"stream-{digest(stream.owner)}-{generation}",
            metadata=about | {"preset": json.dumps(asdict(stream.preset))},
            embedding_function=None,
        )
        for at in range(0, len(stream), BATCH):
            batch = stream[at : at + BATCH]
            collection.add(
                ids=[str(memory.id) for memory in batch],
                documents=[memory.text for memory in batch],
                embeddings=vectors[at : at + BATCH],
                metadatas=[
                    {"kind": m.kind, "memory": json.dumps(asdict(m), default=datetime.isoformat)} for m in batch
                ],
            )
        for old in older:
            client.delete_collection(old.name)


def _read(collection: Any, embeddings: Embeddings | None, model: Model | None) -> MemoryStream:
    about = collection.metadata
    stream = MemoryStream(embeddings, Preset(**json.loads(about["preset"])), model, about["owner"])
    vectors = []
    for at in range(0, about["count"], BATCH):
        ids = [str(i) for i in range(at, min(at + BATCH, about["count"]))]
        got = collection.get(ids, include=["metadatas", "embeddings"])
        for i in np.argsort([int(name) for name in got["ids"]]):
            fields = json.loads(got["metadatas"][i]["memory"])
            times = {name: datetime.fromisoformat(fields[name]) for name in ("created", "last_access")}
            stream.add(Memory(**fields | times | {"evidence": tuple(fields["evidence"])}))
            vectors.append(got["embeddings"][i])
    if vectors:
        # Vectors of two embedders must never meet. If this one differs on a sample, all are embedded anew.
        sample = sorted({0, len(stream) // 2, len(stream) - 1})
        fresh = np.array(stream.embeddings.embed_documents([stream[i].text for i in sample]))
        fresh = fresh / np.maximum(np.linalg.norm(fresh, axis=1, keepdims=True), 1e-12)
        if fresh.shape[1] == len(vectors[0]) and np.allclose(fresh, [vectors[i] for i in sample], atol=2e-3):
            stream.vectors(given=vectors)
    return stream


def load_stream(path: Path, embeddings: Embeddings | None, model: Model | None, owner: str | None) -> MemoryStream:
    with _client(path) as client:
        streams = _whole(client)
        if owner is None and len(streams) == 1:
            owner = next(iter(streams))
        if owner is None or owner not in streams:
            raise InputError(f"{path} holds the streams of {sorted(streams)}. Give one of them as `owner`.")
        return _read(streams[owner], embeddings, model)


def search_agents(path: str | Path, query: str, embeddings: Embeddings, k: int = 5) -> pd.DataFrame:
    """The memories nearest in meaning to `query`, whoever has them. Exact, where Chroma's own search is not."""
    vector = np.array(embeddings.embed_query(query))
    with _client(Path(path)) as client:
        streams = [_read(collection, embeddings, None) for collection in _whole(client).values()]
    rows = [
        (stream.owner, memory.id, memory.text, round(float(cosine), 5))
        for stream in streams
        if len(stream)
        for memory, cosine in zip(stream, stream.vectors() @ vector / (np.linalg.norm(vector) or 1), strict=True)
    ]
    table = pd.DataFrame(rows, columns=["agent", "id", "text", "similarity"])
    return table.sort_values(["similarity", "agent", "id"], ascending=[False, True, True], ignore_index=True).head(k)
