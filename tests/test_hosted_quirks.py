"""Replies and errors as real servers word them, from a server on loopback."""

import json
import math
import re
import threading
import time

import pytest
from langchain_core.language_models import FakeListChatModel
from langchain_openai import ChatOpenAI
from pydantic import BaseModel

from helpers import load_embeddings, load_model, start
from helpers.cli.parameters import checked, find_notebook
from helpers.errors import InputError, ModelError, UnusableReply
from helpers.models import Journal, Picture, Prompt
from helpers.models.hosted.chances import held_by_options
from helpers.models.hosted.failures import Passing, diagnose
from helpers.models.hosted.keys import key_variable
from helpers.models.hosted.replies import from_json
from helpers.models.meter import Meter
from helpers.models.prices import list_price, picture_tokens
from tests.conftest import noise
from tests.servers import OpenAI, Server, error, text_of
from tests.test_hosted import MANY, SCALE, connect

YES_NO = {"no": "no", "yes": "yes"}
ONLY_TWO_ROLES = "Only user and assistant roles are supported!"


class Pet(BaseModel):
    name: str
    legs: int = 4


def quirky(server, rule):
    """`rule(body, usual reply)` gives another reply, an error, or None for the usual one."""
    usual = server.complete
    server.complete = lambda body: rule(body, usual(body)) or usual(body)
    return server


def token(written, chances=None):
    chances = chances or {written: 1}
    top = [{"token": text, "logprob": p and math.log(p)} for text, p in chances.items()]
    return {"token": written, "logprob": math.log(chances[written]), "top_logprobs": top}


def mean(tokens, points=SCALE):
    chances = held_by_options(tokens, {point: point for point in points})
    return chances and sum(int(point) * p for point, p in chances.items())


@pytest.mark.parametrize("opening", ["<think>\n", ""])
@pytest.mark.parametrize("length", [3, 100, 1500])
@pytest.mark.parametrize("first", ["write", "title", "rate", "schema"])
def test_thinking_is_never_the_answer(server, opening, length, first):
    def think(body, usual):
        words = [opening, *["Okay,", " 3", " maybe.\n"] * (3 if "Say yes" in str(body) else length), "</", "think>"]
        if len(words) + 2 > body["max_tokens"]:
            words = words[: body["max_tokens"]]
            return {"content": "".join(words), "finish_reason": "length", "logprobs": {"content": [*map(token, words)]}}
        answer = '{"name": "Rex"}' if "schema" in str(body) else usual["content"]
        tokens = usual.get("logprobs") and {"content": [*map(token, [*words, "\n\n"]), *usual["logprobs"]["content"]]}
        return {"content": "".join(words) + "\n\n" + answer, "logprobs": tokens}

    ask = {
        "write": lambda model: model.write("q", sentences=1)[-2:],
        "title": lambda model: model.write("q", sentences=0)[-2:],
        "rate": lambda model: model.rate("q"),
        "schema": lambda model: model.write("q", schema=Pet),
    }[first]
    plain = Pet(name="Rex") if first == "schema" else ask(connect(server, "fresh"))
    assert ask(connect(quirky(server, think), "fresh")) == plain


def test_a_thought_without_end_is_an_error(server):
    server.faults = [{"content": "<think>Hmm. Well.", "finish_reason": "length"}] * 50
    with pytest.raises(UnusableReply, match="never finished thinking"):
        connect(server).write("q")
    assert len(server.requests) <= 9


def test_a_wordy_model_keeps_its_finished_sentences(server):
    server.faults = [{"content": "One. Two. Thr", "finish_reason": "length"}]
    assert connect(server).write("q") == "One. Two."


