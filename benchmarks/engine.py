"""The default model's int8 form against float32, against one `generate` call for each rating, and against llama.cpp.

It needs 21 GB. One persona's ratings in ten are timed (in float32, eight of them), and two `generate` calls, and the
times are scaled up. Pass --all to time all 320 of each.
"""

import shutil
import sys
from statistics import mean
from typing import Any

import torch

from benchmarks import peer, timed, workload
from benchmarks.footprint import apart, rate_and_write, summary

RATINGS = workload.RATINGS_EACH * workload.PERSONAS


def measure(form: str, ratings: int, generated: int = 0) -> dict[str, Any]:
    """A form's figures, and the seconds for one `generate` call on the same packed layers."""
    model, figures = rate_and_write(form, ratings)
    if generated:
        network = model.chat.network
        sample = [torch.tensor([ids]) for ids in figures["ratings"][:: len(figures["ratings"]) // generated]]
        seconds, _ = timed(lambda: [network.generate(ids, max_new_tokens=1, do_sample=False) for ids in sample])
        figures["generate"] = seconds / len(sample)
    return figures


def for_all_ratings(figures: dict[str, Any]) -> float:
    """Seconds for a study's 320."""
    return figures["rating"] * RATINGS / len(figures["chances"])


def gap(figures: dict[str, Any], exact: dict[str, Any]) -> float:
    """The mean difference in the chance of yes, over the ratings that both gave."""
    return mean(abs(a - b) for a, b in zip(figures["chances"], exact["chances"], strict=False))


def main() -> None:
    rated, rated_wide, generated = [RATINGS] * 3 if "--all" in sys.argv else [workload.RATINGS_EACH, 8, 2]
    ours = apart(measure, "int8", rated)
    print(summary("int8", ours), flush=True)
    wide = apart(measure, "float32", rated_wide, generated)
    print(summary("float32", wide))
    writing = ours["written"] / ours["writing"] / (wide["written"] / wide["writing"])
    reading = ours["rating_tokens"] / ours["rating"] / (wide["rating_tokens"] / wide["rating"])
    print(f"int8 reads {reading:.2f} and writes {writing:.2f} times faster")
    one_by_one = wide["generate"] * RATINGS
    print(
        f"{RATINGS} ratings: {for_all_ratings(ours):.0f} s against {one_by_one:.0f} s by `generate`, "
        f"{one_by_one / for_all_ratings(ours):.1f} times faster, within {gap(ours, wide):.3f} of float32",
        flush=True,
    )
    if not shutil.which("llama-server"):
        print("To time llama.cpp too, put its llama-server and llama-quantize on the PATH.")
        return
    theirs = peer.measure(ours["ratings"], ours["replies"])
    print(
        f"llama.cpp, ratings: {for_all_ratings(theirs):.0f} s, within {gap(theirs, wide):.3f} of float32, "
        f"{theirs['rating_tokens']} tokens read against our {ours['rating_tokens']}. "
        f"int8 is {theirs['rating'] / ours['rating']:.2f} times as fast"
    )
    print(
        f"llama.cpp, replies: {theirs['written']} tokens in {theirs['replying']:.1f} s against our {ours['written']} "
        f"in {ours['replying']:.1f} s. int8 is {theirs['replying'] / ours['replying']:.2f} times as fast"
    )


if __name__ == "__main__":
    main()
