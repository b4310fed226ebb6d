"""Four whole jobs for the default models, done by whichever flaneur is imported. `engine` runs and compares them.

python -m benchmarks.jobs [JOB ...]     prints their figures as JSON
"""

import json
import sys
import threading
import time
from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import Any

import psutil
import skimage.data
from PIL import Image

from helpers.models.calls import YES_NO, Call, Picture, Prompt
from helpers.models.loading import EYE, MODEL
from helpers.models.local.language import LocalLanguage

Batches = Iterator[list[Call]]
NAMES = "Ada Bo Cem Dora Eli Fay Gus Hana Ivo Jun Kai Lena Milo Nia Omar Pia Quin Rosa Sam Tove Uma Vic Wen Xia Yuri"
WORK = ["bakes bread", "drives the bus", "teaches music", "mends boats", "keeps the library", "grows apples", "paints"]
PEOPLE = [(name, 19 + 7 * i % 60, WORK[i % len(WORK)]) for i, name in enumerate(NAMES.split())]
ROLES = [
    f"You are {name}, aged {age}. {name} {work}, and has lived here {age // 3} years." for name, age, work in PEOPLE
]
PLACES = ["home", "market", "park", "cafe", "harbour"]
AGREEMENT = ["disagree", "rather disagree", "neither", "rather agree", "agree"]


def survey() -> Batches:
    """Seven people answer three scales in words, one in numbers, and a choice whose options take turns."""
    claims = ["Buses should be free.", "The town needs more houses.", "Most neighbours can be trusted."]
    asked = [("choose", f"What do you make of this? {c}", {"options": AGREEMENT, "ordered": True}) for c in claims]
    asked.append(("rate", "How content are you with your life?", {"options": list("1234567")}))
    asked.append(("choose", "How do you get to work?", {"options": ["by bike", "by car", "on foot"]}))
    yield [Call(verb, Prompt(text, who), settings) for who in ROLES[:7] for verb, text, settings in asked]


def pages() -> Batches:
    """The day of each of 25 agents grows by a line, six times."""
    days = [f"{name}, aged {age}, {work}.\n\n{name}'s day (time | place):\n7 am | home" for name, age, work in PEOPLE]
    for turn, hour in enumerate(["9 am", "11 am", "1 pm", "3 pm", "5 pm", "7 pm"]):
        days = [f"{day}\n{hour} |" for day in days]
        yield [Call("choose", page(day), {"options": sorted(PLACES)}) for day in days]
        days = [f"{day} {PLACES[(i + turn) % len(PLACES)]}" for i, day in enumerate(days)]


def page(text: str) -> Prompt:
    """Release 0.2.0 has no pages, but reads the start of a reply in the same way."""
    fields: dict[str, Any] = {"page": True} if hasattr(Prompt, "page") else {"start": text}
    return Prompt(text if "page" in fields else "Go on.", **fields)


def replies() -> Batches:
    """32 replies of one to four sentences."""
    topics = ["your favourite walk", "your last holiday", "what you ate today"]
    calls = []
    for i in range(32):
        sentences = (1, 2, 1, 4, 2, 1, 3, 2)[i % 8]
        settings = {"sentences": sentences, "max_tokens": 30 + 40 * sentences, "temperature": 0.7, "replicate": i}
        calls.append(Call("write", Prompt(f"Tell me about {topics[i % 3]}.", ROLES[i % 16]), settings))
    yield calls


def photos() -> Batches:
    """Ten personas answer two questions about each of four photos."""
    arrays = [skimage.data.coffee(), skimage.data.chelsea(), skimage.data.astronaut(), skimage.data.camera()]
    pictures = [Picture.of(Image.fromarray(array)) for array in arrays]
    questions = ["Does this place look safe?", "Does this place look lively?"]
    prompts = [Prompt(text, who, picture) for picture in pictures for who in ROLES[:10] for text in questions]
    yield [Call("choose", prompt, {"options": YES_NO}) for prompt in prompts]


JOBS: dict[str, tuple[str, Callable[[], Batches]]] = {
    "survey": (MODEL, survey),
    "pages": (MODEL, pages),
    "replies": (MODEL, replies),
    "photos": (EYE, photos),
}


class Peak(threading.Thread):
    """Watches this process's resident memory, which counts mapped files."""

    bytes = 0

    def run(self) -> None:
        process = psutil.Process()
        while True:
            self.bytes = max(self.bytes, process.memory_info().rss)
            time.sleep(0.1)


def do(model: LocalLanguage, batches: Batches) -> dict[str, Any]:
    """The seconds, the tokens that were written, and all others that went through the network."""
    engine: Any = model.chat.engine
    before, began = engine.tokens_read, time.perf_counter()
    lengths = [reply.tokens[1] for calls in batches for _, reply in sorted(model.answer(calls), key=itemgetter(0))]
    seconds, read = time.perf_counter() - began, engine.tokens_read - before - sum(lengths)
    return {"seconds": seconds, "read": read, "written": sum(lengths), "lengths": lengths}


def main(*jobs: str) -> None:
    figures: dict[str, Any] = {}
    models: dict[str, LocalLanguage] = {}
    peak = Peak(daemon=True)
    peak.start()
    for job in jobs or JOBS:
        name, batches = JOBS[job]
        if name not in models:
            began = time.perf_counter()
            models[name] = LocalLanguage(name)
            figures[name] = {"loading": time.perf_counter() - began}
        figures[job] = do(models[name], batches())
        figures[name]["peak"] = peak.bytes
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
