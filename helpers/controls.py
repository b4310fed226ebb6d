"""Running a measure under the three controls, over many seeds, and keeping the figures so that it is done once.

Kept figures are found by a fingerprint of what the measure does. It is run once under a probe, a mixture of the
three controls, and the fingerprint covers every call that it made, the figures that it gave, and its source. So
figures that were kept for other code, prompts, inputs or parameters are never found.
"""

import base64
import contextlib
import dis
import inspect
import io
import json
import linecache
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from helpers import paths
from helpers.chance import digest
from helpers.errors import InputError, ModelError, NotRecorded, Unavailable, UnusableReply
from helpers.models.blind import BLIND, WIDTH, counted
from helpers.models.calls import Call, Prompt, Reply
from helpers.models.controls import CONTROLS, NOISE, Control, answer
from helpers.models.embeddings import pack
from helpers.models.journal import recordings
from helpers.report.findings import as_interval
from helpers.report.pooling import numbers
from helpers.report.stats import Interval
from helpers.settings import at_least

if TYPE_CHECKING:
    from helpers.measuring import Measuring

FORMAT = 1
FILE = "controls.json"  # in a run's folder; beside a recording it is NAME.controls.json
SEEDS = 24  # of each control, so that the first rank has p = 0.04
WORTH_KEEPING = 2.0  # seconds
Measure = Callable[[Any], Mapping[str, Any]]  # from a model to figures by name
Figures = dict[str, dict[str, list[Any]]]  # by name, then by control, one for each seed


class Lacking(Exception):
    """The controls cannot be run here. The message says why, and becomes part of the verdict."""


