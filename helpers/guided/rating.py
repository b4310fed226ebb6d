"""Ratings of scenes from 1 to 10, from a description in words or from the pixels, with reasons that code opens."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import pandas as pd

from helpers.chance import dice
from helpers.guided.walking import NOBODY, role
from helpers.mind import MemoryStream, Persona
from helpers.mind.memory import listed
from helpers.models import Model, Picture, Prompt, Template
from helpers.streets.human_ratings import read_human_ratings as read_human_ratings

ADJECTIVES = {
    "safety": "safe",
    "liveliness": "lively",
    "beauty": "beautiful",
    "wealth": "wealthy",
    "walkability": "walkable",
}
PLACE = Template("scene to rate", "{walk}You are now standing in this place: {scene}{memories}")
RATE = Template(
    "rating",
    "{place}\nHow {adjective} does it feel to you? 1 is not {adjective} at all, and 10 is extremely {adjective}.",
)
LOOKS = (
    Template("looks, wording 1", "Does this place look {adjective}?"),
    Template("looks, wording 2", "Would this street feel {adjective} to walk along?"),
    Template("looks, wording 3", "Is this a very {adjective} neighbourhood?"),
)
EXPLAIN = Template(
    "account of a rating", "{place}\nFor how {adjective} it is, you gave it {rating} out of 10. {question}"
)
ACCOUNTS = {
    "reason": ("Why? Answer in one sentence.", "I gave it that because"),
    "to_make_it_10": ("What change would make it a 10? Answer in one sentence.", "It would be a 10 if"),
    "to_make_it_1": ("What change would make it a 1? Answer in one sentence.", "It would be a 1 if"),
}
Sight = str | Picture


def adjective(attribute: str) -> str:
    return ADJECTIVES.get(attribute.lower(), attribute)


def place(name: str, sight: Sight, memory: MemoryStream | None) -> str:
    """The scene in words, with what the walker remembers of it and the most important step of the walk."""

    def recalled(tag: str) -> str:
        hits = memory.retrieve("", memory.latest(), 1, touch=False, about=tag) if memory else []
        return listed([hit.memory for hit in hits], 120)[0]

    walk = f"From your last walk you remember:\n{recalled('route')}\n" if recalled("route") else ""
    here = f"\nOf this place you remember:\n{recalled(name)}" if recalled(name) else ""
    return f"{walk}{here.lstrip()}\n" if isinstance(sight, Picture) else PLACE(walk=walk, scene=sight, memories=here)


def ask(persona: Persona, sight: Sight, text: str, start: str = "") -> Prompt:
    if isinstance(sight, Picture):
        return Prompt(text.strip(), "" if persona == NOBODY else role(persona), sight, start)
    return Prompt(text, role(persona), start=start)


def rate_scenes(
    model: Model,
    raters: Sequence[Persona],
    scenes: Mapping[str, Sight],
    attributes: Sequence[str],
    memories: Mapping[str, MemoryStream] | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """A row for each rater, scene and attribute: `expected` is the model's mean, and `rating` a seeded draw.

    A small vision model cannot use digits. A picture is therefore rated by yes/no questions, in several
    wordings, and their mean chance is stretched to the scale.
    """
    cells = [(p, name, a) for p in raters for name in scenes for a in attributes]
    places = {(p, name): place(name, scenes[name], (memories or {}).get(p.name)) for p in raters for name in scenes}
    worded = [cell for cell in cells if isinstance(scenes[cell[1]], str)]
    prompts = [ask(p, scenes[name], RATE(place=places[p, name], adjective=adjective(a))) for p, name, a in worded]
    rated = dict(zip(worded, model.rate(prompts), strict=True))
    pictured = [cell for cell in cells if cell not in rated]
    questions = [
        ask(p, scenes[name], places[p, name] + wording(adjective=adjective(a)))
        for p, name, a in pictured
        for wording in LOOKS
    ]
    answers = iter(model.chances(questions))
    chances = {cell: [next(answers) for _ in LOOKS] for cell in pictured}
    rows = []
    for cell in cells:
        rng = dice(seed, "rating", cell[0].name, *cell[1:])
        expected = rated[cell].mean if cell in rated else round(1 + 9 * fmean(chances[cell]), 4)
        rating = rated[cell].draw(rng) if cell in rated else min(10, int(expected + rng.random()))
        rows.append((cell[0].name, *cell[1:], rating, expected))
    return pd.DataFrame(rows, columns=["agent", "scene", "attribute", "rating", "expected"])


def explain(
    model: Model,
    ratings: pd.DataFrame,
    raters: Sequence[Persona],
    scenes: Mapping[str, Sight],
    memories: Mapping[str, MemoryStream] | None = None,
) -> pd.DataFrame:
    """Those rows of a ratings table, each with its reason and what would make it a 10 or a 1."""
    who, prompts = {p.name: p for p in raters}, []
    for row in ratings.to_dict("records"):
        where = place(row["scene"], scenes[row["scene"]], (memories or {}).get(row["agent"]))
        for question, start in ACCOUNTS.values():
            text = EXPLAIN(place=where, adjective=adjective(row["attribute"]), rating=row["rating"], question=question)
            prompts.append(ask(who[row["agent"]], scenes[row["scene"]], text, start))
    texts = model.write(prompts, sentences=1, max_tokens=70)
    return ratings.assign(**{column: texts[i :: len(ACCOUNTS)] for i, column in enumerate(ACCOUNTS)})
