"""The commands for a course: init, assign, grade, export and kernel."""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from helpers import paths
from helpers.errors import InputError

LEFTOVERS = {".ipynb_checkpoints", "__pycache__", "runs", ".OTTER_LOG"}


def path(typed: str) -> Path:
    return Path(typed).expanduser()


def add_commands(commands: Any) -> None:
    """Add to argparse's subparsers. Each command is then done by `args.do(args, brake)`."""

    def command(do: Callable[[argparse.Namespace], None], purpose: str) -> Any:
        parser = commands.add_parser(do.__name__, help=purpose, description=purpose)
        parser.set_defaults(do=lambda args, _brake: do(args))
        return parser.add_argument

    add = command(init, "lay out the notebooks, exercises, assignments and example files, with no solutions")
    add("folder", type=path)
    add("--instructor", action="store_true", help="add the master notebooks, with solutions and hidden tests")
    add = command(assign, "build an assignment's handout and its bundle for Gradescope")
    add("assignment", metavar="MASTER", help="a name such as a1 or 04, or the path of a master notebook")
    add("--out", type=path, metavar="DIR", help="default: handouts/NAME")
    add = command(grade, "mark one assignment for a class; this runs the students' code")
    add("folder", type=path, metavar="PATH", help="a folder or a zip of submissions, or one notebook")
    add("--assignment", metavar="MASTER", help="a name or a path (default: the one that most students handed in)")
    add("--timeout", type=float, default=60, metavar="SECONDS", help="for each cell and question (default: 60)")
    add("--out", type=path, metavar="FILE", help="default: grades.csv, or the next free name")
    add("--overwrite", action="store_true", help="replace earlier marks")
    add = command(export, "write notebooks as slides, and as pages that read offline")
    add("notebooks", nargs="*", metavar="NOTEBOOK", help="a number such as 04, or a path")
    add("--all", action="store_true", help="every notebook")
    add("--out", type=path, default=Path("lectures"), metavar="DIR", help="default: lectures")
    add = command(kernel, "offer this environment to Jupyter or a JupyterHub, as the kernel `flaneur`")
    add("--prefix", type=path, metavar="DIR", help="for everyone: the hub's environment, or /usr/local")


def copy_new(source: Path, folder: Path, without: set[str]) -> int:
    """Copy the files that the folder lacks, and count those that it has."""
    kept = 0
    for file in source.rglob("*.*"):
        copy = folder / file.relative_to(source)
        if file.is_dir() or without & set(file.relative_to(source).parts):
            continue
        if copy.exists():
            kept += 1
        else:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    return kept


def init(args: argparse.Namespace) -> None:
    from helpers.course.handouts import MASTERS, build

    notebooks = args.folder / "notebooks"
    kept = copy_new(paths.NOTEBOOKS, notebooks, LEFTOVERS if args.instructor else LEFTOVERS | {MASTERS.name})
    for examples in paths.DATA.iterdir():
        if examples.is_dir() and examples.name != "recordings":
            kept += copy_new(examples, args.folder / "data" / examples.name, LEFTOVERS)
    for master in sorted(MASTERS.glob("a[0-9]_*.ipynb")):
        with tempfile.TemporaryDirectory() as built:
            build(master, Path(built))
            kept += copy_new(Path(built, "student"), notebooks / "assignments" / master.stem, LEFTOVERS)
    print(f"The notebooks are in {notebooks}. In {args.folder}, `flaneur run 01` runs your copy.")
    print("For a study of your own, copy blank_study.ipynb.")
    if (notebooks / MASTERS.name).exists():
        print(f"{notebooks / MASTERS.name} holds the solutions and the hidden tests. Do not hand it out.")
    if kept:
        print(f"{kept} files were there already, and were left as they are.")


def assign(args: argparse.Namespace) -> None:
    from helpers.cli.assign import assign

    assign(args.assignment, args.out)


def grade(args: argparse.Namespace) -> None:
    from helpers.cli.gradebook import grade

    grade(args.folder, args.assignment, args.timeout, args.out, args.overwrite)


def export(args: argparse.Namespace) -> None:
    from helpers.cli.export import export
    from helpers.notebooks import all_notebooks, find_notebook

    notebooks = all_notebooks() if args.all else [find_notebook(name) for name in args.notebooks]
    if not notebooks:
        raise InputError("Name a notebook, as in `flaneur export 07`.")
    for notebook in notebooks:
        print(*export(notebook, args.out), sep=" and ")


def kernel(args: argparse.Namespace) -> None:
    from ipykernel.kernelspec import install

    where = {"prefix": str(args.prefix)} if args.prefix else {"user": True}
    tools = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}${{PATH}}"}  # so that `!flaneur` works in a cell
    folder = install(kernel_name="flaneur", display_name="Python (flaneur)", env=tools, **where)
    print(f"The kernel is in {folder}. In a notebook, choose Kernel > Change Kernel > Python (flaneur).")
