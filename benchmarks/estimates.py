"""`flaneur estimate` against the tokens that the default models used, which the recordings hold.

    python -m benchmarks.estimates [recorded] [new] [hidden] [NN ...]

`recorded` is a default run in mode fresh. `new` withholds the answer to each very question but those about pictures, as
if changed parameters had reworded them all. `hidden` withholds the recordings altogether,
as for a study of one's own.
"""

import os
import sys
import tempfile
from pathlib import Path

import nbformat

from helpers import paths
from helpers.cli.estimate import needs, together
from helpers.cli.parameters import all_notebooks
from helpers.models.journal import recording

WITHHELD = {
    "recorded": "",
    "new": "from helpers.models.stand_ins import StandIns as _S\n"
    "_S.recorded = lambda self, call, usual=_S.recorded: usual(self, call) if call.prompt.picture else None",
    "hidden": "import helpers.models.estimate as _e; _e.recordings = list",
}


def estimated(notebook: Path, first_cell: str) -> tuple[float, float]:
    cells = nbformat.read(notebook, 4)
    cells.cells.insert(0, nbformat.v4.new_code_cell(first_cell))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["FLANEUR_CACHE"] = scratch
        nbformat.write(cells, copy := Path(scratch, notebook.name))
        need = together(list(needs(copy, {"mode": "fresh"}).values()))
    return need["read"][0] + need["written"][0], need["read"][1] + need["written"][1]


def main(chosen: list[str]) -> None:
    for way in [word for word in chosen if word in WITHHELD] or WITHHELD:
        for notebook in all_notebooks():
            if notebook.stem[:2] in chosen or not any(word.isdigit() for word in chosen):
                entries = recording(paths.DATA / "recordings" / f"{notebook.stem}.jsonl").values()
                used = sum(sum(entry["tokens"]) for entry in entries)
                low, high = estimated(notebook, WITHHELD[way])
                print(
                    f"{way} {notebook.stem}: {low:,.0f} to {high:,.0f} (x{high / low:.2f}), used {used:,}; "
                    f"middle {(low * high) ** 0.5 / used - 1:+.0%}, {'holds' if low <= used <= high else 'MISSES'}",
                    flush=True,
                )


if __name__ == "__main__":
    main(sys.argv[1:])
