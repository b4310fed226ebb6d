"""Run one notebook or script through papermill, in a kernel of this very Python."""

import contextlib
import json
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
from helpers.cli.caps import Caps, Environment, Outcome
from helpers.cli.job import Job, code_of, is_recorded, name_of
from helpers.cli.parameters import COMMON, defaults
from helpers.cli.stopping import Brake
from helpers.run_folder import WORK, Record, close_folder, open_folder, read_run, settle

FOLDERS = ("FLANEUR_CACHE", "FLANEUR_JOURNAL", "FLANEUR_DATA", "FLANEUR_RECORDINGS", "HF_HOME", "PYTHONPATH")


class LostKernel(errors.FlaneurError):
    """A kernel or a worker died, so more may have been spent than its run.json says."""


def kernel_manager(environment: Environment, directory: Path | None, pipe: int) -> type:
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
            for name in filter(variables.get, FOLDERS):  # the kernel may run in another folder
                places = variables[name].split(os.pathsep)
                variables[name] = os.pathsep.join(os.path.abspath(os.path.expanduser(p)) for p in places if p)
            await super().start_kernel(**options | {"env": variables, "stdin": pipe, "cwd": directory})

    return OwnKernel


def prepared(notebook: Path, parameters: Mapping[str, Any]) -> Any:
    """The notebook with its parameters in place. papermill is given no path, as it reads braces in one as fields."""
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    if notebook.suffix == ".py":
        code = f"from helpers.cli.script import run_script\n\nrun_script({str(notebook)!r}, {dict(parameters)!r})"
        source, parameters = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), {}
    try:
        source = source if notebook.suffix == ".py" else nbformat.read(notebook, 4)
    except (ValueError, nbformat.ValidationError):
        raise errors.InputError(f"{notebook} is not a Jupyter notebook, or is damaged.") from None
    options: dict[str, Any] = {"prepare_only": True, "kernel_name": "python3", "language": "python"}
    cells = papermill.execute_notebook(source, None, dict(parameters), **options)
    cells.metadata.papermill["input_path"] = str(notebook)  # in place of a whole copy of the source
    return cells


def run_cells(cells: Any, environment: Environment, directory: Path | None, bar: str, brake: Brake) -> tuple[str, str]:
    """Execute a prepared notebook in place. Returns the name and the words of what stopped it, or two empty texts."""
    failures = []
    try:
        with brake.pipe() as pipe:
            NBClientEngine.execute_notebook(
                cells,
                "python3",
                progress_bar={"desc": bar, "leave": False, "disable": None} if bar else False,
                stderr_file=sys.stderr if bar else None,
                kernel_manager_class=kernel_manager(environment, directory, pipe),
                on_cell_start=lambda **_: brake.check(),
                on_cell_error=lambda execute_reply, **_: failures.append(execute_reply["content"]),
            )
    except KeyboardInterrupt:
        return "KeyboardInterrupt", ""
    except RuntimeError as error:
        return LostKernel.__name__, str(error)
    if not cells.metadata.papermill["exception"]:
        return "", ""
    with contextlib.suppress(papermill.PapermillExecutionError):
        raise_for_execution_errors(cells, None)  # puts a link to the failed cell at the top
    return failures[-1].get("ename", "Error"), failures[-1].get("evalue", "")


def execute(
    notebook: Path,
    parameters: Mapping[str, Any],
    out: Path,
    environment: Environment | None = None,
    progress: bool = True,
    name: str | None = None,
    brake: Brake | None = None,
    caps: Caps | None = None,
) -> Record:
    """Write OUT/NAME/ and return its run.json. A failure is raised as the error that the notebook met."""
    name = name or name_of(notebook)

    def once(left: Mapping[str, Any], share: Environment) -> Outcome:
        job = Job(notebook, name, {**parameters, **left})
        return attempt(job, out, {**(environment or {}), **share}, brake or Brake(), progress)

    return (caps or Caps(parameters)).within(once, name)


def attempt(
    job: Job, out: Path, environment: Environment, brake: Brake, progress: bool = False, directory: Path | None = None
) -> Outcome:
    """Run it once, in `directory` or else in the working folder."""
    brake.check()
    notebook, name, parameters = job
    command = {"source": str(notebook), "code": code_of(notebook), "given": parameters}
    home, hint = out.expanduser() / name, ""
    folder = open_folder(home)
    if is_recorded(notebook):
        from helpers.cli.travel import lay_out

        notebook, parameters, brought, directory, hint = lay_out(job, folder / WORK, environment)
        environment = {**environment, **brought}
    in_cell = {} if notebook.suffix == ".py" else defaults(notebook)
    for_start = {key: value for key, value in parameters.items() if key in COMMON and key not in in_cell}
    cells = prepared(notebook, {**parameters, "out": str(out)} if "out" in in_cell else parameters)
    place = {"FLANEUR_NOTEBOOK": name, "FLANEUR_FOLDER": str(folder.resolve())}
    place["FLANEUR_COMMAND"] = json.dumps(command | {"start": for_start})
    error, words = run_cells(cells, {**environment, **place}, directory, name if progress else "", brake)
    executed = folder / f"{name}.ipynb"
    paths.write_whole(executed, nbformat.writes(cells))
    ending = {"status": "stopped" if error else "finished", "error": error, "executed": executed.name}
    run = close_folder(folder, **command, **ending)
    if not error:
        try:
            return Outcome(read_run(settle(folder, home)), None)
        except errors.Unavailable as busy:
            return Outcome(run, busy)
    if error == "InputError" and folder != home and not run.get("calls", {}).get("live"):
        shutil.rmtree(folder)  # it was refused, and there is nothing to look at
    if brake.pulled or error == "KeyboardInterrupt":
        return Outcome(run, KeyboardInterrupt(words if error == "KeyboardInterrupt" else ""))
    missing = error in ("InputError", "FileNotFoundError", "NotRecorded")
    return Outcome(run, failure(error, words + hint * missing, name, executed))


def failure(error: str, words: str, name: str, executed: Path) -> errors.FlaneurError:
    """Our error for what stopped a notebook."""
    if kind := getattr(errors, error, None):
        return kind(words)
    if error == LostKernel.__name__:
        advice = f"If memory ran out, use a smaller model.\nThe cells that ran are in {executed}."
        return LostKernel(f"{name} lost its kernel ({words}). {advice}")
    if error == "SystemExit":
        said = "called sys.exit() before its end.\nThe cells that ran are in"
    else:
        said = f"stopped with {error}: {words}\nThe traceback is in"
    return errors.FlaneurError(f"{name} {said} {executed}.")


def summary(run: Mapping[str, Any]) -> str:
    """A run's calls, cost and time in a line."""
    if "calls" not in run:
        return "finished"
    cost = "cost unknown" if run["cost"] is None else f"${run['cost']:.4f}"
    return f"{run['calls']['replayed']:,} calls replayed, {run['calls']['live']:,} live, {cost}, {run['seconds']:.0f} s"


def in_checkout(notebook: Path) -> bool:
    """Whether this is one of the project's own notebooks, in its repository."""
    return notebook.parent == paths.NOTEBOOKS and (paths.ROOT / "pyproject.toml").exists()
