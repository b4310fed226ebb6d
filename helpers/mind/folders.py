"""Opening an agent's folder: our own, or one of CS 222, genagents or Smallville."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from langchain_core.embeddings import Embeddings

from helpers.errors import InputError
from helpers.files import identifiers, inputs
from helpers.files.text import read_data
from helpers.mind.agent import Agent
from helpers.mind.memory import KINDS, Memory, MemoryStream, as_time
from helpers.mind.persona import Persona
from helpers.mind.populations import screened
from helpers.mind.saving import FORMAT, SETTINGS
from helpers.mind.scratch import read_persona
from helpers.models import Model, load_model, scope

Node = tuple[str, Memory, list[str]]  # another project's name for a memory, the memory, and the names that it cites


def load_agent(folder: str | Path, embeddings: Embeddings | None = None, model: Model | None = None) -> Agent:
    """Open a saved agent. While a study is open, it thinks with that study's model and embedder.

        ada.save("ada")
        load_agent("ada").say("What do you keep on your roof?")

    Another project's vectors are not used: its memories are embedded anew.
    """
    folder = Path(folder).expanduser()
    if (folder / "agent.json").exists():
        inputs.reading(folder, "design")
    model = model or (scope.study.model if scope.study else load_model())
    try:
        if (folder / "agent.json").exists():
            saved = read_data(folder / "agent.json", FORMAT)
            stream = MemoryStream.load(folder / "memory", embeddings, model, saved["owner"])
            settings = {name: saved[name] for name in SETTINGS if name in saved}
            return Agent(Persona(**saved["persona"]), stream, model, **settings)
        preset, nodes = _read_nodes(folder)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(
            f"{folder} has a field that is missing or of the wrong type ({error!r}). See docs/formats.md."
        ) from None
    stream = MemoryStream(embeddings, preset, model)
    ids = {name: i for i, (name, _, _) in enumerate(nodes)}
    for name, memory, _ in nodes:
        _check(folder, name, memory, stream.preset.top)
    texts = identifiers.redact(memory.text for _, memory, _ in nodes)
    identifiers.report(folder, [], sum(text != node[1].text for text, node in zip(texts, nodes, strict=True)))
    for i, (_, memory, cited) in enumerate(nodes):
        evidence = tuple(ids[other] for other in cited if ids.get(other, i) < i)
        stream.add(replace(memory, id=i, text=texts[i], evidence=evidence))
    return Agent(screened(folder, [read_persona(folder)])[0], stream, model)


def _read_nodes(folder: Path) -> tuple[str, list[Node]]:
    """The preset that suits another project's folder, and its memories, oldest first."""
    if (file := folder / "memory_stream" / "nodes.json").exists():
        return "cs222", [_cs222_node(node) for node in read_data(file)]
    for home in (folder / "bootstrap_memory", folder):
        if (file := home / "associative_memory" / "nodes.json").exists():
            named = read_data(file)
            order = sorted(named, key=lambda name: int(name.split("_")[-1]))
            return "paper", [_smallville_node(name, named[name]) for name in order]
    raise InputError(
        f"{folder} is not an agent's folder: it has no agent.json, memory_stream/nodes.json or "
        "bootstrap_memory/associative_memory/nodes.json. Give the folder of one agent; `load_cast` takes a population."
    )


def _check(folder: Path, name: str, memory: Memory, top: float) -> None:
    where = f"{folder}, node {name} of nodes.json"
    if not isinstance(memory.text, str) or not memory.text.strip():
        raise InputError(f"{where}: its content is {memory.text!r}. Give it some text, or remove the node.")
    if not 0 <= memory.importance <= top:
        raise InputError(f"{where}: its importance is {memory.importance:g}. Give a number from 0 to {top:g}.")


def _as_list(value: Any) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]


def _cs222_node(node: dict[str, Any]) -> Node:
    kind = node["node_type"] if node["node_type"] in KINDS else "observation"
    times = as_time(float(node["created"])), as_time(float(node["last_retrieved"]))
    memory = Memory(0, node["content"], kind, *times, float(node["importance"]))
    return str(node["node_id"]), memory, [str(i) for i in _as_list(node.get("pointer_id"))]


def _smallville_node(name: str, node: dict[str, Any]) -> Node:
    filling, created = _as_list(node.get("filling")), datetime.fromisoformat(node["created"])
    said = "".join(f"\n{row[0]}: {row[1]}" for row in filling if isinstance(row, list))
    kind = "observation"
    if node["type"] == "thought":
        kind = "plan" if node.get("predicate") == "plan" else "reflection"
    memory = Memory(0, (node["description"] or "") + said, kind, created, created, float(node["poignancy"]))
    return name, memory, [item for item in filling if isinstance(item, str)]
