"""The bookkeeping of a study: its journal and caps, its folder of results, and run.json."""

import atexit
import io
import json
import os
import sys
import threading
import time
from contextlib import chdir, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython import get_ipython
from IPython.display import Image, display

from helpers import paths, provenance
from helpers.errors import FlaneurError, InputError
from helpers.files import inputs
from helpers.files.tables import to_csv
from helpers.models import Journal, Model, scope, stamps
from helpers.models.estimate import DryJournal, Rehearsal
from helpers.models.journal import holds
from helpers.models.meter import Meter
from helpers.models.source import Source
from helpers.models.template import edited_templates, use_wording, used_wording
from helpers.report.display import say
from helpers.report.theme import font_notice
from helpers.run_folder import close_folder, open_folder, read_run, settle, this_process, write_run

FORMAT = 1
SAVE_SECONDS = 2.0  # run.json is never further behind the live calls than this
commanded: list["Run"] = []  # the runs of this kernel, if a command started it


class Run:
    """What a `Study` keeps and saves. It knows nothing of agents."""

    def __init__(self, name: str, parameters: dict[str, Any]) -> None:
        self._command = json.loads(os.environ.get("FLANEUR_COMMAND", "{}"))
        parameters.update(self._command.pop("start", {}))
        self.name, self.parameters, self.seed = name, parameters, parameters["seed"]
        if self._command and commanded:  # a second `start`: the command's caps and its recording cover both
            self.journal: Journal = commanded[0].journal
        elif os.environ.get("FLANEUR_ESTIMATE"):
            self.journal = DryJournal(parameters["mode"])
        else:
            self.journal = Journal(parameters["mode"], Meter(parameters["max_calls"], parameters["budget_usd"]))
        self.journal.usual_run = name
        self.rehearsals: list[Rehearsal] = []
        self.sources: dict[tuple[type, str], Source] = {}
        self.status, self.error, self._began = "running", "", time.monotonic()
        self._unasked: set[Source] = set()  # eyes that stand by, in case a picture is shown
        self._identity, self._recording = "", Path()
        self._source = provenance.source()  # Python forgets a script's name before it exits
        self._directory, self._saving, self._due = Path.cwd(), threading.RLock(), False
        if self._command:  # it has opened the folder, and must learn what is spent even if `start` fails
            self.folder = self._home = Path(os.environ["FLANEUR_FOLDER"])
            if commanded:
                self.folder = self._home = self._home / f"{name}-{len(commanded) + 1}"
            commanded.append(self)
            self.journal.meter.on_change = commanded[0]._save_soon

    @cached_property
    def _checksums(self) -> dict[str, str]:
        """Of each result, as it was written."""
        return {}

    @property
    def files(self) -> list[str]:
        """The names of the results so far."""
        return sorted(self._checksums)

    def open(self) -> None:
        """Make the folder ready, once the parameters have been checked."""
        if not self._command:
            self._home = Path(self.parameters["out"]).expanduser() / self.name
            self.folder = open_folder(self._home)
            self.journal.meter.on_change = self._save_soon

    def ask_as_recorded(self, model: Model) -> None:
        """Use the wording and the files of this study's recording, if it has one of this model."""
        self._identity = model.identity
        recording = None if self.journal.mode == "fresh" else stamps.recording_of(self.name, model.identity)
        stamp = stamps.read_stamp(recording) if recording else stamps.Stamp()
        use_wording(stamp.wording)
        self._old_recording = stamp.format == 1  # it has no vectors for `study.blind`, which then matched by words
        inputs.use_copies(stamps.files_folder(recording) if recording else None)
        self._recording = recording or Path()

    def file(self, name: str, content: str | bytes) -> Path:
        """Save a file among the run's results."""
        file = self.folder / name
        if name not in self._checksums and inputs.was_read(file):
            raise InputError(f"{file} is an input of this run. Give the result another name.")
        paths.write_whole(file, content)
        self._checksums[name] = inputs.checksum(file)
        self.save()
        return file

    def table(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        """Save NAME.csv, and hand the table back."""
        self.file(f"{name}.csv", to_csv(table))
        return table

    def figure(self, name: str, drawn: Any) -> None:
        """Save a figure, or the one that some axes belong to, and show it."""
        figure, png = drawn.figure, io.BytesIO()
        with font_notice():
            figure.savefig(png, format="png", dpi=100, metadata={"Software": None})
        plt.close(figure)
        display(Image(self.file(f"{self.name[:2]}_{name}.png", png.getvalue()), alt=name.replace("_", " ")))

    def finish(self) -> None:
        """Close the run: run.json says that it finished, and models loaded later are no longer under it."""
        if self._close():
            say(f"Model calls: {self.journal.replayed:,} replayed, {self.journal.meter.live:,} live.")
        else:
            say("Nothing has run since `start`, so the earlier results stand. Run the cells in between.")

    def _close(self) -> bool:
        if scope.study is self:
            scope.study = None
        idle = not (self.files or self.journal.used or any(self.folder.glob("*/")))
        if idle and self.folder != self._home and read_run(self._home):
            return False
        if self.journal.mode == "fresh":  # the journal may hold older answers to these calls, and would give those
            self.write_recording(self.folder / "calls" / f"{self.name}.jsonl", prompts=False)
        if target := os.environ.get("FLANEUR_RECORD"):
            self.write_recording(Path(target))
        with self._saving:
            self.status, self.error = "finished", ""
            self.save()
            if not self._command:  # a command settles the folder itself, once the last cell has run
                close_folder(self.folder)
                self.folder = settle(self.folder, self._home)
                settled = read_run(self.folder)
                self._checksums = {name: settled["checksums"][name] for name in settled["files"]}
        return True

    def write_recording(self, target: Path, prompts: bool = True) -> None:
        """The calls that the run has used, and the stamp with their wording."""
        paths.write_whole(target, self.journal.recorded(prompts))
        stamp = stamps.Stamp(study=self.name, model=self._identity, wording=used_wording())
        stamps.write_stamp(target, stamp)

    def save(self) -> None:
        """Write run.json."""
        with self._saving:
            self._due, folder = False, self._directory / self.folder
            record = self._record()
            if self.status == "finished" and not self._command:
                record["checksums"] = read_run(folder).get("checksums", {}) | record["checksums"]
            else:
                record["process"] = this_process()
            write_run(folder, record)

    def _save_soon(self) -> None:
        def save() -> None:
            with suppress(OSError), self._saving:  # the journal reports a full disk
                if self._due and (self is scope.study or self._command):
                    self.save()

        if not self._due:
            self._due = True
            timer = threading.Timer(SAVE_SECONDS, save)
            timer.daemon = True
            timer.start()

    def _record(self) -> dict[str, Any]:
        meter, tally = self.journal.meter, self.journal.tally()
        asked = {kind.model for kind in tally}
        sources = [s for s in list(self.sources.values()) if s not in self._unasked or s.identity in asked]
        replayed = {}
        if self._recording.is_file() and not meter.live:
            known = stamps.read_stamp(self._recording).revisions
            replayed = {s.name: known.get(s.name) for s in sources if holds(self._recording, s.identity)}
        record = {
            "format": FORMAT,
            "release": stamps.RELEASE,
            "notebook": self.name,
            "status": self.status,
            "error": self.error,
            "parameters": json.loads(json.dumps(self.parameters, default=lambda value: type(value).__name__)),
            "models": list(dict.fromkeys(source.name for source in sources)),
            "revisions": provenance.revisions(sources, tally, replayed),
            "asked": provenance.asked(sources, tally),
            "prompts": edited_templates(),
            "wording": used_wording(other_than_todays=True),
            "calls": {"replayed": self.journal.replayed, "live": meter.live},
            "methods": self.journal.methods(),
            "notices": list(meter.notices),
            "tokens": {"read": meter.tokens_read, "written": meter.tokens_written},
            "cost": round(meter.usd, 8) if meter.priced else None,
            "priced_cost": meter.committed(),
            "seconds": round(time.monotonic() - self._began, 1),
            "files": self.files,
            "checksums": self._checksums.copy(),
            "directory": str(self._directory),
            "source": self._source,
            "recordings": [str(file.absolute()) for file in stamps.shared_recordings()],
            "inputs": provenance.files_read(),
            "folders": inputs.folders(),
        }
        if self.rehearsals:
            record["estimate"] = [vars(rehearsal.tally) for rehearsal in self.rehearsals]
        return record | self._command

    def after_cell(self, result: Any) -> None:
        """Keep run.json current, so that a run that stops still shows what it spent."""
        if result is not None and self.status != "finished":
            error = result.error_in_exec
            self.status, self.error = ("stopped", type(error).__name__) if error else ("running", "")
        self.save()


def after_commanded_cell(result: Any) -> None:
    """A command's kernel calls this, so that a `start` that fails is accounted for too."""
    for run in commanded[:1]:
        run.after_cell(result)
        if result.error_in_exec and (target := os.environ.get("FLANEUR_RECORD")):
            run.write_recording(Path(target))


@atexit.register
def _end_of_script() -> None:
    """A script that ends without `finish()` has finished all the same, unless an error ended it."""
    if isinstance(run := scope.study, Run) and not get_ipython():
        with suppress(OSError, FlaneurError), chdir(run._directory):
            if error := getattr(sys, "last_value", None):
                run.status, run.error = "stopped", type(error).__name__
                run.save()
            else:
                run._close()
