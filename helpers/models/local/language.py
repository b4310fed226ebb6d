"""The three verbs on a local model. Choices and ratings are read from the logits, so nothing is parsed."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import transformers

from helpers.chance import dice
from helpers.errors import UnusableReply
from helpers.models import instructions
from helpers.models.calls import YES_NO, Call, Prompt, Reply, finished_text, sentence_ends
from helpers.models.local.chat import Chat
from helpers.models.local.files import pretrained
from helpers.models.local.fill import Form
from helpers.models.local.scoring import Offer, score
from helpers.models.local.seeing import SeeingChat
from helpers.models.local.writing import TRIES, Draft, generate
from helpers.models.page import entry_on

PICKS, FORMS = 32, 24  # choices and schemas that are answered, and so journalled, together
MOST_ORDERS = 16  # of one list of options; the cost of all its turns grows as the square


class LocalLanguage:
    """The back end for a Hugging Face name or folder."""

    def __init__(self, name: str) -> None:
        sees = hasattr(pretrained(transformers.AutoConfig, name), "vision_config")
        self.chat = SeeingChat(name) if sees else Chat(name)

    def answer(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        order = self.reading_order(calls)
        picks = [i for i in order if calls[i].verb != "write"]
        for at in range(0, len(picks), PICKS):
            group = picks[at : at + PICKS]
            yield from zip(group, self.pick([calls[i] for i in group]), strict=True)
        yield from self.write({i: calls[i] for i in order if "sentences" in calls[i].settings})
        forms = [i for i in order if "schema" in calls[i].settings]
        for at in range(0, len(forms), FORMS):
            yield from self.fill({i: calls[i] for i in forms[at : at + FORMS]})

    def reading_order(self, calls: Sequence[Call]) -> list[int]:
        """Prompts that begin alike go together. Pages that are still in the store go first, before others oust them."""

        def place(i: int) -> tuple[bool, str, str, str]:
            p = calls[i].prompt
            gone = p.page and self.chat.engine.unread(tokens := self.chat.tokens(p)) > len(tokens) / 2
            return (gone, p.picture.checksum if p.picture else "", p.system, p.text)

        return sorted(range(len(calls)), key=place)

    def pick(self, calls: Sequence[Call]) -> list[Reply]:
        offers = [[Offer(p, call.settings["options"], self.label(call)) for p in wordings(call)] for call in calls]
        scored = iter(score(self.chat, [offer for own in offers for offer in own]))
        replies = []
        for call, own in zip(calls, offers, strict=True):
            scores = [next(scored) for _ in own]
            answer = {o: round(fmean(s.chances[o] for s in scores), 5) for o in call.settings["options"]}
            read = sum(len(self.chat.tokens(offer.prompt, offer.opening)) for offer in own)
            share = round(fmean(s.share for s in scores), 4)
            replies.append(Reply(answer, f"logits, {self.chat.form}", (read, 0), share))
        return replies

    def label(self, call: Call) -> str:
        """A page gets none, and a base model's questions already end in one."""
        labelled = self.chat.chats and not call.prompt.page
        return instructions.label(call.verb, call.settings["options"]) if labelled else ""

    def write(self, calls: dict[int, Call]) -> Iterator[tuple[int, Reply]]:
        """A draft with no whole sentence is begun again. One that keeps failing is reported after the others."""
        tries = {self.draft(call, 0): (i, 0) for i, call in calls.items()}
        waiting, stuck = deque(tries), ""
        for draft in generate(self.chat, waiting):
            i, attempt = tries.pop(draft)
            text, _ = own_part(calls[i], draft.text)
            if text := finished_text(text, calls[i].settings["sentences"], draft.ended):
                yield i, Reply(text, f"generated, {self.chat.form}", (len(draft.prefix), len(draft.written)))
            elif attempt + 1 < TRIES:
                waiting.append(self.draft(calls[i], attempt + 1))
                tries[waiting[-1]] = (i, attempt + 1)
            else:
                stuck = calls[i].prompt.text
        if stuck:
            raise UnusableReply(f"{self.chat.name} finished no sentence in {TRIES} tries at {stuck[-80:]!r}.")

    def draft(self, call: Call, attempt: int) -> Draft:
        most = call.settings["sentences"]

        def done(text: str) -> bool:
            whole, closed = own_part(call, text)
            if closed or most == 0:
                return closed or "\n" in whole
            ends = sentence_ends(whole)
            return bool(most) and len(ends) >= most and (ends[most - 1] < len(whole) or whole[-2:-1].isalpha())

        temperature = call.settings["temperature"] or (0.7 if attempt else 0)
        limit = call.settings["max_tokens"] * (1 + attempt)
        return Draft(self.chat.tokens(call.prompt), limit, temperature, dice(call.ask, attempt), done)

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
            list(generate(self.chat, deque(need for need in needs.values() if isinstance(need, Draft))))
            offers = {i: need for i, need in needs.items() if isinstance(need, Offer)}
            scores = zip(offers, score(self.chat, list(offers.values())), strict=True)
            answers = dict.fromkeys(needs) | {i: scored.chances for i, scored in scores}
        if failure:
            raise failure


def own_part(call: Call, written: str) -> tuple[str, bool]:
    """What was written for this call, and whether the model has gone on to a page's next entry."""
    if call.prompt.page:
        return entry_on(call.prompt.text, written, call.settings["sentences"])
    return written.lstrip(), False


def turns(options: list[str], prompt: Prompt) -> list[list[str]]:
    """Orders in which every option takes every place once. Of a very long list, evenly spaced turns of a shuffle."""
    if len(options) > MOST_ORDERS:
        options = dice(prompt.system, prompt.text).sample(options, len(options))
    count = min(len(options), MOST_ORDERS)
    firsts = [i * len(options) // count for i in range(count)]
    return [options[first:] + options[:first] for first in firsts]


def wordings(call: Call) -> list[Prompt]:
    """The prompts whose answers are averaged. Several orders of the options offset a liking for the first."""
    prompt, options = call.prompt, call.settings["options"]
    if prompt.page:
        return [prompt]
    if call.verb == "rate":
        endings = [instructions.SCALE(low=options[0], high=options[-1])]
    elif options == YES_NO:
        endings = [instructions.YES_OR_NO()]
    elif call.settings.get("ordered"):
        endings = [instructions.LISTED(options="; ".join(options))]
    else:
        endings = [instructions.LISTED(options="; ".join(order)) for order in turns(options, prompt)]
    return [replace(prompt, text=f"{prompt.text} {ending}") for ending in endings]
