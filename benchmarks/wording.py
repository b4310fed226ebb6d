"""How much of the default model's first token goes to the listed options, and what a stricter instruction changes.

It asks a seeded sample of each notebook's recorded choices again, live. Yes/no questions have their own instruction.
"""

import math
from statistics import mean
from typing import Any

from benchmarks.agreement import as_call
from helpers import load_model
from helpers.chance import dice
from helpers.models import LISTED, Journal
from helpers.models.calls import YES_NO, Call
from helpers.models.entries import Entry
from helpers.models.journal import recording, recordings
from helpers.models.loading import MODEL
from helpers.models.local.language import wordings

EACH = 20
STRICT = "Answer with only one of these, and no other words: {options}."


def is_listed_choice(entry: Entry) -> bool:
    """The survey's entries keep no prompt, and so are left out."""
    ask = entry["ask"]
    return entry["model"] == MODEL and ask["verb"] == "choose" and "text" in ask and ask["options"] != YES_NO


def share_of_options(backend: Any, call: Call) -> float:
    """The chance that the reply's first token is that of an option, in the first order of the options."""
    prompt = wordings(call)[0]
    asked = backend.chat.tokens(prompt)
    firsts = {reply[len(asked)] for reply in backend.spellings(prompt, call.settings["options"])}
    row = backend.chat.engine([asked])[0]
    return math.fsum(math.exp(row[token]) for token in firsts)


def ask(backend: Any, call: Call, instruction: str) -> tuple[float, str]:
    """The options' share and the likeliest option, under one instruction."""
    LISTED.text = instruction
    chances = backend.pick([call])[0].answer
    return share_of_options(backend, call), max(chances, key=chances.get)


def main() -> None:
    backend = load_model(journal=Journal("replay")).backend
    for file in recordings():
        entries = [entry for entry in recording(file).values() if is_listed_choice(entry)]
        calls = [as_call(entry) for entry in dice(0, file.stem).sample(entries, min(EACH, len(entries)))]
        if not calls:
            continue
        pairs = [(ask(backend, call, LISTED.original), ask(backend, call, STRICT)) for call in calls]
        usual, strict = (mean(share for share, _ in answers) for answers in zip(*pairs, strict=True))
        same = sum(first == second for (_, first), (_, second) in pairs)
        print(
            f"{file.stem}: the options get {usual:.0%}, and {strict:.0%} under the strict instruction. "
            f"{same} of {len(pairs)} keep their best option",
            flush=True,
        )


if __name__ == "__main__":
    main()
