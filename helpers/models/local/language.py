"""The three verbs on a local chat model. Choices and ratings are read from the logits, so nothing is parsed."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from torch import Tensor

from helpers.chance import dice
from helpers.errors import InputError, UnusableReply
from helpers.models import instructions
from helpers.models.calls import YES_NO, Call, Prompt, Reply, finished_text, sentence_ends
from helpers.models.local.chat import load_chat
from helpers.models.local.engine import Tokens, TreeEngine, distinct_tokens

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


class LocalLanguage:
    def __init__(self, name: str) -> None:
        self.chat = load_chat(name)

    def answer(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        def likeness(i: int) -> tuple[str, ...]:
            p = calls[i].prompt
            return (p.picture.checksum if p.picture else "", p.system, p.text)

        order = sorted(range(len(calls)), key=likeness)
        picks = [i for i in order if calls[i].verb != "write"]
        for at in range(0, len(picks), 32):
            group = picks[at : at + 32]
            yield from zip(group, self.pick([calls[i] for i in group]), strict=True)
        texts = [i for i in order if calls[i].verb == "write" and "schema" not in calls[i].settings]
        for group in self.groups(calls, texts):
            yield from self.write({i: calls[i] for i in group})
        yield from ((i, self.fill(calls[i])) for i in order if "schema" in calls[i].settings)

    def groups(self, calls: Sequence[Call], indices: list[int]) -> Iterator[list[int]]:
        """Batches whose prompts and replies fit in the engine's pool together."""
        group: list[int] = []
        tokens = {i: self.chat.tokens(calls[i].prompt, calls[i].prompt.start) for i in indices}
        for i in indices:
            size = distinct_tokens([tokens[j] for j in [*group, i]])
            size += sum(calls[j].settings["max_tokens"] for j in [*group, i])
            if group and (size > self.chat.room or len(group) == 24):
                yield group
                group = []
            group.append(i)
        if group:
            yield group

    def pick(self, calls: Sequence[Call]) -> list[Reply]:
        forms = [(i, prompt) for i, call in enumerate(calls) for prompt in wordings(call)]
        scored = self.score([(prompt, calls[i].settings["options"]) for i, prompt in forms])
        replies = []
        for i, call in enumerate(calls):
            mine = [scores for (j, _), scores in zip(forms, scored, strict=True) if j == i]
            answer = {o: round(sum(s[o] for s in mine) / len(mine), 5) for o in call.settings["options"]}
            read = sum(len(self.chat.tokens(prompt)) for j, prompt in forms if j == i)
            replies.append(Reply(answer, f"logits, {self.chat.form}", (read, 0)))
        return replies

    def score(self, questions: Sequence[tuple[Prompt, Sequence[str]]]) -> list[dict[str, float]]:
        """The chance of each option when the reply must be one of them. Only the forks need logits."""
        trees = [self.spellings(prompt, options) for prompt, options in questions]
        forks = [fork_points(tree) for tree in trees]
        places = list(dict.fromkeys(place for fork in forks for place in fork))
        rows = dict(zip(places, self.chat.engine(places), strict=True)) if places else {}
        results = []
        for tree, fork in zip(trees, forks, strict=True):
            chances: dict[str, float] = defaultdict(float)
            for tokens, options in tree.items():
                p = math.prod(
                    fork_chance(rows[place], ways, tokens[len(place)] if len(tokens) > len(place) else None)
                    for place, ways in fork.items()
                    if tokens[: len(place)] == place
                )
                for option in options:
                    chances[option] += p / len(options)
            results.append(dict(chances))
        return results

    def spellings(self, prompt: Prompt, options: Sequence[str]) -> dict[Tokens, list[str]]:
        """The tokens of each reply, capitalised too where it opens one."""
        tree: dict[Tokens, list[str]] = defaultdict(list)
        for option in options:
            capital = option[:1].upper() + option[1:]
            for text in dict.fromkeys([option] if prompt.start or capital in options else [option, capital]):
                gap = " " if prompt.start and prompt.start[-1] not in '" \n' else ""
                tree[self.chat.tokens(prompt, prompt.start + gap + text)].append(option)
        return tree

    def write(self, calls: dict[int, Call]) -> Iterator[tuple[int, Reply]]:
        for attempt in range(TRIES):
            drafts = {i: self.draft(call, attempt) for i, call in calls.items()}
            self.generate(list(drafts.values()))
            for i, draft in drafts.items():
                start = calls[i].prompt.start
                text = finished_text(start + draft.text, calls[i].settings["sentences"], draft.ended)
                if len(text) > len(start.strip()):
                    del calls[i]
                    yield i, Reply(text, f"generated, {self.chat.form}", (len(draft.prefix), len(draft.written)))
            if not calls:
                return
        stuck = next(iter(calls.values())).prompt.text
        raise UnusableReply(f"{self.chat.name} finished no sentence in {TRIES} tries at {stuck[-80:]!r}.")

    def draft(self, call: Call, attempt: int) -> Draft:
        start, most = call.prompt.start, call.settings["sentences"]

        def done(text: str) -> bool:
            whole = (start + text).lstrip()
            if most == 0:
                return "\n" in whole
            ends = sentence_ends(whole)
            return bool(most) and len(ends) >= most and (ends[most - 1] < len(whole) or whole[-2:-1].isalpha())

        temperature = call.settings["temperature"] or (0.7 if attempt else 0)
        limit = call.settings["max_tokens"] * (1 + attempt)
        return Draft(self.chat.tokens(call.prompt, start), limit, temperature, dice(call.ask, attempt), done)

    def generate(self, drafts: list[Draft]) -> None:
        """Write all drafts together. One that is finished leaves the batch.

        A pass over a few tokens takes no longer than over one, so a small batch also tries a guess at what
        comes next. Each token is still drawn from the model's own probabilities: a guess changes only the speed.
        """
        free_rows = 4 if self.chat.form == "int8" else 12
        while drafts:
            spare = min(5, free_rows // len(drafts) - 1) if isinstance(self.chat.engine, TreeEngine) else 0
            texts = [(*d.prefix, *d.written) for d in drafts]
            guesses = [guess(text, spare) for text in texts]
            tries = [text + more[:n] for text, more in zip(texts, guesses, strict=True) for n in range(len(more) + 1)]
            rows = iter(self.chat.engine(tries))
            for draft, more in zip(drafts, guesses, strict=True):
                for row, expected in [(next(rows), token) for token in (*more, None)]:
                    if self.extend(draft, row) != expected or not draft.going:
                        break
            drafts = [draft for draft in drafts if draft.going]

    def extend(self, draft: Draft, row: Tensor) -> int:
        token = sample(row, draft.temperature, draft.rng)
        draft.ended = token in self.chat.stops
        if not draft.ended:
            draft.written.append(token)
            # Decoded after its last prompt token, a word keeps its leading space with any tokenizer.
            decode, last = self.chat.tokenizer.decode, draft.prefix[-1]
            draft.text = decode([last, *draft.written])[len(decode([last])) :]
            draft.ended = draft.done(draft.text)
        return token

    def fill(self, call: Call) -> Reply:
        """Write JSON whose punctuation and keys are given, so that the model supplies only the values."""
        schema = call.settings["schema"]
        prompt = replace(call.prompt, text=f"{call.prompt.text}\n{instructions.IN_JSON()}")
        rng = dice(call.ask)

        def pick(before: str, options: list[str]) -> str:
            chances = self.score([(replace(prompt, start=before.rstrip(" ")), options)])[0]
            if call.settings["temperature"]:
                return rng.choices(options, [chances[o] for o in options])[0]
            return max(options, key=chances.__getitem__)

        def free(before: str, stops: str, convert: Callable[[str], Any]) -> Any:
            for attempt in range(TRIES):
                tokens = self.chat.tokens(prompt, before.rstrip(" "))
                heat = call.settings["temperature"] or (0.7 if attempt else 0)
                draft = Draft(tokens, call.settings["max_tokens"], heat, rng, lambda t: any(s in t for s in stops))
                self.generate([draft])
                text = min((draft.text.split(stop)[0] for stop in stops), key=len).strip()
                try:
                    if draft.ended and text:
                        return convert(text)
                except ValueError:
                    continue
            raise UnusableReply(f"{self.chat.name} could not complete {before[-60:]!r} in {TRIES} tries.")

        def value(part: dict[str, Any], before: str) -> Any:
            part = schema["$defs"][part["$ref"].split("/")[-1]] if "$ref" in part else part
            kind = part.get("type")
            if "anyOf" in part:
                return value(part["anyOf"][0], before)
            if "enum" in part or "const" in part or kind == "boolean":
                values = [True, False] if kind == "boolean" else part.get("enum", [part.get("const")])
                return json.loads(pick(before, [json.dumps(v, ensure_ascii=False) for v in values]))
            if kind == "integer" and part.get("maximum", math.inf) - part.get("minimum", -math.inf) <= 200:
                return int(pick(before, [str(n) for n in range(part["minimum"], part["maximum"] + 1)]))
            if kind in ("integer", "number"):
                return free(before, ",}]\n", int if kind == "integer" else float)
            if kind == "string":
                return free(before + '"', '"\n', str)
            if kind == "object":
                fields: dict[str, Any] = {}
                for key, child in part.get("properties", {}).items():
                    opened = json.dumps({**fields, key: 0}, ensure_ascii=False)[:-2]
                    fields[key] = value(child, before + opened)
                return fields
            if kind == "array":
                items: list[Any] = []
                while len(items) < part.get("maxItems", 8):
                    opened = before + json.dumps(items, ensure_ascii=False)[:-1]
                    if len(items) >= max(1, part.get("minItems", 1)) and pick(opened, [",", "]"]) == "]":
                        break
                    items.append(value(part["items"], opened + ", " * bool(items)))
                return items
            raise InputError(f"A local model cannot fill {part}. Use text, numbers, choices, lists and objects.")

        for _ in range(TRIES if call.settings["temperature"] else 1):
            answer = value(schema, "")
            if call.fits(answer):
                used = (len(self.chat.tokens(prompt)), len(self.chat.encode(json.dumps(answer))))
                return Reply(answer, f"guided, {self.chat.form}", used)
        raise UnusableReply(f"{self.chat.name} wrote {answer}, which does not fit the schema. Loosen the schema.")


def wordings(call: Call) -> list[Prompt]:
    """The prompts whose answers are averaged. Several orders of the options offset a liking for the first."""
    prompt, options = call.prompt, call.settings["options"]
    if prompt.start:
        return [prompt]
    if call.verb == "rate":
        endings = [instructions.SCALE(low=options[0], high=options[-1])]
    elif options == YES_NO:
        endings = [instructions.YES_OR_NO()]
    elif call.settings.get("ordered"):
        endings = [instructions.LISTED(options="; ".join(options))]
    else:
        turns = [options[i:] + options[:i] for i in range(len(options))]
        orders = turns if len(options) <= 4 else [options, options[::-1]]  # the cost of turns grows as the square
        endings = [instructions.LISTED(options="; ".join(order)) for order in orders]
    return [replace(prompt, text=f"{prompt.text} {ending}") for ending in endings]


def fork_points(tree: dict[Tokens, list[str]]) -> dict[Tokens, set[Any]]:
    """Each place where replies part, with the tokens that may follow. None stands for ending there."""
    ways: dict[Tokens, set[Any]] = defaultdict(set)
    shared = next((i for i, column in enumerate(zip(*tree, strict=False)) if len(set(column)) > 1), min(map(len, tree)))
    for tokens in tree:
        for at in range(shared, len(tokens) + 1):
            ways[tokens[:at]].add(tokens[at] if at < len(tokens) else None)
    return {place: after for place, after in ways.items() if len(after) > 1}


def fork_chance(row: Tensor, ways: set[Any], token: Any) -> float:
    onward = {way: math.exp(row[way]) + 1e-30 for way in ways if way is not None}
    if None in ways:  # "1" against "10": whatever does not go on has ended
        return max(0.0, 1 - sum(onward.values())) if token is None else onward[token]
    return onward[token] / sum(onward.values())


def sample(row: Tensor, temperature: float, rng: Random) -> int:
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
