"""The three verbs on a local chat model. Choices and ratings are read from the logits, so nothing is parsed."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import transformers
from torch import Tensor

from helpers.chance import dice
from helpers.errors import UnusableReply
from helpers.models import instructions
from helpers.models.calls import YES_NO, Call, Prompt, Reply, finished_text, sentence_ends
from helpers.models.local.chat import Chat
from helpers.models.local.engine import Tokens, distinct_tokens
from helpers.models.local.files import pretrained
from helpers.models.local.fill import Form
from helpers.models.local.seeing import SeeingChat
from helpers.models.local.writing import TRIES, Draft, generate


class LocalLanguage:
    """The back end for a Hugging Face name or folder."""

    def __init__(self, name: str) -> None:
        sees = hasattr(pretrained(transformers.AutoConfig, name), "vision_config")
        self.chat = SeeingChat(name) if sees else Chat(name)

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
        for group in self.groups(calls, [i for i in order if "schema" in calls[i].settings]):
            yield from self.fill({i: calls[i] for i in group})

    def groups(self, calls: Sequence[Call], indices: list[int]) -> Iterator[list[int]]:
        """Batches whose prompts and replies fit in the engine's store together."""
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
            generate(self.chat, list(drafts.values()))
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

    def fill(self, calls: dict[int, Call]) -> Iterator[tuple[int, Reply]]:
        """Fill in schemas side by side. One that fails is reported after the others have been answered."""
        forms = {i: Form(self.chat, call).fill() for i, call in calls.items()}
        answers: dict[int, Any] = dict.fromkeys(forms)
        failure = None
        while answers:
            needs = {}
            for i, answer in answers.items():
                try:
                    needs[i] = forms[i].send(answer)
                except StopIteration as end:
                    yield i, end.value
                except UnusableReply as error:
                    failure = error
            generate(self.chat, [need for need in needs.values() if isinstance(need, Draft)])
            questions = {i: need for i, need in needs.items() if not isinstance(need, Draft)}
            answers = dict.fromkeys(needs) | dict(zip(questions, self.score(list(questions.values())), strict=True))
        if failure:
            raise failure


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
