"""Run, record, estimate and sweep notebooks, and grade exercises."""

import argparse
import os
import shutil
import sys
from pathlib import Path

from helpers import paths
from helpers.cli.notebooks import Job, all_notebooks, as_recorded, find_notebook, name_of
from helpers.cli.parameters import checked, defaults
from helpers.errors import CapReached, FlaneurError, InputError


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="flaneur", description=__doc__)
    commands = top.add_subparsers(dest="command", required=True)

    def for_notebooks(name: str, purpose: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.add_argument(
            "notebooks", nargs="*", metavar="NOTEBOOK", help="a number such as 04 or guided/04, or a path"
        )
        command.add_argument(
            "-p", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"), help="set a parameter"
        )
        if name != "sweep":
            command.add_argument("--all", action="store_true", help="every notebook")
        return command

    run = for_notebooks("run", "execute notebooks")
    run.add_argument("--out", type=Path, metavar="DIR", help="where the results go (default: runs)")
    for_notebooks("estimate", "count calls, tokens and dollars or minutes, spending nothing")
    record = for_notebooks("record", "write a recording that others can replay")
    record.add_argument("--to", type=Path, metavar="DIR", help="a folder of your own, for FLANEUR_RECORDINGS")
    sweep = for_notebooks("sweep", "execute a notebook over a grid of parameters, and gather its tables")
    sweep.add_argument("-g", nargs=2, action="append", default=[], metavar=("NAME", "A,B,C"), help="values to sweep")
    sweep.add_argument("-f", "--file", type=Path, help="YAML: lists of values by name, or a list of runs")
    sweep.add_argument("--out", type=Path, default=Path("runs/sweep"), metavar="DIR")
    sweep.add_argument("--workers", type=int, metavar="N", help="runs at once (default: as cores and memory allow)")
    sweep.add_argument("--dask", metavar="ADDRESS", help="the scheduler of a Dask cluster")
    init = commands.add_parser("init", help="lay out the notebooks and example files to edit")
    init.add_argument("folder", type=Path)
    grade = commands.add_parser("grade", help="run a class's exercise notebooks; this runs the students' code")
    grade.add_argument("folder", type=Path, metavar="PATH", help="a folder of submissions, or one notebook")
    grade.add_argument("--timeout", type=float, default=120, metavar="SECONDS", help="for each notebook (default: 120)")
    grade.add_argument("--out", type=Path, default=Path("grades.csv"), metavar="FILE")
    return top


def jobs(args: argparse.Namespace) -> list[Job]:
    """Each notebook with its checked parameters. Of several notebooks, each gets those that it has."""
    notebooks = all_notebooks() if getattr(args, "all", False) else [find_notebook(name) for name in args.notebooks]
    if not notebooks:
        raise InputError(f"Name a notebook, as in `flaneur {args.command} 04`.")
    names = [name_of(notebook) for notebook in notebooks]
    if args.command != "record" and os.environ.get("FLANEUR_RECORDINGS"):
        notebooks = [as_recorded(notebook) for notebook in notebooks]
    given = dict(args.p)
    anywhere = {name for notebook in notebooks for name in defaults(notebook)}
    return [
        Job(n, name, checked(n, {k: v for k, v in given.items() if k in defaults(n) or k not in anywhere}))
        for n, name in zip(notebooks, names, strict=True)
    ]


def run(args: argparse.Namespace) -> None:
    from helpers.cli.execute import execute, summary

    spent = {"max_calls": 0, "budget_usd": 0}  # a cap is for the whole command
    for notebook, name, parameters in jobs(args):
        out = args.out or Path(parameters.get("out", "runs"))
        left = {cap: max(0, parameters[cap] - used) for cap, used in spent.items() if parameters.get(cap) is not None}
        result = execute(notebook, parameters | left, out, name=name)
        spent["max_calls"] += result.get("calls", {}).get("live", 0)
        spent["budget_usd"] += result.get("cost") or 0
        print(f"{out / name}: {summary(result)}", flush=True)


def record(args: argparse.Namespace) -> None:
    from helpers.cli.execute import summary
    from helpers.cli.record import record

    for job in jobs(args):
        print(f"Recorded {job.name}: {summary(record(job, args.to))}", flush=True)


def estimate(args: argparse.Namespace) -> None:
    from helpers.cli.estimate import estimate

    print(estimate(jobs(args)))


def sweep(args: argparse.Namespace) -> None:
    from helpers.cli.sweep import grid, sweep

    (notebook, _, fixed), *others = jobs(args)
    if others or (args.workers is not None and args.workers < 1):
        raise InputError("A sweep takes one notebook, and --workers of 1 or more.")
    sweep(notebook, fixed, grid(notebook, args.g, args.file), args.out, args.workers, args.dask)


def init(args: argparse.Namespace) -> None:
    kept = 0
    examples = [folder for folder in paths.DATA.iterdir() if folder.is_dir() and folder.name != "recordings"]
    for part in (paths.NOTEBOOKS, *examples):
        for file in part.rglob("*.*"):
            copy = args.folder / file.relative_to(paths.ROOT)
            if file.is_dir() or {".ipynb_checkpoints", "__pycache__", "source", "runs"} & set(
                file.relative_to(paths.ROOT).parts
            ):
                continue
            if copy.exists():
                kept += 1
            else:
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
    print(f"The notebooks are in {args.folder / 'notebooks'}. In {args.folder}, `flaneur run 01` runs your copy.")
    print("For a study of your own, copy blank_study.ipynb.")
    if kept:
        print(f"{kept} files were there already, and were left as they are.")


def grade(args: argparse.Namespace) -> None:
    from helpers.course.grading import grade

    table = grade(args.folder, args.timeout, args.out)
    if len(table) == 1:
        row = table.iloc[0]
        print(f"{row['student']} passes {row['passed']} of {row['total']}. {row['notes']}".strip())
    print(f"Graded {len(table)} student{'' if len(table) == 1 else 's'} into {args.out}.")


def main(argv: list[str] | None = None) -> int:
    """Exits with 2 for bad input, 3 at a cap, and 1 for any other failure."""
    args = parser().parse_args(argv)
    try:
        {f.__name__: f for f in (run, record, estimate, sweep, init, grade)}[args.command](args)
    except (FlaneurError, OSError) as error:
        print(f"flaneur: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 3 if isinstance(error, CapReached) else 1
    except KeyboardInterrupt:
        print("flaneur: interrupted. Finished calls are kept; run the same command to go on.", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
