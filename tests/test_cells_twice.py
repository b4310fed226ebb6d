"""Whichever cell of notebook 00 a newcomer runs again, it replays."""

import nbformat

from helpers import paths


def test_each_cell_can_be_run_twice_and_again_at_the_end(monkeypatch):
    monkeypatch.setenv("FLANEUR_BATCH", "1")
    notebook = nbformat.read(paths.ROOT / "notebooks" / "00_start_here.ipynb", 4)
    settings, opening, *cells, _ = (cell.source for cell in notebook.cells if cell.cell_type == "code")
    made = {}
    exec(settings + "\n" + opening.replace("**parameters()", "mode='replay'"), made)
    for cell in [*(cell for cell in cells for _ in range(2)), *reversed(cells)]:
        exec(cell, made)
    assert made["study"].journal.replayed > 100 and made["study"].journal.meter.live == 0
