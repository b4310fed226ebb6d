"""What people did in the games of notebook 11. The files are downloaded on first use."""

import pandas as pd

from helpers.files.downloads import fetch

STAKE = 100  # dollars, in the one-shot games


def read_rounds() -> pd.DataFrame:
    """Akata et al. 2025: a row for each `game`, `person` and `round`, with their `action` and the `other` player's.

    The file holds only the person's points, which give the other's move away. In four rows they do not fit the
    person's own action. Those keep that action, and the other's move is the one that the points stand for.
    """
    rows = pd.read_csv(fetch("games/repgames.csv")).rename(columns={"id": "person"})
    in_dilemma = rows["score"] >= 8
    in_battle = (rows["score"] == 7) | ((rows["score"] == 0) & (rows["action"] == 0))
    rows["other"] = in_dilemma.where(rows["game"] == "PD", in_battle).astype(int)
    rows["round"] = rows.groupby(["game", "person"]).cumcount() + 1
    return rows[["game", "person", "round", "action", "other"]]


def read_amounts() -> dict[str, pd.Series]:
    """Mei et al. 2024: each first-round `gift`, `offer` and `least accepted`, where the stake was 100."""
    first = f"Round == 1 and Total == {STAKE}"
    gifts = pd.read_csv(fetch("games/dictator.csv")).query(f"{first} and Role == 'first'")["move"]
    pairs = pd.read_csv(fetch("games/ultimatum_strategy.csv")).query(first)
    pairs = pairs[pairs["propose"].between(0, STAKE) & pairs["accept"].between(0, STAKE)]  # -1 is no answer
    amounts = {"gift": gifts[gifts.between(0, STAKE)], "offer": pairs["propose"], "least accepted": pairs["accept"]}
    return {name: dollars.astype(int).reset_index(drop=True) for name, dollars in amounts.items()}
