"""Released import paths of what now lives elsewhere. Each gives the very same object as the new path."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

MODULES = {
    "helpers.course.checks": "helpers.guided.checks",
    "helpers.mind.casting": "helpers.guided.casting",
    "helpers.mind.reflection": "helpers.guided.reflection",
    "helpers.streets.perception": "helpers.guided.perception",
    "helpers.streets.walking": "helpers.guided.walking",
    "helpers.streets.rating": "helpers.guided.rating",
    "helpers.community.phases": "helpers.guided.community_phases",
    "helpers.community.review": "helpers.guided.community_review",
    "helpers.town.planning": "helpers.guided.town_planning",
    "helpers.town.simulation": "helpers.guided.town",
    "helpers.town.talking": "helpers.guided.town_talking",
    "helpers.gaze.score": "helpers.guided.score",
}


class OldPaths:
    """An importer that answers the old path of a module with the module itself."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MODULES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MODULES[module.__name__])


def names(module: str, **homes: str) -> Callable[[str], Any]:
    """A `__getattr__` for a module, which fetches each name from its home on first use."""

    def fetch(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return getattr(import_module(homes[name]), name)

    return fetch
