"""Tiny random networks of many architectures, against their own forward pass."""

import shutil

import pytest
import torch

from helpers import load_model
from helpers.errors import ModelError
from helpers.models import Journal, Picture, Prompt
from helpers.models.local import attention
from helpers.models.local.engine import PlainEngine, TreeEngine
from tests import tiny
from tests.conftest import noise


def chance_of_yes(row, tokenizer):
    """With a token for each byte, yes and no part at their first letter."""
    yes, no = (row.softmax(0)[tokenizer.convert_tokens_to_ids(list(letters))].sum() for letters in ("yY", "nN"))
    return float(yes / (yes + no))


@pytest.mark.parametrize(
    ("kind", "settings", "fast"),
    [
        ("smollm3", {"no_rope_layer_interval": 2}, True),
        ("qwen3", {}, True),
        ("gpt2", {}, True),
        ("mistral", {"sliding_window": 8}, False),
        ("gemma2", {"layer_types": ["full_attention"] * 2}, False),
        ("lfm2", {"layer_types": ["conv", "full_attention"]}, False),
        ("falcon_mamba", {}, False),
        ("bloom", {}, False),
    ],
)
def test_a_language_model_answers_as_its_own_forward_pass_does(kind, settings, fast, tmp_path, capsys):
    network = tiny.talker(tmp_path / "m", kind, **settings)
    model, tokenizer = load_model(str(tmp_path / "m")), tiny.tokenizer()
    questions = ["Is the lane safe?", "Is the lane lively?"]
    for question, chance in zip(questions, model.chances(questions), strict=True):
        ids = tokenizer.encode(f"<s>user: {question} Answer yes or no.</s><s>assistant\n", return_tensors="pt")
        assert chance == pytest.approx(chance_of_yes(network(ids).logits[0, -1], tokenizer), abs=1e-4)
    assert isinstance(model.backend.chat.engine, TreeEngine if fast else PlainEngine)
    assert ("plain forward pass" in capsys.readouterr().err) != fast


@pytest.mark.parametrize("kind", ["qwen2_5_vl", "qwen3_vl", "qwen3_5", "gemma3"])
def test_an_eye_answers_as_its_own_forward_pass_does_with_thinking_off(kind, tmp_path):
    network, processor = tiny.seer(tmp_path / "m", kind)
    eye, pictures = (
        load_model(str(tmp_path / "m")),
        [noise((112, 84), 1), noise((56, 140), 2).convert("1").convert("RGB")],
    )
    chances = eye.chances([Prompt("Safe?", picture=Picture.of(picture)) for picture in pictures])
    for picture, chance in zip(pictures, chances, strict=True):
        content = [{"type": "image"}, {"type": "text", "text": "Safe? Answer yes or no."}]
        text = processor.apply_chat_template([{"role": "user", "content": content}], enable_thinking=False)
        row = network(**processor(text=text, images=[picture], return_tensors="pt")).logits[0, -1]
        assert chance == pytest.approx(chance_of_yes(row, processor.tokenizer), abs=1e-4)
    assert chances[0] != pytest.approx(chances[1], abs=1e-3)


def test_an_engine_that_is_quietly_wrong_is_not_used(tmp_path, monkeypatch, capsys):
    tiny.talker(tmp_path / "m")
    right = load_model(str(tmp_path / "m")).chances(["Is it safe?"])
    attend = attention.Store.attend
    monkeypatch.setattr(attention.Store, "attend", lambda *args: attend(*args) * 1.05)
    assert load_model(str(tmp_path / "m"), journal=Journal("fresh")).chances(["Is it safe?"]) == pytest.approx(
        right, abs=1e-4
    )
    assert "the answers differ" in capsys.readouterr().err


def test_an_eye_whose_inputs_cannot_be_rebuilt_is_refused(tmp_path, monkeypatch):
    from helpers.models.local.seeing import SeeingChat

    tiny.seer(tmp_path / "m", "gemma3")
    inputs = SeeingChat.inputs
    monkeypatch.setattr(SeeingChat, "inputs", lambda *args: {"input_ids": inputs(*args)["input_ids"]})
    with pytest.raises(ModelError, match="cannot reproduce the forward pass"):
        load_model(str(tmp_path / "m")).chances(["Is it safe?"])


def test_a_folder_replays_from_elsewhere(tmp_path):
    tiny.talker(tmp_path / "m")
    rating = load_model(str(tmp_path / "m")).rate("q")
    shutil.move(tmp_path / "m", tmp_path / "elsewhere" / "m")
    assert load_model(str(tmp_path / "elsewhere" / "m"), journal=Journal("replay")).rate("q") == rating


