"""A notebook's `definitions` cells are source code: they import, and are held to the rules of the rest."""

import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers import from_notebook, paths
from helpers.errors import InputError
from helpers.notebooks import all_notebooks, definitions


def save(*sources):
    cells = [new_code_cell(source, metadata={"tags": ["definitions"]}) for source in sources]
    nbformat.write(new_notebook(cells=[new_code_cell("raise SystemExit"), *cells]), "game.ipynb")


def test_only_the_tagged_cells_run_and_an_edit_shows_in_the_next_import():
    save("STAKE = 2", "def pay(coins):\n    return STAKE * coins")
    assert from_notebook("game").pay(3) == 6 and from_notebook("game") is from_notebook("game.ipynb")
    save("STAKE = 5", "def pay(coins):\n    return STAKE * coins")
    assert from_notebook("game").pay(3) == 15


@pytest.mark.parametrize(("sources", "cause"), [([], "no cell tagged"), (["STAKE = coins"], "do not stand alone")])
def test_a_notebook_that_cannot_be_imported_says_why(sources, cause):
    save(*sources)
    with pytest.raises(InputError, match=cause):
        from_notebook("game")


def test_the_shipped_definitions_stand_alone_and_have_right_annotations(tmp_path):
    sources = {notebook.stem: source for notebook in all_notebooks() if (source := definitions(notebook))}
    assert "02_street_trials" in sources
    for name, source in sources.items():
        Path(f"notebook_{name}.py").write_text(source, encoding="utf-8")
    files = sorted(tmp_path.glob("notebook_*.py"))
    for tool in (["ruff", "check", "--isolated", "--select", "ANN,F821", "--ignore", "ANN401"], ["mypy"]):
        checked = subprocess.run([sys.executable, "-m", *tool, *files], cwd=paths.ROOT, capture_output=True, text=True)
        assert checked.returncode == 0, checked.stdout + checked.stderr
