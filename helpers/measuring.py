"""The findings of a study: measuring under the model and under its controls, and recording the verdicts."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from helpers.controls import Controls, Lacking, Measure
from helpers.mind import Decisions
from helpers.models import Model, Template
from helpers.models.controls import Control
from helpers.models.embeddings import Embedder
from helpers.report.display import show
from helpers.report.findings import (
    Finding,
    Measured,
    as_interval,
    closing_table,
    correct,
    findings_table,
    wordings_table,
)
from helpers.report.pooling import FILE, findings_json
from helpers.results import Run
from helpers.settings import require


class Measuring(Run):
    """What a `Study` does to reach a verdict."""

    model: Model
    blind: Model
    embeddings: Embedder

    def __init__(self, name: str, parameters: dict[str, Any]) -> None:
        super().__init__(name, parameters)
        self._begin()

    def _begin(self) -> None:
        self.findings: dict[str, Finding] = {}
        self.decisions = Decisions()  # of all its agents, in order
        self.controls = Controls(self)
        self._made: Counter[str] = Counter()  # how often each agent was made with the study's seed

    def finding(
        self,
        name: str,
        value: Any,
        low: float | None = None,
        high: float | None = None,
        *,
        blind: Any = None,
        paper: Any = "",
        better: str = "",
        matters: float | None = None,
        wordings: Any = None,
    ) -> Finding:
        """Record a result for findings.csv and the closing table, beside the controls' figures and the paper's.

            def generosity(model):
                gifts = study.agents(cast, model).rate("How many of your 10 coins do you give away?", 0, 10)
                return mean_interval([gift.mean for gift in gifts])

            study.finding("coins given away", generosity, better="higher")

        `value` is a function of a model, which is run under the study's and under each control, or one of the figures
        that `measure` gave. A mere number or interval, with or without a `blind` one, is never the model's own.
        `better` is "higher" or "lower", and `matters` is the least gain over a control that would matter.

        `wordings` is a list of texts, of which the function takes one after the model. Or it maps a `Template` to
        other texts for it. The finding must then hold under each.
        """
        stated = partial(Finding, name, paper=paper, better=better, matters=matters)
        stated(as_interval(None))  # a bad argument is refused before any call is made
        require(callable(value) or wordings is None, "With wordings, give a function of the model, to be run again.")
        if not callable(value):
            figure = value if low is None or high is None else (value, low, high)
            measured = value if isinstance(value, Measured) else Measured(as_interval(figure), {})
            return self.record(stated(blind=as_interval(blind), **measured._asdict()))
        first, *others = (
            self._found(partial(stated, wording=text), function) for text, function in reworded(value, wordings).items()
        )
        first.reworded = {other.wording: other for other in others}
        return self.record(first)

    def _found(self, stated: Callable[..., Finding], function: Callable[[Model], Any]) -> Finding:
        with self.replicate(self.seed):
            ours = as_interval(function(self.model))
        try:
            return stated(**self.measure(lambda model: {"": function(model)}, {"": ours})[""]._asdict())
        except KeyError as error:  # it looks its results up by model, and has those of `study.blind` alone
            if not any(isinstance(key, Control) for key in error.args):
                raise
            return stated(
                ours, as_interval(function(self.blind)), lacking="its function must run any model it is given"
            )

    def measure(self, function: Measure, ours: Mapping[str, Any] | None = None) -> dict[str, Measured]:
        """Several figures from one run, each beside the controls', to be given to `finding`.

            figures = study.measure(lambda model: {"steps": ..., "revisits": ...})
            study.finding("steps to the target", figures["steps"], better="lower")

        `ours` is what the function gave under the study's model, if that has been run already. Under a control,
        `study.seed` is one of that control's seeds, so take any seed of your own from there.
        """
        ours = function(self.model) if ours is None else ours
        require(isinstance(ours, Mapping), f"A measure gives a dict of figures by name; got {str(ours)[:200]}.")
        values = {name: as_interval(figure) for name, figure in ours.items()}
        try:
            theirs, lacking = self.controls.figures(function), "the controls gave no figure"
        except Lacking as reason:
            theirs, lacking = {}, str(reason)
        return {name: Measured(value, theirs.get(str(name), {}), lacking) for name, value in values.items()}

    def record(self, finding: Finding) -> Finding:
        """Add a finding, and correct all of them for their new number."""
        self.findings[finding.name] = finding
        correct(self.findings.values())
        self.file(FILE, findings_json(self.findings.values()))
        self.table("findings", findings_table(self.findings.values()))
        if finding.reworded:
            self.table("wordings", wordings_table(self.findings.values()))
        return finding

    def show_findings(self) -> None:
        """The closing table: each finding, the controls' figures, the paper's, and whose the finding is."""
        show(closing_table(self.findings.values()))

    @contextmanager
    def replicate(self, seed: int) -> Iterator[None]:
        """Inside, `study.seed` and the agents that are made have this seed."""
        before = self.seed, self._made
        self.seed, self._made = seed, Counter()
        try:
            yield
        finally:
            self.seed, self._made = before

    def file(self, name: str, content: str | bytes) -> Path:
        """Save a file among the run's results. What a control would save is left out."""
        return self.folder / name if self.controls.running else super().file(name, content)


def reworded(function: Callable[..., Any], wordings: Any) -> dict[str, Callable[[Model], Any]]:
    """A function of the model for each wording."""

    def given(text: str) -> Callable[[Model], Any]:
        return lambda model: function(model, text)

    def replacing(template: Template, text: str) -> Callable[[Model], Any]:
        def run(model: Model) -> Any:
            before, template.text = template._text, text
            try:
                return function(model)
            finally:
                template.text = before

        return run

    def are_texts(texts: Any) -> bool:
        return isinstance(texts, list | tuple) and len(texts) > 0 and all(isinstance(text, str) for text in texts)

    if wordings is None:
        return {"": function}
    if are_texts(wordings):
        return {text: given(text) for text in wordings}
    require(
        isinstance(wordings, Mapping) and all(isinstance(t, Template) and are_texts(wordings[t]) for t in wordings),
        f"wordings is {wordings!r}. Give a list of texts, or a Template's other texts, as in {{QUESTION: [...]}}.",
    )
    others = {text: replacing(template, text) for template in wordings for text in wordings[template]}
    return {"\n".join(template.text for template in wordings): function} | others
