"""One run of a notebook: its checked parameters, its models, and the folder that its results go to."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from weakref import WeakSet

from IPython import get_ipython

from helpers.experiment import Experiment, Trial
from helpers.files.text import shipped_or_own
from helpers.measuring import Measuring
from helpers.mind import NOBODY, Agent, Group, MemoryStream, Persona, Preset, read_cast
from helpers.models import Model, Sensor, load_embeddings, load_model, load_sensor, scope
from helpers.models.blind import BLIND
from helpers.models.controls import CONTROLS, Control
from helpers.models.embeddings import Embedder
from helpers.models.estimate import DryJournal, Rehearsal
from helpers.models.loading import EMBEDDER, EYE, MODEL, TEXT_ONLY
from helpers.models.prices import UNLISTED, Prices
from helpers.models.source import Source
from helpers.report.theme import use_theme
from helpers.settings import at_least, require


class Study(Measuring):
    """One run, made by `start`. It makes the agents, keeps their calls under its caps, and saves what they find."""

    def __init__(self, name: str, parameters: dict[str, Any]) -> None:
        super().__init__(name, parameters)
        self.blind, self.noise, self.parrot = (Control(name, self.journal, self.seed) for name in CONTROLS)
        self.model = self.load(parameters["model"], parameters["base_url"])
        self.ask_as_recorded(self.model)
        # A study on a control needs no download, so by default its agents and controls alike match memories by words.
        mindless = isinstance(self.model, Control) and parameters["embedder"] == EMBEDDER
        self.embeddings = self.embedder(BLIND if mindless else parameters["embedder"], parameters["base_url"])
        self._inherited: WeakSet[Source] = WeakSet()
        self.open()

    def agent(
        self,
        persona: Persona = NOBODY,
        model: Any = None,
        *,
        eye: Any = None,
        preset: str | Preset = "paper",
        **options: Any,
    ) -> Agent:
        """An agent with an empty memory, on the study's model or on another, such as `study.blind`.

            ada = study.agent(Persona("Ada Vik", 40), setting="You are playing a game for coins.")

        `eye` is the vision model for its pictures, and `preset` weighs its memories. `options` are fields of `Agent`.
        """
        require(isinstance(persona, Persona), f'persona is {persona!r}. Give one such as Persona("Ada Vik", 40).')
        persona = persona if persona.name else replace(persona, name="Someone")
        model = self.model if model is None else self.load(model)
        eye = self._eye_for(model) if eye is None else self.load(eye)
        if "seed" not in options and not self.controls.running:
            self._notice_twins(repr((persona, model, options)))
        settings = {"seed": self.seed, "eye": eye, "log": self.decisions, **options}
        return Agent(persona, self.memory(preset, model), model, **settings)

    def _notice_twins(self, agent: str) -> None:
        """Equal agents draw alike, so that a cell can be run again. In a loop, that is seldom what was meant."""
        self._made[agent] += 1
        if self._made[agent] == 3:
            self.journal.meter.announce(
                "The same agents were made three times with one seed, so they draw the same answers to the same "
                "questions. For replicates, give each its own, as in study.agents(cast, seed=number), or use "
                "study.experiment."
            )

    def after_cell(self, result: Any) -> None:
        self._made.clear()
        super().after_cell(result)

    def agents(self, cast: Iterable[Persona] | str | Path, model: Any = None, **options: Any) -> Group:
        """A `Group` with an agent for each persona of a list, or of a cast's file. `options` go to `agent`.

            study.agents("cast.csv").rate("How safe is your street?").table()

        `model` is one for all, or a list with one for each.
        """
        require(isinstance(cast, Iterable | Path), f"cast is {cast!r}. Give a list of personas, or a file's path.")
        cast = read_cast(shipped_or_own(cast, "casts")) if isinstance(cast, str | Path) else list(cast)
        models = model if isinstance(model, list) else [model] * len(cast)
        require(len(models) == len(cast), f"There are {len(models)} models for {len(cast)} personas. Give one each.")
        group = Group()
        for number, (persona, own) in enumerate(zip(cast, models, strict=True), 1):
            nameless = isinstance(persona, Persona) and not persona.name
            group.append(self.agent(replace(persona, name=f"Person {number}") if nameless else persona, own, **options))
        return group

    def memory(self, preset: str | Preset = "paper", model: Any = None) -> MemoryStream:
        """An empty memory stream, whose importance the model rates in digits."""
        model = self.model if model is None else self.load(model)
        by_words = model is self.blind and self._old_recording
        return MemoryStream(self.embedder(BLIND) if by_words else self.embeddings, preset, model)

    def experiment(
        self, trial: Trial, conditions: Any, seeds: Any = 10, models: Any = None, *, executor: Any = None
    ) -> Experiment:
        """Run `trial(model, seed, condition)`, which gives a dict of measures, for each model, condition and seed.

            runs = study.experiment(trial, {"sun": "It is sunny.", "rain": "It is raining."}, seeds=10)
            runs.table, runs.plot(), runs.contrast("out", "sun", "rain")

        `seeds` is a count or a list, and `models` is by default the study's. An `executor`, from concurrent.futures
        or a Dask client, makes the calls of many trials at once.
        """
        return Experiment(self, trial, conditions, seeds, models, executor)

    def load(self, model: Any, base_url: str | None = None, price: Sequence[float] | None = None) -> Model:
        """Another language or vision model on this run's journal and caps. `openai:NAME` uses the run's server."""
        if isinstance(model, Control):
            return model
        if isinstance(model, str) and model in CONTROLS:
            return self._enrol(Control(model, self.journal, self.parameters["seed"]))
        if isinstance(model, str) and model.startswith("openai:"):
            base_url = base_url or self.parameters["base_url"]
        loaded = self._enrol(load_model(model, base_url, journal=self.journal, price=price or self._prices()))
        self._unasked.discard(loaded)
        return loaded

    def embedder(self, model: Any, base_url: str | None = None) -> Embedder:
        """Another embedder on this run's journal and caps."""
        return self._enrol(load_embeddings(model, base_url, journal=self.journal, price=self._prices()))

    def _eye_for(self, model: Model) -> Model | None:
        """The study's `eye`, or else the default one for a model that is known to have none. Others look themselves."""
        name = self.parameters.get("eye") or (EYE if model.name in TEXT_ONLY else None)
        if name is None or isinstance(model, Control):
            return None
        known = self.sources.get((Model, EYE)) if name == EYE else None
        if isinstance(known, Model):
            return known
        eye = self.load(name)
        if "eye" not in self.parameters:
            self._unasked.add(eye)
        return eye

    def sensor(self, name: str, task: str) -> Sensor:
        """A network for the task `detect`, `segment`, `classify`, `encode` or `entail`, on this run's journal."""
        if name in CONTROLS:
            return Control(name, self.journal, self.parameters["seed"]).sensor()
        return self._enrol(load_sensor(name, task, journal=self.journal))

    def _prices(self) -> Prices:
        """A lone pair is the price of the run's first hosted model. Later ones keep their listed prices."""
        price = self.parameters["price"]
        later = any(source.hosted and isinstance(source, Model) for source in self.sources.values())
        return {UNLISTED: price} if later and isinstance(price, Sequence) else price

    def _enrol(self, source: Any) -> Any:
        if (key := (type(source), source.identity)) in self.sources:
            return self.sources[key]
        unpriced = source.hosted and source.price is None and self.journal.meter.budget_usd is not None
        require(
            not unpriced,
            f"budget_usd needs the price of {source.name}, which is unknown. Give `price` as dollars for a million "
            "tokens read and written, such as [0.15, 0.6] or [0, 0], or use max_calls.",
        )
        if source.hosted:  # a connection made before would count its calls on another meter
            vars(source).pop("backend", None)
        source.journal = self.journal
        self.sources[key] = source
        if source.name in CONTROLS:
            return source
        if isinstance(self.journal, DryJournal):
            source.backend = Rehearsal(source, self.journal)
            self.rehearsals.append(source.backend)
        elif source.hosted and isinstance(source, Model) and self.journal.mode != "replay":
            from helpers.models.hosted.connect import check

            check(source)
        return source

    def __getstate__(self) -> dict[str, Any]:
        """What a worker needs for a trial."""
        needed = "name parameters seed journal folder sources rehearsals model blind noise parrot embeddings _unasked"
        needed += " _old_recording"
        return {name: getattr(self, name) for name in needed.split()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, save=lambda: None)
        self._begin()

    def _follow(self, earlier: "Study") -> None:
        """The cell with `start` was run again. Agents made before it still hold its models, whose calls count here."""
        if (earlier.name, earlier._home) == (self.name, self._home) and not isinstance(self.journal, DryJournal):
            self._inherited.update([*earlier.sources.values(), *earlier._inherited])
            for source in self._inherited:
                source.journal = self.journal
                if source.hosted:
                    vars(source).pop("backend", None)


