"""The methods section of a bundle. Every sentence is computed from the run."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from helpers.cli.travel import few
from helpers.models.calls import SAMPLED
from helpers.models.entries import Entry
from helpers.models.stamps import Stamp
from helpers.report.pooling import method
from helpers.run_folder import Record

NOUNS = {"choose": "choice", "rate": "rating", "write": "written text", "embed": "embedding"}
PLUMBING = ("model", "embedder", "seed", "base_url", "price")  # told in words, or of no bearing on the result


def methods(run: Record, stamp: Stamp, entries: Sequence[Entry], folder: Path) -> str:
    """Markdown for a paper's methods. `entries` are the calls whose prompts may be shown."""
    sections = {
        f"# Methods of {run['notebook']}": design(run, stamp),
        "## Models": " ".join(about_model(name, run) for name in run["models"]),
        "## Sampling and seeds": sampling(run),
        "## Controls and tests": method(folder) or "The run recorded no finding, so no control was tested against.",
        "## Inputs": about_inputs(run["inputs"]),
        "## Prompts": prompts(stamp.wording | run["prompts"], entries),
    }
    return "".join(f"{title}\n\n{text}\n\n" for title, text in sections.items()).rstrip() + "\n"


def design(run: Record, stamp: Stamp) -> str:
    values = [f"`{name}` = `{value!r}`" for name, value in run["parameters"].items() if name not in PLUMBING]
    return (
        f"The study was run with flaneur {run['release']}, from the code in `{stamp.notebook}`"
        + (f", with {listed(values)}. " if values else ". ")
        + "Every answer of a model is stored in this bundle, and `flaneur run` on the bundle computes all the results "
        "again from those answers. Such a replay was made when the bundle was written, and gave the run's findings."
    )


def about_model(name: str, run: Record) -> str:
    revision, calls = run["revisions"].get(name), run["asked"].get(name, {}).get("calls", {})
    counts = [counted(n, NOUNS.get(verb, f"`{verb}` answer")) for verb, n in calls.items()]
    if not counts:
        return f"The run included `{name}`, of which no answer is stored."
    return f"`{name}` ({f'revision `{revision}`' if revision else 'revision not recorded'}) gave {listed(counts)}."


def sampling(run: Record) -> str:
    sentences = []
    for identity, counts in run["methods"].items():
        ways = [
            f"{n:,} {'sampled as one option' if way in SAMPLED else 'read as a probability for each option'} (`{way}`)"
            for way, n in counts.items()
        ]
        sentences.append(f"Of the choices and ratings of `{re.split('[@#]', identity)[0]}`, there were {listed(ways)}.")
    for name, asked in run["asked"].items():
        if heats := asked["temperatures"]:
            sentences.append(f"`{name}` wrote at temperature {listed([f'{heat:g}' for heat in heats])}.")
    sentences.append(f"The study's seed was {run['parameters']['seed']}, and its random draws follow from that.")
    return " ".join([*sentences, *run["notices"]])


def about_inputs(reads: Sequence[Mapping[str, Any]]) -> str:
    groups = {
        "The bundle holds {}.": [r for r in reads if r.get("here")],
        "The run read {}, which flaneur ships or downloads.": [
            r for r in reads if r["origin"] != "own" and not r.get("here")
        ],
        "The authors kept {}, so a replay needs a copy from them.": [
            r for r in reads if r["origin"] == "own" and not r["here"]
        ],
    }
    told = [words.format(few([f"`{r['name']}`" for r in group])) for words, group in groups.items() if group]
    return " ".join([*told, "`run.json` has the SHA-256 of each."]) if told else "The run read no file."


def prompts(wording: Mapping[str, str], entries: Sequence[Entry]) -> str:
    """The shortest prompt of each kind, and the package's own words."""
    examples: dict[tuple[str, bool], dict[str, Any]] = {}
    for ask in sorted((entry["ask"] for entry in entries), key=lambda ask: len(str(ask))):
        if ask["verb"] in ("choose", "rate", "write") and "text" in ask:
            examples.setdefault((ask["verb"], "page" in ask), ask)
    parts = ["The study's own questions stand in its code."]
    for (verb, page), ask in sorted(examples.items()):
        options = f", among {listed([f'`{o}`' for o in ask['options']])}," if verb == "choose" else ""
        parts.append(f"The shortest {'page' if page else 'prompt'} for a {NOUNS[verb]}{options} was:")
        parts.append(quoted(f"{ask.get('system', '')}\n\n{ask['text']}".strip()))
    if wording:
        parts.append("flaneur's own prompts and instructions were worded as follows. Braces mark what is filled in.")
        parts.append(quoted("\n".join(f"{name}: {text!r}" for name, text in wording.items())))
    return "\n\n".join(parts)


def quoted(text: str) -> str:
    """A block in which a prompt's own marks stay text."""
    return "\n".join(f"    {line}".rstrip() for line in text.splitlines())


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"


def listed(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last
