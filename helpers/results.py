"""The bookkeeping of a study: its journal and caps, its folder of results, and run.json."""

import json
import os
import time
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import Image, display

from helpers import paths
from helpers.files.tables import to_csv
from helpers.models import Journal, Model, scope
from helpers.models.estimate import DryJournal, Rehearsal
from helpers.models.meter import Meter
from helpers.models.source import Source
from helpers.models.stamps import Stamp, recorded_wording, write_stamp
from helpers.models.template import edited_templates, use_wording, used_wording
from helpers.report.display import say
from helpers.report.theme import font_notice
from helpers.run_folder import open_folder, settle, write_run

FORMAT = 1


class Run:
    """What a `Study` keeps and saves. It knows nothing of agents."""

    def __init__(self, name: str, parameters: dict[str, Any]) -> None:
        self.name, self.parameters, self.seed = name, parameters, parameters["seed"]
        meter = Meter(parameters["max_calls"], parameters["budget_usd"])
        self.journal = (
            DryJournal(parameters["mode"]) if os.environ.get("FLANEUR_ESTIMATE") else Journal(parameters["mode"], meter)
        )
        self.journal.usual_run = name
        self.rehearsals: list[Rehearsal] = []
        self.sources: dict[tuple[type, str], Source] = {}
        self.files: list[str] = []
        self.status, self.error, self._began = "running", "", time.monotonic()
        self._unasked: set[Source] = set()  # eyes that stand by, in case a picture is shown

    def open(self) -> None:
        """Make the folder ready, once the parameters have been checked."""
        # A command opens the folder itself, and settles it once the last cell has run.
        given = os.environ.get("FLANEUR_FOLDER")
        self._home = Path(given or Path(self.parameters["out"]).expanduser() / self.name)
        self.folder = self._home if given else open_folder(self._home)

    def ask_as_recorded(self, model: Model) -> None:
        """Use the wording of this study's recording, if it has one of this model."""
        self._identity = model.identity
        use_wording({} if self.parameters["mode"] == "fresh" else recorded_wording(self.name, model.identity))

    def file(self, name: str, content: str | bytes) -> Path:
        """Save a file among the run's results."""
        paths.write_whole(self.folder / name, content)
        self.files = sorted({*self.files, name})
        self.save()
        return self.folder / name

    def table(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        """Save NAME.csv, and hand the table back."""
        self.file(f"{name}.csv", to_csv(table))
        return table

    def figure(self, name: str, drawn: Any) -> None:
        """Save a figure, or the one that some axes belong to, and show it."""
        figure, file = drawn.figure, f"{self.name[:2]}_{name}.png"
        self.folder.mkdir(parents=True, exist_ok=True)
        with font_notice():
            figure.savefig(self.folder / file, dpi=100, metadata={"Software": None})
        plt.close(figure)
        self.files = sorted({*self.files, file})
        self.save()
        display(Image(self.folder / file, alt=name.replace("_", " ")))

    def finish(self) -> None:
        """Close the run: run.json says that it finished, and models loaded later are no longer under it."""
        if scope.study is self:
            scope.study = None
        if self.folder != self._home and not (self.files or self.journal.used or any(self.folder.glob("*/"))):
            say("Nothing has run since `start`, so the earlier results stand. Run the cells in between.")
            return
        self.status, self.error = "finished", ""
        self.save()
        settle(self.folder, self._home)
        self.folder = self._home
        if target := os.environ.get("FLANEUR_RECORD"):
            paths.write_whole(Path(target), self.journal.recorded())
            write_stamp(Path(target), Stamp(study=self.name, model=self._identity, wording=used_wording()))
        say(f"Model calls: {self.journal.replayed:,} replayed, {self.journal.meter.live:,} live.")

    def save(self) -> None:
        """Write run.json."""
        meter, asked = self.journal.meter, {entry["model"] for entry in self.journal.used.values()}
        models = [s.name for s in self.sources.values() if s not in self._unasked or s.identity in asked]
        plain = json.loads(json.dumps(self.parameters, default=lambda value: type(value).__name__))
        record = {
            "format": FORMAT,
            "notebook": self.name,
            "status": self.status,
            "error": self.error,
            "parameters": plain,
            "models": list(dict.fromkeys(models)),
            "prompts": edited_templates(),
            "wording": used_wording(other_than_todays=True),
            "calls": {"replayed": self.journal.replayed, "live": meter.live},
            "methods": self.journal.methods(),
            "notices": meter.notices,
            "tokens": {"read": meter.tokens_read, "written": meter.tokens_written},
            "cost": round(meter.usd, 8) if meter.priced else None,
            "seconds": round(time.monotonic() - self._began, 1),
            "files": self.files,
        }
        if self.rehearsals:
            record["estimate"] = [vars(rehearsal.tally) for rehearsal in self.rehearsals]
        write_run(self.folder, record)

    def after_cell(self, result: Any) -> None:
        """Keep run.json current, so that a run that stops still shows what it spent."""
        if result is not None and self.status != "finished":
            error = result.error_in_exec
            self.status, self.error = ("stopped", type(error).__name__) if error else ("running", "")
        self.save()
