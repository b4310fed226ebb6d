"""A memory stream as a LangChain retriever."""

from typing import Any

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever


class StreamRetriever(BaseRetriever):
    memories: Any
    k: int = 10
    now: Any = None

    def _get_relevant_documents(self, query: str, *, run_manager: Any = None) -> list[Document]:
        now = self.memories.latest() if self.now is None else self.now
        return [
            Document(
                hit.memory.text,
                id=str(hit.memory.id),
                metadata={"kind": hit.memory.kind, "created": hit.memory.created.isoformat()}
                | {part: getattr(hit, part) for part in ("score", "recency", "importance", "relevance")},
            )
            for hit in self.memories.retrieve(query, now, self.k, touch=False)
        ]
