"""Attention over a store of keys and values, in which each token sees only its own ancestors."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AttentionInterface

from helpers.models.local.weights import DEVICE

NAME = "flaneur_tree"
# What a group costs besides its products, in products of one row with one slot: to fetch a slot, and to start.
FETCH, START = 4, 800


@dataclass
class Group:
    """Neighbouring rows of a pass, the slots that any of them sees, and which sees which."""

    rows: slice
    slots: Tensor
    mask: Tensor


class Store:
    """Each layer's keys and values by slot. Memory is taken only as slots are written."""

    def __init__(self, size: int, dtype: torch.dtype) -> None:
        self.size, self.dtype = size, dtype
        self.layers: dict[nn.Module, tuple[Tensor, Tensor]] = {}
        self.new = torch.empty(0)
        self.groups: list[Group] = []

    def plan(self, new: list[int], sees: np.ndarray) -> None:
        """Prepare a pass that writes the slots `new`. `sees` has a row for each, and a column for each slot."""
        self.new = torch.tensor(new, device=DEVICE)
        self.groups = []
        for rows in neighbours(new, sees):
            slots = np.flatnonzero(sees[rows].any(0))
            mask = torch.where(torch.from_numpy(sees[rows][:, slots]), 0.0, -torch.inf)
            self.groups.append(Group(rows, torch.from_numpy(slots).to(DEVICE), mask.to(DEVICE)))

    def attend(self, layer: nn.Module, queries: Tensor, keys: Tensor, values: Tensor, scale: float | None) -> Tensor:
        """All three come as (token, head, channel), and so does the result."""
        if layer not in self.layers:
            self.layers[layer] = (self._empty(keys), self._empty(values))
        for kept, new in zip(self.layers[layer], (keys, values), strict=True):
            kept.index_copy_(0, self.new, new.to(self.dtype))
        results = []
        for group in self.groups:
            k, v = (kept.index_select(0, group.slots).float().transpose(0, 1)[None] for kept in self.layers[layer])
            # Heads that share their keys go in as further rows, so the keys are read once and never repeated.
            q = queries[group.rows].unflatten(1, (keys.shape[1], -1)).permute(1, 2, 0, 3)
            sharing, rows = q.shape[1:3]
            if len(group.mask) != sharing * rows:
                group.mask = group.mask[:rows].repeat(sharing, 1)
            mixed = nn.functional.scaled_dot_product_attention(q.flatten(1, 2)[None], k, v, group.mask, scale=scale)
            results.append(mixed[0].unflatten(1, (sharing, rows)).permute(2, 0, 1, 3).flatten(1, 2))
        return torch.cat(results)

    def _empty(self, like: Tensor) -> Tensor:
        return like.new_empty(self.size, *like.shape[1:], dtype=self.dtype)


def neighbours(new: list[int], sees: np.ndarray) -> list[slice]:
    """Cut the rows into groups. A branch joins the group before it when they share enough to gain by that."""

    def cost(rows: int, slots: np.ndarray) -> int:
        return (rows + FETCH) * int(np.count_nonzero(slots)) + START

    starts = [row for row in range(len(new)) if row == 0 or not sees[row, new[row - 1]]]
    groups: list[slice] = []
    seen = sees[0]
    for start, stop in zip(starts, [*starts[1:], len(new)], strict=True):
        branch = sees[stop - 1]
        first = groups[-1].start if groups else 0
        if groups and cost(stop - first, seen | branch) <= cost(start - first, seen) + cost(stop - start, branch):
            groups[-1], seen = slice(first, stop), seen | branch
        else:
            groups.append(slice(start, stop))
            seen = branch
    return groups


def tree_attention(
    layer: nn.Module,
    queries: Tensor,
    keys: Tensor,
    values: Tensor,
    _mask: Tensor | None,
    *,
    store: Store,
    scaling: float | None = None,
    **options: object,
) -> tuple[Tensor, None]:
    """What a network's layers call in place of their own attention."""
    if any(options.get(name) is not None for name in ("sliding_window", "softcap", "s_aux")):
        raise NotImplementedError("it has sliding windows, capped scores or sinks")
    queries, keys, values = (states[0].transpose(0, 1) for states in (queries, keys, values))
    return store.attend(layer, queries, keys, values, scaling)[None], None


AttentionInterface.register(NAME, tree_attention)
