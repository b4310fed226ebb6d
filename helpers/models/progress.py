"""What a user sees of live work: one bar, a notice now and then, and one line after an interrupt.

All of it goes to stderr, which a published notebook leaves out and `flaneur run` passes on. The widget of `tqdm.auto`
does neither, and does not follow a total that grows.
"""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from tqdm import tqdm

LAYOUT = "Live calls: {n:,} of {total:,} |{bar:20}| {elapsed} gone, {remaining} left{postfix}"


def notice(text: str) -> None:
    """Print a line without breaking the bar."""
    tqdm.write(text, file=sys.stderr)


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


class Progress:
    """One run's progress. In a notebook the bar lasts for a cell, and its total grows as the cell asks for more."""

    # Models that are loaded outside a study each have a journal, and share these.
    _bar: ClassVar[Any] = None
    greeted: ClassVar[set[str]] = set()

    def __init__(self, to_come: Callable[[], int]) -> None:
        self.kept = 0
        self.to_come = to_come  # calls that the whole run is likely to need yet
        self._seconds = 0.0

    def greet(self, model: str, download_gb: float = 0) -> None:
        """Say, once, that a model is not being replayed."""
        if model not in self.greeted:
            self.greeted.add(model)
            size = "its weights" if math.isnan(download_gb) else f"about {download_gb:g} GB"
            download = f" It first downloads {size}." if download_gb else ""
            notice(f"Running {model} live.{download} `flaneur estimate` gives a whole run's time and cost.")

    @contextmanager
    def batch(self, size: int) -> Iterator[Callable[[], None]]:
        """Add calls to the bar. The function that is given counts one as kept."""
        bar, last = Progress._bar if Progress._bar is not None else self._open(size), time.monotonic()
        bar.total = bar.n + size
        watched = _shell() is not None and "FLANEUR_BATCH" not in os.environ
        if watched:  # or it would show the last batch's "0 left" until the first reply
            bar.refresh()

        def count() -> None:
            nonlocal last
            self.kept += 1
            self._seconds, last = self._seconds + time.monotonic() - last, time.monotonic()
            minutes = self.to_come() * self._seconds / self.kept / 60 if self.kept >= 20 else 0
            bar.set_postfix_str(f"about {minutes:.0f} min more at the default parameters" * (minutes >= 1), False)
            bar.update()

        try:
            yield count
        finally:
            if watched:
                bar.refresh()
            if not _shell():  # a script's own output may come next
                bar.clear()

    def _open(self, size: int) -> Any:
        shell, batch = _shell(), "FLANEUR_BATCH" in os.environ
        Progress._bar = bar = tqdm(
            total=size,
            file=sys.stderr,
            bar_format=LAYOUT,
            disable=False if shell else None,  # None: only on a terminal
            leave=bool(shell) and not batch,
            mininterval=5 if batch else 0.5,
            miniters=1,
            smoothing=0,
        )
        if bar.disable:
            Progress._bar = None

        def close(_result: object) -> None:
            shell.events.unregister("post_run_cell", close)
            if not batch:
                bar.delay = math.inf  # close in silence, or a second bar appears under the cell's result
            bar.close()
            Progress._bar = None

        if shell:
            shell.events.register("post_run_cell", close)
        return bar

    def explain(self, interrupt: BaseException) -> None:
        """Make an interrupt say what was kept. IPython shows that line in place of a traceback."""
        calls = f"{self.kept:,} live call{' is' if self.kept == 1 else 's are'}"
        line = f"Interrupted. {calls} kept in the journal; run it again to go on from there."
        interrupt.args = (line,)
        interrupt._render_traceback_ = lambda: [line]  # type: ignore[attr-defined]

    def explain_interrupts(self, shell: Any) -> None:
        """Do so wherever in a cell the interrupt strikes."""

        def show(shell: Any, kind: type, interrupt: BaseException, trace: Any, tb_offset: Any = None) -> None:
            self.explain(interrupt)
            shell.showtraceback((kind, interrupt, trace))

        shell.set_custom_exc((KeyboardInterrupt,), show)
