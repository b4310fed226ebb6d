"""Write several texts at once, a token at a time."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from torch import Tensor

from helpers.models.local.chat import Chat
from helpers.models.local.engine import Tokens, TreeEngine

TRIES = 4
TOP_K, TOP_P = 50, 0.95


@dataclass
class Draft:
    """A text that is being written."""

    prefix: Tokens
    limit: int
    temperature: float
    rng: Random
    done: Callable[[str], bool]
    written: list[int] = field(default_factory=list)
    text: str = ""
    ended: bool = False

    @property
    def going(self) -> bool:
        return not self.ended and len(self.written) < self.limit


def generate(chat: Chat, drafts: list[Draft]) -> None:
    """Write all drafts together. One that is finished leaves the batch.

    A pass over a few tokens takes no longer than over one, so a small batch also tries a guess at what
    comes next. Each token is still drawn from the model's own probabilities: a guess changes only the speed.
    """
    free_rows = 4 if chat.form == "int8" else 12
    while drafts:
        spare = min(5, free_rows // len(drafts) - 1) if isinstance(chat.engine, TreeEngine) else 0
        texts = [(*d.prefix, *d.written) for d in drafts]
        guesses = [guess(text, spare) for text in texts]
        tries = [text + more[:n] for text, more in zip(texts, guesses, strict=True) for n in range(len(more) + 1)]
        rows = iter(chat.engine(tries))
        for draft, more in zip(drafts, guesses, strict=True):
            for row, expected in [(next(rows), token) for token in (*more, None)]:
                if extend(chat, draft, row) != expected or not draft.going:
                    break
        drafts = [draft for draft in drafts if draft.going]


def extend(chat: Chat, draft: Draft, row: Tensor) -> int:
    """Draw the next token of a draft from a row of log-probabilities."""
    token = sample(row, draft.temperature, draft.rng)
    draft.ended = token in chat.stops
    if not draft.ended:
        draft.written.append(token)
        # Decoded after its last prompt token, a word keeps its leading space with any tokenizer.
        decode, last = chat.tokenizer.decode, draft.prefix[-1]
        draft.text = decode([last, *draft.written])[len(decode([last])) :]
        draft.ended = draft.done(draft.text)
    return token


def sample(row: Tensor, temperature: float, rng: Random) -> int:
    """A token from among the likeliest, or the very likeliest at temperature 0."""
    if not temperature:
        return int(row.argmax())
    top = row.topk(min(TOP_K, len(row)))
    chances = (top.values / temperature).softmax(0)
    kept = int((chances.cumsum(0) < TOP_P).sum()) + 1
    return int(rng.choices(top.indices[:kept].tolist(), chances[:kept].tolist())[0])


def guess(tokens: Tokens, most: int) -> Tokens:
    """What followed the last two tokens, or else the last one, when they came before."""
    for n in (2, 1) if most > 0 else ():
        for at in range(len(tokens) - 1, n - 1, -1):
            if tokens[at - n : at] == tokens[-n:]:
                return tokens[at : at + (most if n == 2 else min(most, 2))]
    return ()