def start(
    name: str,
    /,
    model: Any = MODEL,
    base_url: str | None = None,
    seed: int = 0,
    mode: str = "auto",
    max_calls: int | None = None,
    budget_usd: float | None = None,
    price: Prices = None,
    embedder: Any = EMBEDDER,
    out: str = "runs",
    **own: Any,
) -> Study:
    """Check the parameters that every study takes, and the key and model, and open the run. `own` is recorded.

        study = start("my_game", model="HuggingFaceTB/SmolLM2-360M-Instruct", seed=1)
        study = start("my_game", **parameters())  # in a notebook with a parameters cell

    `mode` is auto, replay or fresh. `max_calls` and `budget_usd` cap the live calls. Results go to `out`/`name`.
    """
    at_least(0, seed=seed, max_calls=0 if max_calls is None else max_calls)
    affordable = budget_usd is None or (isinstance(budget_usd, int | float) and budget_usd >= 0)
    require(
        affordable, f"budget_usd is {budget_usd!r}. Give dollars as a number. Without it, priced models stop at $5."
    )
    shared = {"model": model, "base_url": base_url or None, "seed": seed, "mode": mode, "max_calls": max_calls}
    shared |= {"budget_usd": budget_usd, "price": price, "embedder": embedder, "out": str(out)}
    study = scope.study = Study(name, shared | own)
    use_theme()
    study.save()
    if shell := get_ipython():
        for hook in list(shell.events.callbacks["post_run_cell"]):
            if isinstance(getattr(hook, "__self__", None), Study):
                shell.events.unregister("post_run_cell", hook)
                study._follow(hook.__self__)
        shell.events.register("post_run_cell", study.after_cell)
        study.journal.progress.explain_interrupts(shell)
    return study
