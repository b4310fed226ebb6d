"""From a name, a folder or a LangChain object to a model. Nothing heavy is imported until a call is live."""

import os
import re
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from helpers.chance import digest
from helpers.errors import InputError
from helpers.models import scope
from helpers.models.blind import BLIND, BlindEmbedder
from helpers.models.calls import Backend
from helpers.models.controls import CONTROLS, Control
from helpers.models.embeddings import Embedder
from helpers.models.journal import Journal
from helpers.models.model import Model
from helpers.models.prices import Price, Prices, price_of
from helpers.models.source import Sensor

MODEL = "HuggingFaceTB/SmolLM3-3B"
EYE = "HuggingFaceTB/SmolVLM-500M-Instruct"
TEXT_ONLY = (MODEL, *(f"HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("135M", "360M", "1.7B")))
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def load_model(
    model: Any = MODEL,
    base_url: str | None = None,
    *,
    journal: Journal | None = None,
    price: Prices = None,
) -> Model:
    """A Hugging Face name or folder, `openai:NAME`, another `provider:NAME`, a control, or a LangChain chat model.

    The controls are `blind`, `noise` and `parrot`.
    With `base_url`, the name is looked up on that OpenAI-compatible server. `price` is the dollars
    for a million tokens read and written, in place of the listed price. While a study is open,
    the model is under its mode and caps.

        model = load_model("HuggingFaceTB/SmolLM2-360M-Instruct")
        model.choose("Is the sea salty?", ["yes", "no"]).best
    """
    if journal is None and scope.study:
        return scope.study.load(model, base_url, price)
    if isinstance(model, Model):
        return model
    if not (isinstance(model, str) and model.strip()) and not hasattr(model, "invoke"):
        raise InputError(f"model is {model!r}. Give a model's name or folder, or a LangChain chat model.")
    journal = journal or Journal()
    if isinstance(model, str) and model in CONTROLS:
        return Control(model, journal)
    if base_url and isinstance(model, str):
        model = "openai:" + model.removeprefix("openai:")
    if isinstance(model, str) and _is_gguf(model):
        raise InputError(
            f"{Path(model).name} is in llama.cpp's format, GGUF. Serve it with `llama-server -m FILE` or Ollama, and "
            "give that server's address as `base_url`, such as http://localhost:8080/v1."
        )
    if not is_hosted(model):
        return Model(local_name(model), partial(_local, model), journal, local_identity(model))
    name, identity, cost = _hosted(model, base_url, price)

    def connect() -> Backend:
        from helpers.models.hosted.connect import connect_language

        return connect_language(loaded, model, _server(base_url))

    loaded = Model(name, connect, journal, identity, hosted=True)
    loaded.price = cost
    return loaded


def load_embeddings(
    model: Any = EMBEDDER, base_url: str | None = None, *, journal: Journal | None = None, price: Prices = None
) -> Embedder:
    """A sentence-transformers name or folder, `openai:NAME`, or LangChain embeddings. `price` is as for a model."""
    if journal is None and scope.study:
        return scope.study.embedder(model, base_url)
    if isinstance(model, Embedder):
        return model
    journal = journal or Journal()
    if model == BLIND:
        return BlindEmbedder(journal)
    if not is_hosted(model):
        return Embedder(local_name(model), partial(_local, model, "embed"), journal, local_identity(model))
    name, identity, cost = _hosted(model, base_url, price)
    if cost is None and urlsplit(base_url or "").hostname in THIS_MACHINE:
        cost = Price(0, 0)

    def connect() -> Backend:
        from helpers.models.hosted.connect import connect_embeddings

        return connect_embeddings(loaded, model, _server(base_url))

    loaded = Embedder(name, connect, journal, identity, hosted=True)
    loaded.price = cost
    return loaded


def load_sensor(name: str, task: str, *, journal: Journal | None = None) -> Sensor:
    """A Hugging Face name or folder, for the task `detect`, `segment`, `classify`, `encode` or `entail`."""
    if journal is None and scope.study:
        return scope.study.sensor(name, task)
    if name in CONTROLS:
        return Control(name, journal or Journal()).sensor()
    return Sensor(local_name(name), partial(_local, name, task), journal or Journal(), local_identity(name))


def is_hosted(model: Any) -> bool:
    return not isinstance(model, str) or (":" in model[2:] and not Path(model).is_dir())


def local_name(name: str) -> str:
    return Path(name).resolve().name if Path(name).expanduser().is_dir() else name


def local_identity(name: str) -> str:
    """A folder is known by samples of its files, so that it replays from anywhere and new weights do not."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return name
    samples = []
    for file in sorted(f for f in folder.iterdir() if f.is_file() and not f.name.startswith(".")):
        with file.open("rb") as stream:
            for at in range(0, file.stat().st_size, max(4096, file.stat().st_size // 512)):
                stream.seek(at)
                samples.append(stream.read(4096).hex())
    return f"{local_name(name)}#{digest(samples)[:12]}"


def _is_gguf(name: str) -> bool:
    """Whether it is a GGUF file, or a folder or a repository of them. With a provider before it, it is a server's."""
    path = Path(name).expanduser()
    if path.is_dir():
        return any(path.glob("*.gguf")) and not any(path.glob("*.safetensors"))
    return not re.match(r"\w\w+:", name) and bool(re.search(r"[.-]gguf(:\w+)?$", name, re.IGNORECASE))


def _local(name: str, task: str | None = None) -> Backend:
    from helpers.models.local.encoder import LocalEncoder
    from helpers.models.local.language import LocalLanguage
    from helpers.models.local.sensors import LocalSensor

    name = os.path.expanduser(name)
    if task == "encode":
        return LocalEncoder(name)
    return LocalSensor(name, task) if task else LocalLanguage(name)


def _server(base_url: str | None) -> str | None:
    url = base_url or os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE")
    if not url:
        return None
    parts = urlsplit(url)
    if parts.username or parts.query:
        raise InputError(
            "base_url holds a password or a query, and parameters are saved. Leave it out: if the server needs a key, "
            "the error will name its variable."
        )
    if parts.scheme not in ("http", "https") or not re.fullmatch(r"([^:]+|\[.+\])(:\d{1,5})?", parts.netloc):
        raise InputError(f"base_url is {url!r}. Give a full address, such as http://localhost:11434/v1.")
    return url.rstrip("/")


def _hosted(model: Any, base_url: str | None, price: Any) -> tuple[str, str, Price | None]:
    """The name, the identity in the journal and the price."""
    if isinstance(model, str):
        server = _server(base_url) if model.startswith("openai:") else None
        name, identity = model, f"{model}@{server}" if server else model
        provider, _, short = model.partition(":")
    else:
        short = str(getattr(model, "model_name", None) or getattr(model, "model", None) or "")
        server = getattr(model, "openai_api_base", None) or getattr(model, "base_url", None)
        provider = type(model).__name__.lower().removeprefix("chat").removesuffix("embeddings")
        name = f"{type(model).__name__}:{short}".rstrip(":")
        fields = {k: v for k, v in vars(model).items() if isinstance(v, str | int | float | list)}
        identity = f"{name}#{digest(getattr(model, '_identifying_params', None) or fields, server)[:12]}"
    return name, identity, price_of(price, provider, short, name, str(server or ""))
