"""Load a network in the form that suits the machine.

| form         | weights  | arithmetic | use |
|--------------|----------|------------|-----|
| `float32`    | float32  | float32    | the default for small models |
| `int8`       | 8-bit    | 8-bit matrix products | chosen by itself on a CPU for large models and the eye; fast |
| `low-memory` | 16-bit   | float32    | chosen by itself where float32 would not fit; the same answers |
| `bfloat16`   | bfloat16 | bfloat16 matrix products | on request; twice as fast where the processor has AVX512-BF16 |
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil
import torch
from torch import Tensor, nn

from helpers.errors import InputError
from helpers.models.local import rounding
from helpers.models.local.files import model_folder, pretrained

FORMS = ("float32", "int8", "low-memory", "bfloat16")
LARGE = 2e9  # weights from which a model takes the int8 form by itself


def pick_device() -> str:
    """A GPU if there is one. The int8 form runs on the CPU, and is the only one that fits a Mac with 8 GB."""
    if os.environ.get("FLANEUR_FORM") == "int8":
        return "cpu"
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() and psutil.virtual_memory().total > 12e9 else "cpu"


DEVICE = pick_device()
ONEDNN = DEVICE == "cpu" and torch.backends.mkldnn.is_available() and "AVX" in torch.backends.cpu.get_cpu_capability()


def product(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """A linear layer. oneDNN is up to three times faster than torch's default on AMD processors."""
    if ONEDNN:
        return torch.ops.mkldnn._linear_pointwise(x.contiguous(), weight, bias, "none", [], "")
    return nn.functional.linear(x, weight, bias)


class Packed(nn.Module):
    """A linear layer whose weights are laid out once for the matrix kernel."""

    def __init__(self, layer: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        weight = layer.weight.detach().to(DEVICE, dtype)
        self.weight = torch.ops.mkldnn._reorder_linear_weight(weight) if ONEDNN else weight
        self.offset = None if layer.bias is None else layer.bias.detach().to(DEVICE, torch.float32)

    def forward(self, x: Tensor) -> Tensor:
        y = product(x.to(self.weight.dtype), self.weight).float()
        return y if self.offset is None else y + self.offset


class Widened(nn.Module):
    """A linear layer that keeps 16-bit weights and widens a few rows at a time."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight = layer.weight.detach().to(DEVICE)
        self.offset = None if layer.bias is None else layer.bias.detach().to(DEVICE, torch.float32)

    def forward(self, x: Tensor) -> Tensor:
        y = torch.cat([product(x.float(), rows.float()) for rows in self.weight.split(1024)], -1)
        return y if self.offset is None else y + self.offset


def free_memory() -> int:
    """Bytes that a model may take, within a container's limit too."""
    if DEVICE == "cuda":
        return int(torch.cuda.mem_get_info()[0])
    limit = Path("/sys/fs/cgroup/memory.max")
    text = limit.read_text().strip() if limit.exists() else ""
    return int(min(psutil.virtual_memory().available, int(text) if text.isdigit() else float("inf")))


def has_bfloat16() -> bool:
    return not ONEDNN or bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())


def has_int8() -> bool:
    """Whether the int8 form runs here."""
    return DEVICE == "cpu"


def pick_form(parameters: int, free: int, roundable: bool = True, large: float = LARGE) -> str:
    """The form that FLANEUR_FORM names, or else the best for a model of this size with this much memory free."""
    form = os.environ.get("FLANEUR_FORM")
    if not form and parameters >= large and roundable and has_int8():
        return "int8"
    if not form or (form == "int8" and not roundable):
        return "float32" if 4 * parameters * 1.6 + 1e9 < free else "low-memory"
    if form == "int8" and not has_int8():
        raise InputError("FLANEUR_FORM is 'int8', which runs on the CPU. Set it before any model is loaded.")
    if form not in FORMS:
        raise InputError(f"FLANEUR_FORM is {form!r}. Use one of {', '.join(FORMS)}, or unset it.")
    if form == "bfloat16" and not has_bfloat16():
        raise InputError("FLANEUR_FORM is 'bfloat16', which this processor cannot compute in. Unset it.")
    return form


def load_network(
    loader: Any, name: str, sample: Callable[[Any], Any] | None = None, large: float = LARGE
) -> tuple[Any, str]:
    """A language or vision-language network, and the form that it took.

    `sample` runs the network on a typical input, by which the int8 form sets its scales. Without one, the
    network stays wide.
    """
    free = free_memory()
    network = pretrained(loader, name, dtype="auto").eval().requires_grad_(False)
    form = pick_form(network.num_parameters(), free, sample is not None, large)
    head = network.get_output_embeddings()
    kept = rounding.kept_folder(model_folder(name))
    linear = {path: layer for path, layer in network.named_modules() if type(layer) is nn.Linear}
    for path, layer in linear.items():
        if form == "int8" and rounding.can_round(layer):
            network.set_submodule(path, rounding.Unrounded(layer, kept / f"{path}.safetensors"))
        elif form == "low-memory":
            network.set_submodule(path, Widened(layer))
        else:
            # Logits, queries or keys in bfloat16 would move probabilities by more than 0.02, so they stay wide.
            wide = form != "bfloat16" or layer is head or path.endswith(("q_proj", "k_proj"))
            network.set_submodule(path, Packed(layer, torch.float32 if wide else torch.bfloat16))
    table = network.get_input_embeddings()
    narrow = table.weight.data
    table.weight.data = narrow[:0]
    network.to(DEVICE, torch.float32)
    table.weight.data = narrow.to(DEVICE)
    table.register_forward_hook(lambda _layer, _input, vectors: vectors.float())
    if form == "int8" and sample:
        rounding.round_network(network, lambda: sample(network), lambda path: Packed(linear[path], torch.float32))
    return network, form


def load_unchanged(loader: Any, name: str) -> Any:
    """The network in float32 with its own layers, for one that cannot work with ours."""
    return pretrained(loader, name, dtype=torch.float32).eval().requires_grad_(False).to(DEVICE)
