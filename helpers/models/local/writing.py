"""Write several texts at once, a token at a time."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from random import Random

from torch import Tensor

from helpers.models.local.chat import Chat
from helpers.models.local.engine import Tokens, TreeEngine, distinct_tokens

TRIES = 4
TOP_K, TOP_P = 50, 0.95


@dataclass(eq=False)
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


def generate(chat: Chat, waiting: deque[Draft]) -> Iterator[Draft]:
    """Write the drafts together, and yield each as it is finished. One that waits then takes its place.

    A pass over a few tokens takes no longer than over one, so a small batch also tries a guess at what
    comes next. Each token is still drawn from the model's own probabilities: a guess changes only the speed.
    """
    drafts: list[Draft] = []
    habits = Habits()
    free_rows = 0 if not isinstance(chat.engine, TreeEngine) else 8 if chat.form == "int8" else 12
    while waiting or drafts:
        while waiting and (not drafts or has_room(chat, drafts, waiting[0])):
            drafts.append(waiting.popleft())
            habits.learn(drafts[-1].prefix)
        texts = [(*d.prefix, *d.written) for d in drafts]
        guesses = [habits.guess(text, min(4, free_rows // len(drafts) - 1)) for text in texts]
        tries = [text + more[:n] for text, more in zip(texts, guesses, strict=True) for n in range(len(more) + 1)]
        rows = iter(chat.engine(tries))
        for draft, text, more in zip(drafts, texts, guesses, strict=True):
            for row, expected in [(next(rows), token) for token in (*more, None)]:
                if extend(chat, draft, row) != expected or not draft.going:
                    break
            habits.learn((*draft.prefix, *draft.written)[max(0, len(text) - 2) :])
        yield from (draft for draft in drafts if not draft.going)
        drafts = [draft for draft in drafts if draft.going]


def has_room(chat: Chat, drafts: list[Draft], another: Draft) -> bool:
    """Whether the batch can take one more, and the engine's store can hold them all to their ends."""
    if len(drafts) >= chat.engine.width:
        return False
    batch = [*drafts, another]
    room = chat.room - sum(draft.limit for draft in batch)
    return sum(len(d.prefix) for d in batch) <= room or distinct_tokens([d.prefix for d in batch]) <= room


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


class Habits:
    """What last followed each token and each pair of tokens, in any text of the batch."""

    def __init__(self) -> None:
        self.after: dict[Tokens, Hashable] = {}

    def learn(self, tokens: Tokens) -> None:
        for first, second, third in zip(tokens, tokens[1:], tokens[2:], strict=False):
            self.after[first, second] = self.after[(second,)] = third

    def guess(self, tokens: Tokens, most: int) -> Tokens:
        """Up to `most` tokens that may come next. Only the first may rest on a single token."""
        guessed: Tokens = ()
        while len(guessed) < most:
            pair = (*tokens[-2:], *guessed)[-2:]
            token = self.after.get(pair, None if guessed else self.after.get(pair[-1:]))
            if token is None:
                break
            guessed += (token,)
        return guessed
