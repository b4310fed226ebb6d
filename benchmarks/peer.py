"""The same tokens through llama.cpp's server, at Q8_0 with its prompt cache on. `engine` runs it."""

import math
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import requests
import torch

from benchmarks import timed
from benchmarks.workload import REPLY_TOKENS
from helpers import paths
from helpers.models.loading import MODEL
from helpers.models.local.files import model_folder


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
    options = f"--host 127.0.0.1 --port {port} --threads {torch.get_num_threads()} --parallel 8 --ctx-size 4096"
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


def measure(ratings: list[list[int]], replies: list[list[int]]) -> dict[str, Any]:
    """Ratings go in order through one slot, so that each reuses all it can. The replies go through eight at once."""
    with llama_server() as address:

        def complete(prompt: Any, tokens: int, **options: Any) -> Any:
            body = {"prompt": prompt, "n_predict": tokens, "temperature": 0, "cache_prompt": True, **options}
            response = requests.post(f"{address}/completion", json=body, timeout=3600)
            response.raise_for_status()
            return response.json()

        complete("Warm up?", 2, id_slot=0)
        rating, answers = timed(lambda: [complete(tokens, 1, id_slot=0, n_probs=20) for tokens in ratings])
        replying, texts = timed(lambda: complete(replies, REPLY_TOKENS))
    return {
        "rating": rating,
        "chances": [chance_of_yes(answer["completion_probabilities"][0]["top_logprobs"]) for answer in answers],
        "rating_tokens": sum(answer["timings"]["prompt_n"] for answer in answers),
        "replying": replying,
        "written": sum(text["tokens_predicted"] for text in texts),
    }


def chance_of_yes(top: list[dict[str, Any]]) -> float:
    """Yes against no, among the likeliest tokens."""
    yes, no = (sum(math.exp(t["logprob"]) for t in top if t["token"] in (w, w.title())) for w in ("yes", "no"))
    return yes / (yes + no)
