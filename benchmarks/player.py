"""The player of 25 agents over two days, on a scripted model: its size, and how long Chromium takes to open it.

With `--picture runs/07_town/replay.html` it saves a picture of that player as figures/player.png instead.
"""

import argparse
import contextlib
import io
import json
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks import timed
from helpers import Agent, MemoryStream, from_notebook, paths, player
from helpers.models.calls import Call
from helpers.player.cards import as_shown
from helpers.town import Town, read_town
from helpers.town.watching import town_replay
from tests.scripted import Words, babble, scripted

DRAWN = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def wordy(call: Call) -> str | None:
    """Texts that never repeat, of about 100 characters, so that sharing them saves no more than it would in a study."""
    return " ".join(babble("", call.ask, part) for part in range(3)) if call.verb == "write" else None


def two_days() -> Town:
    layout, model, notebook = read_town("alderwick"), scripted(wordy), from_notebook("07")
    stream = MemoryStream(Words(), notebook.WEIGHTS)
    with contextlib.redirect_stderr(io.StringIO()):
        people = [Agent(persona, stream.copy(), model, recalls=2) for persona in layout.personas()]
        return notebook.live(Town(layout, people), day=2)


def seconds_to_open(browser: Any, file: Path) -> tuple[float, float]:
    """Until the first frame is drawn: on the clock, and of the page's own thread, whatever else runs."""
    with browser.new_page() as tab:
        tools = tab.context.new_cdp_session(tab)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        began = time.perf_counter()
        tab.goto(file.resolve().as_uri())
        tab.evaluate(DRAWN)
        seconds = time.perf_counter() - began
        metrics = {metric["name"]: metric["value"] for metric in tools.send("Performance.getMetrics")["metrics"]}
        return seconds, metrics["ThreadTime"]


def measure(browser: Any) -> None:
    town = two_days()
    seconds, html = timed(lambda: player.page(town_replay(town)))
    plain = len(json.dumps(as_shown(town_replay(town)), default=vars))
    print(f"{len(town.residents)} agents, {len(town.talks)} talks, {len(town.decisions):,} decisions")
    print(f"{len(html) / 1e6:.1f} MB, {len(html) / plain:.0%} of its records as plain JSON; made in {seconds:.1f} s")
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {"an empty page": "<p>empty", "the player": html}.items():
            (file := Path(folder, "page.html")).write_text(text, "utf-8")
            tries = [seconds_to_open(browser, file) for _ in range(3)]
            clock, thread = map(statistics.median, zip(*tries, strict=True))
            print(f"{name} opens in {clock:.2f} s, with {thread:.2f} s of processor time in its thread (medians of 3)")


def take_picture(browser: Any, file: Path) -> None:
    """A line that is spoken at the party, with the decision that brought its speaker to that place."""
    tab = browser.new_page(viewport={"width": 1440, "height": 860})
    tab.goto(file.resolve().as_uri())
    tab.keyboard.press("End")
    while "Tuesday 5:" not in " ".join(tab.inner_text("header").split()):
        tab.keyboard.press("PageUp")
    tab.locator(".bubble").click()
    tab.get_by_text("Why here?").click()
    tab.mouse.move(0, 0)
    tab.screenshot(path=paths.ROOT / "figures" / "player.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--picture", type=Path, metavar="REPLAY", help="a town's replay.html")
    picture = parser.parse_args().picture
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        if picture:
            take_picture(browser, picture)
        else:
            measure(browser)


if __name__ == "__main__":
    main()
