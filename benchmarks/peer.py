"""The text jobs through llama.cpp's server, at Q8_0 with its prompt cache on. `engine` runs it."""

import socket
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import requests
import torch

from benchmarks import jobs, timed
from helpers import paths
from helpers.models import instructions
from helpers.models.calls import Call
from helpers.models.loading import MODEL
from helpers.models.local.chat import Chat
from helpers.models.local.files import model_folder
from helpers.models.local.language import wordings

SLOTS = 32


@contextmanager
def llama_server() -> Iterator[str]:
    """The address of a server on this machine, with as many threads as torch uses."""
    weights = paths.cache() / "SmolLM3-3B-Q8_0.gguf"
    if not weights.exists():
        from benchmarks.gguf_weights import convert

        weights.parent.mkdir(parents=True, exist_ok=True)
        convert(model_folder(MODEL), weights)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --threads {torch.get_num_threads()} --parallel {SLOTS}"
    options += " --ctx-size 8192 --kv-unified --cache-ram 0"  # idle slots then keep their prompts
    command = ["llama-server", "--model", str(weights), *options.split()]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not is_ready(f"http://127.0.0.1:{port}"):
                if server.poll() is not None:
                    raise SystemExit(f"llama-server stopped. To see why, run: {' '.join(command)}")
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def is_ready(address: str) -> bool:
    """Whether the server has loaded its model."""
    with suppress(requests.RequestException):
        return requests.get(f"{address}/health", timeout=5).ok
    return False


def measure(chat: Chat, lengths: list[int]) -> dict[str, dict[str, float]]:
    """Each text job's figures. It is given our own tokens, and reads one row of chances for each prompt."""
    with llama_server() as address:

        def complete(prompt: Any, tokens: int, **options: Any) -> Any:
            body = {"prompt": prompt, "n_predict": tokens, "temperature": 0, "cache_prompt": True, **options}
            response = requests.post(f"{address}/completion", json=body, timeout=3600)
            response.raise_for_status()
            return response.json()

        def ask(call: Call, slot: int) -> list[Any]:
            opening = "" if call.prompt.page else instructions.label(call.verb, call.settings["options"])
            return [complete(chat.tokens(p, opening), 1, id_slot=slot, n_probs=20) for p in wordings(call)]

        def survey() -> list[Any]:
            """In order through one slot, so that each question reuses all that it can."""
            return [reply for calls in jobs.survey() for call in calls for reply in ask(call, 0)]

        def pages() -> list[Any]:
            """Each agent has a slot, and all go at once."""
            return [r for calls in jobs.pages() for own in threads.map(ask, calls, range(len(calls))) for r in own]

        def replies() -> list[Any]:
            """All at once, each as long as ours was."""
            prompts = [chat.tokens(call.prompt) for call in next(jobs.replies())]
            return list(threads.map(partial(complete, temperature=0.7, ignore_eos=True), prompts, lengths))

        complete("Warm up?", 2, id_slot=0)
        figures = {}
        with ThreadPoolExecutor(SLOTS) as threads:
            for job in (survey, pages, replies):
                seconds, done = timed(job)
                read = sum(reply["timings"]["prompt_n"] for reply in done)
                written = sum(reply["tokens_predicted"] for reply in done) if job is replies else 0
                figures[job.__name__] = {"seconds": seconds, "read": read, "written": written}
    return figures
