import json
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import Agent, MemoryStream, Persona, load_agent
from helpers.errors import InputError
from helpers.mind import PRESETS, search_agents
from helpers.mind.memory import listed
from helpers.mind.sketch import WORTHWHILE
from tests.conftest import SHARED, needs_data
from tests.scripted import Words, scripted

T0 = datetime(2025, 1, 1)
phrases = st.lists(st.sampled_from(["cat", "dog", "rain", "boat", "song"]), min_size=1, max_size=4).map(" ".join)


def at(hours):
    return T0 + timedelta(hours=hours)


def stream_of(rows, preset="paper", **options):
    stream = MemoryStream(Words(), preset, **options)
    for text, hours, importance in rows:
        stream.remember(text, at=at(hours), importance=importance)
    return stream


@given(
    st.lists(st.tuples(phrases, st.integers(0, 500), st.integers(1, 10)), min_size=1, max_size=90),
    phrases,
    st.sampled_from(sorted(PRESETS)),
    st.integers(1, 12),
)
def test_retrieval_equals_a_naive_reference(rows, query, preset, k):
    def scale(values):
        return [
            (v - min(values)) / (max(values) - min(values)) if max(values) - min(values) > 1e-9 else 0.5 for v in values
        ]

    def cosine(a, b):
        return np.dot(a, b) / np.linalg.norm(a) / np.linalg.norm(b)

    weights, decay = {"paper": ((1, 1, 1), 0.995), "cs222": ((0.5, 0.5, 3), 0.99), "streets": ((0, 1, 0), 0.995)}[
        preset
    ]
    factors = [
        scale([decay ** (501 - hours) for _, hours, _ in rows]),
        scale([importance for *_, importance in rows]),
        scale([cosine(Words().embed_query(text), Words().embed_query(query)) for text, *_ in rows]),
    ]
    expected = np.dot(weights, factors)
    hits = stream_of(rows, preset).retrieve(query, at(501), k, touch=False)
    assert [hit.score for hit in hits] == pytest.approx(sorted(expected, reverse=True)[:k], abs=1e-3)
    for hit in hits:
        assert (hit.recency, hit.importance, hit.relevance) == pytest.approx(
            [f[hit.memory.id] for f in factors], abs=1e-3
        )


@given(
    st.integers(0, 1000),
    st.sampled_from([0.0, 0.01, 1.0, 100.0]),
    st.tuples(*[st.sampled_from([0, 0.5, 3, -1])] * 3),
    st.integers(1, 30),
)
def test_a_long_stream_gives_what_scoring_every_memory_gives(seed, spread, weights, k):
    rng = np.random.default_rng(seed)
    vectors = rng.normal(size=24) + spread * rng.normal(size=(3000, 24))

    class Table(Words):
        def embed_query(self, text):
            return vectors[int(text)]

    stream = MemoryStream(Table())
    for batch in (WORTHWHILE + 1, 5, 900):  # it grows between retrievals, with repeats and ties
        for number, hours, importance in rng.integers(0, (3000, 50, 3), (batch, 3)).tolist():
            stream.remember(str(number), at(hours), importance)
        whole = stream.retrieve("7", at(60), len(stream), touch=False, weights=weights)[:k]
        hits = stream.retrieve("7", at(60), k, touch=False, weights=weights)
        assert [hit.memory.id for hit in hits] == [hit.memory.id for hit in whole]
        assert [hit.relevance for hit in hits] == pytest.approx([hit.relevance for hit in whole], abs=1e-9)


@pytest.mark.parametrize(("weights", "best"), [((1, 0, 0), "new"), ((0, 1, 0), "grave"), ((0, 0, 1), "boat")])
def test_each_factor_alone(weights, best):
    stream = stream_of([("grave", 0, 9), ("boat", 1, 2), ("new", 5, 1)])
    assert stream.retrieve("boat", at(6), 1, weights=weights)[0].memory.text == best


def test_an_access_refreshes_recency_and_a_look_does_not():
    stream = stream_of([("boat", 0, 5), ("rain", 5, 5)])
    for touch, newest in ((False, "rain"), (True, "boat")):
        stream.retrieve("boat", at(9), 1, touch, weights=(0, 0, 1))
        assert stream.retrieve("", at(9), 1, False, weights=(1, 0, 0))[0].memory.text == newest


@pytest.mark.parametrize(
    "bad",
    [
        {"text": " "},
        {"importance": 11},
        {"importance": float("nan")},
        {"at": "noon"},
        {"kind": "dream"},
        {"evidence": [3]},
    ],
)
def test_a_bad_memory_is_refused_and_leaves_no_trace(bad):
    stream = stream_of([])
    with pytest.raises(InputError):
        stream.remember(**{"text": "x", "at": T0, "importance": 1} | bad)
    assert len(stream) == 0 and stream.retrieve("x", T0) == []


def test_a_stream_reloads_whole(tmp_path):
    stream = stream_of([(f"memory {i % 50} é", i, 1 + i % 10) for i in range(5600)], "cs222", owner="Zoë O'Neil")
    stream.remember(
        "so", at=datetime(2026, 1, 1, tzinfo=UTC), importance=70, kind="reflection", evidence=[1, 2], about="x"
    )
    stream.retrieve("memory 3", at(6000))
    stream.save(tmp_path / "s")
    stream.remember("later", at=at(6001), importance=2, kind="plan")
    stream.save(tmp_path / "s")
    loaded = MemoryStream.load(tmp_path / "s", Words())
    assert list(loaded) == list(stream) and (loaded.preset, loaded.owner) == (stream.preset, stream.owner)
    assert loaded.retrieve("memory 7", at(6002)) == stream.retrieve("memory 7", at(6002))