@pytest.mark.parametrize("earlier", [0, 1])
@pytest.mark.parametrize(
    "fault",
    [
        "",
        "7",
        "I can't help with that.",
        {"content": None, "refusal": "No."},
        {"content": "", "finish_reason": "content_filter"},
        error(400, "This model's maximum context length is 8192 tokens.", "context_length_exceeded"),
        error(400, "Something went wrong."),
        error(403, 'This model requires moderation. Your input was flagged for "harassment"'),
    ],
)
def test_one_bad_call_falls_back_alone_and_is_announced_and_counted(server, fault, earlier, capsys, monkeypatch):
    monkeypatch.setenv("FLANEUR_CONCURRENCY", "1")
    study = start("t", "openai:mock", server.url)
    study.model.rate(MANY[:earlier])
    server.faults = [fault]
    assert [rating.method for rating in study.model.rate(MANY[earlier:4])] == ["structured"] + ["logprobs"] * (
        3 - earlier
    )
    study.save()
    run = json.loads((study.folder / "run.json").read_text())
    assert list(run["methods"].values()) == [{"logprobs": 3, "structured": 1}]
    assert len(run["notices"]) == capsys.readouterr().err.count("no usable log-probabilities") == 1


def test_a_server_without_log_probabilities_is_soon_no_longer_asked_for_them(monkeypatch, capsys):
    monkeypatch.setenv("FLANEUR_CONCURRENCY", "1")
    with OpenAI(logprobs=False) as server:
        connect(server).rate(MANY[:10])
    assert len(server.requests) == 13 and capsys.readouterr().err.count("gives no log-probabilities") == 1


@pytest.mark.parametrize(
    "change",
    [
        {"top_logprobs": []},
        {"top_logprobs": None},
        {"top_logprobs": [{"token": "Yes", "logprob": math.log(0.55)}]},
        {"top_logprobs": [{"token": "No", "logprob": None}]},
        {"top_logprobs": [{"token": "No", "logprob": math.nan}]},
        {"top_logprobs": [], "logprob": math.nan},
        {"top_logprobs": [], "logprob": None},
    ],
)
def test_chances_that_were_not_given_are_not_made_up(server, change):
    server.faults = [{"content": "Yes", "logprobs": {"content": [token("Yes", {"Yes": 0.55}) | change]}}]
    assert connect(server).choose("q", ["yes", "no"]).method == "structured"


def test_chances_are_read_past_markup_and_impossible_tokens():
    tokens = [token("**"), token("Yes", {"Yes": 0.5, " yes": 0.05, "No": 0.45, "Eh": None}), token("**")]
    assert held_by_options(tokens, YES_NO) == pytest.approx({"no": 0.45, "yes": 0.55})


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ([token("9", {"9": 0.5, "8": 0.36, "1": 0.14})], 8.78),
        ([token("1", {"9": 0.5, "8": 0.36, "1": 0.14}), token("0")], 8.78),
        ([token("9", {"9": 0.6, "1": 0.4})], 9.4),
        ([token("2", {"2": 0.5, "3": 0.36, "1": 0.14})], 2.22),
        ([token("1", {"1": 0.9, "9": 0.1})], 1.8),
        ([token("9", {"9": 0.5, "10": 0.36, "1": 0.14})], 8.24),
        ([token("5", {"5": 0.43, "6": 0.43, "1": 0.14})], None),
    ],
)
def test_a_one_that_starts_ten(tokens, expected):
    assert mean(tokens) == pytest.approx(expected)


def test_a_hundred_in_three_tokens():
    tokens = [token("1"), token("0", {"0": 0.9, "5": 0.1}), token("0", {"0": 0.8, ".": 0.2})]
    assert mean(tokens, [str(n) for n in range(101)]) == pytest.approx(72 + 1.8 + 1.5)


