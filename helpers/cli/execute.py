"""Run one notebook through papermill, in a kernel of this very Python."""

import contextlib
import logging
import os
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec
from papermill.engines import NBClientEngine
from papermill.execute import raise_for_execution_errors

from helpers import errors, paths
from helpers.cli.parameters import defaults
from helpers.cli.stopping import Brake
from helpers.run_folder import open_folder, read_run, settle, write_run

LOST = "LostKernel"  # as run.json's error, it means that more may have been spent than is counted there


def kernel_manager(environment: Mapping[str, str | None], pipe: int) -> type:
    """Whatever `python3` kernel the user has registered may belong to another environment, so it is not used."""

    class OwnKernel(AsyncKernelManager):
        @property
        def kernel_spec(self) -> KernelSpec:
            program = [sys.executable, "-P", str(Path(__file__).with_name("kernel.py"))]
            options = ["-f", "{connection_file}", "--log-level=CRITICAL", "--HistoryManager.enabled=False"]
            return KernelSpec(argv=program + options, language="python")

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            merged = {**os.environ, "FLANEUR_BATCH": "1", "MPLBACKEND": None, **environment}
            variables = {name: value for name, value in merged.items() if value is not None}
            await super().start_kernel(**options | {"env": variables, "stdin": pipe})

    return OwnKernel


def prepared(notebook: Path, parameters: Mapping[str, Any]) -> Any:
    """The notebook with its parameters in place. papermill is given no path, as it reads braces in one as fields."""
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    try:
        source = nbformat.read(notebook, 4)
    except (ValueError, nbformat.ValidationError):
        raise errors.InputError(f"{notebook} is not a Jupyter notebook, or is damaged.") from None
    options: dict[str, Any] = {"prepare_only": True, "kernel_name": "python3", "language": "python"}
    cells = papermill.execute_notebook(source, None, dict(parameters), **options)
    cells.metadata.papermill["input_path"] = str(notebook)  # in place of a whole copy of the source
    return cells


def run_cells(cells: Any, environment: Mapping[str, str | None], bar: str, brake: Brake) -> tuple[str, str]:
    """Execute a prepared notebook in place. Returns the name and the words of what stopped it, or two empty texts."""
    failures = []
    try:
        with brake.pipe() as pipe:
            NBClientEngine.execute_notebook(
                cells,
                "python3",
                progress_bar={"desc": bar, "leave": False, "disable": None} if bar else False,
                stderr_file=sys.stderr if bar else None,
                kernel_manager_class=kernel_manager(environment, pipe),
                on_cell_start=lambda **_: brake.check(),
                on_cell_error=lambda execute_reply, **_: failures.append(execute_reply["content"]),
            )
    except KeyboardInterrupt:
        return "KeyboardInterrupt", ""
    except RuntimeError as error:
        return LOST, str(error)
    if not cells.metadata.papermill["exception"]:
        return "", ""
    with contextlib.suppress(papermill.PapermillExecutionError):
        raise_for_execution_errors(cells, None)  # puts a link to the failed cell at the top
    return failures[-1].get("ename", "Error"), failures[-1].get("evalue", "")


def execute(
    notebook: Path,
    parameters: Mapping[str, Any],
    out: Path,
    environment: Mapping[str, str | None] | None = None,
    progress: bool = True,
    name: str | None = None,
    brake: Brake | None = None,
) -> dict[str, Any]:
    """Write OUT/<notebook name>/ and return its run.json. A failure is raised as the error that the notebook met."""
    name, brake = name or notebook.stem, brake or Brake()
    brake.check()
    cells = prepared(notebook, {**parameters, "out": str(out)} if "out" in defaults(notebook) else parameters)
    home = out.expanduser() / name
    folder = open_folder(home)
    place = {"FLANEUR_NOTEBOOK": name, "FLANEUR_FOLDER": str(folder.resolve())}
    error, words = run_cells(cells, {**(environment or {}), **place}, name if progress else "", brake)
    paths.write_whole(folder / notebook.name, nbformat.writes(cells))
    if run := read_run(folder):
        run |= {"status": "stopped" if error else "finished", "error": error, "executed": notebook.name}
        write_run(folder, run)
    if not error:
        settle(folder, home)
        return run
    if error == "InputError" and folder != home and not run.get("calls", {}).get("live"):
        shutil.rmtree(folder)  # it was refused, and there is nothing to look at
    if brake.pulled or error == "KeyboardInterrupt":
        raise KeyboardInterrupt(words if error == "KeyboardInterrupt" else "")
    raise failure(error, words, name, folder / notebook.name)


def failure(error: str, words: str, name: str, executed: Path) -> errors.FlaneurError:
    """Our error for what stopped a notebook."""
    if kind := getattr(errors, error, None):
        return kind(words)
    if error == LOST:
        said = f"lost its kernel ({words}). If memory ran out, use a smaller model.\nThe cells that ran are in"
    elif error == "SystemExit":
        said = "called sys.exit() before its end.\nThe cells that ran are in"
    else:
        said = f"stopped with {error}: {words}\nThe traceback is in"
    return errors.FlaneurError(f"{name} {said} {executed}.")


def summary(run: Mapping[str, Any]) -> str:
    """A run's calls, cost and time in a line."""
    if not run:
        return "finished"
    cost = "cost unknown" if run["cost"] is None else f"${run['cost']:.4f}"
    return f"{run['calls']['replayed']:,} calls replayed, {run['calls']['live']:,} live, {cost}, {run['seconds']:.0f} s"


def in_checkout(notebook: Path) -> bool:
    """Whether this is one of the project's own notebooks, in its repository."""
    return notebook.parent == paths.NOTEBOOKS and (paths.ROOT / "pyproject.toml").exists()


def attempt(
    notebook: Path,
    parameters: Mapping[str, Any],
    out: Path,
    environment: Mapping[str, str | None] | None = None,
    brake: Brake | None = None,
) -> str:
    """`execute` quietly. Returns the failure in words, or nothing."""
    try:
        execute(notebook, parameters, out, environment, progress=False, brake=brake)
    except errors.FlaneurError as error:
        return f"{type(error).__name__}: {error}"
    except KeyboardInterrupt:
        return "interrupted"
    return ""
