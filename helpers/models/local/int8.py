"""Linear layers that multiply 8-bit weights by 8-bit inputs, on the processor's integer kernel.

A few of a language model's channels are hundreds of times larger than the rest, and plain rounding loses the
rest. So each channel is first scaled by its size on a sample text, and each block of channels is then rotated,
which spreads what stands out over the block. The weights undo both, so only the rounding changes the product.
"""

import warnings
from collections.abc import Callable
from functools import cache

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

from helpers.chance import dice

BLOCK = 64  # channels that are rotated together
LARGEST = 127
# A processor with only AVX2 adds pairs of products in 16 bits. Weights of at most this typical size seldom overflow it.
TYPICAL = 27
MIDDLE = 128  # the kernels take unsigned inputs, in which this stands for zero

Kernel = Callable[[Tensor], Tensor]


def fbgemm_kernel(weight: Tensor, scales: Tensor) -> Kernel:
    """FBGEMM's product, which is the quickest on a few rows where the processor has no AMX."""
    torch.backends.quantized.engine = "fbgemm"
    with warnings.catch_warnings(action="ignore"):
        zeros = torch.zeros(len(scales), dtype=torch.long)
        rounded = torch._make_per_channel_quantized_tensor(weight, scales.double(), zeros, 0)
        packed = torch.ops.quantized.linear_prepack(rounded, None)
    multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32
    return lambda x: multiply(x, 1.0, MIDDLE, packed)


def onednn_kernel(weight: Tensor, scales: Tensor) -> Kernel:
    """oneDNN's product. It is slow with a zero point, so a bias takes MIDDLE off again."""
    packed = torch.ops.onednn.qlinear_prepack(weight, None)
    zeros = torch.zeros(len(scales), dtype=torch.long)
    bias = -MIDDLE * weight.sum(1, dtype=torch.int32) * scales

    def multiply(x: Tensor) -> Tensor:
        unsigned = (x + (MIDDLE + 0.5)).to(torch.uint8)
        return torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, 0, packed, scales, zeros, bias, 1.0, 0, torch.float32, "none", [], ""
        )

    return multiply


def portable_kernel(weight: Tensor, scales: Tensor) -> Kernel:
    """torch's own product of 8-bit weights and wide inputs, which runs on any processor and is tuned for Arm."""
    weight = weight.clone()
    return lambda x: torch.ops.aten._weight_int8pack_mm(x, weight, scales)


@cache
def best_kernel() -> Callable[[Tensor, Tensor], Kernel]:
    """The product that suits this processor."""
    if "AVX" not in torch.backends.cpu.get_cpu_capability():
        return portable_kernel
    if "fbgemm" in torch.backends.quantized.supported_engines and not torch.cpu._is_amx_tile_supported():
        return fbgemm_kernel
    return onednn_kernel if torch.backends.mkldnn.is_available() else portable_kernel


@cache
def rotation() -> Tensor:
    """A Hadamard matrix with random signs: it keeps lengths, and takes equally from every channel."""
    signs = torch.tensor(dice("rotation").choices([-1.0, 1.0], k=BLOCK))
    return torch.tensor(hadamard(BLOCK), dtype=torch.float32) * signs / BLOCK**0.5


def rotate(x: Tensor) -> Tensor:
    """Rotate each block of channels."""
    blocks = x.reshape(-1, BLOCK)
    if best_kernel() is not portable_kernel and torch.backends.mkldnn.is_available():
        return torch.ops.mkldnn._linear_pointwise(blocks, rotation(), None, "none", [], "").view(x.shape)
    return nn.functional.linear(blocks, rotation()).view(x.shape)


def steps(x: Tensor) -> Tensor:
    """For each row, the step of the finest 8-bit grid that holds it."""
    return torch.maximum(x.amax(-1, keepdim=True), x.amin(-1, keepdim=True).neg_()).clamp_(min=1e-20).div_(LARGEST)


def round_weights(weight: Tensor, inputs: Tensor) -> dict[str, Tensor]:
    """A layer's weights in 8 bits, given a sample of its inputs."""
    sizes = nn.functional.normalize(inputs.flatten(0, -2), dim=1).square().mean(0).sqrt()
    balance = (sizes + sizes.mean() / 4 + 1e-12).rsqrt()
    rounded, scales = [], []
    for rows in weight.split(256):
        rotated = rotate(rows.float() / balance)
        step = torch.maximum(steps(rotated), rotated.square().mean(1, keepdim=True).sqrt() / TYPICAL)
        rounded.append(rotated.div_(step).round_().to(torch.int8))
        scales.append(step[:, 0])
    return {"weight": torch.cat(rounded), "scales": torch.cat(scales), "balance": balance}


class Int8(nn.Module):
    """A linear layer, from what `round_weights` gives."""

    def __init__(self, rounded: dict[str, Tensor], bias: Tensor | None = None) -> None:
        super().__init__()
        self.multiply = best_kernel()(rounded["weight"], rounded["scales"].clone())
        self.balance = rounded["balance"].clone()
        self.offset = None if bias is None else bias.detach().float()
        self.weight = torch.empty(0)  # some networks ask their layers' weights for the type of input

    def forward(self, x: Tensor) -> Tensor:
        rotated = rotate(x.reshape(-1, x.shape[-1]) * self.balance)
        step = steps(rotated)
        y = self.multiply(rotated.div_(step)).mul_(step).view(*x.shape[:-1], -1)
        return y if self.offset is None else y.add_(self.offset)
