"""The default model in a town that shaped no page, replayed from a recording."""

from pathlib import Path

from benchmarks.town_held_out import first_reactions, morning
from helpers import start
from helpers.town import measures


def test_news_travels_at_second_hand_and_a_fire_is_not_ignored(monkeypatch):
    monkeypatch.setenv("FLANEUR_RECORDINGS", str(Path(__file__).parent / "stored" / "saltby.jsonl"))
    town = morning(start("saltby", mode="replay"))
    hands = measures.diffusion_table(town).groupby("fact")["hand"].max()
    reactions = first_reactions(town)
    assert hands[["whale", "engagement"]].max() >= 2
    assert len(reactions) >= 5 and reactions.count("carries on") <= len(reactions) / 5
