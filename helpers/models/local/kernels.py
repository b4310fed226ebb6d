"""The product of 8-bit weights with a row of inputs, for each kind of processor.

A kernel is made from what its `pack` gave, which can be kept in a file. It multiplies what its `round` gave.
"""

import ctypes
import warnings
from functools import cache
from typing import ClassVar
from weakref import WeakValueDictionary

import torch
from torch import Tensor

LARGEST = 127
MIDDLE = 128  # the x86 kernels take unsigned inputs, in which this stands for zero
Weights = dict[str, Tensor]
Rounded = tuple[Tensor, ...]


def steps(x: Tensor) -> Tensor:
    """For each row, the step of the finest 8-bit grid that holds it."""
    return torch.maximum(x.amax(-1, keepdim=True), x.amin(-1, keepdim=True).neg_()).clamp_(min=1e-20).div_(LARGEST)


class Portable:
    """torch's own product of 8-bit weights and wide inputs, which runs on any processor and is tuned for Arm."""

    def __init__(self, packed: Weights) -> None:
        self.weight, self.scales = packed["weight"].clone(), packed["scales"].clone()

    @staticmethod
    def pack(weight: Tensor, scales: Tensor) -> Weights:
        return {"weight": weight, "scales": scales}

    @staticmethod
    def round(x: Tensor) -> Rounded:
        return (x,)

    def __call__(self, rounded: Rounded) -> Tensor:
        return torch.ops.aten._weight_int8pack_mm(rounded[0], self.weight, self.scales)


class Fbgemm(Portable):
    """FBGEMM's product, which is the quickest where the processor has only AVX2."""

    def __init__(self, packed: Weights) -> None:
        torch.backends.quantized.engine = "fbgemm"
        with warnings.catch_warnings(action="ignore"):
            zeros = torch.zeros(len(packed["scales"]), dtype=torch.long)
            weight = torch._make_per_channel_quantized_tensor(packed["weight"], packed["scales"].double(), zeros, 0)
            self.weight = torch.ops.quantized.linear_prepack(weight, None)

    @staticmethod
    def round(x: Tensor) -> Rounded:
        step = steps(x)
        return x.div_(step), step

    def __call__(self, rounded: Rounded) -> Tensor:
        x, step = rounded
        return torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(x, 1.0, MIDDLE, self.weight).mul_(step)


class OneDnn(Portable):
    """oneDNN's product, for VNNI and AMX.

    Laying weights out for it is most of a model's loading time, so they are kept as laid out. The layout is oneDNN's
    own affair and may change, so a known product is kept with them, and checked.
    """

    layouts: ClassVar[WeakValueDictionary[tuple[int, ...], Tensor]] = WeakValueDictionary()  # one of each shape in use

    def __init__(self, packed: Weights) -> None:
        shape = tuple(packed["shape"].tolist())
        alike = self.layouts.get(shape)
        self.weight = lay_out(torch.empty(shape, dtype=torch.int8)) if alike is None else alike.clone()
        self.layouts[shape] = self.weight
        self.scales, self.sums = packed["scales"].clone(), packed["sums"].clone()
        self.zeros = torch.zeros(len(self.scales), dtype=torch.long)
        if bytes_of(self.weight).shape != packed["bytes"].shape:
            raise ValueError("These weights are laid out for another processor.")
        bytes_of(self.weight).copy_(packed["bytes"])
        if not torch.allclose(self.product(known_row(shape[1]))[0], packed["known"], rtol=1e-4, atol=1e-6):
            raise ValueError("These weights are damaged, or laid out for another processor.")

    @staticmethod
    def pack(weight: Tensor, scales: Tensor) -> Weights:
        laid_out, zeros = lay_out(weight), torch.zeros(len(scales), dtype=torch.long)
        ones = torch.ones(1, weight.shape[1], dtype=torch.uint8)
        sums, known = (multiply(row, laid_out, scales, zeros)[0] for row in (ones, known_row(weight.shape[1])))
        shape = torch.tensor(weight.shape)
        return {"bytes": bytes_of(laid_out).clone(), "shape": shape, "scales": scales, "sums": sums, "known": known}

    @staticmethod
    def round(x: Tensor) -> Rounded:
        """In one pass, each row becomes bytes, followed by its step and its lowest value as two floats."""
        rows = torch.ops.quantized.embedding_bag_byte_prepack(x)
        step, lowest = rows[:, -8:].contiguous().view(torch.float32).unbind(1)
        return rows[:, :-8].contiguous(), step[:, None], lowest[:, None]

    def product(self, unsigned: Tensor) -> Tensor:
        """The bare product."""
        return multiply(unsigned, self.weight, self.scales, self.zeros)

    def __call__(self, rounded: Rounded) -> Tensor:
        unsigned, step, lowest = rounded
        return self.product(unsigned).mul_(step).addcmul_(lowest, self.sums)


def lay_out(weight: Tensor) -> Tensor:
    return torch.ops.onednn.qlinear_prepack(weight, None)


def multiply(unsigned: Tensor, weight: Tensor, scales: Tensor, zeros: Tensor) -> Tensor:
    return torch.ops.onednn.qlinear_pointwise(
        unsigned, 1.0, 0, weight, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )


def bytes_of(weight: Tensor) -> Tensor:
    """The memory of one of oneDNN's tensors, for as long as that lives."""
    memory = (ctypes.c_uint8 * torch.ops.mkldnn._nbytes(weight)).from_address(torch.ops.mkldnn.data_ptr(weight))
    return torch.frombuffer(memory, dtype=torch.uint8)


def known_row(width: int) -> Tensor:
    return (torch.arange(width) * 37 % 251 + 1).to(torch.uint8)[None]


@cache
def best_kernel() -> type[Portable]:
    """The product that suits this processor."""
    if "AVX" not in torch.backends.cpu.get_cpu_capability():
        return Portable
    if torch.backends.mkldnn.is_available() and torch.cpu._is_vnni_supported():
        return OneDnn
    return Fbgemm if "fbgemm" in torch.backends.quantized.supported_engines else Portable
