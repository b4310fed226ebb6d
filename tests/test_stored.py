"""Files as each format version wrote them. They must open in every later release: add archives, and change none."""

import shutil
from datetime import datetime
from pathlib import Path

from helpers import Persona, load_agent
from helpers.models import Journal
from helpers.streets import load_world
from tests.scripted import Words, scripted


def test_format_1_opens_whole(tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "stored" / "format-1.zip", tmp_path)
    model = scripted(journal=Journal("replay", folder=tmp_path))
    assert (model.chances(["q"]), model.write("q")) == ([0.25], "Hello.")
    agent = load_agent("agent", Words(8))
    assert agent.persona == Persona("Ann Lee", 30, "woman", ("shy",), "A baker.") and agent.unreflected == 3
    assert [(m.text, m.created, m.importance, m.evidence) for m in agent.memory] == [
        ("Ann baked.", datetime(2025, 1, 1), 3, ()),
        ("Ann likes bread.", datetime(2025, 1, 2), 7, (0,)),
    ]
    world = load_world("world.json")
    assert world.exits("A", 90) == {"forward": "B", "right": "C"} and len(world.photos) == 4
