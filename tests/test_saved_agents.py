import json
import shutil
from contextlib import closing
from pathlib import Path

import chromadb
import numpy as np
import pytest

from helpers import Agent, MemoryStream, Persona, load_agent, start
from helpers.errors import InputError
from helpers.mind import read_cast
from tests.scripted import Words, scripted

STORED = Path(__file__).parent / "stored"
ADA = Persona("Ada Vik", "65+", "woman", ["shy"], "Bees.", party="Green", annual_income="under $9,000", children=2)
COURSE_TEXTS = """first_name last_name sex census_division political_ideology political_party education race ethnicity
address fact_sheet speech_pattern self_description private_self_description"""
COURSE_NUMBERS = "age annual_income extraversion agreeableness conscientiousness neuroticism openness"


def ada():
    agent = Agent(ADA, MemoryStream(Words(8)), scripted(), setting="A game.", recalls=2, time_format="%H")
    agent.observe("I keep bees.", at=0, importance=4)
    return agent


def is_ada(agent):
    assert (agent.persona, agent.setting, agent.recalls, agent.time_format) == (ADA, "A game.", 2, "%H")
    assert list(agent.memory) == list(ada().memory)


def their_folder(scratch=None, **node):
    node = {"node_id": 0, "node_type": "observation", "content": "I woke.", "importance": 40} | node
    Path("al/memory_stream").mkdir(parents=True)
    Path("al/memory_stream/nodes.json").write_text(json.dumps([node | {"created": 0, "last_retrieved": 0}]))
    Path("al/scratch.json").write_text(json.dumps(scratch or {}))
    return "al"


def test_an_agent_is_saved_whole_under_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    ada().save("~/ola")
    is_ada(load_agent("~/ola", Words(8)))
    assert len(MemoryStream.load("~/ola/memory", Words(8))) == 1 and not Path("~").exists()
    assert read_cast("~") == [ADA]


def test_an_agent_that_was_saved_with_the_guided_recipe_opens_whole():
    shutil.unpack_archive(STORED / "format-2-guided.zip")
    agent = load_agent("agent", Words(8))
    assert (agent.persona, agent.setting) == (Persona("Ada Vik", 40), "A game.")
    assert [(memory.text, memory.importance) for memory in agent.memory] == [("I keep bees.", 4)]


def test_format_2_opens_whole():
    shutil.unpack_archive(STORED / "format-2.zip")
    is_ada(load_agent("agent", Words(8)))


def test_saving_again_takes_no_more_room():
    stream, sizes = MemoryStream(Words(256)), []
    for i in range(300):
        stream.remember(f"memory {i}", at=i, importance=1)
    for _ in range(5):
        stream.save("kept")
        sizes.append(sum(file.stat().st_size for file in Path("kept").rglob("*")))
    assert sizes[-1] < 1.3 * sizes[0] and list(MemoryStream.load("kept", Words(256))) == list(stream)


def test_a_folder_that_is_open_in_chroma_loads_and_stays_open():
    ada().memory.save("kept")
    with closing(
        chromadb.PersistentClient("kept", chromadb.Settings(anonymized_telemetry=False, allow_reset=True))
    ) as own:
        ada().memory.save("kept")
        assert len(MemoryStream.load("kept", Words(8))) == own.list_collections()[0].count() == 1


@pytest.mark.parametrize("damage", [lambda raw: raw[: len(raw) // 2], lambda raw: b"not a database" * 99])
def test_a_damaged_folder_is_named(damage):
    shutil.unpack_archive(STORED / "format-2.zip")
    file = Path("agent/memory/chroma.sqlite3")
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(InputError, match="memory is damaged"):
        load_agent("agent", Words(8))


def test_an_export_has_every_field_that_the_course_reads():
    ada().save("class/ada", form="cs222")
    scratch, meta = (json.loads(Path("class/ada", name).read_text()) for name in ("scratch.json", "meta.json"))
    assert all(isinstance(scratch[name], str) for name in COURSE_TEXTS.split())
    assert [float(scratch[name]) for name in COURSE_NUMBERS.split()] == [65, 0, 0, 0, 0, 0, 0]
    assert "Bees." in scratch["self_description"] and "Party: Green." in scratch["self_description"]
    assert (meta["population"], meta["id"]) == ("class", "ada")
    assert load_agent("class/ada", Words()).persona.role() == ADA.role()


def test_a_loaded_scratch_keeps_its_fields_and_its_prompt():
    scratch = {"first_name": "Mary Ann", "last_name": "Ng", "age": 20, "sex": "Female", "annual_income": 0.0}
    scratch |= {"political_party": "None", "address": "", "fact_sheet": {"pets": ["cat"]}}
    agent = load_agent(their_folder(scratch), Words())
    assert agent.persona.role() == (
        "You are Mary Ann Ng, Female, aged 20. Annual income: 0.0. Political party: None. Fact sheet: pets cat."
    )
    agent.save("again", form="cs222")
    assert json.loads(Path("again/scratch.json").read_text()).items() >= scratch.items()


def test_an_agent_loaded_in_a_study_is_under_it():
    study = start("mine", model="blind")
    agent = load_agent(their_folder())
    assert agent.model is study.model and agent.memory.embeddings is study.embeddings


@pytest.mark.parametrize("node", [{"content": None}, {"content": " "}, {"importance": np.nan}, {"importance": 101}])
def test_a_node_that_is_no_memory_is_refused(node):
    with pytest.raises(InputError, match=f"node 0 of nodes.json: its {next(iter(node))}"):
        load_agent(their_folder(**node), Words())
