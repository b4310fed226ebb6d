"""How a town's calls, time and memory grow with agent-hours, on a scripted model."""

import contextlib
import io
import tracemalloc

from benchmarks import timed
from helpers.town import Town, read_town
from tests.scripted import Words, scripted


def live(agents: int, days: int) -> Town:
    town = Town(read_town("alderwick"), scripted(), Words(384), agents)
    with contextlib.redirect_stderr(io.StringIO()):
        town.run(day=days)
    return town


def main() -> None:
    print("agents days agent-hours | for each agent-hour: calls, ms, kB")
    for agents, days in ((5, 1), (12, 1), (25, 1), (25, 2)):
        seconds, town = timed(lambda: live(agents, days))  # noqa: B023
        tracemalloc.start()
        live(agents, days)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        hours = len(town.track) / 12
        print(
            f"{agents:6} {days:4} {hours:11.0f} | {town.model.journal.meter.live / hours:5.1f} "
            f"{1000 * seconds / hours:5.1f} {peak / 1000 / hours:5.0f}"
        )


if __name__ == "__main__":
    main()
