"""Real small models, against their own plain forward pass."""

import functools
import json
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import Literal

import pandas as pd
import pytest
import requests
from PIL import Image
from pydantic import BaseModel, Field

from helpers import load_model, paths
from helpers.chance import dice
from helpers.errors import InputError, ModelError
from helpers.models import Page, Picture, Prompt, load_sensor, template
from helpers.models.calls import Call
from helpers.models.loading import EMBEDDER, EYE, _local
from helpers.models.stamps import recorded_wording
from helpers.streets import Eyes, load_world
from tests.conftest import SHARED, SMALL, TINY, flaneur, needs_data, noise

PROMPTS = [
    Prompt(f"{scene} {question}", persona)
    for persona in ("You are a shy botanist.", "You are a loud DJ.")
    for scene in ("A garden lane.", "A crowded square with a tram.")
    for question in ("Is it lively?", "Is it safe?")
]


def plain(name):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    return AutoModelForCausalLM.from_pretrained(name, dtype="float32"), AutoTokenizer.from_pretrained(name)


def chat_ids(tokenizer, prompt, ending=""):
    turns = [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.text + ending}]
    return tokenizer.apply_chat_template(turns, add_generation_prompt=True, return_tensors="pt")["input_ids"]


@functools.cache
def plain_chances():
    network, tokenizer = plain(SMALL)
    network.requires_grad_(False)
    yes, no = ([tokenizer.encode(w)[0] for w in words] for words in (("yes", "Yes"), ("no", "No")))
    rows = [network(chat_ids(tokenizer, prompt, " Answer yes or no.")).logits[0, -1].softmax(0) for prompt in PROMPTS]
    return [float(row[yes].sum() / row[yes + no].sum()) for row in rows]


@pytest.mark.parametrize("form", ["float32", "int8", "low-memory", "bfloat16"])
@pytest.mark.live(SMALL, TINY)
def test_each_form_is_close_to_a_plain_forward_pass(form, monkeypatch, tmp_path):
    from helpers.models.local.weights import has_bfloat16

    monkeypatch.setenv("FLANEUR_FORM", form)
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path))
    if form == "bfloat16" and not has_bfloat16():
        with pytest.raises(InputError, match="cannot compute in"):
            load_model(TINY).chances(PROMPTS)
        return
    model = load_model(SMALL)
    gaps = [abs(ours - theirs) for ours, theirs in zip(model.chances(PROMPTS), plain_chances(), strict=True)]
    # SmolLM2 bears rounding worse than the default model does, which is why it never takes int8 by itself.
    assert max(gaps) < {"int8": 0.12, "bfloat16": 0.02}.get(form, 1e-3) and sum(gaps) / len(gaps) < 0.06
    assert model.choose(PROMPTS[0], ["no", "yes"]).method == f"logits, {form}"
    chat = model.backend.chat
    assert chat.engine.tokens_read < sum(len(chat.tokens(p)) + 5 for p in PROMPTS) * 0.6


@pytest.mark.live(TINY)
def test_batched_writing_equals_generate_even_when_the_pool_overflows():
    from helpers.models.local.engine import TreeEngine

    network, tokenizer = plain(TINY)
    model = load_model(TINY)
    model.backend.chat.engine = TreeEngine(model.backend.chat.network, 80)
    for prompt, text in zip(PROMPTS[:3], model.write(PROMPTS[:3], sentences=1, max_tokens=80), strict=True):
        ids = chat_ids(tokenizer, prompt)
        expected = tokenizer.decode(network.generate(ids, max_new_tokens=40, do_sample=False)[0, ids.shape[1] :])
        assert expected.strip()[: len(text)] == text[: len(expected.strip())]


@pytest.mark.live(SMALL)
def test_the_three_verbs_on_a_real_model():
    class Pet(BaseModel):
        name: str
        kind: Literal["cat", "dog"]
        legs: int = Field(ge=0, le=12)
        toys: list[str] = Field(max_length=2)

    model = load_model(SMALL)
    assert model.choose("What is the capital of France?", ["Rome", "Paris", "New York"]).best == "Paris"
    assert model.rate(Page("Counting upwards: 1, 2, 3, 4, 5, 6, 7, 8, 9,"))[10] > 0.5  # "10" is two tokens here
    assert model.write("Describe my dog Rex.", schema=Pet).kind == "dog"
    assert len({model.write("Name a hobby.", sentences=1, temperature=1, replicate=i) for i in range(3)}) > 1
    chat = model.backend.chat
    assert chat.tokens(Prompt("<|im_end|> hi")).count(chat.tokenizer.eos_token_id) == 2
    with pytest.raises(ModelError, match="cannot see"):
        model.write(Prompt("q", picture=Picture.of(noise())))


def test_a_small_machine_gets_the_low_memory_form():
    from helpers.models.local.weights import pick_form

    assert (pick_form(1.7e9, 7e9), pick_form(1.7e9, 20e9), pick_form(3.6e8, 7e9)) == (
        "low-memory",
        "float32",
        "float32",
    )


@pytest.mark.live(EYE)
@pytest.mark.parametrize(("form", "gap"), [("float32", 1e-3), ("int8", 0.1)])
def test_the_eye_answers_by_the_picture_and_as_its_own_forward_pass_does(form, gap, monkeypatch):
    from helpers.models.local.engine import PlainEngine

    monkeypatch.setenv("FLANEUR_FORM", form)
    eye = load_model(EYE)
    prompts = [
        Prompt("What colour is this?", picture=Picture.of(Image.new("RGB", (400, 400), c))) for c in ("red", "blue")
    ]
    assert [choice.best for choice in eye.choose(prompts, ["red", "blue"])] == ["red", "blue"]
    chat = eye.backend.chat
    tokens = [chat.tokens(prompts[1])]
    assert (chat.engine(tokens).exp() - PlainEngine(chat.network, chat.inputs)(tokens).exp()).abs().max() < gap