@pytest.mark.parametrize(
    ("rejects", "status", "message", "method"),
    [
        (lambda b: b.get("top_logprobs", 0) > 5, 400, "Range of top_logprobs should be [0, 5]", "logprobs"),
        (lambda b: b.get("top_logprobs", 0) > 5, 400, "Cannot request more than 5 logprobs.", "logprobs"),
        (lambda b: "logprobs" in b, 403, "You are not allowed to request logprobs from this model", "structured"),
        (lambda b: "logprobs" in b or "response_format" in b, 422, "Extra inputs", "structured"),
        (lambda b: b["max_tokens"] < 16, 400, "Invalid 'max_output_tokens': Expected a value >= 16", "logprobs"),
        (lambda b: b["max_tokens"] < 500, 400, "max_tokens or model output limit was reached.", "logprobs"),
        (lambda b: b["messages"][0]["role"] == "system", 400, "System role not supported", "logprobs"),
        (lambda b: b["messages"][0]["role"] == "system", 500, "System role not supported", "logprobs"),
        (lambda b: b["messages"][0]["role"] == "system", 400, ONLY_TWO_ROLES, "logprobs"),
        (lambda b: b["messages"][0]["role"] == "system", 500, ONLY_TWO_ROLES, "logprobs"),
        (lambda b: b["messages"][0]["role"] == "system", 500, "Conversation roles must alternate", "logprobs"),
        (lambda b: b["messages"][0]["role"] == "system", 400, "Developer instruction is not enabled", "logprobs"),
    ],
)
def test_a_rejected_form_is_changed_and_the_run_goes_on(server, rejects, status, message, method, monkeypatch):
    monkeypatch.setenv("FLANEUR_CONCURRENCY", "1")
    model = connect(quirky(server, lambda body, _: rejects(body) and error(status, message)))
    assert {rating.method for rating in model.rate([Prompt(q, "You are Ada.") for q in MANY[:5]])} == {method}
    server.requests.clear()
    model.rate(Prompt("last", "You are Ada."))
    assert len(server.requests) == 1 and text_of(server.requests[0]["messages"][0]).startswith("You are Ada.")


@pytest.mark.parametrize(
    "fault",
    [
        "I can't help with that.",
        "I’m sorry, but I can’t assist with that request.",
        "I cannot create content that insults people. Is there anything else?",
        {"content": "Well. I shall", "finish_reason": "content_filter"},
        {"content": "Well.", "finish_reason": "SAFETY"},
        {"content": "Well.", "finish_reason": "refusal"},
        {"content": None, "refusal": "No."},
        error(403, "Your input was flagged for violence"),
    ],
)
def test_a_refusal_is_no_answer(server, fault):
    server.faults = [fault] * 4
    with pytest.raises(UnusableReply, match="was refused"):
        connect(server).write("q")
    assert not Journal().file.exists()


@pytest.mark.parametrize("line", ["I can't help with the party.", "Sorry, I can't help with that, I work until five."])
def test_a_character_may_decline(server, line):
    server.faults = [line]
    assert connect(server).write("q") == line


@pytest.mark.parametrize("fingerprint", ["fp_ollama", None])
@pytest.mark.parametrize("sees", [True, False])
def test_a_model_that_ignores_pictures_is_refused(server, fingerprint, sees):
    def reply(body, usual):
        same = {"content": "Yes", "logprobs": {"content": [token("Yes", {"Yes": 0.7, "No": 0.3})]}}
        return same | {"fingerprint": fingerprint} | ({} if sees else {"read": 30 + 5 * ("image_url" in str(body))})

    model = connect(quirky(server, reply))
    prompts = [Prompt("Is it red?", picture=Picture.of(noise(seed=seed))) for seed in range(4)]
    if sees:
        assert model.chances(prompts) == [0.7] * 4 and len(server.requests) == 5
    else:
        with pytest.raises(ModelError, match="ignores pictures"):
            model.chances(prompts)
        assert len(model.journal.used) <= (0 if fingerprint else 1)


@pytest.mark.parametrize("kept", [512, 2047, 2050, 3000, 777])
def test_a_prompt_that_the_server_cuts_is_refused(server, kept):
    def reply(body, usual):
        return usual | {"read": min(kept, len(text_of(body["messages"][-1]).split()))}

    model = connect(quirky(server, reply))
    for words in (100, 251, 256):  # one of them comes to a round number of tokens by chance
        model.chances(["word " * (words - 1)])
    with pytest.raises(ModelError, match=f"read only {kept:,} tokens"):
        model.chances(["word " * 4000])


