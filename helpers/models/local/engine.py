"""Next-token probabilities for many token sequences, computing each shared prefix once.

Sequences form a tree. Its new tokens run as one unpadded row, under a mask that lets each see only its
ancestors, and their keys and values stay in a store for later calls. So a persona, a scene after that
persona and a question after that scene are each read once, at any depth, and no work goes to padding.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor

from helpers.models.local import attention
from helpers.models.local.weights import DEVICE

Tokens = tuple[Hashable, ...]  # token ids; a picture's places hold (checksum, index) instead
# Tokens a pass: enough to fill the matrix kernel, few enough to stay in the processor's cache.
CHUNK = 256 if DEVICE == "cpu" else 2048
DEAD_END = 32  # tokens in a branch, such as an option's spelling, that is cheap to read again


@dataclass(eq=False, slots=True)
class Node:
    token: Hashable
    slot: int
    depth: int
    parent: "Node | None"
    children: dict[Hashable, "Node"] = field(default_factory=dict)
    used: int = 0  # the last call that passed through it


class TreeEngine:
    """Keeps up to `size` tokens. When it is full, dead ends make room, and then what was unused for longest."""

    # Texts that are written at once. On a CPU, a product of more rows is hardly quicker for each.
    width = 64 if DEVICE == "cpu" else 256

    def __init__(
        self,
        network: Any,
        size: int,
        embed: Callable[[Tokens], Tensor] | None = None,
        narrow: bool = False,
    ) -> None:
        self.network, self.embed, self.store = network, embed, attention.Store(size, narrow)
        self.tokens_read = self.calls = 0
        self.forget()

    def forget(self) -> None:
        """Empty the tree."""
        self.root = Node(None, -1, -1, None)
        self.nodes: dict[int, Node] = {}
        self.free = list(range(self.store.size))  # a heap, so that the store's far end stays untouched

    @torch.inference_mode()
    def __call__(self, sequences: Sequence[Tokens]) -> Tensor:
        """Log-probabilities of the token after each sequence, a row each."""
        needed = distinct_tokens(sequences)
        if needed > self.store.size and len(sequences) > 1:
            half = len(sequences) // 2
            return torch.cat([self(sequences[:half]), self(sequences[half:])])
        if needed > self.store.size:
            self.store = attention.Store(needed + CHUNK, self.store.narrow)
            self.forget()
        try:
            self._make_room(needed - self._touch(sequences))
            todo, ends = self._plant(sequences)
            rows: dict[Node, Tensor] = {}
            passes = -(-len(todo) // CHUNK)
            for i in range(passes):
                rows |= self._read(todo[i * len(todo) // passes : (i + 1) * len(todo) // passes], set(ends))
        except BaseException:  # an interrupt would leave nodes whose slots were never written
            self.forget()
            raise
        return torch.stack([rows[end] for end in ends]).log_softmax(-1).cpu()

    def unread(self, tokens: Tokens) -> int:
        """How many of a sequence's tokens the store lacks."""
        node = self.root
        for token in tokens:
            if token not in node.children:
                break
            node = node.children[token]
        return len(tokens) - node.depth - 1

    def _touch(self, sequences: Sequence[Tokens]) -> int:
        """Mark the nodes that these sequences already have as used now, and count them."""
        self.calls += 1
        count = 0
        for tokens in sequences:
            node = self.root
            for token in tokens:
                if token not in node.children:
                    break
                node = node.children[token]
                count += node.used != self.calls
                node.used = self.calls
        return count

    def _make_room(self, wanted: int) -> None:
        """A parent is used whenever its child is, so taking the oldest and deepest first leaves no orphan."""
        if wanted <= len(self.free):
            return
        idle = [node for node in self.nodes.values() if node.used != self.calls]
        dead = dead_ends(idle)
        idle.sort(key=lambda node: (node not in dead, node.used, -node.depth))
        for node in idle[: wanted - len(self.free) + self.store.size // 32]:
            assert node.parent
            del node.parent.children[node.token], self.nodes[node.slot]
            heapq.heappush(self.free, node.slot)

    def _plant(self, sequences: Sequence[Tokens]) -> tuple[list[Node], list[Node]]:
        """Add sequences to the tree. Returns the nodes to compute, parents first, and each last node."""
        todo: dict[Node, None] = {}
        ends = []
        for tokens in sequences:
            node = self.root
            for token in tokens:
                if token not in node.children:
                    child = Node(token, heapq.heappop(self.free), node.depth + 1, node, used=self.calls)
                    node.children[token] = self.nodes[child.slot] = child
                    todo[child] = None
                node = node.children[token]
            todo[node] = None
            ends.append(node)
        return list(todo), ends

    def _ancestors(self, nodes: list[Node]) -> np.ndarray:
        """A row for each node, true at its own slot and at its ancestors'."""
        sees = np.zeros((len(nodes), self.store.size), dtype=bool)
        row_of: dict[Node | None, int] = {}
        for row, node in enumerate(nodes):
            slots, above = [node.slot], node.parent
            while above is not None and above.parent is not None and above not in row_of:
                slots.append(above.slot)
                above = above.parent
            if above in row_of:
                sees[row] = sees[row_of[above]]
            sees[row, slots] = True
            row_of[node] = row
        return sees

    def _read(self, nodes: list[Node], ends: set[Node]) -> dict[Node, Tensor]:
        self.store.plan([node.slot for node in nodes], self._ancestors(nodes))
        tokens = tuple(node.token for node in nodes)
        wanted = [row for row, node in enumerate(nodes) if node in ends]
        config = self.network.config.get_text_config()
        if has_windows(config):
            raise NotImplementedError("not all of its layers attend to the whole text")
        own, config._attn_implementation = config._attn_implementation, attention.NAME
        try:
            logits = self.network(
                **({"inputs_embeds": self.embed(tokens)[None]} if self.embed else {"input_ids": _row(tokens)}),
                position_ids=_row([node.depth for node in nodes]),
                use_cache=False,
                logits_to_keep=torch.tensor(wanted or [0], device=DEVICE),
                store=self.store,
            ).logits[0]
        finally:
            config._attn_implementation = own
        self.tokens_read += len(nodes)
        return {nodes[row]: logits[i] for i, row in enumerate(wanted)}


def dead_ends(idle: list[Node]) -> set[Node]:
    """The nodes of short branches that a later call has passed by."""
    downwards, sizes = sorted(idle, key=lambda node: node.depth), Counter(idle)
    for node in reversed(downwards):
        sizes[node.parent] += sizes[node]  # type: ignore[index]
    dead: set[Node] = set()
    for node in downwards:
        assert node.parent
        if node.parent in dead or (sizes[node] <= DEAD_END and node.used < node.parent.used):
            dead.add(node)
    return dead


class PlainEngine:
    """The network's own forward pass, a sequence at a time, for networks that the tree does not suit.

    `extras` gives the inputs for a sequence that is read whole each time. Without it, a sequence that
    extends one of the last call's by a token goes on from the network's own cache.
    """

    width = 24  # texts that are written at once

    def __init__(self, network: Any, extras: Callable[[Tokens], dict[str, Any]] | None = None) -> None:
        self.network, self.extras = network, extras
        self.pasts: dict[Tokens, Any] = {}

    def unread(self, tokens: Tokens) -> int:
        """It keeps nothing that another prompt could use."""
        return len(tokens)

    @torch.inference_mode()
    def __call__(self, sequences: Sequence[Tokens]) -> Tensor:
        before, self.pasts, rows = self.pasts, {}, []
        for tokens in sequences:
            if self.extras:
                rows.append(own_pass(self.network, self.extras(tokens)))
                continue
            past = before.pop(tokens[:-1], None)
            ids = _row(tokens if past is None else tokens[-1:])
            output = self.network(input_ids=ids, cache=past, use_cache=True, logits_to_keep=1)
            if len(self.pasts) < PlainEngine.width:
                self.pasts[tokens] = getattr(output, "cache", None)
            rows.append(output.logits[0, -1].float().log_softmax(-1).cpu())
        return torch.stack(rows)


@torch.inference_mode()
def own_pass(network: Any, inputs: Mapping[str, Any]) -> Tensor:
    """Log-probabilities of the next token, with no cache and nothing shared."""
    return network(**inputs, use_cache=False, logits_to_keep=1).logits[0, -1].float().log_softmax(-1).cpu()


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


def has_windows(config: Any) -> bool:
    """Whether some layer sees only a part of the text, which a short probe would not show."""
    if kinds := getattr(config, "layer_types", None):
        return set(kinds) != {"full_attention"}
    return bool(getattr(config, "sliding_window", None) and getattr(config, "use_sliding_window", True))


def _row(values: Sequence[Any]) -> Tensor:
    return torch.tensor([list(values)], device=DEVICE)
