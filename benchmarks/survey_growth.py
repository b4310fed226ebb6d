"""2,000 respondents by 20 questions against a loopback server, in a process of its own: memory and pace as it goes."""

import multiprocessing
import os
import tempfile
import time
from collections import deque
from typing import Any

import psutil

from helpers import Persona, start, survey
from tests.servers import OpenAI

RESPONDENTS, QUESTIONS, PARTS = 2000, 20, 5
SCALE = ["strongly against", "against", "neutral", "in favor", "strongly in favor"]


def serve(pipe: Any) -> None:
    with OpenAI() as server:
        server.requests = deque(maxlen=0)
        pipe.send(server.url)
        pipe.recv()


def main() -> None:
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(theirs,), daemon=True).start()
    questions = [survey.Question(id=f"q{i}", text=f"Plan {i}?", options=SCALE, ordered=True) for i in range(QUESTIONS)]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["FLANEUR_CACHE"] = scratch
        study = start("growth", model="openai:mock", base_url=ours.recv(), embedder="blind", out=scratch)
        group = study.agents(Persona(age=18 + i % 70, backstory=f"Story {i}. " * 60) for i in range(RESPONDENTS))
        size, tables = RESPONDENTS // PARTS, []
        for first in range(0, RESPONDENTS, size):
            began = time.perf_counter()
            tables.append(survey.ask(group[first : first + size], questions))
            pace, held = size * QUESTIONS / (time.perf_counter() - began), psutil.Process().memory_info().rss / 1e6
            print(f"{first + size} respondents: {held:.0f} MB, {pace:.0f} answers a second", flush=True)


if __name__ == "__main__":
    main()