def test_a_small_context_lowers_the_limit_and_never_drops_it(server):
    def vllm(body, usual):
        read, limit = len(text_of(body["messages"][-1])) // 4, body["max_tokens"]
        return read + limit > 300 and error(
            400,
            f"'max_tokens' or 'max_completion_tokens' is too large: {limit}. This model's maximum context length is "
            f"300 tokens and your request has {read} input tokens ({limit} > 300 - {read}).",
        )

    model = connect(quirky(server, vllm), price=(1, 1), budget_usd=0.05)
    assert model.write("word " * 160) and [body["max_tokens"] for body in server.requests] == [240, 101]
    with pytest.raises(ModelError, match="too long for the context"):
        model.write("word " * 300)
    assert model.write("short") and server.requests[-1]["max_tokens"] == 240


def test_no_request_goes_without_a_limit_under_a_budget():
    with OpenAI(rejects=("max_tokens", "max_completion_tokens")) as server:
        with pytest.raises(ModelError, match="budget_usd cannot hold"):
            connect(server, price=(1, 1), budget_usd=1).write("q")
        assert not server.billed and connect(server).write("q")
    unlimited = load_model(FakeListChatModel(responses=["Hi."]), journal=Journal(meter=Meter(None, 1)), price=(1, 1))
    with pytest.raises(ModelError, match="budget_usd cannot hold"):
        unlimited.write("q")


def test_each_model_has_its_own_price(server):
    def prices(price):
        study = start("t", "openai:mock", server.url, price=price, mode="replay")
        return study.model.price, study.load("openai:gpt-4o").price, study.load("openai:other").price

    listed = list_price("openai", "gpt-4o")
    assert prices([1, 2]) == ((1, 2), listed, (1, 2))
    assert prices({"openai:mock": [1, 2], "other": [0, 0]}) == ((1, 2), listed, (0, 0))
    assert load_model("google_genai:gemini-2.5-flash", journal=Journal()).price.read > 0
    with pytest.raises(InputError, match="for each model"):
        prices({"openai:mock": 1})


def test_an_estimate_bills_a_picture_as_the_model_does(monkeypatch):
    monkeypatch.setenv("FLANEUR_ESTIMATE", "1")
    read = {}
    for name in ("gpt-4o", "gpt-4o-mini"):
        model = start("t", f"openai:{name}").model
        model.chances([Prompt("q", picture=Picture.of(noise()))])
        read[name] = model.backend.tally.read
    assert read["gpt-4o-mini"] - read["gpt-4o"] == 2833 - 85


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('Here is the JSON:\n```json\n{"a": {"b": 1}}\n```\nEnjoy!', {"a": {"b": 1}}),
        ('In the form {"a": ...} [1]: {"a": "}"}', {"a": "}"}),
        ('Either {"a": 1} or {"a": 2}', None),
        ('{"a": {"b": 1}, "c": "cut o', None),
    ],
)
def test_json_is_found_among_words(text, found):
    assert from_json(text) == found


@pytest.mark.parametrize(
    ("message", "seconds"),
    [
        ("Please try again in 20s. Visit the page", 20),
        ("Please try again in 1m26.4s.", 86.4),
        ("Please try again in 250ms.", 0.25),
        ("Please retry in 31.5s.", 31.5),
        ("Please retry after 7 seconds.", 7),
        ("{'retryDelay': '31s'}", 31),
    ],
)
def test_a_throttled_call_waits_as_long_as_it_is_told(server, message, seconds):
    model, waits = connect(server), []
    halt = model.backend.server.halt = threading.Event()
    halt.wait = waits.append
    server.faults = [error(429, message, "rate_limit_exceeded")]
    assert model.write("q") and waits == [pytest.approx(seconds)]


def test_a_wait_of_hours_stops_the_run(server):
    server.faults = [error(429, "Please try again in 2h30m.")]
    with pytest.raises(ModelError, match="a wait of 150 min"):
        connect(server).write("q")


def test_embeddings_go_in_batches_that_the_server_takes():
    def respond(path, headers, body):
        if len(body["input"]) > 10 or "too long" in body["input"]:
            return error(400, "batch size is invalid, it should not be larger than 10")
        return 200, {"data": [{"index": i, "embedding": [1, int(t.split()[1])]} for i, t in enumerate(body["input"])]}

    with Server(respond) as server:
        embedder = load_embeddings("openai:mock", server.address, journal=Journal())
        assert [round(y / x) for x, y in embedder.embed_documents(MANY)] == list(range(60))
        assert embedder.journal.meter.live == 3 + 9
        with pytest.raises(ModelError, match="rejected"):
            embedder.embed_documents(["a 1", "too long", "b 2"])


