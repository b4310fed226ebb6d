"""Turn a network's linear layers into 8-bit ones, a layer at a time, and keep the result for the next load."""

import contextlib
import ctypes
import mmap
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import constants
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from helpers.chance import digest
from helpers.models.local.int8 import BLOCK, Int8, round_weights
from helpers.models.local.kernels import best_kernel

FORMAT = 3  # of the kept weights: raise it when the rounding or the sample changes
SAMPLE = (
    "You are Noor Haddad, 52, who repairs bicycles by the canal. You remember:\n"
    '- 7:45, Tuesday: the bakery was shut, and it rained.\n- Tom said, "I can\'t come to the meeting!"\n'
    "Is the street safe at night? How much does this matter, from 1 to 10? Answer yes or no."
)
SAMPLE_REPLY = 'Well, I think so: 3 of my neighbours walk home late, and nobody has bothered them. {"safe": true}'


class Unrounded(nn.Module):
    """Stands in for a layer until the sample reaches it, and then rounds it."""

    def __init__(self, layer: nn.Linear, file: Path) -> None:
        super().__init__()
        self.wide, self.offset, self.file = layer.weight.data, layer.bias, file
        self.weight = torch.empty(0)
        self.rounded: Int8 | None = None

    def recall(self) -> None:
        """Take the kept weights. Those that are missing or damaged are rounded again."""
        with contextlib.suppress(OSError, SafetensorError, ValueError):
            self.rounded = Int8(load_file(self.file), self.offset)

    def forward(self, x: Tensor) -> Tensor:
        if self.rounded is None:
            weights = round_weights(self.wide, x)
            let_go(self.wide)
            keep(weights, self.file)
            self.rounded = Int8(weights, self.offset)
        return self.rounded(x)


def can_round(layer: nn.Linear) -> bool:
    """Whether the layer's inputs come in whole blocks."""
    return layer.in_features % BLOCK == 0


def kept_folder(source: Path) -> Path:
    """Where the 8-bit weights of the model in `source` are kept. New files there give a new folder."""
    files = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in sorted(source.glob("*.*"))]
    weights = [file for file in files if file[0].endswith((".safetensors", ".bin"))]
    root = Path(constants.HF_ASSETS_CACHE) / "flaneur"
    return root / f"int8-v{FORMAT}-{best_kernel().__name__.lower()}-{digest(str(source.resolve()), weights)[:16]}"


def round_network(network: Any, read_sample: Callable[[], Any], otherwise: Callable[[str], nn.Module]) -> None:
    """Replace each `Unrounded` by its 8-bit layer, or by `otherwise(its name)` if the sample does not reach it."""
    waiting = {name: layer for name, layer in network.named_modules() if isinstance(layer, Unrounded)}
    with ThreadPoolExecutor(min(4, torch.get_num_threads())) as threads:
        # The largest go first, while there is memory to spare.
        list(threads.map(Unrounded.recall, sorted(waiting.values(), key=lambda layer: -layer.wide.numel())))
    if any(layer.rounded is None for layer in waiting.values()):
        with torch.no_grad():
            read_sample()
    for name, layer in waiting.items():
        network.set_submodule(name, layer.rounded or otherwise(name))


def keep(weights: dict[str, Tensor], file: Path) -> None:
    """Write the file whole or not at all. A full or read-only disk only makes the next load slower."""
    draft = file.with_suffix(f".{os.getpid()}")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        save_file(weights, draft, {"format": str(FORMAT)})
        draft.replace(file)
    except (OSError, SafetensorError):
        with contextlib.suppress(OSError):
            draft.unlink()


def let_go(weight: Tensor) -> None:
    """Tell Linux that these pages of a mapped file will not be needed soon. What they hold does not change."""
    if sys.platform == "linux":
        page_out, start = 21, weight.data_ptr() // mmap.PAGESIZE * mmap.PAGESIZE
        ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(weight.nbytes), page_out)
