"""What 07f5fd3 offered keeps working: its names, and its nine notebooks, which notebooks/guided holds unchanged."""

import hashlib
import json
from pathlib import Path

import nbformat
import pytest

from helpers import paths
from helpers.cli.execute import execute

RELEASE = json.loads((Path(__file__).parent / "stored" / "release-07f5fd3.json").read_text())


@pytest.mark.parametrize("module", RELEASE["names"])
def test_every_released_name_imports(module):
    names, found = RELEASE["names"][module].split(), {}
    exec(f"from {module} import {', '.join(names)}", found)
    assert set(names) <= set(found)


@pytest.mark.parametrize("name", RELEASE["code"])
def test_a_released_notebook_replays_with_no_live_call(name, tmp_path):
    notebook = paths.NOTEBOOKS / "guided" / f"{name}.ipynb"
    code = "".join(cell.source for cell in nbformat.read(notebook, 4).cells if cell.cell_type == "code")
    assert hashlib.sha256(code.encode()).hexdigest()[:16] == RELEASE["code"][name]
    run = execute(notebook, {"mode": "replay"}, tmp_path)
    assert run["status"] == "finished" and run["calls"]["live"] == 0 < run["calls"]["replayed"]
