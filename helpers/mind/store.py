"""Memory streams in a Chroma folder: a collection for each owner, replaced whole or not at all."""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from filelock import FileLock
from langchain_core.embeddings import Embeddings

from helpers.chance import digest
from helpers.errors import InputError

FORMAT = 2  # formats 1 and 2 are read alike
BATCH = 5000
INDEX = {"ef_construction": 16, "max_neighbors": 8}  # a light one: we score every memory, and never search it


@dataclass(frozen=True)
class Saved:
    """A stream as plain values: the fields of its preset and of each memory, and a unit vector for each memory."""

    owner: str
    preset: dict[str, float]
    records: list[dict[str, Any]]
    vectors: Any

    def embedded_by(self, embeddings: Embeddings) -> bool:
        """Whether this embedder gives the stored vectors, on a sample. Vectors of two embedders must never meet."""
        if not self.records:
            return False
        sample = sorted({0, len(self.records) // 2, len(self.records) - 1})
        fresh = _unit_vectors(embeddings, [self.records[i]["text"] for i in sample])
        return fresh.shape[1] == self.vectors.shape[1] and np.allclose(fresh, self.vectors[sample], atol=2e-3)


def _unit_vectors(embeddings: Embeddings, texts: list[str]) -> Any:
    vectors = np.array(embeddings.embed_documents(texts))
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


@contextmanager
def _client(path: str | Path, create: bool = False) -> Iterator[Any]:
    import chromadb
    from chromadb.api.shared_system_client import SharedSystemClient

    path = Path(path).expanduser()
    if path.is_file() or not (create or (path / "chroma.sqlite3").exists()):
        raise InputError(f"{path} is not a folder of saved memories. Give the folder that `save` writes.")
    try:
        path.mkdir(parents=True, exist_ok=True)
        with FileLock(path / "flaneur.lock"):  # Chroma's folder is not safe across processes
            with closing(sqlite3.connect(path / "chroma.sqlite3")) as database:
                database.execute("select * from sqlite_master")  # Chroma would panic at a cut file, and stay stuck
            # Chroma gives a folder that the user has open to no client with other settings.
            open_already = getattr(SharedSystemClient, "_identifier_to_system", {}).get(str(path))
            settings = open_already.settings if open_already else chromadb.Settings(anonymized_telemetry=False)
            with closing(chromadb.PersistentClient(str(path), settings)) as client:
                yield client
            if create and not open_already:
                _tidy(path)
    except InputError:
        raise
    except OSError as error:
        raise InputError(
            f"{path} cannot be used ({error.strerror}). Chroma needs a folder that it can write."
        ) from None
    except (chromadb.errors.ChromaError, sqlite3.Error, ValueError, LookupError) as error:
        raise InputError(f"{path} is damaged ({error}). Restore it from a copy, or save to another folder.") from None


def _tidy(path: Path) -> None:
    """Free the room of deleted collections, which Chroma keeps: their index folders, and their database pages."""
    with closing(sqlite3.connect(path / "chroma.sqlite3", isolation_level=None)) as database:
        in_use = {name for (name,) in database.execute("select id from segments")}
        unused = [file.parent for file in path.glob("*-*-*-*-*/header.bin") if file.parent.name not in in_use]
        for folder in unused:
            shutil.rmtree(folder, ignore_errors=True)
        free, pages = (database.execute(f"pragma {name}_count").fetchone()[0] for name in ("freelist", "page"))
        if free > pages / 5:
            database.execute("vacuum")


def _ours(client: Any) -> list[Any]:
    ours = [c for c in client.list_collections() if {"owner", "format", "generation"} <= set(c.metadata or {})]
    if any(c.metadata["format"] > FORMAT for c in ours):
        raise InputError("These memories were saved by a later flaneur. Upgrade flaneur.")
    return ours


def _whole(client: Any) -> dict[str, Any]:
    """For each owner, the newest collection that was written to its end."""
    ours = _ours(client)
    ours.sort(key=lambda c: c.metadata["generation"])
    return {c.metadata["owner"]: c for c in ours if c.count() == c.metadata["count"]}


def write(path: str | Path, saved: Saved) -> None:
    """Store a stream in place of its owner's earlier one."""
    with _client(path, create=True) as client:
        older = [c for c in _ours(client) if c.metadata["owner"] == saved.owner]
        generation = 1 + max((c.metadata["generation"] for c in older), default=0)
        about = {"format": FORMAT, "owner": saved.owner, "generation": generation, "count": len(saved.records)}
        collection = client.create_collection(
            f"stream-{digest(saved.owner)}-{generation}",
            metadata=about | {"preset": json.dumps(saved.preset)},
            embedding_function=None,
            configuration={"hnsw": INDEX},
        )
        for at in range(0, len(saved.records), BATCH):
            batch = saved.records[at : at + BATCH]
            collection.add(
                ids=[str(record["id"]) for record in batch],
                documents=[record["text"] for record in batch],
                embeddings=saved.vectors[at : at + BATCH],
                metadatas=[{"kind": r["kind"], "memory": json.dumps(r, default=datetime.isoformat)} for r in batch],
            )
        for old in older:
            client.delete_collection(old.name)


def _read(collection: Any) -> Saved:
    about, records, vectors = collection.metadata, [], []
    for at in range(0, about["count"], BATCH):
        ids = [str(i) for i in range(at, min(at + BATCH, about["count"]))]
        got = collection.get(ids, include=["metadatas", "embeddings"])
        for i in np.argsort([int(name) for name in got["ids"]]):
            fields = json.loads(got["metadatas"][i]["memory"])
            times = {name: datetime.fromisoformat(fields[name]) for name in ("created", "last_access")}
            records.append(fields | times | {"evidence": tuple(fields["evidence"])})
            vectors.append(got["embeddings"][i])
    return Saved(about["owner"], json.loads(about["preset"]), records, np.array(vectors, np.float32))


def read(path: str | Path, owner: str | None) -> Saved:
    """The stream of one owner, who need not be named if the folder holds no other."""
    with _client(path) as client:
        streams = _whole(client)
        if owner is None and len(streams) == 1:
            owner = next(iter(streams))
        if owner is None or owner not in streams:
            raise InputError(f"{path} holds the streams of {sorted(streams)}. Give one of them as `owner`.")
        return _read(streams[owner])


def search_agents(path: str | Path, query: str, embeddings: Embeddings, k: int = 5) -> pd.DataFrame:
    """The memories nearest in meaning to `query`, whoever has them. Exact, where Chroma's own search is not."""
    vector, rows = np.array(embeddings.embed_query(query)), []
    with _client(path) as client:
        streams = [_read(collection) for collection in _whole(client).values() if collection.count()]
    for saved in streams:
        texts = [record["text"] for record in saved.records]
        vectors = saved.vectors if saved.embedded_by(embeddings) else _unit_vectors(embeddings, texts)
        cosines = vectors @ vector / (np.linalg.norm(vector) or 1)
        rows += [(saved.owner, i, texts[i], round(float(cosine), 5)) for i, cosine in enumerate(cosines)]
    table = pd.DataFrame(rows, columns=["agent", "id", "text", "similarity"])
    return table.sort_values(["similarity", "agent", "id"], ascending=[False, True, True], ignore_index=True).head(k)
