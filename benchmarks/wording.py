"""How much of a local model's chance the offered answers hold, with and without the label "Answer:".

python -m benchmarks.wording [MODEL]

The questions were written after the label was chosen, and no notebook asks them. Each has a right answer in one memory.
"""

import sys
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from helpers import load_model
from helpers.models import LABEL, Journal, Prompt
from helpers.models.calls import YES_NO, Call
from helpers.models.loading import MODEL
from helpers.models.local.language import wordings
from helpers.models.local.scoring import Offer, score

WHO = "You are Rosa Imber, woman, aged 58."
# A memory, a question, and the options with the right one first.
LISTED = [
    ("The ferry makes me ill, and I have no car.", "How do you get to the island?", "by air; by ferry; by car"),
    ("My doctor told me to give up caffeine.", "What do you order?", "orange juice; espresso; cola"),
    ("Tariq returned my lost wallet.", "Whom do you trust with your keys?", "Tariq; Milo; Jana"),
    ("I work nights and sleep until two.", "When can the plumber come?", "late afternoon; early morning; midnight"),
    ("The north path is flooded.", "Which path do you take?", "the south path; the north path"),
    ("I sold my piano to buy a cello.", "What do you practise tonight?", "cello; piano; flute; drums"),
    ("Our roof leaks, and storms are due.", "What do you spend your savings on?", "repairs; a holiday; a painting"),
    ("My son is allergic to cats and dogs.", "Which pet do you get him?", "a goldfish; a kitten; a puppy"),
    ("Lena lied to me twice about money.", "Lena asks for a loan. What do you do?", "refuse; lend it"),
    ("I promised Dad to visit him in hospital today.", "Where do you go?", "the hospital; the beach; the cinema"),
    ("I have not eaten meat for ten years.", "What do you cook?", "lentil soup; roast lamb; chicken pie"),
    ("The library shuts on Mondays and Fridays.", "When do you return the book?", "Wednesday; Monday; Friday"),
]
YES_OR_NO = [
    ("I learnt to swim as a child.", "Can you swim?", "yes"),
    ("I have lived alone since 2010.", "Do you share your home?", "no"),
    ("My train leaves in five minutes.", "Are you in a hurry?", "yes"),
    ("I have never left Europe.", "Have you been to Peru?", "no"),
    ("Omar is my brother.", "Do you know Omar?", "yes"),
    ("I gave up smoking last year.", "Do you want a cigarette?", "no"),
]
# The right answer is in the upper half of 1 to 7, or in the lower.
SCALES = [
    ("I adore the opera.", "How much do you like opera? 1 is not at all, and 7 is very much.", "567"),
    ("I slept two hours last night.", "How rested are you? 1 is exhausted, and 7 is fresh.", "123"),
    ("I have just won a prize.", "How happy are you? 1 is miserable, and 7 is delighted.", "567"),
    ("My bank lost my savings.", "How far do you trust your bank? 1 is not at all, and 7 is fully.", "123"),
]


def cases() -> Iterator[tuple[str, Call, list[str]]]:
    """Each case's kind, its call, and the answers that count as right."""

    def call(verb: str, memory: str, question: str, options: list[str]) -> Call:
        return Call(verb, Prompt(f"You remember:\n- {memory}\n\n{question}", WHO), {"options": options})

    for memory, question, options in LISTED:
        yield "listed", call("choose", memory, question, sorted(options.split("; "))), options.split("; ")[:1]
    for memory, question, right in YES_OR_NO:
        yield "yes or no", call("choose", memory, question, YES_NO), [right]
    for memory, question, right in SCALES:
        yield "scale", call("rate", memory, question, list("1234567")), list(right)


def main(name: str = MODEL) -> None:
    backend: Any = load_model(name, journal=Journal("replay")).backend
    found: dict[tuple[str, str], list[tuple[float, float]]] = {}
    for kind, call, right in cases():
        for label in ("", LABEL.original):
            scores = score(backend.chat, [Offer(p, call.settings["options"], label) for p in wordings(call)])
            correct = fmean(sum(scored.chances[option] for option in right) for scored in scores)
            found.setdefault((kind, label), []).append((fmean(scored.share for scored in scores), correct))
    for (kind, label), figures in found.items():
        share, correct = map(fmean, zip(*figures, strict=True))
        print(f"{len(figures)} {kind}, {label or 'no label'}: share {share:.2f}, chance of being right {correct:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
