"""Agent folders: our own, and those of CS 222, genagents and Smallville."""

import json
import re
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from langchain_core.embeddings import Embeddings

from helpers import paths
from helpers.chance import digest
from helpers.errors import InputError
from helpers.files.text import read_data
from helpers.mind.agent import Agent
from helpers.mind.memory import KINDS, Memory, MemoryStream, as_hours, as_time
from helpers.mind.persona import Persona
from helpers.models import Model, load_model

FORMAT = 1
SETTINGS = ("threshold", "questions", "seed", "unreflected")


def load_agent(folder: str | Path, embeddings: Embeddings | None = None, model: Model | None = None) -> Agent:
    """Open a saved agent. Another project's vectors are not used: its memories are embedded anew."""
    folder, model = Path(folder).expanduser(), model or load_model()
    smallville = folder / "bootstrap_memory" if (folder / "bootstrap_memory").is_dir() else folder
    try:
        if (folder / "agent.json").exists():
            saved = read_data(folder / "agent.json", FORMAT)
            persona = Persona(**saved["persona"] | {"traits": tuple(saved["persona"]["traits"])})
            stream = MemoryStream.load(folder / "memory", embeddings, model, saved["owner"])
            return Agent(persona, stream, model, **{name: saved[name] for name in SETTINGS})
        if (folder / "memory_stream" / "nodes.json").exists():
            home, stream = folder, MemoryStream(embeddings, "cs222", model)
            nodes = [_cs222_node(node) for node in read_data(folder / "memory_stream" / "nodes.json")]
        elif (smallville / "associative_memory" / "nodes.json").exists():
            home, stream = smallville, MemoryStream(embeddings, "paper", model)
            named = read_data(smallville / "associative_memory" / "nodes.json")
            nodes = [_smallville_node(name, named[name]) for name in sorted(named, key=lambda n: int(n.split("_")[-1]))]
        else:
            raise InputError(
                f"{folder} is not an agent's folder: it has no agent.json, memory_stream/nodes.json "
                "or bootstrap_memory/associative_memory/nodes.json. Give the folder of one agent."
            )
        ids = {name: i for i, (name, _, _) in enumerate(nodes)}
        for i, (_, memory, cited) in enumerate(nodes):
            stream.add(replace(memory, id=i, evidence=tuple(ids[name] for name in cited if ids.get(name, i) < i)))
        scratch = read_data(home / "scratch.json", None) if (home / "scratch.json").exists() else {}
        return Agent(_persona(scratch, folder.resolve().name), stream, model)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f"{folder} has a field that is missing or of the wrong type ({error!r}). See docs/formats.md."
        ) from None


def _as_list(value: Any) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]


def _cs222_node(node: dict[str, Any]) -> tuple[str, Memory, list[str]]:
    kind = node["node_type"] if node["node_type"] in KINDS else "observation"
    times = as_time(node["created"]), as_time(node["last_retrieved"])
    memory = Memory(0, str(node["content"]), kind, *times, float(node["importance"]))
    return str(node["node_id"]), memory, [str(i) for i in _as_list(node.get("pointer_id"))]


def _smallville_node(name: str, node: dict[str, Any]) -> tuple[str, Memory, list[str]]:
    filling, created = _as_list(node.get("filling")), datetime.fromisoformat(node["created"])
    said = "".join(f"\n{row[0]}: {row[1]}" for row in filling if isinstance(row, list))
    kind = "observation" if node["type"] != "thought" else "plan" if node.get("predicate") == "plan" else "reflection"
    memory = Memory(0, node["description"] + said, kind, created, created, float(node["poignancy"]))
    return name, memory, [item for item in filling if isinstance(item, str)]


def _persona(scratch: dict[str, Any], fallback: str) -> Persona:
    rest = dict(scratch)
    parts = [str(rest.pop(key, "") or "") for key in ("first_name", "last_name")]
    name = str(rest.pop("name", "") or " ".join(parts).strip() or fallback)
    age, gender = str(rest.pop("age", "")), str(rest.pop("gender", "") or rest.pop("sex", "") or "")
    traits = re.split(",", ",".join(_as_list(rest.pop("traits", None) or rest.pop("innate", None))))
    if "learned" in rest:  # Smallville keeps the state of its simulation in the same file
        story = " ".join(str(rest[key]) for key in ("learned", "currently", "lifestyle") if rest.get(key))
    else:
        facts = [
            str(rest.pop("backstory", "")),
            *(f"{k.replace('_', ' ').capitalize()}: {v}." for k, v in rest.items()),
        ]
        story = " ".join(facts).strip()
    return Persona(
        name, int(age) if age.isdigit() else None, gender, tuple(t.strip() for t in traits if t.strip()), story
    )


def save_agent(agent: Agent, folder: Path, form: str) -> None:
    stream, persona = agent.memory, agent.persona
    files: dict[str, Any]
    if form == "flaneur":
        stream.save(folder / "memory")
        settings = {name: getattr(agent, name) for name in SETTINGS}
        files = {"agent.json": {"format": FORMAT, "persona": asdict(persona), "owner": stream.owner, **settings}}
    elif form == "cs222":
        # Steps are whole hours. A stream that was dated, and not counted in steps, starts at step 0.
        zero = 0.0 if stream.preset.top == 100 else min((as_hours(m.created) for m in stream), default=0.0)
        nodes = [
            {
                "node_id": m.id,
                "node_type": m.kind,
                "content": m.text,
                "importance": round(m.importance * 100 / stream.preset.top),
                "created": int(as_hours(m.created) - zero),
                "last_retrieved": int(as_hours(m.last_access) - zero),
                "pointer_id": list(m.evidence) or None,
            }
            for m in stream
        ]
        first, _, last = persona.name.partition(" ")
        facts = {
            "age": persona.age,
            "sex": persona.gender,
            "traits": ", ".join(persona.traits),
            "backstory": persona.backstory,
        }
        files = {
            "meta.json": {"id": digest(asdict(persona))},
            "scratch.json": {"first_name": first, "last_name": last} | {k: v for k, v in facts.items() if v},
            "memory_stream/nodes.json": nodes,
            "memory_stream/embeddings.json": {
                m.text: v.tolist() for m, v in zip(stream, stream.vectors(), strict=True)
            },
        }
    else:
        raise InputError(f"form is {form!r}. Use flaneur or cs222.")
    for name, content in files.items():
        paths.write_whole(folder / name, json.dumps(content, indent=1))
