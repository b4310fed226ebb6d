"""One run of a notebook: its checked parameters, its models, and the folder that its results go to."""

import json
import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython import get_ipython
from IPython.display import Image, display

from helpers import paths
from helpers.errors import InputError
from helpers.files.tables import to_csv
from helpers.models import Journal, Model, Sensor, load_embeddings, load_model, load_sensor
from helpers.models.estimate import DryJournal, Rehearsal
from helpers.models.loading import EMBEDDER
from helpers.models.meter import Meter
from helpers.models.source import Source
from helpers.report.display import say
from helpers.report.theme import use_theme

FORMAT = 1


def require(condition: object, message: str) -> None:
    """Refuse a parameter, with a message that names the fix."""
    if not condition:
        raise InputError(message)


def at_least(lowest: int, **counts: object) -> None:
    for name, count in counts.items():
        whole = isinstance(count, int) and not isinstance(count, bool)
        require(whole and count >= lowest, (f"{name} is {count!r}. Give a whole number, {lowest} or more."))  # type: ignore[operator]


class Study:
    """Made by `start`."""

    def __init__(self, name: str, parameters: dict[str, Any]) -> None:
        self.name, self.parameters, self.seed = name, parameters, parameters["seed"]
        # A renamed copy of a notebook keeps its results beside its executed form.
        self.folder = Path(parameters["out"]).expanduser() / os.environ.get("FLANEUR_NOTEBOOK", name)
        meter = Meter(parameters["max_calls"], parameters["budget_usd"])
        self.journal = (
            DryJournal(parameters["mode"]) if os.environ.get("FLANEUR_ESTIMATE") else Journal(parameters["mode"], meter)
        )
        self.rehearsals: list[Rehearsal] = []
        self.sources: dict[tuple[type, str], Source] = {}
        self.files: list[str] = []
        self.status, self.error, self._began = "running", "", time.monotonic()
        self.model = self.load(parameters["model"], parameters["base_url"])
        self.embeddings = self._enrol(
            load_embeddings(parameters["embedder"], parameters["base_url"], journal=self.journal)
        )

    def load(self, model: Any, base_url: str | None = None) -> Model:
        """Another language or vision model on this run's journal and caps. `openai:NAME` uses the run's server."""
        if isinstance(model, str) and model.startswith("openai:"):
            base_url = base_url or self.parameters["base_url"]
        return self._enrol(load_model(model, base_url, journal=self.journal, price=self.parameters["price"]))

    def sensor(self, name: str, task: str) -> Sensor:
        return self._enrol(load_sensor(name, task, journal=self.journal))

    def _enrol(self, source: Any) -> Any:
        if (key := (type(source), source.identity)) in self.sources:
            return self.sources[key]
        unpriced = source.hosted and source.price is None and self.journal.meter.budget_usd is not None
        require(
            not unpriced,
            f"budget_usd needs the price of {source.name}, which is unknown. Give `price` as dollars for a million "
            "tokens read and written, such as [0.15, 0.6] or [0, 0], or use max_calls.",
        )
        source.journal = self.journal
        self.sources[key] = source
        if isinstance(self.journal, DryJournal):
            source.backend = Rehearsal(source, self.journal)
            self.rehearsals.append(source.backend)
        elif source.hosted and isinstance(source, Model) and self.journal.mode != "replay":
            from helpers.models.hosted.connect import check

            check(source)
        return source

    def file(self, name: str, content: str | bytes) -> Path:
        paths.write_whole(self.folder / name, content)
        self.files = sorted({*self.files, name})
        return self.folder / name

    def table(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        """Save NAME.csv, and hand the table back."""
        self.file(f"{name}.csv", to_csv(table))
        return table

    def figure(self, name: str, drawn: Any) -> None:
        """Save a figure, or the one that some axes belong to, and show it."""
        figure, file = drawn.figure, f"{self.name[:2]}_{name}.png"
        self.folder.mkdir(parents=True, exist_ok=True)
        figure.savefig(self.folder / file, dpi=100, metadata={"Software": None})
        plt.close(figure)
        self.files = sorted({*self.files, file})
        display(Image(self.folder / file, alt=name.replace("_", " ")))

    def finish(self) -> None:
        self.status = "finished"
        self.save()
        if target := os.environ.get("FLANEUR_RECORD"):
            paths.write_whole(Path(target), self.journal.recorded())
        say(f"Model calls: {self.journal.replayed:,} replayed, {self.journal.meter.live:,} live.")

    def save(self) -> None:
        meter = self.journal.meter
        plain = json.loads(json.dumps(self.parameters, default=lambda value: type(value).__name__))
        record = {
            "format": FORMAT,
            "notebook": self.name,
            "status": self.status,
            "error": self.error,
            "parameters": plain,
            "models": [source.name for source in self.sources.values()],
            "calls": {"replayed": self.journal.replayed, "live": meter.live},
            "methods": self.journal.methods(),
            "tokens": {"read": meter.tokens_read, "written": meter.tokens_written},
            "cost": round(meter.usd, 8) if meter.priced else None,
            "seconds": round(time.monotonic() - self._began, 1),
            "files": self.files,
        }
        if self.rehearsals:
            record["estimate"] = [vars(rehearsal.tally) for rehearsal in self.rehearsals]
        paths.write_whole(self.folder / "run.json", json.dumps(record, indent=1, ensure_ascii=False))

    def after_cell(self, result: Any) -> None:
        """Keep run.json current, so that a run that stops still shows what it spent."""
        if result is not None and result.error_in_exec and self.status != "finished":
            self.status, self.error = "stopped", type(result.error_in_exec).__name__
        self.save()


def start(
    name: str,
    /,
    model: Any,
    base_url: str | None = None,
    seed: int = 0,
    mode: str = "auto",
    max_calls: int | None = None,
    budget_usd: float | None = None,
    price: Sequence[float] | None = None,
    embedder: Any = EMBEDDER,
    out: str = "runs",
    **own: Any,
) -> Study:
    """Check the parameters that every notebook takes, and the key and model, and open the run. `own` is recorded."""
    at_least(0, seed=seed, max_calls=0 if max_calls is None else max_calls)
    affordable = budget_usd is None or (isinstance(budget_usd, int | float) and budget_usd >= 0)
    require(affordable, f"budget_usd is {budget_usd!r}. Give dollars as a number, or None for no cap.")
    shared = {"model": model, "base_url": base_url or None, "seed": seed, "mode": mode, "max_calls": max_calls}
    shared |= {"budget_usd": budget_usd, "price": price, "embedder": embedder, "out": str(out)}
    study = Study(name, shared | own)
    use_theme()
    study.save()
    if shell := get_ipython():
        for hook in list(shell.events.callbacks["post_run_cell"]):
            if isinstance(getattr(hook, "__self__", None), Study):
                shell.events.unregister("post_run_cell", hook)
        shell.events.register("post_run_cell", study.after_cell)
    return study