def test_another_embedder_embeds_anew_and_agents_can_be_searched(tmp_path):
    for owner, text in (("Ann", "red boat"), ("Bo", "grey rain")):
        stream_of([(text, 0, 5), ("cat", 1, 5)], owner=owner).save(tmp_path / "s")
    assert search_agents(tmp_path / "s", "rain", Words(32), k=1)[["agent", "text"]].values.tolist() == [
        ["Bo", "grey rain"]
    ]
    assert MemoryStream.load(tmp_path / "s", Words(32), owner="Ann").vectors().shape == (2, 32)
    with pytest.raises(InputError, match="Ann"):
        MemoryStream.load(tmp_path / "s", Words())


def test_a_save_that_breaks_off_leaves_the_one_before(tmp_path, monkeypatch):
    stream = stream_of([("cat", 0, 5)])
    stream.save(tmp_path / "s")
    stream.remember("dog", at=T0, importance=1)
    monkeypatch.setattr("chromadb.Collection.add", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        stream.save(tmp_path / "s")
    assert [memory.text for memory in MemoryStream.load(tmp_path / "s", Words())] == ["cat"]


def test_it_is_a_langchain_retriever():
    chain = stream_of([("cat", 0, 5), ("boat", 0, 5)]).as_retriever(k=1) | (lambda documents: documents[0].page_content)
    assert chain.invoke("boat") == "boat"


def lived(threshold=20):
    agent = Agent(Persona("Ann Lee", 30, "woman", ("shy",), "A baker."), MemoryStream(Words()), scripted(), threshold)
    for hour in range(12):
        agent.observe(f"event {hour}", at(hour), importance=5)
    return agent


def test_reflection_fires_on_summed_importance_cites_and_builds_on_itself():
    memory = lived().memory
    insights = [m for m in memory if m.kind == "reflection"]
    assert sorted({m.created for m in insights}) == [at(3), at(7), at(11)]
    assert all(m.evidence and max(m.evidence) < m.id for m in insights)
    assert max(map(memory.level, insights)) >= 2


def test_an_interview_changes_nothing_and_a_chat_does():
    agent = lived()
    before = list(agent.memory)
    answer = agent.interview("event 3?", at(20))
    assert list(agent.memory) == before and all(
        m.text in agent.model.backend.calls[-1].prompt.text for m in answer.memories
    )
    agent.chat("hello", at(20))
    assert "hello" in agent.memory[len(before)].text


@given(st.lists(st.text(min_size=1, max_size=400).filter(str.strip), max_size=30), st.integers(5, 300))
def test_a_list_of_memories_keeps_to_its_budget(texts, budget):
    text, kept = listed(list(stream_of([(text, 0, 1) for text in texts])), budget)
    assert len(kept) <= 1 or len(text.encode()) <= 3 * budget
    assert bool(kept) == bool(texts) and all(" ".join(memory.text.split()) in text for memory in kept)


def test_our_own_folder_and_the_cs222_form_round_trip(tmp_path):
    agent = lived()
    agent.save(tmp_path / "ours")
    again = load_agent(tmp_path / "ours", Words(), agent.model)
    assert (again.persona, list(again.memory), again.threshold) == (agent.persona, list(agent.memory), 20)
    agent.save(tmp_path / "course", form="cs222")
    course = load_agent(tmp_path / "course", Words())
    assert course.persona == agent.persona and course.memory[0].importance == 50
    assert [(m.text, m.kind, m.evidence) for m in course.memory] == [(m.text, m.kind, m.evidence) for m in agent.memory]


def test_a_smallville_folder_opens_with_its_evidence(tmp_path):
    def node(kind, text, filling):
        return {"type": kind, "created": "2023-02-13 08:00:00", "description": text, "poignancy": 4, "filling": filling}

    nodes = {
        "node_10": node("thought", "likes talk", ["node_1", "node_2"]),
        "node_3": node("thought", "is up", "node_1"),
        "node_2": node("chat", "chatting", [["Al", "Hi"], ["Bo", "Hello"]]),
        "node_1": node("event", "wakes", None),
    }
    (folder := tmp_path / "Al" / "bootstrap_memory" / "associative_memory").mkdir(parents=True)
    (folder / "nodes.json").write_text(json.dumps(nodes))
    (folder.parent / "scratch.json").write_text(
        json.dumps({"name": "Al Ng", "age": 20, "innate": "kind, loud", "learned": "A cook."})
    )
    agent = load_agent(tmp_path / "Al", Words())
    assert agent.persona == Persona("Al Ng", 20, "", ("kind", "loud"), "A cook.")
    assert [m.evidence for m in agent.memory] == [(), (), (0,), (0, 1)] and "Bo: Hello" in agent.memory[1].text
    with pytest.raises(InputError, match="not an agent's folder"):
        load_agent(tmp_path, Words())


@needs_data
def test_a_real_genagents_folder_opens():
    agent = load_agent(SHARED / "genagents_sample", Words())
    assert (agent.name, agent.persona.age, len(agent.memory)) == ("Ethan Robinson", 25, 0)
