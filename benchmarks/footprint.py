"""The default model's peak memory and speed in one form, for rating and then writing a batch of eight.

Name the forms to measure, as in `python -m benchmarks.footprint int8 low-memory`. Each gets a process of its own.
"""

import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import psutil

from benchmarks import timed, workload
from helpers.chance import dice
from helpers.models.calls import Call
from helpers.models.loading import MODEL
from helpers.models.local.language import LocalLanguage, wordings
from helpers.models.local.writing import Draft, generate


class Peak(threading.Thread):
    """Watches this process's resident memory, which counts mapped files."""

    bytes = 0

    def run(self) -> None:
        process = psutil.Process()
        while True:
            self.bytes = max(self.bytes, process.memory_info().rss)
            time.sleep(0.05)


def answers(model: LocalLanguage, calls: Sequence[Call]) -> list[Any]:
    """The live answers, in the calls' order."""
    return [reply.answer for _, reply in sorted(model.answer(calls), key=lambda pair: pair[0])]


def rate_and_write(form: str, ratings: int) -> tuple[LocalLanguage, dict[str, Any]]:
    """Load the model, give so many ratings and write eight replies. Returns the model and the figures."""
    os.environ["FLANEUR_FORM"] = form
    calls, prompts, peak = workload.ratings()[:ratings], workload.replies(), Peak(daemon=True)
    peak.start()
    loading, model = timed(lambda: LocalLanguage(MODEL))
    chat: Any = model.chat
    before = chat.engine.tokens_read
    rating, rated = timed(lambda: answers(model, calls))
    figures = {"loading": loading, "rating": rating, "rating_tokens": chat.engine.tokens_read - before}
    figures["chances"] = [answer["yes"] for answer in rated]
    figures["ratings"] = [list(chat.tokens(wordings(call)[0])) for call in calls]
    figures["replies"] = [list(chat.tokens(prompt)) for prompt in prompts]

    drafts = [Draft(chat.tokens(p), workload.REPLY_TOKENS, 0, dice("reply"), lambda _: False) for p in prompts]
    reading, _ = timed(lambda: chat.engine([draft.prefix[:-1] for draft in drafts]))
    writing, _ = timed(lambda: generate(chat, drafts))
    figures |= {"writing": writing, "replying": reading + writing, "written": sum(len(d.written) for d in drafts)}
    return model, figures | {"peak": peak.bytes}


def figures_only(form: str) -> dict[str, Any]:
    """The figures for one persona's ratings."""
    return rate_and_write(form, workload.RATINGS_EACH)[1]


def apart(work: Callable[..., dict[str, Any]], *arguments: Any) -> dict[str, Any]:
    """Do the work in a new process, so that its memory is its own and is given back."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def summary(form: str, figures: dict[str, Any]) -> str:
    """One form's line."""
    return (
        f"{form}: peak {figures['peak'] / 1e9:.2f} GB, loads in {figures['loading']:.0f} s, "
        f"reads {figures['rating_tokens'] / figures['rating']:.1f} tokens/s, "
        f"writes {figures['written'] / figures['writing']:.1f} tokens/s"
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or ["int8"]:
        print(summary(name, apart(figures_only, name)))
