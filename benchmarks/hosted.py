"""Concurrent calls to a loopback server with 200 ms of latency."""

import os

from benchmarks import timed
from helpers import load_model
from tests.scripted import Forgetful
from tests.servers import OpenAI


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


if __name__ == "__main__":
    concurrency()
