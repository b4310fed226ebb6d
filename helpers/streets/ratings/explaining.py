"""What raters say of their ratings afterwards."""

from collections.abc import Mapping, Sequence

import pandas as pd

from helpers.mind import Agent, Group
from helpers.models import Template
from helpers.streets.ratings.places import groups_of
from helpers.streets.ratings.raters import RECALLS
from helpers.streets.ratings.scales import Scale

EXPLAIN = Template(
    "account of a figure",
    "All that you see: {scene}\nFrom 1 ({low}) to 10 ({high}), you rated it {figure:.1f}{asked}. {question}",
)
ACCOUNTS = {
    "reason": "Which of the things that you see explain that, and how?",
    "to_make_it_10": "What change would make it a 10?",
    "to_make_it_1": "What change would make it a 1?",
}
RATED = Template("memory of a rating", "At {place} I gave {figures}, out of 10.{sight}")
IMPORTANCE = 5  # of every such memory, so that the question decides which come to mind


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


def explain(
    rows: pd.DataFrame,
    raters: Sequence[Agent],
    scenes: Mapping[str, str],
    scales: Sequence[Scale],
    accounts: Sequence[str] = ("reason",),
) -> pd.DataFrame:
    """Any rows of a ratings table, with a column for each of the ACCOUNTS that is named.

        explain(ratings.query("scene == 'A'"), raters, {"A": "A dark alley."}, scales)

    The rater reads the scene's description and is told its `expected`. So this is its account, and not the cause.
    """
    who, scale_named = Group(raters), {scale.name: scale for scale in scales}
    agents, questions = Group(), []
    for row in rows.to_dict("records"):
        scale = scale_named[row["attribute"]]
        told = {"scene": scenes[row["scene"]], "low": scale.low, "high": scale.high, "figure": row["expected"]}
        asked = "" if scale.words else f' on "{scale.question}"'
        agents += [who[row["agent"]]] * len(accounts)
        questions += [EXPLAIN(**told, asked=asked, question=ACCOUNTS[account]) for account in accounts]
    said = agents.say(questions, sentences=1, temperature=0, k=RECALLS)
    return rows.assign(**{account: list(map(str, said[i :: len(accounts)])) for i, account in enumerate(accounts)})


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
