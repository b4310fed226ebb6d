"""Four whole jobs on the default models, beside release 0.2.0 and llama.cpp, and where the time of reading goes.

It needs a checkout with its history. For llama.cpp, it needs the `bench` extra, and llama-server and llama-quantize on
the PATH. Each release first loads the models once, untimed, which rounds their weights.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

import torch

from benchmarks import jobs, peer, timed
from helpers import paths
from helpers.models.loading import EYE, MODEL
from helpers.models.local.language import LocalLanguage

RELEASE = "4ac51c4"
# What the profiler's operations belong to, by a part of their names. The rest is elementwise work.
PARTS = {
    "the 8-bit product": ("qlinear", "qweight", "int8pack"),
    "rounding its inputs": ("_linear_pointwise", "prepack", "amax", "amin"),
    "attention": ("attention", "index", "rowwise"),
}


def run_jobs(root: Path) -> dict[str, Any]:
    """The jobs' figures, by the flaneur in `root`, in a process of its own."""
    place: dict[str, Any] = {"cwd": root, "env": os.environ | {"PYTHONPATH": str(root)}, "check": True}
    warm_up = f"from helpers.models.local.language import LocalLanguage as L; L({MODEL!r}); L({EYE!r})"
    subprocess.run([sys.executable, "-c", warm_up], **place)
    return dict(
        json.loads(subprocess.run([sys.executable, "-P", jobs.__file__], stdout=subprocess.PIPE, **place).stdout)
    )


def run_released() -> dict[str, Any]:
    archive = subprocess.check_output(["git", "archive", RELEASE, "helpers"], cwd=paths.ROOT)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        return run_jobs(Path(folder))


def compare(name: str, ours: dict[str, Any], theirs: dict[str, Any]) -> None:
    shared = [job for job in jobs.JOBS if job in theirs]
    for job in shared:
        both = [f"{f['seconds']:.1f} s ({f['read']} read, {f['written']} written)" for f in (ours[job], theirs[job])]
        print(
            f"{job}: {both[0]}, against {both[1]} by {name}: {theirs[job]['seconds'] / ours[job]['seconds']:.2f} times"
        )
    mine, other = (sum(figures[job]["seconds"] for job in shared) for figures in (ours, theirs))
    print(f"together: {mine:.0f} s against {other:.0f} s: {other / mine:.2f} times as fast", flush=True)


def profile(model: LocalLanguage) -> None:
    """The parts' shares of reading a survey. That of the product is also reading's share of the bare product's rate."""
    calls = next(jobs.survey())[:15]
    with torch.profiler.profile() as profiled:
        seconds, _ = timed(lambda: list(model.answer(calls)))
    spent = dict.fromkeys([*PARTS, "norms, activations and scales"], 0.0)
    for event in profiled.key_averages():
        part = next((part for part, names in PARTS.items() if any(name in event.key for name in names)), None)
        spent[part or "norms, activations and scales"] += event.self_cpu_time_total / 1e6
    spent["Python"] = seconds - sum(spent.values())
    print("Reading:", ", ".join(f"{part} {own / seconds:.0%}" for part, own in spent.items()), flush=True)


def main() -> None:
    ours, released = run_jobs(paths.ROOT), run_released()
    compare("0.2.0", ours, released)
    now, then = ours[MODEL], released[MODEL]
    print(f"A second load: {now['loading']:.1f} s against {then['loading']:.1f} s")
    print(f"Peak memory: {now['peak'] / 1e9:.2f} GB against {then['peak'] / 1e9:.2f} GB", flush=True)
    model = LocalLanguage(MODEL)
    profile(model)
    if shutil.which("llama-server"):
        compare("llama.cpp", ours, peer.measure(model.chat, ours["replies"]["lengths"]))
    else:
        print("To time llama.cpp too, put its llama-server and llama-quantize on the PATH.")


if __name__ == "__main__":
    main()
