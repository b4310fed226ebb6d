"""The guided town's quiz, whose true and false questions are not equal in number."""

import pandas as pd

from helpers.chance import dice
from helpers.guided.town import Town
from helpers.town.layout import the
from helpers.town.measures import ABLATIONS, facts_of, has_memory_of
from helpers.town.resident import Resident


def quiz(town: Town, resident: Resident) -> list[tuple[str, str, bool]]:
    """Yes/no questions whose answers the log knows: topic, question and truth.

    A true and a false one where both exist.
    """
    rng = dice(town.seed, "quiz", resident.name)
    met = {other.name: other.name in resident.talked for other in town.residents if other is not resident}
    planned = {place: any(e.place == place for e in resident.plan) for place in town.layout.places}
    questions = [("news", fact.question, has_memory_of(resident, fact)) for fact in facts_of(town)]
    for topic, truths, wording in (
        ("people", met, "Have you talked with {} lately?"),
        ("plans", planned, "Was it your plan to go to {}?"),
    ):
        for truth in (True, False):
            if names := sorted(name for name, true in truths.items() if true == truth):
                questions.append((topic, wording.format(the(rng.choice(names))), truth))
    return questions


def ablation_table(town: Town) -> pd.DataFrame:
    """The quiz, put to each resident with some kinds of memory hidden."""
    cases = [(name, r, *question) for r in town.residents for question in quiz(town, r) for name in ABLATIONS]
    prompts = [r.agent.pose(question, k=3, budget=200, kinds=ABLATIONS[name])[0] for name, r, _, question, _ in cases]
    rows = [
        (name, r.name, topic, question, truth, p, (p >= 0.5) == truth)
        for (name, r, topic, question, truth), p in zip(cases, town.model.chances(prompts), strict=True)
    ]
    return pd.DataFrame(rows, columns=["condition", "agent", "topic", "question", "truth", "chance_of_yes", "right"])
