"""findings.json, which keeps every control's figures, and pooling the findings of runs over their seeds."""

import json
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import InputError
from helpers.report.findings import Finding, correct, findings_table
from helpers.report.stats import Interval, mean_interval

FORMAT = 1
FILE = "findings.json"


def findings_json(findings: Iterable[Finding]) -> str:
    """The text of findings.json, which has all that `pool` needs."""

    def plain(f: Finding) -> dict[str, Any]:
        controls = {name: numbers(figures) for name, figures in f.controls.items()}
        stated = {"name": f.name, "paper": str(f.paper), "better": f.better, "matters": f.matters, "seeds": f.seeds}
        reworded = {wording: plain(other) for wording, other in f.reworded.items()}
        return stated | {"value": numbers(f.value), "controls": controls, "reworded": reworded}

    return json.dumps({"format": FORMAT, "findings": [plain(f) for f in findings]}, ensure_ascii=False) + "\n"


def numbers(figures: Iterable[float | None]) -> list[float | None]:
    """Figures as JSON can hold them."""
    return [round(figure, 6) if figure is not None and math.isfinite(figure) else None for figure in figures]


def read_findings(folder: Path) -> list[dict[str, Any]]:
    file = Path(folder) / FILE
    if not file.exists():
        return []
    stored = json.loads(file.read_bytes())
    if stored["format"] > FORMAT:
        raise InputError(f"{file} has format {stored['format']}; this flaneur reads {FORMAT}. Upgrade flaneur.")
    return list(stored["findings"])


def method(folder: Path) -> str:
    """How a run's verdicts were reached, for a methods section. Empty if it ran no controls."""
    tested = [finding for finding in read_findings(folder) if finding["controls"]]
    if not tested:
        return ""
    seeds = sorted({len(finding["controls"]["noise"]) for finding in tested})
    corrected = f" after Holm's correction for {len(tested)} findings" if len(tested) > 1 else ""
    return (
        "Each finding was measured again with a control in the model's place: a blind one (even chances and babble), "
        "noise (random chances, fixed by the prompt) and a parrot (which matches words, and says its memories back), "
        f"each under {' or '.join(map(str, seeds))} seeds. A finding is the model's own if, against every control, its "
        "rank among that control's figures gives p ≤ 0.05, its distance from them gives p ≤ 0.05 by Student's "
        f"distribution{corrected}, and its 95% interval, where it has one, "
        "leaves out the control's mean. It is not the model's if its gain over a control is, with 95% confidence, "
        "too slight to matter. Otherwise it is undecided."
    )


def pool(folders: Iterable[Path]) -> pd.DataFrame:
    """One table like findings.csv, with a column `seeds`, from the folders of runs that differ in their seed alone."""
    runs: dict[str, list[dict[str, Any]]] = {}
    for folder in folders:
        for finding in read_findings(folder):
            runs.setdefault(finding["name"], []).append(finding)
    pooled = [over_seeds(each) for each in runs.values()]
    correct(pooled)
    return findings_table(pooled).assign(seeds=[finding.seeds for finding in pooled])


def over_seeds(runs: Sequence[dict[str, Any]]) -> Finding:
    """The run is the unit. A control's first figures are averaged over the runs, then its second, and so on."""
    first, values = runs[0], np.array([run["value"] for run in runs], dtype=float)
    # Where the seed changes nothing, more of them are no more evidence, and one run's interval stands.
    value = Interval(*values[0].tolist()) if (values[:, 0] == values[0, 0]).all() else mean_interval(values[:, 0])
    controls = {
        name: pd.DataFrame([run["controls"][name] for run in runs], dtype=float).mean().tolist()
        for name in first["controls"]
        if all(name in run["controls"] for run in runs)
    }
    reworded = {wording: over_seeds([run["reworded"][wording] for run in runs]) for wording in first["reworded"]}
    stated = {name: first[name] for name in ("paper", "better", "matters")}
    seeds = sum(run["seeds"] for run in runs)
    return Finding(first["name"], value, controls=controls, seeds=seeds, reworded=reworded, **stated)
