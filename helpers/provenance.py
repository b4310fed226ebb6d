"""What run.json tells a reviewer about a run's models and inputs."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from huggingface_hub import constants

from helpers.files import inputs
from helpers.models.journal import Kind
from helpers.models.source import Source


def revisions(sources: Iterable[Source], tally: Counter[Kind], recorded: Mapping[str, Any]) -> dict[str, Any]:
    """For each model: the name that its server answered under, its folder's checksum, or its commit on the hub.

    `recorded` has the revisions of the models whose answers came from a recording. One that is unknown is None.
    """
    found = {}
    for source in sources:
        if source.hosted:
            served = {kind.served for kind in tally if kind.model == source.identity}
            found[source.name] = ", ".join(sorted(filter(None, served))) or None
        elif source.identity != source.name:
            found[source.name] = source.identity.rpartition("#")[2]
        else:
            found[source.name] = recorded[source.name] if source.name in recorded else _commit(source.name)
    return found


def _commit(name: str) -> str | None:
    try:
        with open(f"{constants.HF_HUB_CACHE}/models--{name.replace('/', '--')}/refs/main", encoding="ascii") as file:
            return file.read().strip()
    except OSError:
        return None


def asked(sources: Iterable[Source], tally: Counter[Kind]) -> dict[str, dict[str, Any]]:
    """For each model, its calls by verb, and the temperatures at which it wrote."""
    found = {}
    for source in sources:
        if kinds := [kind for kind in tally if kind.model == source.identity]:
            verbs = sum((Counter({kind.verb: tally[kind]}) for kind in kinds), Counter[str]())
            temperatures = sorted({kind.temperature for kind in kinds if kind.temperature is not None})
            found[source.name] = {"calls": dict(sorted(verbs.items())), "temperatures": temperatures}
    return found


def source() -> str:
    """The script that is running, or the notebook if JupyterLab says which it is."""
    script = getattr(sys.modules["__main__"], "__file__", "")
    return os.path.abspath(script) if script else os.environ.get("JPY_SESSION_NAME", "")


def files_read() -> list[dict[str, str]]:
    """Every input so far, with its checksum."""
    return [read._asdict() | {"path": str(read.path)} for read in inputs.so_far()]
