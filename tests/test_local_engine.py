"""What the engine keeps and drops, and how it fills a batch, on tiny random networks."""

from collections import deque
from random import Random

import pytest

from helpers import Page, load_model
from helpers.models import Journal, Prompt
from helpers.models.local.engine import TreeEngine
from helpers.models.local.writing import Draft, generate
from tests import tiny


def text(seed, length):
    return tuple(Random(seed).choices(range(8, 260), k=length))


def test_keys_and_values_in_8_bits_give_nearly_the_same_chances(tmp_path):
    network, batch = tiny.talker(tmp_path / "m", initializer_range=0.1), [text(n, 20 + 90 * n) for n in range(4)]
    narrow, wide = (TreeEngine(network, 1000, narrow=narrow)(batch).exp() for narrow in (True, False))
    assert 0 < (narrow - wide).abs().sum(1).max() < 0.02


def test_dead_ends_make_room_before_an_older_page_does(tmp_path):
    engine = TreeEngine(tiny.talker(tmp_path / "m"), 200)
    older, page = text("older", 60), text("page", 60)
    engine([older])
    for turn in range(10):
        engine([page + text(turn, 20)])
    assert engine.unread(older) == engine.unread(page) == 0


def test_pages_that_overflow_the_store_still_mostly_stay_from_one_turn_to_the_next(tmp_path):
    network = tiny.talker(tmp_path / "m")
    model = load_model(str(tmp_path / "m"))
    engine = model.backend.chat.engine = TreeEngine(network, 5000)
    pages = [Page(f"{number} " + "a long day " * 5 + "|") for number in range(100)]  # 6,000 tokens
    model.choose(pages, ["home", "park"])
    first = engine.tokens_read
    model.choose([page + " home |" for page in pages], ["home", "park"])
    assert engine.tokens_read - first < first / 2


def test_a_waiting_text_takes_a_finished_ones_place_and_comes_out_as_it_does_alone(tmp_path, monkeypatch):
    tiny.talker(tmp_path / "m")
    chat, sizes, run = load_model(str(tmp_path / "m")).backend.chat, [], TreeEngine.__call__
    chat.stops, chat.engine.width = set(), 13  # too wide for guesses

    def drafts():
        return [Draft(text(n, 9), 30 if n % 13 == 0 else 3, 1.0, Random(n), lambda _: False) for n in range(40)]

    alone = [next(generate(chat, deque([draft]))).written for draft in drafts()]
    monkeypatch.setattr(TreeEngine, "__call__", lambda engine, batch: sizes.append(len(batch)) or run(engine, batch))
    together = drafts()
    assert len(list(generate(chat, deque(together)))) == 40 and [draft.written for draft in together] == alone
    assert sizes[:9] == [13] * 9


def test_an_answer_in_8_bits_does_not_depend_on_its_batch(tmp_path, monkeypatch):
    monkeypatch.setenv("FLANEUR_FORM", "int8")
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "assets"))
    tiny.talker(tmp_path / "m", initializer_range=0.1)
    questions = [f"Is street {n} safe{' at night' * n}?" for n in range(12)]
    together = load_model(str(tmp_path / "m"), journal=Journal("fresh")).chances(questions)
    alone = load_model(str(tmp_path / "m"), journal=Journal("fresh"))
    assert [alone.chances([question])[0] for question in questions] == pytest.approx(together, abs=0.02)


@pytest.mark.parametrize(
    "refusal",
    [
        "{% if messages[0].role == 'system' %}{{ raise_exception('System role not supported') }}{% endif %}",
        "{% if messages[0].role != 'user' %}{{ raise_exception('Only user and assistant, no system!') }}{% endif %}",
        "{% set messages = messages | rejectattr('role', 'eq', 'system') | list %}",
    ],
)
def test_a_template_without_a_system_turn_gets_the_persona_in_the_question(refusal, tmp_path):
    tiny.talker(tmp_path / "m", template=refusal + tiny.TURNS)
    chat = load_model(str(tmp_path / "m")).backend.chat
    assert chat.render(Prompt("Hm?", "You are Ada.")).startswith("<s>user: You are Ada.\n\nHm?</s>")


def test_a_model_that_names_a_channel_is_scored_in_its_final_one(tmp_path):
    tiny.talker(tmp_path / "m")
    tokenizer = tiny.tokenizer(tiny.TURNS.rstrip())
    tokenizer.add_tokens(["<|channel|>", "<|message|>"], special_tokens=True)
    tokenizer.save_pretrained(tmp_path / "m")
    chat = load_model(str(tmp_path / "m")).backend.chat
    assert chat.tokenizer.decode(chat.tokens(Prompt("Hm?"), "yes")).endswith("assistant<|channel|>final<|message|>yes")
