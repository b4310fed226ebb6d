"""The default model's recorded int8 answers against float32, live: the studies' questions and notebook 09's verdicts.

It runs the low-memory form, whose arithmetic and answers are float32's, so that it fits in 8 GB.
Its answers are kept, so a run that was stopped goes on where it was.
"""

import os
from statistics import mean, quantiles
from typing import Any

from helpers import paths
from helpers.course import CHECKS, run_check
from helpers.models import Journal, Model, Prompt, load_model
from helpers.models.calls import Call
from helpers.models.entries import Entry
from helpers.models.journal import recording, recordings
from helpers.models.loading import MODEL
from helpers.models.local.engine import distinct_tokens
from helpers.models.local.files import model_folder
from helpers.models.local.language import wordings

QUESTIONS, RUN = 200, 10


def as_call(entry: Entry) -> Call:
    """The call that an entry answers."""
    ask = dict(entry["ask"])
    prompt = Prompt(ask.pop("text"), ask.pop("system", ""), page=ask.pop("page", False))
    return Call(ask.pop("verb"), prompt, ask)


def studies_questions(chat: Any, without: set[str]) -> list[Entry]:
    """The runs of ten neighbouring questions that take the least reading. Their answers play no part in the choice."""
    entries = {key: entry for file in recordings() for key, entry in recording(file).items() if key not in without}
    asked = [e for e in entries.values() if (e["model"], e["method"]) == (MODEL, "logits, int8") and "text" in e["ask"]]
    asked.sort(key=lambda entry: (entry["ask"].get("system", ""), entry["ask"]["text"]))
    runs = [asked[at : at + RUN] for at in range(0, len(asked) - RUN + 1, RUN)]
    runs.sort(key=lambda run: distinct_tokens([chat.tokens(p) for entry in run for p in wordings(as_call(entry))]))
    return [entry for run in runs[: QUESTIONS // RUN] for entry in run]


def report(label: str, pairs: list[tuple[dict[str, float], dict[str, float]]]) -> None:
    """A question's gap is that of the option whose probability moved most."""
    gaps = [max(abs(narrow[option] - wide[option]) for option in wide) for narrow, wide in pairs]
    each = mean(mean(abs(narrow[option] - wide[option]) for option in wide) for narrow, wide in pairs)
    same = mean(max(narrow, key=narrow.__getitem__) == max(wide, key=wide.__getitem__) for narrow, wide in pairs)
    print(
        f"{len(pairs)} of {label}: a probability moves by {each:.4f} on average. "
        f"Mean gap {mean(gaps):.4f}, 95% within {quantiles(gaps, n=20)[-1]:.3f}, "
        f"largest {max(gaps):.3f}; the same best option in {same:.0%}",
        flush=True,
    )


def pairs(recorded: list[Entry], wide: Model) -> list[tuple[Any, Any]]:
    """Each recorded choice or rating, with the wide model's answer to the same call."""
    asked = [entry for entry in recorded if "options" in entry["ask"]]
    again = wide.run([as_call(entry) for entry in asked])
    return [(old["answer"], new["answer"]) for old, new in zip(asked, again, strict=True)]


def main() -> None:
    os.environ["FLANEUR_FORM"] = "low-memory"
    narrow = load_model(journal=Journal("replay"))
    # Named by its folder, the model has keys of its own, so the recordings do not answer for it.
    wide = load_model(str(model_folder(MODEL)), journal=Journal(folder=paths.cache() / "agreement"))
    for check in CHECKS:
        old, new = run_check(check, narrow), run_check(check, wide)
        verdict = "the same verdict" if old["passed"] == new["passed"] else "ANOTHER VERDICT"
        print(f"{check.name}: {old['value']:.2f} in int8, {new['value']:.2f} in float32, {verdict}", flush=True)
    report("notebook 09's questions", pairs(list(narrow.journal.used.values()), wide))
    backend: Any = wide.backend
    report("the studies' questions", pairs(studies_questions(backend.chat, set(narrow.journal.used)), wide))


if __name__ == "__main__":
    main()
