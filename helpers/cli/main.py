"""Run, record, estimate, sweep and bundle notebooks, and build and grade a course's assignments."""

import argparse
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from helpers.cli.caps import CAPS, Caps
from helpers.cli.grid import grid
from helpers.cli.job import Job, is_recorded, name_of
from helpers.cli.parameters import checked, defaults
from helpers.cli.stopping import Brake
from helpers.cli.teaching import add_commands
from helpers.errors import CapReached, FlaneurError, InputError
from helpers.notebooks import all_notebooks, find_notebook


def path(typed: str) -> Path:
    """A shell leaves the ~ of `--out=~/x` as it is."""
    return Path(os.path.expanduser(typed))


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="flaneur", description=__doc__)
    commands = top.add_subparsers(dest="command", required=True)

    def for_notebooks(name: str, purpose: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.add_argument(
            "notebooks", nargs="*", metavar="NOTEBOOK", help="a number such as 04, a notebook, a script or a bundle"
        )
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
    bundle = commands.add_parser("bundle", help="make one file of a finished run, which replays elsewhere")
    bundle.add_argument("run", type=path, metavar="RUN", help="a run's folder, or the notebook whose run is in runs/")
    bundle.add_argument("--to", "--out", type=path, metavar="FILE", help="default: NAME.zip")
    for command in (record, bundle):
        files: dict[str, Any] = {"type": path, "action": "append", "default": [], "metavar": "FILE"}
        command.add_argument("--with", dest="taken", help="take these people's rows or photos along", **files)
        command.add_argument("--without", dest="left", help="keep this input to yourself", **files)
    sweep = for_notebooks("sweep", "execute a notebook over a grid of parameters, and gather its tables")
    sweep.add_argument("-g", nargs=2, action="append", default=[], metavar=("NAME", "A,B,C"), help="values to sweep")
    sweep.add_argument("-f", "--file", type=path, help="YAML: lists of values by name, or a list of runs")
    sweep.add_argument("--out", type=path, default=Path("runs/sweep"), metavar="DIR")
    sweep.add_argument("--workers", type=int, metavar="N", help="runs at once (default: as cores and memory allow)")
    sweep.add_argument("--dask", metavar="ADDRESS", help="the scheduler of a Dask cluster")
    add_commands(commands)
    return top


def jobs(args: argparse.Namespace) -> list[Job]:
    """Each notebook with its checked parameters. Of several, each gets those that it has, and all the caps."""
    words = [notebook.stem for notebook in all_notebooks()] if getattr(args, "all", False) else args.notebooks
    shared = bool(os.environ.get("FLANEUR_RECORDINGS")) and (args.command != "record" or bool(args.to))
    found = {job.notebook: job for word in words for job in named(word, shared)}
    if not found:
        raise InputError(f"Name a notebook, as in `flaneur {args.command} 04`.")
    if vars(args).get("workers") is not None and args.workers < 1:
        raise InputError(f"--workers is {args.workers}. Give 1 or more.")
    names = [job.name for job in found.values()]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two of these notebooks are called {twice[0]}. Rename one, or give each its own command.")
    given = dict(args.p)
    anywhere = {name for notebook in found for name in defaults(notebook)} - set(CAPS)
    todo = []
    for notebook, name, brought in found.values():
        own = checked(notebook, {k: v for k, v in given.items() if k in defaults(notebook) or k not in anywhere})
        if is_recorded(notebook):
            from helpers.cli.travel import own_files_first

            own = own_files_first(notebook, own)
            if set(own) - {*CAPS, "out"} or args.command == "sweep":  # other parameters may need new calls
                brought.pop("mode", None)
        todo.append(Job(notebook, name, brought | own))
    return todo


def named(word: str, shared: bool) -> list[Job]:
    """What a word means: a notebook, a script, or recordings, which bring their own parameters and only replay."""
    given = path(word)
    if os.path.exists(given) and (given.suffix not in (".ipynb", ".py") or is_recorded(given)):
        from helpers.cli.travel import recorded_jobs

        if recorded := recorded_jobs(given):
            return recorded
    if given.suffix in (".ipynb", ".py") and os.path.isfile(given):
        return [Job(given.resolve(), given.stem, {})]
    if shared:
        from helpers.cli.travel import shared_notebook

        if notebook := shared_notebook(word):
            print(f"{name_of(notebook)} runs as it was recorded, from {notebook}.")
            return [Job(notebook, name_of(notebook), {})]
    notebook = find_notebook(word)
    return [Job(notebook, name_of(notebook), {})]


def run(args: argparse.Namespace, brake: Brake) -> None:
    todo = jobs(args)
    caps = Caps(todo[0].parameters, lambda: min(args.workers, len(todo)))
    from helpers.cli.execute import execute, summary

    def do(job: Job) -> None:
        out = args.out or Path(str(job.parameters.get("out", "runs")))
        result = execute(job.notebook, job.parameters, out, name=job.name, brake=brake, caps=caps)
        print(f"{out / job.name}: {summary(result)}", flush=True)

    with ThreadPoolExecutor(caps.width()) as threads:
        list((map if caps.width() == 1 else threads.map)(do, todo))


def record(args: argparse.Namespace, brake: Brake) -> None:
    todo = jobs(args)
    caps = Caps(todo[0].parameters)
    from helpers.cli.execute import summary
    from helpers.cli.record import Consent, record

    for job in todo:
        result = record(job, args.to, Consent(args.taken, args.left), brake, caps)
        print(f"Recorded {job.name}: {summary(result)}", flush=True)


def bundle(args: argparse.Namespace, brake: Brake) -> None:
    from helpers.cli.bundle import bundle
    from helpers.cli.record import Consent

    file = bundle(args.run, args.to, Consent(args.taken, args.left), brake)
    print(f"{file} holds the run and its methods.md. `flaneur run {file.name}` replays it.")


def estimate(args: argparse.Namespace, brake: Brake) -> None:
    from helpers.cli.estimate import estimate

    print(estimate(jobs(args), brake))


def sweep(args: argparse.Namespace, brake: Brake) -> None:
    job, *others = jobs(args)
    if others:
        raise InputError("A sweep takes one notebook.")
    runs = grid(job.notebook, args.g, args.file)
    from helpers.cli.sweep import sweep

    sweep(job, runs, args.out, args.workers, args.dask, brake)


def main(argv: list[str] | None = None) -> int:
    """Exits with 2 for bad input, 3 at a cap, 1 for any other failure, and 128 + N on signal N."""
    args, brake = parser().parse_args(argv), Brake()
    try:
        with brake.on_signals():
            ours = {command.__name__: command for command in (run, record, bundle, estimate, sweep)}
            (vars(args).get("do") or ours[args.command])(args, brake)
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
