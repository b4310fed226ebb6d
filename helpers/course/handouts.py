"""An assignment is a master notebook in otter's format, with its solutions and tests. Otter builds it."""

import re
import zipfile
from pathlib import Path

import nbformat
import otter.assign
from otter.assign.blocks import BlockType, extract_all_fenced_otter_cells, get_cell_config, is_block_boundary_cell
from otter.assign.solutions import replace_solutions
from otter.nbmeta_config import NBMetadataConfig
from otter.test_files import create_test_file

from helpers import paths
from helpers.errors import InputError
from helpers.notebooks import code_cells

MASTERS = paths.NOTEBOOKS / "instructor"
IN_PROSE = re.compile(r"^[^\n]*BEGIN SOLUTION.*?(END SOLUTION[^\n]*\n?|\Z)", re.DOTALL | re.MULTILINE)


def masters() -> list[Path]:
    """The shipped ones, each replaced by the copy that `flaneur init --instructor` put under the working folder."""
    folders = (MASTERS, Path("notebooks", "instructor").resolve())
    return list({file.name: file for folder in folders for file in sorted(folder.glob("*.ipynb"))}.values())


def find_master(name: str) -> Path:
    """The master for a path, or for a name such as `a1` or `04`."""
    if Path(name).expanduser().is_file():
        return Path(name).expanduser().resolve()
    found = [master for master in masters() if name.zfill(2) in (master.stem, master.stem.partition("_")[0])]
    if len(found) != 1:
        known = ", ".join(master.stem for master in masters())
        raise InputError(f"{name!r} does not name one assignment. Give a master notebook's path, or one of {known}.")
    return found[0]


def defined(cells: list[str]) -> set[str]:
    """The names that some code defines at its top level. A function's is followed by a bracket."""
    return {a or b for a, b in re.findall(r"(?m)^(?:def +(\w+\()|(\w+) *=)", "\n".join(cells))}


def asked_for(master: Path) -> set[str]:
    """The names that a student has to define."""
    return defined([cell for cell in code_cells(master) if "SOLUTION" in cell])


def build(master: Path, folder: Path) -> tuple[dict[str, float], dict[str, float]]:
    """Write student/, autograder/ and autograder.zip. Give the points of the tested questions, and of the written."""
    try:
        otter.assign.main(str(master), str(folder), no_pdfs=True, no_run_tests=True)
        handout = nbformat.read(folder / "student" / master.name, 4)
        for cell in handout.cells:  # otter leaves a solution that stands outside a solution block, or in prose
            lines = cell.source.split("\n")
            is_code = cell.cell_type == "code"
            cell.source = "\n".join(replace_solutions(lines, "python")) if is_code else IN_PROSE.sub("", cell.source)
    except Exception as error:  # otter has no one class for a faulty master
        raise InputError(f"Otter cannot build {master.name}: {type(error).__name__}: {error}") from error
    cells = extract_all_fenced_otter_cells(nbformat.read(master, 4).cells)
    questions = [get_cell_config(cell) for cell in cells if is_block_boundary_cell(cell, BlockType.QUESTION)]
    bundles = list(folder.glob("autograder/*-autograder_*.zip"))
    if not questions or not bundles:
        raise InputError(f"{master.name} has no question to mark. Give the master notebook, not a student's copy.")
    nbformat.write(handout, folder / "student" / master.name)
    with zipfile.ZipFile(bundles[0].replace(folder / "autograder.zip")) as bundle:
        files = [bundle.extract(name, folder / "autograder") for name in bundle.namelist() if name.startswith("tests/")]
    tests = {test.name: test.possible for test in (create_test_file(file, NBMetadataConfig()) for file in files)}
    tested = {question["name"]: tests[question["name"]] for question in questions if question["name"] in tests}
    return tested, {question["name"]: question.get("points", 0) for question in questions if question.get("manual")}
