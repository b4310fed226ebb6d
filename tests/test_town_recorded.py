"""The default model in a town that shaped no prompt, replayed from a recording."""

from pathlib import Path

from helpers import start
from helpers.town import SMALLVILLE, Sandbox, measures, read_town


def test_an_event_set_for_tomorrow_noon_is_attended_then_and_not_today(monkeypatch):
    monkeypatch.setenv("FLANEUR_RECORDINGS", str(Path(__file__).parent / "stored" / "thornley.jsonl"))
    study, layout = start("thornley", mode="replay"), read_town("thornley")
    town = Sandbox(layout, study.agents(layout.personas(), preset=SMALLVILLE, recalls=3, questions=1))
    town.run("12:30", day=2)
    barn = measures.track_table(town).query("location == 'barn'")
    assert set(barn["at"].dt.strftime("%A %H")) == {"Tuesday 12"} and barn["agent"].nunique() == 3
