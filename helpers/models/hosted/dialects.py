"""How each kind of LangChain client is given a request's settings.

The settings are `temperature`, `seed`, `logprobs` (how many), `schema`, `strict`, and a limit on the reply's length
under one of the dialect's `limits`.
"""

from typing import Any

from langchain_openai.chat_models.base import BaseChatOpenAI

LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict", "max_new_tokens")


class Dialect:
    """Any chat model: a copy of it gets whichever of the settings its class has fields for."""

    def __init__(self, llm: Any) -> None:
        fields = getattr(type(llm), "model_fields", {})
        self.llm = llm
        self.takes = {name for name in ("temperature", "seed") if name in fields}
        if "format" in fields:  # Ollama's name for it
            self.takes.add("schema")
        self.limits = [name for name in LIMITS if name in fields][:1]

    def invoke(self, messages: list[Any], settings: dict[str, Any]) -> Any:
        """The model's reply."""
        settings = {"format" if name == "schema" else name: value for name, value in settings.items()}
        return (self.llm.model_copy(update=settings) if settings else self.llm).invoke(messages)


class ChatCompletions(Dialect):
    """OpenAI's /chat/completions.

    Settings go into the body as they are: LangChain would rename max_tokens, and raise on a cut-off structured reply.
    """

    def __init__(self, llm: Any) -> None:
        own = {"max_tokens": None, "model_kwargs": _unlimited(llm.model_kwargs), "extra_body": None}
        self.llm, self.extra = llm.model_copy(update=own), _unlimited(llm.extra_body or {})
        self.takes = {"temperature", "seed", "logprobs", "schema", "strict"}
        self.limits = list(LIMITS[:2] if llm.openai_api_base else LIMITS[1::-1])

    def invoke(self, messages: list[Any], settings: dict[str, Any]) -> Any:
        body = {name: value for name, value in settings.items() if name not in ("schema", "strict")}
        if "logprobs" in settings:
            body |= {"logprobs": True, "top_logprobs": settings["logprobs"]}
        if "schema" in settings:
            body |= self.shape(_named(settings))
        return self.llm.invoke(messages, extra_body=self.extra | body)

    def shape(self, schema: dict[str, Any]) -> dict[str, Any]:
        """The part of the body that asks for JSON."""
        return {"response_format": {"type": "json_schema", "json_schema": schema}}


class Responses(ChatCompletions):
    """OpenAI's /responses, to which LangChain routes some models and options."""

    def __init__(self, llm: Any) -> None:
        super().__init__(llm)
        self.takes, self.limits = {"temperature", "schema", "strict"}, ["max_output_tokens"]

    def shape(self, schema: dict[str, Any]) -> dict[str, Any]:
        return {"text": {"format": {"type": "json_schema", **schema}}}


def dialect_of(llm: Any) -> Dialect:
    """The dialect that a LangChain chat model speaks."""
    if not isinstance(llm, BaseChatOpenAI):
        return Dialect(llm)
    return Responses(llm) if "input" in llm._get_request_payload("Hello") else ChatCompletions(llm)


def _unlimited(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in LIMITS}


def _named(settings: dict[str, Any]) -> dict[str, Any]:
    if "strict" in settings:
        return {"name": "reply", "schema": _closed(settings["schema"]), "strict": True}
    return {"name": "reply", "schema": settings["schema"]}


def _closed(part: Any) -> Any:
    """A schema in the form that strict mode asks for: every object needs all its fields, and takes no others."""
    if isinstance(part, list):
        return [_closed(item) for item in part]
    if not isinstance(part, dict):
        return part
    closed = {
        name: {k: _closed(v) for k, v in value.items()} if name in ("properties", "$defs") else _closed(value)
        for name, value in part.items()
        if name != "default"
    }
    if "properties" in part:
        closed |= {"required": list(part["properties"]), "additionalProperties": False}
    return closed