@pytest.mark.parametrize("key", ["first-half\nsecond-half", "first-half\u200bsecond-half"])
def test_a_broken_key_is_named_and_not_shown(server, monkeypatch, key):
    monkeypatch.setenv(key_variable(server.url), key)
    with pytest.raises(ModelError, match=r"FLANEUR_KEY_127_0_0_1_\d+ holds a line break") as caught:
        start("t", "openai:mock", server.url)
    assert "half" not in str(caught.value)


def test_a_broken_key_in_an_object_is_named_too(server):
    with pytest.raises(ModelError, match="holds a line break") as caught:
        start("t", ChatOpenAI(model="mock", base_url=server.url, api_key="first-half\nsecond-half"))
    assert "half" not in str(caught.value)


def test_a_wrapped_error_is_read_by_its_cause():
    cause, wrapped = Exception("400 INVALID_ARGUMENT"), Exception("API key not valid. Please pass a valid API key.")
    cause.code, wrapped.__cause__ = 400, cause
    failure = diagnose("m", wrapped)
    assert "refused the key" in str(failure) and not isinstance(failure, Passing)


def test_a_chat_object_sends_one_limit_and_a_strict_schema(server):
    server.faults = ['{"name": "Rex", "legs": 3}']
    load_model(ChatOpenAI(model="mock", base_url=server.url, api_key="k", max_tokens=50)).write("q", schema=Pet)
    (body,) = server.requests
    assert [name for name in body if "max" in name] == ["max_tokens"]
    shape = body["response_format"]["json_schema"]
    assert shape["strict"] and shape["schema"]["required"] == ["name", "legs"] and "default" not in str(shape)
    assert shape["schema"]["additionalProperties"] is False


def test_an_object_routed_to_responses_sends_that_apis_fields():
    def respond(path, headers, body):
        assert path == "/responses" and body["max_output_tokens"] >= 16
        assert set(body) <= {"model", "input", "stream", "temperature", "max_output_tokens", "text"}
        shape = body.get("text", {}).get("format")
        text = json.dumps({"answer": max(shape["schema"]["properties"]["answer"]["enum"])}) if shape else "One. Tw"
        content = [{"type": "output_text", "text": text, "annotations": []}]
        output = [{"type": "message", "id": "m", "role": "assistant", "content": content}]
        cut = None if shape else {"reason": "max_output_tokens"}
        return 200, {"id": "r", "model": "mock", "output": output, "incomplete_details": cut}

    with Server(respond) as server:
        model = load_model(ChatOpenAI(model="mock", base_url=server.address, api_key="k", use_responses_api=True))
        assert model.choose("q", ["a", "b"]).best == "b" and model.write("q") == "One."


def test_any_other_model_gets_each_calls_settings():
    class Echo(FakeListChatModel):
        temperature: float | None = None
        num_predict: int | None = None
        format: dict | None = None

        def _call(self, *args, **options):
            if self.format:
                return json.dumps({"name": self.format["title"]})
            return f"At {self.temperature} within {self.num_predict} tokens."

    model = load_model(Echo(responses=[]))
    assert re.findall(r"\d[\d.]*", model.write("q", temperature=0.9, max_tokens=30)) == ["0.9", "60"]
    assert model.write("q", schema=Pet).name == "Pet"


def test_prices_by_model_can_be_typed():
    typed = checked(find_notebook("04"), {"price": '{"openai:a": [0, 0], "openai:b": [2.5, 10]}'})
    assert typed == {"price": {"openai:a": [0, 0], "openai:b": [2.5, 10]}}


