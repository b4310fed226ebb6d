"""LangChain clients from a name or an object, with one retry layer (ours), and a free check of key and model."""

import os
from typing import Any, cast

from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from langchain_openai.chat_models.base import BaseChatOpenAI
from openai import OpenAI

from helpers.errors import ModelError
from helpers.models.calls import Prompt
from helpers.models.hosted.embeddings import Embedded, HostedEmbeddings
from helpers.models.hosted.failures import diagnose, is_broken_key
from helpers.models.hosted.keys import key_for, without_keys
from helpers.models.hosted.language import HostedLanguage
from helpers.models.hosted.server import Server
from helpers.models.hosted.traffic import setting
from helpers.models.model import Model
from helpers.models.source import Source


def client_options(base_url: str | None) -> dict[str, Any]:
    """What OpenAI's clients need."""
    timeout = setting("FLANEUR_TIMEOUT", 120)
    return {"api_key": key_for(base_url), "base_url": base_url, "timeout": timeout, "max_retries": 0}


def tamed(client: Any) -> Any:
    """The client of a user's own object, without its retries. It takes OPENAI_API_KEY unasked, whatever its server."""
    if type(client) is OpenAI and client.api_key == os.environ.get("OPENAI_API_KEY"):
        client = client.with_options(api_key=key_for(str(client.base_url)))
    return client.with_options(max_retries=0)


def provider_options(provider: str) -> dict[str, Any]:
    """A time-out and no retries, in each provider's terms."""
    timeout = setting("FLANEUR_TIMEOUT", 120)
    if provider == "ollama":
        return {"client_kwargs": {"timeout": timeout}}
    return {"timeout": timeout, "max_retries": 1 if provider == "google_genai" else 0}  # Google counts the first try


def connect_language(source: Source, model: Any, base_url: str | None) -> HostedLanguage:
    """The back end for `openai:NAME`, another `provider:NAME` or a LangChain chat model."""
    if not isinstance(model, str):
        llm = model
        if isinstance(llm, BaseChatOpenAI) and llm.root_client:
            client = tamed(llm.root_client)
            llm = llm.model_copy(update={"root_client": client, "client": client.chat.completions})
    elif model.startswith("openai:"):
        llm = ChatOpenAI(model=model.removeprefix("openai:"), use_responses_api=False, **client_options(base_url))
    else:
        from langchain.chat_models import init_chat_model

        try:
            llm = init_chat_model(model, **provider_options(model.partition(":")[0]))
        except (ImportError, ValueError) as error:
            raise ModelError(f"Cannot use {source.name}: {without_keys(str(error))[:300]}") from None
    return HostedLanguage(Server(source, llm))


def connect_embeddings(source: Source, model: Any, base_url: str | None) -> HostedEmbeddings:
    """The back end for `openai:NAME` or LangChain embeddings."""
    if not isinstance(model, str):
        if isinstance(model, OpenAIEmbeddings) and hasattr(model.client, "_client"):
            model = model.model_copy(update={"client": tamed(model.client._client).embeddings})
        return HostedEmbeddings(source, lambda texts: Embedded(model.embed_documents(texts)))
    client = OpenAI(**client_options(base_url))  # LangChain's would hide the usage and the model's name

    def embed(texts: list[str]) -> Embedded:
        reply = client.embeddings.create(model=model.removeprefix("openai:"), input=texts, encoding_format="float")
        tokens = reply.usage.prompt_tokens if reply.usage else None
        return Embedded([item.embedding for item in reply.data], tokens, reply.model)

    return HostedEmbeddings(source, embed)


def check(model: Model) -> None:
    """Fail now on a bad key, address or name. The list of models is free; only a name not on it costs a call.

    A model that has answered before may replay to the end, so for it only a refused key is an error yet.
    """
    known = model.journal.example(model.identity)
    try:
        server = cast(HostedLanguage, model.backend).server
    except ModelError:
        if known:
            return
        raise
    if isinstance(llm := server.dialect.llm, BaseChatOpenAI):
        try:
            if llm.model_name in {m.id for m in llm.root_client.with_options(timeout=10).models.list()}:
                return
        except Exception as error:  # a server need not have the list
            if getattr(error, "status_code", None) == 401 or is_broken_key(error):
                raise diagnose(model.name, error) from None
            if "Connection" in type(error).__name__ and not known:
                raise ModelError(f"Cannot reach the server of {model.name}. Start it, or correct `base_url`.") from None
    if not known:
        model.journal.prepare()
        server.ask(Prompt("Say yes."), 16)
