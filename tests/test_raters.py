"""Agents as raters: the four ways, and their accounts."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from helpers import Persona, from_notebook, start
from helpers.errors import InputError
from helpers.mind import NOBODY
from helpers.models import Model, Picture, load_sensor
from helpers.models.embeddings import pack
from helpers.streets import FEATURES, make_scales, remembering, to_explain
from tests.scripted import Forgetful, Script, scripted, sensor

rating = from_notebook("05")
explain, rate_blended, rate_by_encoder = rating.explain, rating.rate_blended, rating.rate_by_encoder
rate_descriptions, rate_pictures = rating.rate_descriptions, rating.rate_pictures
CAST = [Persona("Edith", 79, group="older"), Persona("Noor", 14, group="younger"), NOBODY]
PICTURES = {name: Picture(name, lambda: Image.new("RGB", (8, 8))) for name in ("lit", "dark", "dim")}
LIGHT = {"lit": 0.9, "dark": 0.1, "dim": 0.5}
SAFETY = make_scales(["safety"])
NIGHT = make_scales([], {"night": ["Would you walk here at {night}?", "never", "gladly"]})


def eye(call):
    """It likes light, and Edith is half as willing."""
    high = LIGHT[call.prompt.picture.checksum] / (2 if "Edith" in call.prompt.system else 1)
    return {"yes": high, "gladly": high, "no": 1 - high, "never": 1 - high}


def scripted_eye():
    return Model("eye", lambda: Script(eye, 0), Forgetful())


def encoder(call):
    if call.prompt.picture:
        return pack([(LIGHT[call.prompt.picture.checksum] - 0.5) / 40, 1])
    return pack([-1 if any(word in call.prompt.text for word in ("unsafe", "dangerous", "threatening")) else 1, 0])


@pytest.fixture
def study():
    return start("rating", model="blind")


def figures(table, column="expected"):
    return table.pivot(index="agent", columns="scene", values=column)


def test_a_persona_moves_the_eyes_part_of_a_blend_and_not_the_others(study):
    raters = study.agents(CAST, eye=scripted_eye())
    table = rate_blended(raters, PICTURES, SAFETY, sensor(encoder))
    assert figures(table, "by_eye").loc[["Edith", "Noor"], "lit"].tolist() == [1 + 9 * 0.45, 1 + 9 * 0.9]
    assert figures(table, "by_encoder").nunique().eq(1).all()
    assert figures(table, "by_encoder").iloc[0].is_monotonic_increasing  # dark, dim, lit
    parts = table[["by_eye", "by_encoder", "by_features"]]
    assert table["expected"].between(parts.min(axis=1) - 1e-3, parts.max(axis=1) + 1e-3).all()
    assert (figures(table).loc["Edith"] < figures(table).loc["Noor"]).all()
    assert (table["rating"] - table["expected"]).abs().max() < 1
    assert set(table["group"].dropna()) == {"older", "younger"}


def test_a_photos_rating_does_not_depend_on_the_other_photos(study):
    raters = study.agents(CAST, eye=scripted_eye())
    alone = rate_blended(raters, {"dim": PICTURES["dim"]}, SAFETY, sensor(encoder))
    assert figures(alone)["dim"].equals(figures(rate_blended(raters, PICTURES, SAFETY, sensor(encoder)))["dim"])


def test_a_typed_question_and_its_ends_are_what_is_asked(study):
    model, seeing = scripted(lambda call: {"8": 1, "6": 1}), scripted_eye()
    rater = study.agent(CAST[1], model, eye=seeing)
    assert rate_descriptions([rater], {"lane": "A lane."}, NIGHT)["expected"].tolist() == [7]
    assert model.backend.calls[0].prompt.text.endswith("A lane.\nWould you walk here at {night}? (1 never, 10 gladly):")
    assert rate_pictures([rater], PICTURES, NIGHT)["expected"].tolist() == [9.1, 1.9, 5.5]
    assert {call.prompt.text for call in seeing.backend.calls} == {"Would you walk here at {night}?"}


def test_the_model_says_which_features_count_and_the_encoder_finds_them(study):
    def lamps(call):
        if call.prompt.picture:
            return pack([(LIGHT[call.prompt.picture.checksum] - 0.5) / 40, 1, 0])
        return pack(["street lamps" in call.prompt.text, 0, "street lamps" not in call.prompt.text])

    def by_features(mark):
        model = scripted(lambda call: {mark if call.prompt.text.endswith("street lamps:") else "5": 1})
        table = rate_blended([replace(study.agent(eye=scripted_eye()), model=model)], PICTURES, SAFETY, sensor(lamps))
        assert len(model.backend.calls) == len(FEATURES)
        return table.set_index("scene")["by_features"]

    assert by_features("9").idxmax() == by_features("1").idxmin() == "lit" and set(by_features("5")) == {5.5}


def test_a_rater_has_its_most_important_memories_and_its_persona_on_the_page(study):
    model = scripted()
    rater = study.agent(Persona("Edith", 79, backstory="She hums {memories}."), model)
    for number in range(10):
        rater.observe(f"Sight {number}.", importance=10 - number)
    for wording in (0, 1):
        rate_descriptions([rater], {"lane": "A lane."}, SAFETY, wording)
    first, second = (call.prompt.text for call in model.backend.calls)
    assert "She hums {memories}." in first and "Sight 7." in first and "Sight 8." not in first
    assert first.rpartition("\n")[0] == second.rpartition("\n")[0] and first != second


def test_an_opposite_turns_the_scale_round(study):
    table = rate_by_encoder([study.agent()], PICTURES, make_scales(["safe", "unsafe"]), sensor(encoder))
    assert table.groupby("scene")["expected"].sum().tolist() == pytest.approx([11] * 3, abs=1e-3)


def test_blind_raters_see_no_difference(study):
    assert set(rate_blended(study.agents(CAST), PICTURES, SAFETY, study.sensor("blind", "encode"))["expected"]) == {5.5}


@pytest.mark.parametrize(
    ("attributes", "questions"),
    [([], {}), ("safety", {}), (["a", "a"], {}), ([" "], {}), ([], {"a": "Why?"}), ([], {"a": ["Why?", "x", "x"]})],
)
def test_doubtful_scales_are_refused(attributes, questions):
    with pytest.raises(InputError):
        make_scales(attributes, questions)


def test_any_rater_explains_the_reported_figure_and_can_be_interviewed(study):
    model = scripted(lambda call: f"{call.prompt.system} | {call.prompt.text}")
    raters, words = study.agents(CAST, model, eye=scripted_eye()), {name: f"A {name} lane." for name in PICTURES}
    table = rate_pictures(raters, PICTURES, SAFETY).assign(rating=1)
    said = explain(table.query("scene == 'lit'"), raters, words, SAFETY, ["reason", "to_make_it_10"])
    assert all(part in said["reason"].iloc[1] for part in ("Noor", "A lit lane.", "rated it 9.1"))
    assert "make it a 10" in said["to_make_it_10"].iloc[2]
    answer = remembering(raters, table, words)["Noor"].interview("And the dark lane?", k=1)
    assert [m.text for m in answer.memories] == ["At dark I gave 1.9 for safety, out of 10. I saw: A dark lane."]
    assert not len(raters["Noor"].memory)


def test_reasons_reach_every_scene_before_any_gets_a_second(study):
    table = rate_pictures(study.agents(CAST, eye=scripted_eye()), PICTURES, SAFETY)
    assert sorted(to_explain(table, 3)["scene"]) == sorted(PICTURES)
    assert len(to_explain(table, 100)) == len(table) and to_explain(table, 0).empty


def test_a_small_random_encoder_gives_its_networks_own_vectors(tmp_path):
    import torch
    import transformers as hf
    from tokenizers import Tokenizer, models, pre_tokenizers

    size = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    text, vision = size | {"vocab_size": 4, "max_position_embeddings": 6}, size | {"image_size": 32, "patch_size": 16}
    network = hf.SiglipModel(hf.SiglipConfig(text_config=text, vision_config=vision)).eval()
    words = Tokenizer(models.WordLevel({"<pad>": 0, "<unk>": 1, "a": 2, "lane": 3}, "<unk>"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    pixels = hf.SiglipImageProcessor(size={"height": 32, "width": 32})
    for part in (network, pixels, hf.PreTrainedTokenizerFast(tokenizer_object=words, pad_token="<pad>")):
        part.save_pretrained(tmp_path / "encoder")
    image = Image.new("RGB", (40, 30), "teal")
    with torch.inference_mode():
        own = network(input_ids=torch.tensor([[2, 3, 0, 0, 0, 0]]), **pixels(images=image, return_tensors="pt"))
    vectors = load_sensor(str(tmp_path / "encoder"), "encode").encode([Picture.of(image), "A Lane"])
    assert np.allclose(vectors, torch.cat([own.image_embeds, own.text_embeds]), atol=2e-3)