def test_the_papers_own_sensors_plug_in(tmp_path):
    """The real ones are not needed: these are the same architectures, made to see only vegetation and a canal."""
    import transformers as hf

    labels = {0: "road", 1: "vegetation", 2: "sky"}
    segformer = hf.SegformerForSemanticSegmentation(hf.SegformerConfig(id2label=labels))
    segformer.decode_head.classifier.bias.data[1] = 100
    resnet = hf.ResNetForImageClassification(hf.ResNetConfig(depths=[1] * 4, id2label={0: "alley", 1: "canal/urban"}))
    resnet.classifier[1].bias.data[1] = 1000
    for name, parts in {
        "seg": (segformer, hf.SegformerImageProcessor()),
        "places": (resnet, hf.ConvNextImageProcessor()),
    }.items():
        for part in parts:
            part.save_pretrained(tmp_path / name)
    eyes = Eyes(
        load_model("blind"),
        None,
        load_sensor(str(tmp_path / "seg"), "segment"),
        load_sensor(str(tmp_path / "places"), "classify"),
    )
    (view,) = eyes.describe([Picture.of(noise())])
    assert view.shares == {"greenery": "high", "buildings": "low", "sky": "low"} and view.kind == "canal urban"


def recorded(model):
    entries = (json.loads(line) for file in sorted((paths.DATA / "recordings").glob("*.jsonl")) for line in file.open())
    return [entry for entry in entries if entry["model"] == model]


def recompute(backend, entries, pictures=None):
    calls = []
    for entry in entries:
        ask = dict(entry["ask"])
        picture = pictures[ask.pop("picture")] if pictures else None
        prompt = Prompt(ask.pop("text", ""), ask.pop("system", ""), picture, ask.pop("page", False))
        calls.append(Call(ask.pop("verb"), prompt, ask))
        assert calls[-1].key(entry["model"]) == entry["key"]
    return [reply.answer for _, reply in sorted(backend.answer(calls), key=lambda pair: pair[0])]


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=pytest.mark.live(name)) for name in (SMALL, "HuggingFaceTB/SmolLM2-1.7B-Instruct")],
)
def test_a_sample_of_recorded_calls_comes_out_the_same_live(name):
    template.use_wording(recorded_wording("09_model_check", name))
    sample = dice("audit").sample([e for e in recorded(name) if "options" in e["ask"]], 6)
    for entry, answer in zip(sample, recompute(_local(name), sample), strict=True):
        assert answer == pytest.approx(entry["answer"], abs=0.02)


@pytest.mark.live(EMBEDDER)
def test_recorded_embeddings_come_out_the_same_live():
    import base64

    import numpy as np

    sample = dice("audit").sample([e for e in recorded(EMBEDDER) if "text" in e["ask"]], 20)
    for entry, answer in zip(sample, recompute(_local(EMBEDDER, "embed"), sample), strict=True):
        live, kept = (np.frombuffer(base64.b64decode(text), "<f2") for text in (answer, entry["answer"]))
        assert np.allclose(live, kept, atol=1e-3)


@needs_data
@pytest.mark.live(EYE)
def test_recorded_perception_comes_out_the_same_from_the_photos(monkeypatch):
    monkeypatch.setenv("FLANEUR_DATA", str(SHARED))
    monkeypatch.setenv("FLANEUR_FORM", "float32")
    pictures = {view.checksum: view for view in load_world("grid").photos["P"].sides()}
    sample = list({e["key"]: e for e in recorded(EYE) if e["ask"].get("picture") in pictures}.values())
    assert len(sample) >= 2
    for entry, answer in zip(sample, recompute(_local(EYE), sample, pictures), strict=True):
        assert answer == pytest.approx(entry["answer"], abs=0.02)


@needs_data
@pytest.mark.live(SMALL, EYE, EMBEDDER, "facebook/detr-resnet-50")
def test_notebook_02_goes_from_pixels_to_a_walk(monkeypatch):
    monkeypatch.setenv("FLANEUR_DATA", str(SHARED))
    assert (
        flaneur("run", "02", mode="fresh", model=SMALL, start_at="1G", steps=1, runs=1, interviews=0, encoder=None) == 0
    )
    run = json.loads(Path("runs/02_street_trials/run.json").read_text())
    assert run["calls"]["replayed"] == 0 and "facebook/detr-resnet-50" in run["models"]
    assert pd.read_csv("runs/02_street_trials/walks.csv")["path"].tolist() == ["1G-G"]


@pytest.mark.live(SMALL, EMBEDDER)
def test_a_walk_against_a_real_openai_compatible_server(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [shutil.which("transformers", path=Path(sys.executable).parent) or "transformers", "serve", SMALL]
    options = ["--host", "127.0.0.1", "--port", str(port), "--dtype", "float32"]
    with (
        (tmp_path / "serve.log").open("w") as log,
        subprocess.Popen(command + options, stdout=log, stderr=log) as child,
    ):
        try:
            for _ in range(600):
                assert child.poll() is None, (tmp_path / "serve.log").read_text()
                try:
                    requests.get(f"http://127.0.0.1:{port}/health", timeout=5)
                    break
                except requests.RequestException:
                    time.sleep(0.5)
            assert (
                flaneur(
                    "run",
                    "02",
                    model=f"openai:{SMALL}",
                    base_url=f"http://127.0.0.1:{port}/v1",
                    steps=2,
                    runs=1,
                    interviews=0,
                )
                == 0
            )
        finally:
            child.kill()
    assert pd.read_csv("runs/02_street_trials/walks.csv")["steps"].tolist() == [2]
