"""Run one notebook through papermill, in a kernel of this very Python."""

import json
import logging
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import papermill
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec

from helpers import errors, paths
from helpers.cli.parameters import defaults


def kernel_manager(environment: Mapping[str, str | None]) -> type:
    """Whatever `python3` kernel the user has registered may belong to another environment, so it is not used."""

    class OwnKernel(AsyncKernelManager):
        @property
        def kernel_spec(self) -> KernelSpec:
            command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}", "--log-level=CRITICAL"]
            return KernelSpec(argv=[*command, "--HistoryManager.enabled=False"], language="python")

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            merged = {**os.environ, "FLANEUR_BATCH": "1", "MPLBACKEND": None, **environment}
            await super().start_kernel(**options | {"env": {k: v for k, v in merged.items() if v is not None}})

    return OwnKernel


def execute(
    notebook: Path,
    parameters: Mapping[str, Any],
    out: Path,
    environment: Mapping[str, str | None] | None = None,
    progress: bool = True,
    name: str | None = None,
) -> dict[str, Any]:
    """Write OUT/<notebook name>/ and return its run.json. A failure is raised as the error that the notebook met."""
    name = name or notebook.stem
    folder = out / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise errors.InputError(f"Cannot create {folder}: {error.strerror}. Give another --out.") from None
    before = read_run(folder).get("files", [])
    (folder / "run.json").unlink(missing_ok=True)
    own = {"out": str(out)} if "out" in defaults(notebook) else {}
    logging.getLogger("papermill").setLevel(logging.ERROR)
    try:
        papermill.execute_notebook(
            notebook,
            folder / notebook.name,
            {**parameters, **own},
            kernel_name="python3",
            progress_bar={"desc": notebook.stem, "leave": False, "disable": None} if progress else False,
            stderr_file=sys.stderr if progress else None,
            request_save_on_cell_execute=False,
            kernel_manager_class=kernel_manager({**(environment or {}), "FLANEUR_NOTEBOOK": name}),
        )
    except papermill.PapermillExecutionError as error:
        kind = getattr(errors, error.ename, None)
        where = (
            f"{notebook.stem} stopped with {error.ename}: {error.evalue}\nThe traceback is in {folder / notebook.name}."
        )
        raise (kind(error.evalue) if kind else errors.FlaneurError(where)) from None
    except RuntimeError as error:
        raise errors.FlaneurError(
            f"{notebook.stem} lost its kernel ({error}). If memory ran out, use a smaller model."
        ) from None
    run = read_run(folder)
    for stale in set(before) - set(
        run.get("files", before)
    ):  # so that no table of other parameters is taken for this run's
        (folder / Path(stale).name).unlink(missing_ok=True)
    return run


def read_run(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / "run.json").read_text(encoding="utf-8")))
    except (OSError, ValueError):
        return {}


def summary(run: Mapping[str, Any]) -> str:
    if not run:
        return "finished"
    cost = "cost unknown" if run["cost"] is None else f"${run['cost']:.4f}"
    return f"{run['calls']['replayed']:,} calls replayed, {run['calls']['live']:,} live, {cost}, {run['seconds']:.0f} s"


def in_checkout(notebook: Path) -> bool:
    return notebook.parent == paths.NOTEBOOKS and (paths.ROOT / "pyproject.toml").exists()


def attempt(
    notebook: Path, parameters: Mapping[str, Any], out: Path, environment: Mapping[str, str] | None = None
) -> str:
    """`execute` quietly. Returns the failure in words, or nothing."""
    try:
        execute(notebook, parameters, out, environment, progress=False)
    except errors.FlaneurError as error:
        return f"{type(error).__name__}: {error}"
    return ""