@pytest.mark.parametrize(
    ("listed", "yes"),
    [([("Yes", 0.58), ("No", 0.4), ("No", 0.001)], 0.591), ([("Yes", 0.3), ("No", 0.4), ("Yes", 0.3)], 0.6)],
)
def test_tokens_that_decode_to_one_text_add_up(server, listed, yes):
    top = [{"token": text, "logprob": math.log(p)} for text, p in listed]
    server.faults = [{"content": "Yes", "logprobs": {"content": [top[0] | {"top_logprobs": top}]}}]
    assert connect(server).chances(["q"]) == [pytest.approx(yes, abs=1e-3)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["Yes", ",", " or", " No", "?", "\n\n"], []),  # Ollama leaves the tags out
        (["Yes"], [""]),
        (["<|channel|>", "analysis", "<|message|>", "Yes", "<|end|>", "final", "<|message|>"], ["<|return|>"]),
    ],
)
def test_chances_are_those_of_the_tokens_that_spell_the_reply(server, before, after):
    tokens = [*map(token, before), token("No", {"No": 0.8, "Yes": 0.2}), *map(token, after)]
    server.faults = [{"content": "No", "logprobs": {"content": tokens}}]
    assert connect(server).chances(["q"]) == [pytest.approx(0.2)]


def test_the_tokens_of_a_thought_alone_are_not_read(server):
    server.faults = [{"content": "No", "logprobs": {"content": [*map(token, ["Yes", " or", " No", "?"])]}}]
    assert connect(server).choose("q", ["yes", "no"]).method == "structured"


@pytest.mark.parametrize(
    ("status", "form"),
    [
        (400, lambda body: [{"error": {"message": 'Invalid JSON payload received. Unknown name "seed": Cannot find'}}]),
        (422, lambda body: {"detail": [{"loc": ["body", "seed"], "msg": "Extra inputs", "input": body}]}),
        (422, lambda body: {"message": {"detail": [{"loc": ["body", "seed"], "msg": "Extra inputs"}]}}),
        (400, lambda body: {"detail": "Unexpected field: seed"}),
        (400, lambda body: {"error": "seed is not supported"}),
    ],
)
def test_an_error_in_any_form_is_read_and_the_field_that_it_names_is_dropped(server, status, form):
    def reply(body, usual):
        return (status, form(body)) if "seed" in body else {"content": '{"name": "Rex"}'}

    assert connect(quirky(server, reply)).write("q", schema=Pet).name == "Rex"
    first, second = server.requests
    assert set(first) - set(second) == {"seed"}
    server.faults = [(status, form({}))] * 3
    with pytest.raises(ModelError, match=r"rejected a request.*seed"):
        connect(server).write("r")


@pytest.mark.parametrize(("fit", "status"), [(2, 500), (1, 400), (0, 500)])
def test_requests_that_share_a_context_go_fewer_at_once(server, fit, status):
    inside, dropped, turn = set(), set(), threading.Lock()

    def llama(body, usual):
        with turn:
            inside.add(me := object())
            dropped.update(inside if len(inside) > fit else ())
        time.sleep(0.03)
        with turn:
            inside.remove(me)
        return me in dropped and error(status, "Context size has been exceeded.")

    model = connect(quirky(server, llama))
    if fit:
        assert {rating.method for rating in model.rate(MANY[:8])} == {"logprobs"} and len(server.requests) <= 32
    else:
        with pytest.raises(ModelError, match=r"too long for the context.*-c for llama-server"):
            model.rate(MANY[:8])


@pytest.mark.parametrize("name", ["models/SmolLM3-Q4_K_M.gguf", "C:\\models\\a.GGUF", "ggml-org/SmolLM3-3B-GGUF:Q8_0"])
def test_a_gguf_model_is_pointed_to_a_server(name, server):
    with pytest.raises(InputError, match="llama-server"):
        load_model(name)
    assert load_model(name, server.url).hosted and load_model(f"ollama:{name}").hosted


def test_pictures_are_priced_as_each_family_bills_them():
    billed = {"gemini-2.5-flash": 258, "gemini-3-pro-preview": 1120, "gpt-5": 70, "gpt-5.2": 308, "gpt-5.5": 308}
    assert {name: picture_tokens(f"openai:{name}") for name in billed} == billed
