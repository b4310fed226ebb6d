import json
import math
import random
import re
import traceback

import pytest
from langchain_core.language_models import FakeListChatModel
from langchain_openai import ChatOpenAI
from pydantic import BaseModel

from helpers import load_embeddings, load_model, start
from helpers.errors import CapReached, InputError, ModelError, UnusableReply
from helpers.models import Journal, Picture, Prompt
from helpers.models.hosted.chances import held_by_options
from helpers.models.hosted.keys import key_variable
from helpers.models.hosted.replies import from_text
from helpers.models.meter import Meter
from helpers.models.prices import list_price
from tests.conftest import noise
from tests.servers import OpenAI, error, text_of

SCALE = [str(n) for n in range(1, 11)]
MANY = [f"question {i}" for i in range(60)]


def connect(server, mode="auto", price=None, **caps):
    return load_model("openai:mock", server.url, journal=Journal(mode, Meter(**caps)), price=price)


def chances_in(reply):
    return {token["token"]: math.exp(token["logprob"]) for token in reply["logprobs"]["content"][0]["top_logprobs"]}


@pytest.mark.parametrize(
    ("options", "method"),
    [
        ({}, "logprobs"),
        ({"logprobs": False}, "structured"),
        ({"rejects": ("logprobs", "temperature", "response_format", "max_tokens")}, "structured"),
    ],
)
def test_the_verbs_adapt_to_the_server_and_say_how(options, method):
    with OpenAI(**options) as server:
        model = connect(server)
        choice, rating = model.choose("q", ["cat", "dog", "eel"]), model.rate("q")
        assert choice.method == rating.method == method
        asked = [(text_of(body["messages"][-1]), server.complete(body)) for body in server.requests]
        if method == "logprobs":
            (listing, letters), (_, points) = asked
            animals = dict(re.findall(r"(?m)^([A-C])\. (\w+)", listing))
            assert choice == pytest.approx({animals[k]: p for k, p in chances_in(letters).items()}, abs=1e-4)
            assert rating == pytest.approx({int(k): p for k, p in chances_in(points).items()}, abs=1e-4)
        else:
            named = [json.loads(reply["content"])["answer"] for text, reply in asked if "JSON" in text]
            assert choice[named[0]] == 1 and rating.mean == int(named[-1])


@pytest.mark.parametrize("prose", ["On a scale of 1 to 10, I say 8", "0 out of 10", "7 or 8", '{"answer": 11}', ""])
def test_no_number_is_fished_out_of_prose(prose):
    assert from_text(prose, SCALE) is None


def test_ten_in_two_tokens_is_not_one():
    def token(text, **chances):
        top = [{"token": t.lstrip("_"), "logprob": math.log(p)} for t, p in chances.items()]
        return {"token": text, "logprob": math.log(chances[f"_{text}"]), "top_logprobs": top}

    chances = held_by_options([token("1", _1=0.8, _9=0.2), token("0", _0=0.75)], dict(zip(SCALE, SCALE, strict=True)))
    assert (chances["10"], chances["1"], chances["9"]) == pytest.approx((0.6, 0.2, 0.2))


@pytest.mark.parametrize(
    "fault",
    [
        (*error(429, "slow down", "rate_limit_exceeded"), {"Retry-After": "0"}),
        error(500),
        error(503),
        1.5,
        (200, b"{not json"),
        (200, {"choices": []}),
        "",
        {"content": "Half a sen", "finish_reason": "length"},
    ],
)
def test_a_passing_fault_is_retried_and_never_stored(server, fault, monkeypatch):
    monkeypatch.setenv("FLANEUR_TIMEOUT", "1")
    server.faults = [fault]
    text = connect(server).write("q")
    assert text.endswith("n.") and len(server.requests) == 2
    assert connect(server, "replay").write("q") == text


@pytest.mark.parametrize(
    ("fault", "tries", "said"),
    [
        (error(500), 5, "5 times"),
        (error(429, "", "insufficient_quota"), 1, "credit"),
        (error(401), 1, "key"),
        ("Well, maybe 8.", 5, "no usable reply"),
    ],
)
def test_a_lasting_fault_is_a_typed_error_after_bounded_tries(server, fault, tries, said):
    server.faults = [fault] * 50
    with pytest.raises(ModelError, match=said):
        connect(server).rate("q")
    assert len(server.requests) == tries and not Journal().file.exists()


