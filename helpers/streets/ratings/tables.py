"""The table of ratings, with a row for every rater, scene and attribute. Notebook 05 has the raters' questions."""

import math
from collections.abc import Mapping, Sequence

import pandas as pd

from helpers.chance import dice
from helpers.mind import Agent, Group, with_attributes
from helpers.models import Rating, Template
from helpers.streets.ratings.places import groups_of
from helpers.streets.ratings.scales import Scale

RATED = Template("memory of a rating", "At {place} I gave {figures}, out of 10.{sight}")
IMPORTANCE = 5  # of every such memory, so that the question decides which come to mind


def ratings_table(cells: Sequence[tuple[Agent, str, Scale]], figures: Sequence[float | Rating]) -> pd.DataFrame:
    """`expected` is the mean on the scale, and `rating` one seeded draw, like a person's single answer.

    A mere number is rounded up or down by chance.
    """
    rows = []
    for (rater, scene, scale), figure in zip(cells, figures, strict=True):
        rng = dice(rater.seed, "rating", rater.name, scene, scale.name)
        if isinstance(figure, Rating):
            rows.append((rater.name, scene, scale.name, figure.draw(rng), figure.mean))
        else:
            rows.append((rater.name, scene, scale.name, math.floor(figure + rng.random()), round(float(figure), 4)))
    table = pd.DataFrame(rows, columns=["agent", "scene", "attribute", "rating", "expected"])
    return with_attributes(table, [rater.persona for rater, _, _ in cells])


def extremes(ratings: pd.DataFrame) -> pd.DataFrame:
    """The first rater's highest and lowest scene for each attribute."""
    figures = ratings[ratings["agent"] == ratings["agent"].iloc[0]].groupby("attribute", sort=False)["expected"]
    return ratings.loc[sorted({*figures.idxmax(), *figures.idxmin()})]


def to_explain(ratings: pd.DataFrame, most: int, seed: int = 0) -> pd.DataFrame:
    """So many rows: the extremes, then one for each other scene, then a second, from one rater of each group."""
    speakers = ratings.groupby(groups_of(ratings), sort=False)["agent"].first()
    first = extremes(ratings)
    others = ratings[ratings["agent"].isin(speakers)].drop(first.index, errors="ignore")
    queue = pd.concat([first, others.sample(frac=1, random_state=seed)])
    turns = queue.groupby("scene").cumcount().mask(queue.index.isin(first.index), 0)
    return queue.loc[turns.sort_values(kind="stable").index[:most]].sort_index()


def remembering(raters: Sequence[Agent], ratings: pd.DataFrame, scenes: Mapping[str, str]) -> Group:
    """Twins of the raters who remember each figure that they gave, and the scenes that were described.

    remembering(raters, ratings, descriptions)["Ada Vik"].interview("Which place felt safest?")
    """
    twins = Group(raters).copy()
    for twin in twins:
        figures: dict[str, list[str]] = {}
        for row in ratings[ratings["agent"] == twin.name].to_dict("records"):
            figures.setdefault(row["scene"], []).append(f"{row['expected']:.1f} for {row['attribute']}")
        for place, given in figures.items():
            sight = f" I saw: {scenes[place]}" if place in scenes else ""
            twin.note(RATED(place=place, figures=" and ".join(given), sight=sight), importance=IMPORTANCE)
    return twins