def test_a_thought_that_the_template_opens_is_closed_before_the_reply(tmp_path):
    tiny.talker(tmp_path / "m", template=tiny.TURNS + "<think>\n\n")
    chat = load_model(str(tmp_path / "m")).backend.chat
    assert chat.tokenizer.decode(chat.tokens(Prompt("Hm?"), "yes")).endswith("<think>\n\n</think>\n\nyes")


def test_a_thought_that_the_model_opens_is_closed_before_the_reply(tmp_path):
    def always_think(network):
        network.model.embed_tokens.weight[:, 0] = 1000
        network.lm_head.weight[tiny.tokenizer().convert_tokens_to_ids("<think>"), 0] = 10

    tiny.talker(tmp_path / "m", change=always_think)
    assert load_model(str(tmp_path / "m")).backend.chat.render(Prompt("Hm?")).endswith("<think>\n\n</think>\n\n")


def test_a_template_never_reads_the_clock(tmp_path):
    dated = '{% if strftime_now is defined %}{{ strftime_now("%d %b %Y") }}{% endif %}'
    tiny.talker(tmp_path / "m", template=dated + tiny.TURNS)
    assert load_model(str(tmp_path / "m")).backend.chat.render(Prompt("Hm?")).startswith("01 Jul 2025<s>user")


def test_a_templates_header_is_left_out_and_a_persona_cannot_switch_thinking_on(tmp_path):
    switches = (
        "{% set said = messages[0].content %}{% if '/system_override' not in said %}HEADER{% endif %}"
        "{% if '/think' in said %}THINKING{% endif %}"
        "{{ said.replace('/system_override', '') }}|{{ messages[1].content }}"
    )
    tiny.talker(tmp_path / "m", template=switches)
    chat = load_model(str(tmp_path / "m")).backend.chat
    assert chat.render(Prompt("Hm?", "You act/think fast.")) == "You act/ think fast.|Hm?"
    assert chat.render(Prompt("Hm?")) == "|Hm?"


def test_a_full_store_drops_the_branch_unused_for_longest_and_stays_right(tmp_path):
    network = tiny.talker(tmp_path / "m")
    engine = TreeEngine(network, 70)
    ana, ben, cleo = (tuple(range(first, first + 30)) for first in (10, 50, 90))
    for tokens in (ana, ben, ana, cleo):
        engine([tokens])
    before = engine.tokens_read
    engine([(*ana, 7), (*cleo, 7)])
    assert engine.tokens_read - before == 2

    numbers = torch.Generator().manual_seed(0)
    for _ in range(25):
        cuts = torch.randint(1, 30, (4,), generator=numbers).tolist()
        batch = [
            a[:cut] + b[: 30 - cut]
            for cut, (a, b) in zip(cuts, [(ana, ben), (ana, cleo), (ben, ana), (cleo, ben)], strict=True)
        ]
        own = torch.stack([network(torch.tensor([tokens])).logits[0, -1].log_softmax(0) for tokens in batch])
        assert torch.allclose(engine(batch), own, atol=1e-3)


def test_long_separate_prompts_are_attended_to_apart_and_stay_right(tmp_path):
    network = tiny.talker(tmp_path / "m")
    engine = TreeEngine(network, 2000)
    batch = [(1, *torch.randint(8, 260, (500,), generator=torch.Generator().manual_seed(n)).tolist()) for n in range(3)]
    engine([tokens[:-1] for tokens in batch])
    own = torch.stack([network(torch.tensor([tokens])).logits[0, -1].log_softmax(0) for tokens in batch])
    assert torch.allclose(engine(batch), own, atol=1e-3) and engine.store.groups[0].slots.shape == (3, 501)


def test_schemas_filled_together_come_out_as_they_do_alone(tmp_path):
    from typing import Literal

    from pydantic import BaseModel, Field

    class Errand(BaseModel):
        place: Literal["shop", "park", "bank"]
        hours: list[Literal[1, 2, 3]] = Field(max_length=4)
        urgent: bool

    tiny.talker(tmp_path / "m")
    prompts = [f"Plan errand {n}." for n in range(6)]
    model = load_model(str(tmp_path / "m"), journal=Journal("fresh"))
    together = model.write(prompts, schema=Errand, temperature=1)
    alone = load_model(str(tmp_path / "m"), journal=Journal("fresh"))
    assert together == [alone.write(prompt, schema=Errand, temperature=1) for prompt in prompts]
    assert len(set(map(str, together))) > 1
