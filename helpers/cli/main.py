"""Run, record, estimate and sweep notebooks, and grade exercises."""

import argparse
import shutil
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from helpers import paths
from helpers.cli.caps import CAPS, Caps
from helpers.cli.job import Job
from helpers.cli.parameters import checked, defaults
from helpers.cli.stopping import Brake
from helpers.errors import CapReached, FlaneurError, InputError
from helpers.notebooks import all_notebooks, find_notebook


def path(typed: str) -> Path:
    """A shell leaves the ~ of `--out=~/x` as it is."""
    return Path(typed).expanduser()


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="flaneur", description=__doc__)
    commands = top.add_subparsers(dest="command", required=True)

    def for_notebooks(name: str, purpose: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.add_argument("notebooks", nargs="*", metavar="NOTEBOOK", help="a number such as 04, or a path")
        command.add_argument(
            "-p", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"), help="set a parameter"
        )
        if name != "sweep":
            command.add_argument("--all", action="store_true", help="every notebook")
        return command

    run = for_notebooks("run", "execute notebooks")
    run.add_argument("--out", type=path, metavar="DIR", help="where the results go (default: runs)")
    run.add_argument("--workers", type=int, default=1, metavar="N", help="notebooks at once (default: 1)")
    for_notebooks("estimate", "count calls, tokens and dollars or minutes, spending nothing")
    record = for_notebooks("record", "write a recording that others can replay")
    record.add_argument("--to", type=path, metavar="DIR", help="a folder of your own, for FLANEUR_RECORDINGS")
    sweep = for_notebooks("sweep", "execute a notebook over a grid of parameters, and gather its tables")
    sweep.add_argument("-g", nargs=2, action="append", default=[], metavar=("NAME", "A,B,C"), help="values to sweep")
    sweep.add_argument("-f", "--file", type=path, help="YAML: lists of values by name, or a list of runs")
    sweep.add_argument("--out", type=path, default=Path("runs/sweep"), metavar="DIR")
    sweep.add_argument("--workers", type=int, metavar="N", help="runs at once (default: as cores and memory allow)")
    sweep.add_argument("--dask", metavar="ADDRESS", help="the scheduler of a Dask cluster")
    init = commands.add_parser("init", help="lay out the notebooks and example files to edit")
    init.add_argument("folder", type=path)
    grade = commands.add_parser("grade", help="run a class's exercise notebooks; this runs the students' code")
    grade.add_argument("folder", type=path, metavar="PATH", help="a folder of submissions, or one notebook")
    grade.add_argument("--timeout", type=float, default=120, metavar="SECONDS", help="for each notebook (default: 120)")
    grade.add_argument("--out", type=path, default=Path("grades.csv"), metavar="FILE")
    return top


def jobs(args: argparse.Namespace) -> list[Job]:
    """Each notebook with its checked parameters. Of several, each gets those that it has, and all the caps."""
    notebooks = all_notebooks() if getattr(args, "all", False) else [find_notebook(name) for name in args.notebooks]
    if not notebooks:
        raise InputError(f"Name a notebook, as in `flaneur {args.command} 04`.")
    if vars(args).get("workers") is not None and args.workers < 1:
        raise InputError(f"--workers is {args.workers}. Give 1 or more.")
    notebooks = list(dict.fromkeys(notebooks))
    names = [notebook.stem for notebook in notebooks]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two of these notebooks are called {twice[0]}. Rename one, or give each its own command.")
    given = dict(args.p)
    anywhere = {name for notebook in notebooks for name in defaults(notebook)} - set(CAPS)
    return [
        Job(n, name, checked(n, {k: v for k, v in given.items() if k in defaults(n) or k not in anywhere}))
        for n, name in zip(notebooks, names, strict=True)
    ]


def in_order(todo: list[Job], do: Callable[[Job], dict[str, Any]]) -> None:
    """Do each job with what those before it have left of the command's caps."""
    caps = Caps(todo[0].parameters)
    for job in todo:
        try:
            caps.spend(do(job._replace(parameters=job.parameters | caps.left())))
        except CapReached as error:
            if not caps.limits or job is todo[0]:
                raise
            raise caps.reached(job.name, error) from None


def run(args: argparse.Namespace, brake: Brake) -> None:
    from helpers.cli.execute import execute, summary

    def do(job: Job) -> dict[str, Any]:
        out = args.out or Path(job.parameters.get("out", "runs"))
        result = execute(job.notebook, job.parameters, out, name=job.name, brake=brake)
        print(f"{out / job.name}: {summary(result)}", flush=True)
        return result

    todo = jobs(args)
    if args.workers == 1 or Caps(todo[0].parameters).limits:
        in_order(todo, do)
    else:
        with ThreadPoolExecutor(args.workers) as threads:
            list(threads.map(do, todo))


def record(args: argparse.Namespace, brake: Brake) -> None:
    from helpers.cli.execute import summary
    from helpers.cli.record import record

    def do(job: Job) -> dict[str, Any]:
        result = record(job, args.to, brake)
        print(f"Recorded {job.name}: {summary(result)}", flush=True)
        return result

    in_order(jobs(args), do)


def estimate(args: argparse.Namespace, brake: Brake) -> None:
    from helpers.cli.estimate import estimate

    print(estimate(jobs(args), brake))


def sweep(args: argparse.Namespace, brake: Brake) -> None:
    from helpers.cli.sweep import grid, sweep

    (notebook, _, fixed), *others = jobs(args)
    if others:
        raise InputError("A sweep takes one notebook.")
    sweep(notebook, fixed, grid(notebook, args.g, args.file), args.out, args.workers, args.dask, brake)


def init(args: argparse.Namespace, _brake: Brake) -> None:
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


def grade(args: argparse.Namespace, _brake: Brake) -> None:
    from helpers.course.grading import grade

    table = grade(args.folder, args.timeout, args.out)
    if len(table) == 1:
        row = table.iloc[0]
        print(f"{row['student']} passes {row['passed']} of {row['total']}. {row['notes']}".strip())
    print(f"Graded {len(table)} student{'' if len(table) == 1 else 's'} into {args.out}.")


def main(argv: list[str] | None = None) -> int:
    """Exits with 2 for bad input, 3 at a cap, 1 for any other failure, and 128 + N on signal N."""
    args, brake = parser().parse_args(argv), Brake()
    try:
        with brake.on_signals():
            {f.__name__: f for f in (run, record, estimate, sweep, init, grade)}[args.command](args, brake)
    except (FlaneurError, OSError) as error:
        print(f"flaneur: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 3 if isinstance(error, CapReached) else 1
    except KeyboardInterrupt as interrupt:
        kept = str(interrupt) or "Interrupted. Finished calls are kept; run the same command to go on."
        print(f"flaneur: {kept}", file=sys.stderr)
        return 128 + (brake.pulled or signal.SIGINT)
    return 0


if __name__ == "__main__":
    sys.exit(main())
