"""The default model's peak memory and its answers in each form, a process each."""

import json
import os
import subprocess
import sys
import tempfile

import psutil

from benchmarks import timed


def work() -> None:
    from helpers.mind import load_cast
    from helpers.models import Prompt, load_model

    model = load_model()
    prompts = [
        Prompt(f"You see {n} people in a street. Is it lively?", p.role()) for p in load_cast(8, model) for n in (0, 30)
    ]
    model.chances(["Warm up?"])
    seconds, chances = timed(lambda: model.chances(prompts))
    model.write(prompts[-1], sentences=1, max_tokens=30)
    print(json.dumps([chances, model.backend.chat.engine.tokens_read / seconds]))  # type: ignore[attr-defined]


def main() -> None:
    exact = None
    for form in ("float32", "low-memory", "bfloat16"):
        with tempfile.TemporaryDirectory() as scratch:
            settings = os.environ | {"FLANEUR_FORM": form, "FLANEUR_CACHE": scratch}
            child = psutil.Popen(
                [sys.executable, "-m", "benchmarks.footprint", "work"], env=settings, stdout=subprocess.PIPE
            )
            peak = 0
            while True:
                try:
                    peak = max(peak, child.memory_info().rss)
                    child.wait(0.02)
                    break
                except psutil.TimeoutExpired:
                    continue
            chances, speed = json.loads(child.stdout.read())
        exact = exact or chances
        gap = max(abs(a - b) for a, b in zip(chances, exact, strict=True))
        print(f"{form}: peak {peak / 1e9:.2f} GB, {speed:.0f} tokens/s read, within {gap:.4f} of float32")


if __name__ == "__main__":
    work() if sys.argv[1:] else main()
