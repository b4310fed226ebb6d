"""Linear layers that multiply 8-bit weights by 8-bit inputs, on the processor's integer kernel.

A few of a language model's channels are hundreds of times larger than the rest, and plain rounding loses the
rest. So each channel is first scaled by its size on a sample text, and each block of channels is then rotated,
which spreads what stands out over the block. The weights undo both, so only the rounding changes the product.
"""

from functools import cache
from typing import Any, ClassVar

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

from helpers.chance import dice
from helpers.models.local.kernels import Portable, Weights, best_kernel, steps

BLOCK = 64  # channels that are rotated together
# A processor with only AVX2 adds pairs of products in 16 bits. Weights of at most this typical size seldom overflow it.
TYPICAL = 27


@cache
def rotation() -> Tensor:
    """A Hadamard matrix with random signs: it keeps lengths, and takes equally from every channel."""
    signs = torch.tensor(dice("rotation").choices([-1.0, 1.0], k=BLOCK))
    return torch.tensor(hadamard(BLOCK), dtype=torch.float32) * signs / BLOCK**0.5


def rotate(x: Tensor) -> Tensor:
    """Rotate each block of channels."""
    blocks = x.reshape(-1, BLOCK)
    if best_kernel() is not Portable and torch.backends.mkldnn.is_available():
        return torch.ops.mkldnn._linear_pointwise(blocks, rotation(), None, "none", [], "").view(x.shape)
    return nn.functional.linear(blocks, rotation()).view(x.shape)


def round_weights(weight: Tensor, inputs: Tensor) -> Weights:
    """A layer's weights in 8 bits, given a sample of its inputs."""
    sizes = nn.functional.normalize(inputs.flatten(0, -2), dim=1).square().mean(0).sqrt()
    balance = (sizes + sizes.mean() / 4 + 1e-12).rsqrt()
    rounded, scales = [], []
    for rows in weight.split(256):
        rotated = rotate(rows.float() / balance)
        step = torch.maximum(steps(rotated), rotated.square().mean(1, keepdim=True).sqrt() / TYPICAL)
        rounded.append(rotated.div_(step).round_().to(torch.int8))
        scales.append(step[:, 0])
    return best_kernel().pack(torch.cat(rounded), torch.cat(scales)) | {"balance": balance}


class Int8(nn.Module):
    """A linear layer, from what `round_weights` gives."""

    # The last input, its balance and its rounded form: queries, keys and values are all made from one input.
    last: ClassVar[tuple[Any, Any, Any]] = (None, None, None)

    def __init__(self, rounded: Weights, bias: Tensor | None = None) -> None:
        super().__init__()
        self.kernel = best_kernel()(rounded)
        self.balance = rounded["balance"].clone()
        self.offset = None if bias is None else bias.detach().float()
        self.weight = torch.empty(0)  # some networks ask their layers' weights for the type of input

    def forward(self, x: Tensor) -> Tensor:
        seen, balance, rounded = Int8.last
        if seen is not x or not torch.equal(balance, self.balance):
            rounded = self.kernel.round(rotate(x.reshape(-1, x.shape[-1]) * self.balance))
            Int8.last = x, self.balance, rounded
        y = self.kernel(rounded).view(*x.shape[:-1], -1)
        return y if self.offset is None else y.add_(self.offset)
