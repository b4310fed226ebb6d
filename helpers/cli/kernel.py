"""The program that a command starts as its kernel: ipykernel, tied to the command by the pipe on its standard input.

A byte on the pipe interrupts the cell, which then keeps the replies that are paid for. When the pipe closes, as it does
if the command is killed, the kernel ends at once, and so spends no more.
"""

import _thread
import importlib
import logging
import os
import signal
import sys
import threading
import time
from typing import Any

GRACE_SECONDS = 60


def interrupt(in_cell: threading.Event) -> None:
    """Interrupt the cell that runs, or the next one. End the kernel if the cell goes on regardless."""
    in_cell.wait()
    if hasattr(signal, "pthread_kill"):  # unlike interrupt_main, this also ends a wait
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    else:
        _thread.interrupt_main()
    time.sleep(GRACE_SECONDS)
    os._exit(1)


def listen(pipe: int, in_cell: threading.Event) -> None:
    """Obey the command for as long as it lives."""
    while os.read(pipe, 1):
        threading.Thread(target=interrupt, args=(in_cell,), daemon=True).start()
    os._exit(1)


def bars_as_text() -> None:
    """Nobody sees this kernel's widgets, so a download's bar goes to stderr, which the command passes on."""
    importlib.import_module("tqdm.auto")  # imported before ipykernel, it settles on text
    os.environ["TQDM_POSITION"] = "-1"  # Hugging Face's sign to draw a bar without a terminal


def after_cell(result: Any) -> None:
    """Bring run.json up to date, if a study has begun."""
    if results := sys.modules.get("helpers.results"):
        results.after_commanded_cell(result)


def main() -> None:
    """Start the kernel. A program that a cell starts gets an empty input, not the pipe."""
    in_cell = threading.Event()
    threading.Thread(target=listen, args=(os.dup(0), in_cell), daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    bars_as_text()
    from ipykernel.kernelapp import IPKernelApp

    app: Any = IPKernelApp.instance()
    app.initialize()
    logging.getLogger("tornado").setLevel(logging.CRITICAL)  # it may meet a closed socket as the kernel ends
    app.shell.events.register("pre_run_cell", lambda _info: in_cell.set())
    app.shell.events.register("post_run_cell", lambda _result: in_cell.clear())
    app.shell.events.register("post_run_cell", after_cell)
    importlib.import_module("helpers.files.inputs")  # it notes each file that the cells read
    app.start()


if __name__ == "__main__":
    main()
