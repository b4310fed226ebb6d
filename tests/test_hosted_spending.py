"""No cap is passed, and a key goes only to its own service."""

import pytest
from langchain_openai import ChatOpenAI, OpenAIEmbeddings

from helpers import load_embeddings, load_model, start
from helpers.errors import CapReached, InputError, ModelError
from helpers.models import Journal
from helpers.models.hosted.keys import key_variable
from helpers.models.meter import Meter
from helpers.models.prices import list_price
from tests.servers import OpenAI
from tests.test_hosted import MANY, connect
from tests.test_hosted_quirks import quirky


def bill(server, price):
    return sum(read * price[0] + written * price[1] for read, written in server.billed) / 1e6


@pytest.mark.parametrize("in_a_study", [True, False])
def test_a_priced_model_stops_at_five_dollars_and_says_how_to_go_on(server, in_a_study):
    price = (10_000, 100)
    model = start("t", "openai:mock", server.url, price=price).model if in_a_study else connect(server, price=price)
    with pytest.raises(CapReached, match=r"\$5.*-p budget_usd 20"):
        model.chances(MANY)
    assert 3 < bill(server, price) <= 5
    start("t", "openai:mock", server.url, price=price, budget_usd=20).model.chances(MANY)
    assert bill(server, price) > 5 and len(server.requests) == len(MANY)


def test_a_run_of_a_command_gets_what_is_left_of_the_default(server, monkeypatch):
    monkeypatch.setenv("FLANEUR_USD_LEFT", "0")
    with pytest.raises(CapReached):
        connect(server, price=(1, 1)).write("q")
    assert not server.requests and connect(server).write("unpriced") and connect(server, price=(0, 0)).write("free")


@pytest.mark.parametrize("thoughts", [[800], [0, 0, 0, 3000, 200]])
@pytest.mark.parametrize("budget", [0.05, 0.2])
def test_a_thought_that_is_counted_in_the_total_alone_is_paid_out_of_the_budget(thoughts, budget):
    price, lengths = (2, 10), iter(thoughts * 60)
    with OpenAI(latency=lambda: 0.01) as server:
        quirky(server, lambda body, usual: usual | {"reasoning": next(lengths)})
        model = connect(server, price=price, budget_usd=budget)
        with pytest.raises(CapReached):
            model.chances(MANY)
        assert 0 < model.journal.meter.usd == pytest.approx(bill(server, price)) and bill(server, price) <= budget


@pytest.mark.parametrize(("name", "price"), [("text-embedding-3-small", None), ("mock", {"mock": [5, 0]})])
def test_a_priced_embedder_sends_nothing_without_a_budget(server, name, price):
    embedder = load_embeddings(f"openai:{name}", server.url, journal=Journal(meter=Meter(budget_usd=0)), price=price)
    with pytest.raises(CapReached):
        embedder.embed_documents(MANY)
    assert not server.requests


def test_an_embedder_pays_what_the_server_counts_and_stops_at_five_dollars(server):
    embedder = load_embeddings("openai:mock", server.url, price=(2000, 0))
    with pytest.raises(CapReached, match=r"\$5"):
        embedder.embed_documents([f"question {n}" for n in range(2000)])
    assert 3 < embedder.journal.meter.usd == pytest.approx(bill(server, (2000, 0))) and bill(server, (2000, 0)) <= 5


def test_a_model_is_priced_as_its_server_lists_it():
    assert list_price("openai", "grok-4") is None
    assert list_price("openai", "grok-4", "https://api.x.ai/v1").written > 0


def test_an_estimate_pays_for_no_model_outside_its_study(server, monkeypatch):
    monkeypatch.setenv("FLANEUR_ESTIMATE", "1")
    with pytest.raises(InputError, match="after `start`"):
        load_model("openai:mock", server.url).write("q")
    assert not server.requests


@pytest.mark.parametrize(
    "use",
    [
        lambda url: start("t", "openai:mock", url).model.write("q"),
        lambda url: load_embeddings("openai:mock", url).embed_query("q"),
        lambda url: load_model(ChatOpenAI(model="mock", base_url=url)).write("q"),
        lambda url: load_embeddings(
            OpenAIEmbeddings(model="mock", base_url=url, check_embedding_ctx_length=False)
        ).embed_query("q"),
    ],
)
def test_a_key_goes_only_to_its_own_server(use, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "openais")
    with OpenAI() as stranger, OpenAI() as own, OpenAI() as proxy:
        monkeypatch.setenv(f"FLANEUR_KEY_127_0_0_1_{own.server_port}", "its-own")
        monkeypatch.setenv("OPENAI_BASE_URL", proxy.url)
        for server in (stranger, own, proxy):
            use(server.url)
    assert (stranger.keys, own.keys, proxy.keys) == ({"Bearer none"}, {"Bearer its-own"}, {"Bearer openais"})


def test_a_server_that_wants_a_key_names_its_variable(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "right")
    with OpenAI(key="right") as server, pytest.raises(ModelError, match=f"FLANEUR_KEY_127_0_0_1_{server.server_port}"):
        start("t", "openai:mock", server.url)


@pytest.mark.parametrize(
    ("url", "variable"),
    [
        ("https://api.openai.com/v1", "OPENAI_API_KEY"),
        ("http://api.openai.com/v1", "FLANEUR_KEY_API_OPENAI_COM_80"),
        ("https://api-openai.com/v1", "FLANEUR_KEY_API__OPENAI_COM"),
        ("https://openrouter.ai/api/v1", "FLANEUR_KEY_OPENROUTER_AI"),
    ],
)
def test_each_address_has_a_variable_of_its_own(url, variable):
    assert key_variable(url) == variable