class Probe:
    """A back end that answers each call as one of the controls, and notes what was asked and answered."""

    def __init__(self, width: int) -> None:
        self.width, self.trace, self.embedded = width, "", False

    def answer(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        for i, call in enumerate(calls):
            key = call.key("probe")
            reply = answer(CONTROLS[int(key, 16) % len(CONTROLS)], call)
            self.trace = digest(self.trace, key, reply)
            yield i, Reply(reply, "probe")

    def embed(self, texts: list[str]) -> list[str]:
        """Word counts stand in for the embedder, so that a replay needs none."""
        self.embedded |= bool(texts)
        return [pack(counted(text, self.width)) for text in texts]


class Controls:
    """A study's controls. Each gets the study's embedder, and its calls reach no journal."""

    def __init__(self, study: "Measuring") -> None:
        self.study, self.running = study, False
        self.used: dict[str, Figures] = {}
        asked = study.parameters.get("control_seeds", os.environ.get("FLANEUR_CONTROL_SEEDS", SEEDS))
        self.seeds = int(asked) if isinstance(asked, str) and asked.isdecimal() else asked
        at_least(0, control_seeds=self.seeds)
        self._minds: dict[tuple[str, int], Control] = {}
        self._vectors: dict[str, str] = {}

    def figures(self, measure: Measure) -> Figures:
        """What a measure gives under each control and seed: as it was kept, or else run now."""
        study = self.study
        if study.journal.rehearsing and not study.embeddings.hosted:
            raise Lacking("an estimate runs no controls")
        key, embeds = self.fingerprint(measure)
        figures = self.used.get(key) or self._kept(key)
        if figures is None:
            if not self.seeds:
                raise Lacking("the controls were given no seeds")
            began = time.monotonic()
            figures = self._run(measure)
            if (embeds or time.monotonic() - began > WORTH_KEEPING) and not study.journal.rehearsing:
                with contextlib.suppress(OSError):
                    paths.write_whole(self._own_file(key), as_json({key: figures}))
        self.used[key] = figures
        study.file(FILE, as_json(self.used))
        return figures

    def fingerprint(self, measure: Measure) -> tuple[str, bool]:
        """The name under which a measure's figures are kept, and whether they take the study's embedder."""
        study = self.study
        probe = Probe(self._width())
        mind = Control(NOISE, study.journal)
        mind.backend = probe
        figures = self._under(mind, self._seed(-1), measure, probe.embed)
        rounded = {name: [f"{round(part, 4) + 0:.4f}" for part in figure] for name, figure in figures.items()}
        embedder = study.embeddings.identity if probe.embedded else ""
        key = digest(FORMAT, study.seed, probe.trace, rounded, embedder, source_of(measure))
        return key, embedder not in ("", BLIND)

    def once(self, measure: Measure, name: str, number: int) -> dict[str, Interval]:
        """The figures under one control with its seed of this number.

        The nth noise is the same whatever the study's seed, as a real model is, so that seeds can be pooled.
        """
        if (name, number) not in self._minds:
            self._minds[name, number] = Control(name, self.study.journal, seed=-1 - number)
        embed = None if self.study.embeddings.name == BLIND else self._embed
        return self._under(self._minds[name, number], self._seed(number), measure, embed)

    def _width(self) -> int:
        """Of the embedder's vectors, which agents may hold already."""
        for entry in self.study.journal.used.values():
            if entry["model"] == self.study.embeddings.identity and entry["ask"].get("verb") == "embed":
                return len(base64.b64decode(entry["answer"])) // 2
        return WIDTH

    def _seed(self, number: int) -> int:
        return int(digest("controls", self.study.seed, number)[:7], 16)

    def _run(self, measure: Measure) -> Figures:
        turns = [(name, number) for number in range(self.seeds) for name in CONTROLS]
        runs = {turn: self.once(measure, *turn) for turn in tqdm(turns, "controls", delay=5, leave=False)}

        def series(figure: str, name: str) -> list[Any]:
            return numbers(as_interval(runs[name, number].get(figure)).mean for number in range(self.seeds))

        named = dict.fromkeys(figure for run in runs.values() for figure in run)
        return {figure: {name: series(figure, name) for name in CONTROLS} for figure in named}

    def _under(self, mind: Control, seed: int, measure: Measure, embed: Any) -> dict[str, Interval]:
        """Meanwhile `study.seed` is this seed, and nothing is saved, printed or left in `study.decisions`."""
        study, decided = self.study, len(self.study.decisions)
        study.embeddings.aside, self.running = embed, True
        try:
            with study.replicate(seed), contextlib.redirect_stdout(io.StringIO()):
                return {str(name): as_interval(figure) for name, figure in measure(mind).items()}
        except UnusableReply:
            return {}
        except (NotRecorded, Unavailable) as error:
            raise Lacking("the controls need calls that are not recorded, or files that cannot be had") from error
        finally:
            study.embeddings.aside, self.running = None, False
            del study.decisions[decided:]

    def _embed(self, texts: list[str]) -> list[str]:
        embedder, new = self.study.embeddings, [text for text in dict.fromkeys(texts) if text not in self._vectors]
        if new and self.study.journal.mode == "replay":
            raise Lacking('the controls need the embedder, so run it with mode "auto"')
        try:
            for i, reply in embedder.backend.answer([Call("embed", Prompt(text)) for text in new]) if new else ():
                self._vectors[new[i]] = reply.answer
        except ModelError as error:
            if embedder.hosted:
                raise
            raise Lacking(f"the controls need {embedder.name}, which cannot be loaded") from error
        return [self._vectors[text] for text in texts]

    def _own_file(self, key: str) -> Path:
        return self.study.journal.file.with_name("controls") / f"{key}.json"

    def _kept(self, key: str) -> Figures | None:
        """From beside a recording, or from an earlier run of the user's, if it has enough seeds."""
        if self.study.journal.mode == "fresh":
            return None
        for file in [*(recording.with_suffix(f".{FILE}") for recording in recordings()), self._own_file(key)]:
            figures = read_kept(file).get(key)
            if figures and all(len(by_control[NOISE]) >= self.seeds for by_control in figures.values()):
                return figures
        return None


def as_json(kept: Mapping[str, Figures]) -> str:
    return json.dumps({"format": FORMAT, "figures": kept}, ensure_ascii=False) + "\n"


def read_kept(file: Path) -> dict[str, Figures]:
    """A file's figures by fingerprint. One that is missing or damaged has none, as they can be computed again."""
    try:
        stored = json.loads(file.read_bytes())
        version, figures = int(stored["format"]), dict(stored["figures"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}
    if version > FORMAT:
        raise InputError(f"{file} has format {version}; this flaneur reads {FORMAT}. Upgrade flaneur.")
    return figures


def source_of(measure: Any) -> list[str]:
    """The text of the user's functions that a measure calls, and the numbers that they read from outside."""
    found: set[str] = set()
    seen: list[Any] = []
    waiting = [measure]
    while waiting:
        function = waiting.pop()
        if not isinstance(function, FunctionType) or function in seen or is_a_librarys(function):
            continue
        seen.append(function)
        code, cells = function.__code__, function.__closure__ or ()
        ours = str(function.__module__).startswith("helpers.")
        reads = {} if ours else {name: function.__globals__.get(name) for name in names_in(code)}
        with contextlib.suppress(ValueError):  # a cell that is still empty
            reads |= {name: cell.cell_contents for name, cell in zip(code.co_freevars, cells, strict=True)}
        waiting += reads.values()
        if ours:  # it may wrap the user's
            continue
        found |= {f"{name} = {value!r}" for name, value in reads.items() if type(value) in (int, float, bool)}
        with contextlib.suppress(OSError):  # it was typed at a prompt
            is_lambda = code.co_name == "<lambda>"
            text = linecache.getline(code.co_filename, code.co_firstlineno) if is_lambda else inspect.getsource(code)
            found.add(text.strip())
    return sorted(found)


def is_a_librarys(function: FunctionType) -> bool:
    package = str(function.__module__).partition(".")[0]
    return package != "helpers" and (package in sys.stdlib_module_names or "-packages" in function.__code__.co_filename)


def names_in(code: CodeType) -> set[str]:
    """The global names that some code reads."""
    names = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return names.union(*(names_in(inner) for inner in code.co_consts if isinstance(inner, CodeType)))
