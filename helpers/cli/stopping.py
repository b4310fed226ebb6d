"""Stop all the kernels of a command together. helpers/cli/kernel.py is the other end."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Iterator
from typing import BinaryIO

SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Brake:
    """Pulled once, it interrupts its kernels and lets no more start. Pulled again, it ends them."""

    def __init__(self) -> None:
        self.pulled = 0  # the number of the signal that did it
        self.twice = False
        self.pipes: set[BinaryIO] = set()

    def pull(self, number: int = signal.SIGINT) -> None:
        """Stop the kernels, because of that signal."""
        self.twice, self.pulled = bool(self.pulled), self.pulled or number
        for pipe in list(self.pipes):
            with contextlib.suppress(OSError, ValueError):  # that kernel has just ended
                if self.twice:
                    pipe.close()
                else:
                    pipe.write(b"!")

    def check(self) -> None:
        """Go no further if the brake was pulled."""
        if self.pulled:
            raise KeyboardInterrupt

    @contextlib.contextmanager
    def pipe(self) -> Iterator[int]:
        """The standard input for one kernel."""
        theirs, ours = os.pipe()
        with open(theirs, "rb"), open(ours, "wb", buffering=0) as pipe:
            self.pipes.add(pipe)
            try:
                yield theirs
            finally:
                self.pipes.discard(pipe)

    @contextlib.contextmanager
    def on_signals(self) -> Iterator["Brake"]:
        """Let Ctrl-C, `kill` and a closed terminal pull the brake. A signal that is ignored, as by nohup, stays so."""

        def handle(number: int, _frame: object) -> None:
            self.pull(number)
            if not self.pipes:
                raise KeyboardInterrupt
            if not self.twice and number == signal.SIGINT:
                print("\nflaneur: waiting for the replies on their way. Ctrl-C again drops them.", file=sys.stderr)

        heeded = [number for number in SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
        in_main = threading.current_thread() is threading.main_thread()
        before = {number: signal.signal(number, handle) for number in heeded if in_main}
        try:
            yield self
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
