"""What a command is to run."""

from pathlib import Path
from typing import Any, NamedTuple


class Job(NamedTuple):
    """A notebook to run. Its folder of results and its recording are called `name`."""

    notebook: Path
    name: str
    parameters: dict[str, Any]
