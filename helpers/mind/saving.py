"""Writing an agent's folder: in our form, or in that of CS 222."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from helpers import paths
from helpers.errors import InputError
from helpers.mind.asking import Mind
from helpers.mind.memory import as_hours
from helpers.mind.scratch import as_scratch

FORMAT = 2  # format 1 has no attributes, and only the first four settings
SETTINGS = ("threshold", "questions", "seed", "unreflected", "setting", "recalls", "time_format")


def save_agent(agent: Mind, folder: str | Path, form: str = "flaneur") -> None:
    """Write a folder that `load_agent` opens."""
    folder = Path(folder).expanduser()
    if form not in ("flaneur", "cs222"):
        raise InputError(f"form is {form!r}. Use flaneur or cs222.")
    files = _our_files(agent) if form == "flaneur" else _course_files(agent, folder.resolve())
    texts = {name: json.dumps(content, indent=1, default=_plain) for name, content in files.items()}
    try:
        if form == "flaneur":
            agent.memory.save(folder / "memory")
        for name, text in texts.items():
            paths.write_whole(folder / name, text)
    except OSError as error:
        raise InputError(f"{folder} cannot be written ({error.strerror}). Give another folder.") from None


def _plain(value: Any) -> Any:
    """An attribute that JSON has no form for, such as a number from a pandas table."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def _our_files(agent: Mind) -> dict[str, Any]:
    about = {"format": FORMAT, "persona": asdict(agent.persona), "owner": agent.memory.owner}
    return {"agent.json": about | {name: getattr(agent, name) for name in SETTINGS}}


def _course_files(agent: Mind, folder: Path) -> dict[str, Any]:
    stream = agent.memory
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
    known, filled = as_scratch(agent.persona)
    place = {"population": folder.parent.name, "id": folder.name}  # where the course's code saves the agent again
    meta = place | {f"forked_{key}": value for key, value in place.items()}
    return {
        "meta.json": meta | {"filled": filled, "anonymous": agent.persona.anonymous},
        "scratch.json": known | filled,
        "memory_stream/nodes.json": nodes,
        "memory_stream/embeddings.json": {m.text: v.tolist() for m, v in zip(stream, stream.vectors(), strict=True)},
    }
