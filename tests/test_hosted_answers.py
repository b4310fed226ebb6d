"""What a hosted model's answers mean: samples, pages, the model behind a name, and journals of release 0.2.0."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from helpers import Page, Persona, load_embeddings, load_model, start
from helpers.chance import dice
from helpers.errors import ModelError
from helpers.models import Journal, Prompt
from tests import hosted_release
from tests.servers import OpenAI, text_of
from tests.test_hosted import MANY, chances_in, connect
from tests.test_hosted_quirks import quirky, token

DAY = Page("Ada's day (time | place):\n7 am | home\n9 am |")


def sixty_to_forty(server, likelier, other):
    """It samples as a real server does, by the request's temperature and seed."""

    def reply(body, usual):
        drawn = dice(body["messages"], body.get("seed")).random() if body["temperature"] else 0
        return {"content": json.dumps({"answer": likelier if drawn < 0.6 else other})}

    return quirky(server, reply)


@pytest.mark.parametrize("options", [["bus", "car"], ["bus", "car", *"abcdefghijklmnopqrs"]])
def test_sampled_answers_follow_the_models_chances(options):
    with OpenAI(logprobs=False) as server:
        study = start("t", "openai:mock", sixty_to_forty(server, "bus", "car").url, embedder="blind")
        people = study.agents([Persona(f"Person {n}", 40) for n in range(100)])
        assert 45 <= Counter(choice.draw() for choice in people.choose("How do you go?", options))["bus"] <= 75


def test_equal_prompts_get_samples_of_their_own_which_replay():
    prompts = [Prompt("How many?", asker=n) for n in range(30)] + ["How many?"] * 30
    with OpenAI(logprobs=False) as server:
        ratings = [rating.mean for rating in connect(sixty_to_forty(server, "2", "5")).rate(prompts)]
        assert 10 <= ratings[:30].count(2) <= 26 and 10 <= ratings[30:].count(2) <= 26 and len(server.requests) == 61
        replayed = connect(server, "replay")
        assert [replayed.rate(prompt).mean for prompt in prompts[29::-1]] == ratings[29::-1]


def test_agents_and_seeds_that_read_one_page_do_not_share_a_sample():
    with OpenAI(logprobs=False) as server:
        study = start("t", "openai:mock", sixty_to_forty(server, "home", "park").url, embedder="blind")
        twins = [study.agent(Persona("Ada", 40), seed=seed) for seed in range(30)]
        assert 10 <= [ada.choose(DAY, ["home", "park"]).best for ada in twins].count("home") <= 26


def test_equal_prompts_share_one_call_where_it_gives_chances(server):
    connect(server).rate([Prompt("How many?", asker=n) for n in range(30)])
    assert len(server.requests) == 1


@pytest.mark.parametrize("asked_again", [MANY[:9], MANY[20:22]])
def test_another_model_behind_the_name_is_refused(server, asked_again):
    server.model = "mock-2025-01"
    connect(server).rate(MANY[:3])
    stored = Journal().file.read_text()
    server.model = "/home/ada/models/other.gguf"
    with pytest.raises(ModelError, match=r"mock-2025-01 and other\.gguf"):
        connect(server).rate(asked_again)
    assert Journal().file.read_text() == stored and stored.count('"served":"mock-2025-01"') == 3
    assert len(connect(server).rate(MANY[:3])) == 3


def test_two_models_in_the_journal_do_not_replay_together(server):
    connect(server).write("first")
    server.model = "newer"
    connect(server, "fresh").write("second")
    with pytest.raises(ModelError, match="mock and newer"):
        connect(server, "replay").write(["first", "second"])


def test_another_embedder_behind_the_name_is_refused(server):
    embedder = load_embeddings("openai:mock", server.url)
    embedder.embed_query("first")
    server.model = "newer"
    with pytest.raises(ModelError, match="mock and newer"):
        embedder.embed_query("second")


def test_a_page_is_continued_for_a_choice_and_a_rating(server):
    model = connect(server)
    choice, rating = model.choose(DAY, ["home", "market", "park"]), model.rate(Page("Mood at 9 am, 1 to 5:"), 1, 5)
    (asked,), _ = (body["messages"] for body in server.requests)
    places = dict(re.findall(r"(?m)^([A-C])\. (\w+)", text_of(asked)))
    letters, points = (chances_in(server.complete(body)) for body in server.requests)
    assert str(DAY) in text_of(asked) and asked["role"] == "user"
    assert choice == pytest.approx({places[letter]: p for letter, p in letters.items()}, abs=1e-4)
    assert rating == pytest.approx({int(point): p for point, p in points.items()}, abs=1e-4)
    model.choose(str(DAY), ["home", "market", "park"])
    assert len(server.requests) == 3  # the same words as a question are another call


@pytest.mark.parametrize(
    ("page", "reply", "kept"),
    [
        (DAY, "market\n11 am | park", "market"),
        (DAY, "9 am | market\n11 am | park", "market"),
        (DAY, "```\n9 am | market\n```", "market"),
        (DAY, f"{DAY} market\n11 am | park", "market"),
        (Page('Bo asked. Ada said: "'), '"I sell fish. It pays." Bo nodded.', "I sell fish. It pays."),
        (Page("Bo: Hello.\nAda:"), "Ada: Good morning.\nBo: Is it?", "Good morning."),
        (Page("Bo: Hello.\nAda: I"), "It is late.", "It is late."),
    ],
)
def test_an_agent_says_only_the_open_entry_of_a_page(server, page, reply, kept):
    server.faults = [reply]
    assert start("t", "openai:mock", server.url, embedder="blind").agent(Persona("Ada", 40)).say(page) == kept


def test_the_share_is_what_the_options_held_and_replays(server):
    tokens = [token("Yes", {"Yes": 0.45, "No": 0.3, "Well": 0.15, "I": 0.05, "It": 0.05})]
    server.faults = [{"content": "Yes", "logprobs": {"content": tokens}}, "Hm."]
    for mode in ("auto", "replay"):
        weighed, sampled = (connect(server, mode).choose(page, ["yes", "no"]) for page in (DAY, DAY + " out?"))
        assert (weighed.share, weighed["yes"], sampled.share) == (0.75, pytest.approx(0.6), None)


def test_a_journal_of_the_last_release_replays_with_no_paid_call():
    stored = Path(__file__).parent / "stored"
    Journal().file.parent.mkdir(parents=True)
    shutil.copy(stored / "hosted-0.2.0.jsonl", Journal().file)
    then = json.loads((stored / "hosted-0.2.0.json").read_text())
    journal = Journal("replay")
    for url, answers in then.items():
        models = (load("openai:mock", url, journal=journal) for load in (load_model, load_embeddings))
        assert json.loads(json.dumps(hosted_release.answers(*models))) == answers
    assert journal.replayed == len(journal.file.read_text().splitlines())
    assert ["likeliest option and not a sample" in line for line in journal.meter.notices] == [True]


def test_a_fresh_sample_takes_the_place_of_an_old_likeliest_option():
    with OpenAI(logprobs=False) as server:
        model = connect(sixty_to_forty(server, "2", "5"))
        call = model._call("rate", Prompt("q"), {"options": list("12345")})
        old = {"format": 1, "key": call.key(model.identity), "model": model.identity, "ask": call.ask}
        model.journal.prepare()
        model.journal.add(old | {"answer": {point: float(point == "1") for point in "12345"}, "method": "structured"})
        assert connect(server).rate("q", 1, 5).mean == 1 and not server.requests
        assert connect(server, "fresh").rate("q", 1, 5).mean == connect(server, "replay").rate("q", 1, 5).mean != 1
