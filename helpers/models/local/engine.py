"""Next-token probabilities for many token sequences, computing each shared prefix once.

Sequences form a tree. Its new tokens run as one unpadded row, under a mask that lets each see only its
ancestors, and their keys and values stay in a pool for later calls. So a persona, a scene after that
persona and a question after that scene are each read once, at any depth, and no work goes to padding.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache

from helpers.models.local.weights import DEVICE

Tokens = tuple[Hashable, ...]  # token ids; a picture's places hold (checksum, index) instead
CHUNK = 256  # tokens a pass: enough to fill the matrix kernel, few enough to keep attention cheap


@dataclass(eq=False, slots=True)
class Node:
    token: Hashable
    slot: int
    depth: int
    parent: "Node | None"
    children: dict[Hashable, "Node"] = field(default_factory=dict)


class Pool(DynamicCache):
    """Keys and values by slot. A pass writes the slots in `new` and attends to those in `seen`."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size
        self.stores: dict[tuple[int, int], Tensor] = {}
        self.new: Tensor = torch.empty(0)
        self.seen: Tensor | slice = slice(0)

    def update(self, keys: Tensor, values: Tensor, layer: int, *args: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        return self._exchange((layer, 0), keys), self._exchange((layer, 1), values)

    def _exchange(self, name: tuple[int, int], states: Tensor) -> Tensor:
        if name not in self.stores:
            self.stores[name] = states.new_empty(1, states.shape[1], self.size, states.shape[3])
        store = self.stores[name].index_copy_(2, self.new, states)
        return store[:, :, self.seen] if isinstance(self.seen, slice) else store.index_select(2, self.seen)


class TreeEngine:
    def __init__(self, network: Any, size: int, embed: Callable[[Tokens], Tensor] | None = None) -> None:
        self.network, self.embed, self.pool = network, embed, Pool(size)
        self.tokens_read = 0
        self.forget()

    def forget(self) -> None:
        self.root, self.used = Node(None, -1, -1, None), 0

    @torch.inference_mode()
    def __call__(self, sequences: Sequence[Tokens]) -> Tensor:
        """Log-probabilities of the token after each sequence, a row each."""
        needed = distinct_tokens(sequences)
        if needed > self.pool.size and len(sequences) > 1:
            half = len(sequences) // 2
            return torch.cat([self(sequences[:half]), self(sequences[half:])])
        if needed > self.pool.size:
            self.pool = Pool(needed + CHUNK)
            self.forget()
        todo, ends = self._plant(sequences)
        if self.used > self.pool.size:
            self.forget()
            todo, ends = self._plant(sequences)
        try:
            rows: dict[Node, Tensor] = {}
            passes = -(-len(todo) // CHUNK)
            for i in range(passes):
                rows |= self._read(todo[i * len(todo) // passes : (i + 1) * len(todo) // passes], set(ends))
        except BaseException:  # an interrupt would leave nodes whose slots were never written
            self.forget()
            raise
        return torch.stack([rows[end] for end in ends]).log_softmax(-1).cpu()

    def _plant(self, sequences: Sequence[Tokens]) -> tuple[list[Node], list[Node]]:
        """Add sequences to the tree. Returns the nodes to compute, parents first, and each last node."""
        todo: dict[Node, None] = {}
        ends = []
        for tokens in sequences:
            node = self.root
            for token in tokens:
                if token not in node.children:
                    node.children[token] = Node(token, self.used, node.depth + 1, node)
                    todo[node.children[token]] = None
                    self.used += 1
                node = node.children[token]
            todo[node] = None
            ends.append(node)
        return list(todo), ends

    def _read(self, nodes: list[Node], ends: set[Node]) -> dict[Node, Tensor]:
        mask = torch.zeros(len(nodes), self.used, dtype=torch.bool)
        row_of: dict[Node | None, int] = {}
        for row, node in enumerate(nodes):
            slots, above = [node.slot], node.parent
            while above is not None and above.parent is not None and above not in row_of:
                slots.append(above.slot)
                above = above.parent
            if above in row_of:
                mask[row] = mask[row_of[above]]
            mask[row, slots] = True
            row_of[node] = row
        seen = mask.any(0).nonzero()[:, 0]
        span = slice(int(seen[0]), int(seen[-1]) + 1)
        # While writing, a view over some foreign slots is cheaper than a copy of the right ones.
        columns = span if span.stop - span.start < len(seen) * (3 if len(nodes) <= 32 else 1.1) else seen
        self.pool.seen = columns if isinstance(columns, slice) else columns.to(DEVICE)
        self.pool.new = torch.tensor([node.slot for node in nodes], device=DEVICE)
        tokens = tuple(node.token for node in nodes)
        wanted = [row for row, node in enumerate(nodes) if node in ends]
        logits = self.network(
            **({"inputs_embeds": self.embed(tokens)[None]} if self.embed else {"input_ids": _row(tokens)}),
            attention_mask=torch.where(mask[:, columns], 0.0, torch.finfo(torch.float32).min)[None, None].to(DEVICE),
            position_ids=_row([node.depth for node in nodes]),
            cache=self.pool,
            use_cache=True,
            logits_to_keep=torch.tensor(wanted or [0], device=DEVICE),
        ).logits[0]
        self.tokens_read += len(nodes)
        return {nodes[row]: logits[i] for i, row in enumerate(wanted)}


class PlainEngine:
    """The same answers a sequence at a time, for networks that a tree mask does not fit (sliding windows, say)."""

    def __init__(self, network: Any, extras: Callable[[Tokens], dict[str, Any]] | None = None) -> None:
        self.network, self.extras = network, extras
        self.pasts: dict[Tokens, Any] = {}

    @torch.inference_mode()
    def __call__(self, sequences: Sequence[Tokens]) -> Tensor:
        before, self.pasts, rows = self.pasts, {}, []
        for tokens in sequences:
            if self.extras:
                output = self.network(**self.extras(tokens))
            else:
                past = before.pop(tokens[:-1], None)
                ids = _row(tokens if past is None else tokens[-1:])
                output = self.network(input_ids=ids, cache=past, use_cache=True)
                if len(self.pasts) < 16:
                    self.pasts[tokens] = getattr(output, "cache", None)
            rows.append(output.logits[0, -1].float().log_softmax(-1).cpu())
        return torch.stack(rows)


def distinct_tokens(sequences: Sequence[Tokens]) -> int:
    """The size of the tree that the sequences make."""
    tree: dict[Hashable, Any] = {}
    count = 0
    for tokens in sequences:
        branch = tree
        for token in tokens:
            count += token not in branch
            branch = branch.setdefault(token, {})
    return count


def _row(values: Sequence[Any]) -> Tensor:
    return torch.tensor([list(values)], device=DEVICE)
