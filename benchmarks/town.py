"""The paper's 25 agents for two days, against a loopback server whose answers are random and take 50 ms."""

import contextlib
import io
import threading
import time

from helpers import Agent, MemoryStream, from_notebook, load_model
from helpers.town import Town, read_town
from tests.scripted import Forgetful, Words
from tests.servers import OpenAI

LATENCY = 0.05


class Counter:
    """Holds each request for the latency, and notes the most that were held at once."""

    def __init__(self) -> None:
        self.lock, self.waiting, self.most = threading.Lock(), 0, 0

    def __call__(self) -> float:
        with self.lock:
            self.waiting += 1
            self.most = max(self.most, self.waiting)
        time.sleep(LATENCY)
        with self.lock:
            self.waiting -= 1
        return 0


def live(url: str, agents: int, days: int) -> Town:
    layout, model = read_town("alderwick"), load_model("openai:mock", url, journal=Forgetful())
    stream = MemoryStream(Words(384), from_notebook("07").WEIGHTS)
    people = [Agent(persona, stream.copy(), model, recalls=2) for persona in layout.personas(agents)]
    with contextlib.redirect_stderr(io.StringIO()):
        return from_notebook("07").live(Town(layout, people), day=days)


def main() -> None:
    print("agents days agent-hours talks | calls an agent-hour | most at once")
    for agents, days in ((5, 2), (25, 2)):
        with OpenAI(latency=(counter := Counter())) as server:
            town = live(server.url, agents, days)
        hours, calls = len(town.track) / 12, len(server.requests)
        print(f"{agents:6} {days:4} {hours:11.0f} {len(town.talks):5} | {calls / hours:19.1f} | {counter.most:12}")


if __name__ == "__main__":
    main()
