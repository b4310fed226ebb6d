"""A survey with demographics on the default model, against one `generate` call for each answer.

Each is timed on a few respondents of Twin-2K. The float32 baseline needs 21 GB.
"""

import os
import tempfile
from typing import Any

import torch

from benchmarks import timed
from benchmarks.footprint import apart
from helpers import start, survey
from helpers.models import Prompt
from helpers.models.calls import Call
from helpers.models.local.language import wordings

RESPONDENTS, GENERATED = 4, 3
ANSWER_TOKENS = 4  # of "somewhat in favor", and the end of the turn


def seconds_an_answer(form: str, respondents: int) -> dict[str, Any]:
    """By our engine, and by `generate` on the same network."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"FLANEUR_FORM": form, "FLANEUR_JOURNAL": scratch}
        study, questions = start("survey_speed", mode="fresh", out=scratch), survey.read_questions("twin2k")[:10]
        cast = survey.read_people("twin2k", questions).sample(respondents).cast("demographics")
        backend: Any = study.model.backend
        ours, _ = timed(lambda: survey.ask(study.agents(cast), questions, both_ways=False))
    calls = [Call("choose", Prompt(q.text, cast[0].role()), {"options": q.options, "ordered": True}) for q in questions]
    rows = [torch.tensor([backend.chat.tokens(wordings(call)[0])]) for call in calls[:GENERATED]]
    generate = backend.chat.network.generate
    theirs, _ = timed(lambda: [generate(row, max_new_tokens=ANSWER_TOKENS, do_sample=False) for row in rows])
    return {"ours": ours / respondents / len(questions), "generate": theirs / GENERATED}


def main() -> None:
    narrow, wide = apart(seconds_an_answer, "int8", RESPONDENTS), apart(seconds_an_answer, "float32", 1)
    print(f"ours: {narrow['ours']:.2f} s an answer in int8, and {wide['ours']:.2f} s in float32")
    for form, figures in {"float32": wide, "int8": narrow}.items():
        print(
            f"`generate` in {form}: {figures['generate']:.2f} s, {figures['generate'] / narrow['ours']:.1f} times ours"
        )


if __name__ == "__main__":
    main()
