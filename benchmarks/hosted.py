"""On a loopback server: concurrent calls at 200 ms latency, and `flaneur estimate` against the tokens then used."""

import os
import tempfile
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from benchmarks import timed
from helpers import load_model
from helpers.cli.estimate import tallies
from helpers.cli.execute import execute
from helpers.cli.parameters import all_notebooks
from tests.scripted import Forgetful
from tests.servers import OpenAI

# These leave out work for the local vision model, which is slow and costs no tokens.
LESS: dict[str, dict[str, Any]] = {
    "05": {"compare": False},
    "08": {"scenarios": ["bus"], "crowd_walkers": 0, "pairs": [], "goals": []},
}


def concurrency() -> None:
    seconds = {}
    with OpenAI(latency=lambda: 0.2) as server:
        for width in (1, 16):
            os.environ["FLANEUR_CONCURRENCY"] = str(width)
            model = load_model("openai:mock", server.url, journal=Forgetful())
            model.chances(["Warm up?"])
            seconds[width] = timed(lambda: model.chances([f"Is {i} odd?" for i in range(64)]))[0]  # noqa: B023
    print(
        f"64 calls: serial {seconds[1]:.1f} s, 16 at once {seconds[16]:.2f} s: "
        f"{seconds[1] / seconds[16]:.1f} times faster"
    )


def estimates() -> None:
    """The server counts with a real tokenizer, and its answers are unlike the recorded model's."""
    tokenizer = Tokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    totals = [0, 0]
    for notebook in all_notebooks():
        with OpenAI(count=lambda text: len(tokenizer.encode(text))) as server, tempfile.TemporaryDirectory() as scratch:
            os.environ["FLANEUR_CACHE"] = scratch
            parameters = {"model": "openai:mock", "base_url": server.url, "embedder": "openai:mock"}
            parameters |= LESS.get(notebook.stem[:2], {})
            guess = next(t for t in tallies(notebook, parameters) if t["hosted"])
            execute(notebook, parameters, Path(scratch), progress=False)
            estimated, used = guess["read"] + guess["written"], sum(map(sum, server.billed))
            print(f"{notebook.stem}: estimated {estimated:,} tokens, used {used:,}: {estimated / used - 1:+.0%}")
            totals = [totals[0] + estimated, totals[1] + used]
    print(f"together: {totals[0] / totals[1] - 1:+.0%}")


if __name__ == "__main__":
    concurrency()
    estimates()
