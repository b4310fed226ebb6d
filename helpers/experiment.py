"""Conditions by seeds by models: one table, and contrasts that are findings."""

from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers.errors import InputError
from helpers.models import Model
from helpers.report.display import table_html
from helpers.report.findings import Finding, Measured
from helpers.report.stats import UNKNOWN, Interval, mean_interval
from helpers.report.theme import plot_intervals
from helpers.settings import at_least, require

if TYPE_CHECKING:
    from helpers.study import Study

Trial = Callable[[Model, int, Any], Mapping[str, Any]]
KEYS = ["model", "condition", "seed"]
MAX_TRIALS = 100_000


class Experiment:
    """What `study.experiment` gives. `table` has a row for each model, condition and seed, with each measure."""

    def __init__(self, study: "Study", trial: Trial, conditions: Any, seeds: Any, models: Any, executor: Any) -> None:
        require(callable(trial), f"trial is {trial!r}. Give a function of the model, the seed and the condition.")
        self.study, self.trial, self.conditions = study, trial, named(conditions)
        if not isinstance(seeds, Iterable) or isinstance(seeds, str):
            at_least(1, seeds=seeds)
            seeds = range(study.seed, study.seed + seeds)
        models = [study.model] if models is None else models if isinstance(models, list | tuple) else [models]
        count = len(seeds) * len(self.conditions) * len(models)
        require(0 < count <= MAX_TRIALS, f"That makes {count:,} trials. An experiment takes 1 to {MAX_TRIALS:,}.")
        whole = all(isinstance(seed, Integral) for seed in seeds) and len(set(seeds)) == len(seeds)
        require(whole, f"seeds is {seeds!r}. Give how many, or a list of different whole numbers.")
        self.seeds = [int(seed) for seed in seeds]
        self.models = {model.name: model for model in map(study.load, models)}
        require(len(self.models) == len(models), "Two of the models have one name. Give each once.")
        self._controls: dict[Any, dict[str, Measured]] = {}

        cases = [(model, name, seed) for model in self.models for name in self.conditions for seed in self.seeds]
        trials = [(trial, self.models[model], seed, self.conditions[name]) for model, name, seed in cases]
        if executor is not None:
            from helpers.workers import call_ahead

            call_ahead(study, run_trial, trials, executor)
        rows = [
            dict(zip(KEYS, case, strict=True)) | run_trial(study, *t) for case, t in zip(cases, trials, strict=True)
        ]
        self.table = pd.DataFrame(rows)

    @property
    def measures(self) -> list[str]:
        """The columns of the table that hold numbers."""
        return list(self.table.drop(columns=KEYS).select_dtypes(["number", "bool"]))

    def values(self, measure: str, condition: Any, model: Any = None) -> pd.Series:
        """A measure's figure for each seed. `model` is by default the first."""
        model = next(iter(self.models)) if model is None else getattr(model, "name", model)
        for what, given, known in (
            ("measure", measure, self.measures),
            ("condition", condition, self.conditions),
            ("model", model, self.models),
        ):
            require(given in known, f"The experiment has no {what} {given!r}. It has {', '.join(map(repr, known))}.")
        rows = self.table[(self.table["model"] == model) & (self.table["condition"] == condition)]
        return rows.set_index("seed")[measure].astype(float)

    def contrast(
        self, measure: str, first: Any, second: Any, *, model: Any = None, name: str = "", **stated: Any
    ) -> Finding:
        """Record a finding: a measure in the first condition less that in the second. Each seed counts once.

        The controls go through the same trials. `stated` may give `paper`, `better` and `matters`.
        """
        gaps = self.values(measure, first, model) - self.values(measure, second, model)
        one, other = (self._under_controls(condition, measure) for condition in (first, second))
        controls = {
            control: (np.array(one.controls[control], dtype=float) - np.array(figures, dtype=float)).tolist()
            for control, figures in other.controls.items()
            if control in one.controls
        }
        whose = f", by {getattr(model, 'name', model)}" if model is not None and len(self.models) > 1 else ""
        name = name or f"{measure}: {first} less {second}{whose}"
        finding = Finding(name, over_seeds(gaps), controls=controls, seeds=len(gaps), lacking=one.lacking, **stated)
        return self.study.record(finding)

    def _under_controls(self, condition: Any, measure: str) -> Measured:
        """Each seed of a control is one model, which goes through as many trials as the real one did."""
        study, trial, setting, count = self.study, self.trial, self.conditions[condition], len(self.seeds)

        def means(model: Model) -> dict[str, float]:
            rows = [run_trial(study, trial, model, seed, setting) for seed in range(study.seed, study.seed + count)]
            return pd.DataFrame(rows).mean(numeric_only=True).to_dict()

        if condition not in self._controls:
            self._controls[condition] = study.measure(means, dict.fromkeys(self.measures))
        return self._controls[condition][measure]

    def plot(self, *measures: str) -> Figure:
        """A panel for each measure: each seed's figure, and their mean with its interval."""
        measures = measures or tuple(self.measures)
        rows = [(model, condition) for model in self.models for condition in self.conditions]
        labels = [f"{c} ({m.split('/')[-1]})" if len(self.models) > 1 else str(c) for m, c in rows]
        size = (2 + 3.5 * len(measures), 1.2 + 0.35 * len(rows))
        figure, panels = plt.subplots(1, len(measures), figsize=size, sharey=True, squeeze=False)
        for ax, measure in zip(panels.flat, measures, strict=True):
            figures = [self.values(measure, condition, model) for model, condition in rows]
            for row, each in enumerate(figures):
                ax.plot(each, np.full(len(each), row + 0.2), "|", color="grey", alpha=0.6)
            means = pd.DataFrame(map(over_seeds, figures), index=labels, columns=list(Interval._fields))
            plot_intervals(means, f"{measure}: each seed, and the mean with its 95% interval", ax)
        return figure

    def _repr_html_(self) -> str:
        return table_html(self.table.groupby(KEYS[:2], sort=False)[self.measures].mean().reset_index())


def named(conditions: Any) -> dict[Any, Any]:
    """Conditions by name. In a list, each is its own name."""
    if isinstance(conditions, Mapping):
        return dict(conditions)
    listed = isinstance(conditions, list | tuple | range) and all(isinstance(c, str | Real) for c in conditions)
    require(listed, f'conditions is {conditions!r}. Give them by name, as in {{"sun": "It is sunny."}}.')
    return {condition: condition for condition in conditions}


def run_trial(study: "Study", trial: Trial, model: Model, seed: int, condition: Any) -> dict[str, Any]:
    """One trial, in which the study's agents have this seed unless they are given another."""
    with study.replicate(seed):
        measures = trial(model, seed, condition)
    if not isinstance(measures, Mapping) or set(measures) & set(KEYS):
        raise InputError(
            f'A trial gives a dict of measures, such as {{"out": 0.4}}, with none called {", ".join(KEYS)}; '
            f"got {str(measures)[:200]}."
        )
    return {name: figure.mean if isinstance(figure, Interval) else figure for name, figure in measures.items()}


def over_seeds(figures: pd.Series) -> Interval:
    """Seeds that all give one figure say nothing of how far it may be off, so it has no interval."""
    return UNKNOWN._replace(mean=float(figures.mean())) if figures.nunique() < 2 else mean_interval(figures)
