"""LangChain clients from a name or an object, with one retry layer (ours), and a free check of key and model."""

import os
import threading
from collections.abc import Iterator, Sequence
from typing import Any, cast

from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from langchain_openai.chat_models.base import BaseChatOpenAI

from helpers.errors import ModelError
from helpers.models.calls import Call, Prompt, Reply
from helpers.models.embeddings import pack
from helpers.models.hosted.language import HostedLanguage
from helpers.models.hosted.traffic import diagnose, each, send, setting, without_keys
from helpers.models.meter import Bill, Meter
from helpers.models.model import Model
from helpers.models.prices import Price


def client_options(base_url: str | None) -> dict[str, Any]:
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if not key and not base_url:
        raise ModelError("OPENAI_API_KEY is not set. Export it, or give `base_url` for a server that needs no key.")
    timeout = setting("FLANEUR_TIMEOUT", 120)
    return {"api_key": key or "none", "base_url": base_url, "timeout": timeout, "max_retries": 0}


def connect_language(model: Any, name: str, base_url: str | None, meter: Meter, price: Price | None) -> HostedLanguage:
    if not isinstance(model, str):
        llm = model
        if isinstance(llm, BaseChatOpenAI) and llm.root_client:
            client = llm.root_client.with_options(max_retries=0)
            llm = llm.model_copy(update={"root_client": client, "client": client.chat.completions})
    elif model.startswith("openai:"):
        llm = ChatOpenAI(model=model.removeprefix("openai:"), use_responses_api=False, **client_options(base_url))
    else:
        from langchain.chat_models import init_chat_model

        try:
            llm = init_chat_model(model, max_retries=0, max_tokens=1024, timeout=setting("FLANEUR_TIMEOUT", 120))
        except (ImportError, ValueError) as error:
            raise ModelError(f"Cannot use {name}: {without_keys(str(error))[:300]}") from None
    return HostedLanguage(name, llm, meter, price, protocol=isinstance(llm, BaseChatOpenAI))


def check(model: Model) -> None:
    """Fail now on a bad key, address or name. The list of models is free; only a name not on it costs a call.

    A model that has answered before may replay to the end, so for it only a refused key is an error yet.
    """
    known = model.journal.example(model.identity)
    try:
        backend = cast(HostedLanguage, model.backend)
    except ModelError:
        if known:
            return
        raise
    backend.meter = model.journal.meter  # a model loaded before the run comes under the run's caps
    if backend.protocol:
        try:
            if backend.llm.model_name in {m.id for m in backend.llm.root_client.with_options(timeout=10).models.list()}:
                return
        except Exception as error:  # a server need not have the list
            if getattr(error, "status_code", None) == 401:
                raise diagnose(backend.name, error)[0] from None
            if "Connection" in type(error).__name__ and not known:
                raise ModelError(f"Cannot reach the server of {model.name}. Start it, or correct `base_url`.") from None
    if not known:
        backend.ask(Prompt("Say yes."), "", 4)


class HostedEmbeddings:
    BATCH = 64

    def __init__(self, model: Any, name: str, base_url: str | None, meter: Meter, price: Price | None) -> None:
        self.name, self.meter, self.price, self.halt = name, meter, price, threading.Event()
        self.client = model
        if isinstance(model, str):
            self.client = OpenAIEmbeddings(
                model=model.removeprefix("openai:"),
                check_embedding_ctx_length=False,  # other servers take texts and give floats
                model_kwargs={"encoding_format": "float"},
                **client_options(base_url),
            )

    def answer(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        batches = [[c.prompt.text for c in calls[at : at + self.BATCH]] for at in range(0, len(calls), self.BATCH)]
        for i, vectors in each(self.embed, batches, self.halt):
            yield from ((i * self.BATCH + j, Reply(pack(vector), "hosted")) for j, vector in enumerate(vectors))

    def embed(self, texts: list[str]) -> list[list[float]]:
        size = sum(len(text.encode()) for text in texts)

        def request(bill: Bill) -> list[list[float]]:
            vectors: list[list[float]] = self.client.embed_documents(texts)
            if len(vectors) != len(texts) or not all(len(v) for v in vectors):
                raise ValueError(f"{len(vectors)} vectors came for {len(texts)} texts")
            bill.tokens = (size // 4, 0)  # LangChain hides the usage, so the worst case is what is charged
            return vectors

        return send(self.name, request, self.price.of((size, 0)) if self.price else None, self.meter, self.halt)
