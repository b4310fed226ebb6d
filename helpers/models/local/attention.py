"""Attention over a store of keys and values, in which each token sees only its own ancestors."""

from functools import cache, partial

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AttentionInterface

from helpers.models.local.weights import DEVICE

NAME = "flaneur_tree"
# What a group costs besides its products, in products of one row with one slot: to fetch a slot, and to start.
FETCH, START = 4, 800
STACKED = 1500 if DEVICE == "cpu" else 100_000  # slots that are fetched at once


class Group:
    """Sets of neighbouring rows of a pass, all of one size: the slots that each set sees, and which row sees which."""

    def __init__(self, sets: list[tuple[slice, np.ndarray]], sees: np.ndarray) -> None:
        rows = np.array([range(rows.start, rows.stop) for rows, _ in sets])
        width = max(len(slots) for _, slots in sets)
        slots = np.array([np.pad(own, (0, width - len(own)), "edge") for _, own in sets])
        visible = np.array([sees[span][:, padded] for (span, _), padded in zip(sets, slots, strict=True)])
        visible &= np.arange(width) < np.array([len(own) for _, own in sets])[:, None, None]
        self.rows, self.slots = torch.from_numpy(rows).to(DEVICE), torch.from_numpy(slots).to(DEVICE)
        self.for_heads = cache(partial(for_heads, self.slots, torch.from_numpy(visible).to(DEVICE)))


def for_heads(slots: Tensor, visible: Tensor, heads: int, sharing: int) -> tuple[Tensor, Tensor]:
    """The rows of a `Table` to fetch, as (set, head, slot), and the mask for queries of which so many share a head."""
    fetched = slots[:, None] * heads + torch.arange(heads, device=DEVICE)[:, None]
    return fetched, torch.where(visible, 0.0, -torch.inf).repeat(1, sharing, 1)[:, None]


class Table:
    """One layer's keys or values, with a row for each slot and head. A `narrow` one rounds each row to 8 bits."""

    def __init__(self, size: int, like: Tensor, narrow: bool) -> None:
        _, heads, width = like.shape
        self.narrow = narrow
        self.kept = like.new_empty(size, heads, row_bytes(width, narrow), dtype=torch.uint8)
        self.kept = self.kept if narrow else self.kept.view(torch.float32)

    def put(self, slots: Tensor, states: Tensor) -> None:
        if self.narrow:
            states = torch.ops.quantized.embedding_bag_byte_prepack(states.contiguous())
        self.kept.index_copy_(0, slots, states)

    def get(self, rows: Tensor) -> Tensor:
        kept, wanted = self.kept.flatten(0, 1), rows.flatten()
        if self.narrow:  # fetched and widened in one pass
            found = torch.ops.quantized.embedding_bag_byte_rowwise_offsets(kept, wanted, torch.arange(len(wanted)))
        else:
            found = kept.index_select(0, wanted)
        return found.view(*rows.shape, -1)


def row_bytes(width: int, narrow: bool) -> int:
    """What one head's key or value takes."""
    return width + 8 if narrow else width * 4


class Store:
    """Each layer's keys and values by slot. Memory is taken only as slots are written."""

    def __init__(self, size: int, narrow: bool) -> None:
        self.size, self.narrow = size, narrow
        self.layers: dict[nn.Module, tuple[Table, Table]] = {}
        self.new = torch.empty(0)
        self.groups: list[Group] = []

    def plan(self, new: list[int], sees: np.ndarray) -> None:
        """Prepare a pass that writes the slots `new`. `sees` has a row for each, and a column for each slot."""
        self.new = torch.tensor(new, device=DEVICE)
        sets = [(rows, np.flatnonzero(sees[rows].any(0))) for rows in neighbours(new, sees)]
        stacks: list[list[tuple[slice, np.ndarray]]] = []
        for rows, slots in sorted(sets, key=lambda each: (length(each[0]), len(each[1]))):
            if not stacks or length(stacks[-1][0][0]) != length(rows) or len(stacks[-1]) * len(slots) > STACKED:
                stacks.append([])
            stacks[-1].append((rows, slots))
        self.groups = [Group(stack, sees) for stack in stacks]

    def attend(self, layer: nn.Module, queries: Tensor, keys: Tensor, values: Tensor, scale: float | None) -> Tensor:
        """All three come as (token, head, channel), and so does the result."""
        if layer not in self.layers:
            self.layers[layer] = (Table(self.size, keys, self.narrow), Table(self.size, values, self.narrow))
        for table, new in zip(self.layers[layer], (keys, values), strict=True):
            table.put(self.new, new)
        # Heads that share their keys go in as further rows, so the keys are read once and never repeated.
        queries = queries.unflatten(1, (keys.shape[1], -1))
        heads, sharing = queries.shape[1:3]
        result = queries.new_empty(len(queries), heads, sharing, values.shape[2])
        for group in self.groups:
            fetched, mask = group.for_heads(heads, sharing)
            k, v = (table.get(fetched) for table in self.layers[layer])
            q = queries[group.rows].permute(0, 2, 3, 1, 4).flatten(2, 3)
            mixed = nn.functional.scaled_dot_product_attention(q, k, v, mask, scale=scale)
            result[group.rows] = mixed.unflatten(2, (sharing, -1)).permute(0, 3, 1, 2, 4)
        return result.flatten(1, 2)


def length(rows: slice) -> int:
    return int(rows.stop - rows.start)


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
