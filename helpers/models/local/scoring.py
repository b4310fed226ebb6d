"""The chance of each of a few replies, read from the logits at the places where they part."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from torch import Tensor

from helpers.models.calls import Prompt
from helpers.models.local.chat import Chat
from helpers.models.local.engine import Tokens
from helpers.models.page import gap_after

Tree = dict[Tokens, list[str]]  # the tokens of a prompt with one reply, and the options that are spelt so
Ways = dict[Tokens, set[Any]]  # the tokens that may follow at a place; None stands for ending there


class Offer(NamedTuple):
    """A prompt whose reply must be one of the options, after an `opening` such as a label or the JSON so far."""

    prompt: Prompt
    options: Sequence[str]
    opening: str = ""


class Scored(NamedTuple):
    """`share` is the model's chance of going on as any of the options do, up to the token at which they first part."""

    chances: dict[str, float]
    share: float


def score(chat: Chat, offers: Sequence[Offer]) -> list[Scored]:
    """Each offer's chances, from one batch."""
    trees = [spellings(chat, offer) for offer in offers]
    forks = [fork_points(tree) for tree in trees]
    trunks = [trunk(tree, chat.tokens(o.prompt, o.opening)) for tree, o in zip(trees, offers, strict=True)]
    places = list(dict.fromkeys(place for ways in (*trunks, *forks) for place in ways))
    rows = dict(zip(places, chat.engine(places), strict=True)) if places else {}
    return [
        Scored(chances(tree, fork, rows), share(shared, rows))
        for tree, fork, shared in zip(trees, forks, trunks, strict=True)
    ]


def spellings(chat: Chat, offer: Offer) -> Tree:
    """The tokens of each reply, capitalised too."""
    tree: Tree = defaultdict(list)
    for option in offer.options:
        capital = option[:1].upper() + option[1:]
        for text in dict.fromkeys([option] if capital in offer.options else [option, capital]):
            tree[chat.tokens(offer.prompt, offer.opening + gap_after(offer.opening) + text)].append(option)
    return tree


def in_common(*texts: Tokens) -> int:
    """How many first tokens the texts share."""
    columns = enumerate(zip(*texts, strict=False))
    return next((i for i, column in columns if len(set(column)) > 1), min(map(len, texts)))


def fork_points(tree: Tree) -> Ways:
    """Each place where replies part."""
    ways: Ways = defaultdict(set)
    shared = in_common(*tree)
    for tokens in tree:
        for at in range(shared, len(tokens) + 1):
            ways[tokens[:at]].add(tokens[at] if at < len(tokens) else None)
    return {place: after for place, after in ways.items() if len(after) > 1}


def trunk(tree: Tree, asked: Tokens) -> Ways:
    """Each place from the end of what was asked to the first fork, as far as no reply has ended."""
    first = next(iter(tree))
    last = min(in_common(*tree), min(map(len, tree)) - 1)
    return {first[:at]: {tokens[at] for tokens in tree} for at in range(max(1, in_common(asked, *tree)), last + 1)}


def share(shared: Ways, rows: Mapping[Tokens, Tensor]) -> float:
    return math.prod(min(1.0, sum(math.exp(rows[place][way]) for way in ways)) for place, ways in shared.items())


def chances(tree: Tree, forks: Ways, rows: Mapping[Tokens, Tensor]) -> dict[str, float]:
    """The chance of each option when the reply must be one of them."""
    found: dict[str, float] = defaultdict(float)
    for tokens, options in tree.items():
        p = math.prod(
            fork_chance(rows[place], ways, tokens[len(place)] if len(tokens) > len(place) else None)
            for place, ways in forks.items()
            if tokens[: len(place)] == place
        )
        for option in options:
            found[option] += p / len(options)
    return dict(found)


def fork_chance(row: Tensor, ways: set[Any], token: Any) -> float:
    onward = {way: math.exp(row[way]) + 1e-30 for way in ways if way is not None}
    if None in ways:  # "1" against "10": whatever does not go on has ended
        return max(0.0, 1 - sum(onward.values())) if token is None else onward[token]
    return onward[token] / sum(onward.values())