def test_key_model_and_address_are_checked_at_the_start(monkeypatch):
    with pytest.raises(ModelError, match="OPENAI_API_KEY is not set"):
        start("t", "openai:gpt-4o-mini")
    with OpenAI(key="right-key") as server:
        monkeypatch.setenv(key_variable(server.url), "wrong-key-123")
        with pytest.raises(ModelError, match="refused the key") as caught:
            start("t", "openai:mock", server.url)
        assert "wrong-key" not in "".join(traceback.format_exception(caught.value))
        monkeypatch.setenv(key_variable(server.url), "right-key")
        start("t", "openai:mock", server.url)
        assert not server.requests
        with pytest.raises(ModelError, match="does not know"):
            start("t", "openai:mokc", server.url)
    with pytest.raises(ModelError, match="Cannot reach"):
        start("t", "openai:mock", server.url)


def test_a_key_that_the_server_echoes_reaches_no_message(server, monkeypatch):
    monkeypatch.setenv(key_variable(server.url), "hunter2hunter2")
    server.faults = [error(500, "bad hunter2hunter2")] * 9
    with pytest.raises(ModelError) as caught:
        connect(server).write("q")
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


def test_max_calls_holds_under_concurrency_and_retries(server):
    server.faults = [error(500)] * 3
    with pytest.raises(CapReached):
        connect(server, max_calls=25).chances(MANY)
    assert len(server.requests) == 25
    connect(server).chances(MANY)
    assert len(server.requests) == 63


def test_the_budget_holds_under_concurrency():
    with OpenAI(latency=lambda: 0.02) as server:
        model = connect(server, price=(1000, 2000), budget_usd=0.6)
        with pytest.raises(CapReached, match="budget_usd"):
            model.chances(MANY)
        billed = sum(read * 1000 + written * 2000 for read, written in server.billed) / 1e6
        assert 0.4 < billed <= 0.6 and model.journal.meter.usd == pytest.approx(billed)
        connect(server).chances(MANY)
        assert len(server.requests) == len(MANY)


def test_an_unknown_price_is_not_zero(server):
    assert list_price("openai", "gpt-4o-mini").read > 0 and list_price("openai", "mock") is None
    with pytest.raises(InputError, match="price"):
        start("t", "openai:mock", server.url, budget_usd=1)


def test_a_model_loaded_beforehand_comes_under_the_runs_caps(server):
    with pytest.raises(CapReached):
        start("t", connect(server), max_calls=5).model.chances(MANY)
    assert len(server.requests) == 5


def test_results_do_not_depend_on_the_order_of_arrival(monkeypatch):
    with OpenAI(logprobs=False, latency=lambda: random.random() / 50) as server:
        together = connect(server, "fresh").rate(MANY)
        monkeypatch.setenv("FLANEUR_CONCURRENCY", "1")
        assert connect(server, "fresh").rate(MANY) == together


def test_a_schema_is_validated_before_it_is_stored(server):
    class Pet(BaseModel):
        name: str
        legs: int

    server.faults = ['{"name": "Rex"}', '```json\n{"name": "Rex", "legs": 4}\n```']
    assert connect(server).write("q", schema=Pet) == Pet(name="Rex", legs=4)
    with pytest.raises(UnusableReply):
        connect(server).write("r", schema=Pet)


def test_pictures_and_embeddings_reach_the_server(server):
    connect(server).chances([Prompt("q", picture=Picture.of(noise()))])
    assert server.requests[0]["messages"][0]["content"][0]["image_url"]["url"].startswith("data:image/png")
    vectors = load_embeddings("openai:mock", server.url).embed_documents(MANY * 2)
    assert len(vectors) == 120 and vectors[0] == vectors[60] != vectors[1]
    assert [request["input"] for request in server.requests[1:]] == [MANY]


def test_any_langchain_object_works(server):
    assert load_model(FakeListChatModel(responses=['{"answer": "b"}'])).choose("q", ["a", "b"]) == {"a": 0, "b": 1}
    server.faults = [error(500)]
    model = load_model(ChatOpenAI(model="mock", base_url=server.url, api_key="secret-key"))
    assert model.rate("q").method == "logprobs"
    assert model.journal.meter.live == len(server.requests) == 2
    assert "secret-key" not in Journal().file.read_text()
