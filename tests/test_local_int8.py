"""The 8-bit form: its kernels, its kept weights and when it is chosen."""

import pytest
import torch
from safetensors.torch import load_file, save_file

from helpers import load_model
from helpers.models import Journal
from helpers.models.local import int8, kernels, rounding
from helpers.models.local.weights import has_int8, pick_form
from tests import tiny

pytestmark = pytest.mark.skipif(not has_int8(), reason="runs on the CPU, and this machine has a GPU")
QUESTIONS = [f"Is street {n} safe?" for n in range(8)]


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.setenv("FLANEUR_FORM", "int8")
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return tmp_path / "assets"


def ask(folder):
    return load_model(str(folder), journal=Journal("fresh")).chances(QUESTIONS)


@pytest.mark.parametrize("kernel", [kernels.Fbgemm, kernels.OneDnn, kernels.Portable])
def test_each_kernel_keeps_the_small_channels_beside_huge_ones(kernel, monkeypatch):
    if kernel is not kernels.Portable and kernels.best_kernel() is kernels.Portable:
        pytest.skip("needs an x86 processor")
    monkeypatch.setattr(int8, "best_kernel", lambda: kernel)
    torch.manual_seed(0)
    weight, bias, x = torch.randn(100, 512), torch.randn(100), torch.randn(60, 512)
    x[:, [3, 200]] *= 100
    weight[:, [3, 200]] /= 100
    x[-1] = 0
    layer = int8.Int8(int8.round_weights(weight, x[:30]), bias)
    exact = x[30:] @ weight.T + bias
    assert (layer(x[30:]) - exact).norm() / exact.norm() < 0.04
    assert torch.allclose(layer(x[-1:])[0], bias)


def test_a_second_load_rounds_only_what_was_damaged(kept, tmp_path, monkeypatch):
    tiny.talker(tmp_path / "m")
    first, rounded = ask(tmp_path / "m"), []
    monkeypatch.setattr(rounding, "round_weights", lambda *args: rounded.append(1) or int8.round_weights(*args))
    assert ask(tmp_path / "m") == first and not rounded
    file = next(kept.rglob("*up_proj*"))
    file.write_bytes(file.read_bytes()[:500])
    assert ask(tmp_path / "m") == first and len(rounded) == 1


def test_weights_that_were_laid_out_for_another_processor_are_rounded_anew(kept, tmp_path):
    if kernels.best_kernel() is not kernels.OneDnn:
        pytest.skip("only oneDNN's weights are kept as they are laid out")
    tiny.talker(tmp_path / "m")
    first = ask(tmp_path / "m")
    for file in kept.rglob("*_proj*"):
        weights = {name: tensor.clone() for name, tensor in load_file(file).items()}
        save_file(weights | {"bytes": weights["bytes"].roll(4)}, file)
    assert ask(tmp_path / "m") == first


def test_new_weights_in_the_same_folder_are_rounded_anew(kept, tmp_path, monkeypatch):
    tiny.talker(tmp_path / "m", initializer_range=0.1)
    old = ask(tmp_path / "m")
    tiny.talker(tmp_path / "m", initializer_range=0.1, change=lambda network: network.lm_head.weight.neg_())
    new = ask(tmp_path / "m")
    monkeypatch.setenv("FLANEUR_FORM", "float32")
    assert new == pytest.approx(ask(tmp_path / "m"), abs=0.03) and new != pytest.approx(old, abs=0.03)


def test_it_runs_where_nothing_can_be_kept_and_where_a_layer_has_an_odd_size(kept, tmp_path):
    kept.write_text("a file, where the folder would be")
    tiny.talker(tmp_path / "m", intermediate_size=100)
    assert load_model(str(tmp_path / "m")).rate("q").method == "logits, int8"


def test_a_large_language_model_takes_it_by_itself_and_one_that_cannot_be_rounded_never_does(monkeypatch):
    assert [pick_form(3.1e9, free) for free in (6e9, 60e9)] == ["int8", "int8"]
    assert pick_form(3.1e9, 60e9, roundable=False) == "float32"
    monkeypatch.setenv("FLANEUR_FORM", "int8")
    assert (pick_form(5e8, 60e9), pick_form(5e8, 60e9, roundable=False)) == ("int8", "float32")
