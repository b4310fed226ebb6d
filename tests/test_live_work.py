"""The progress bar, and what an interrupt does to live work."""

import importlib
import re
import signal
import sys
import threading
import time

import pytest
from jupyter_client.manager import start_new_kernel

from helpers.models import Journal, Model
from helpers.models.progress import Progress
from tests.scripted import Script, scripted
from tests.servers import OpenAI
from tests.test_hosted import MANY, connect

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")


@pytest.fixture(autouse=True)
def interruptible():
    """A test run in the background starts with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def interrupt():
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)


@pytest.mark.parametrize("moment", ["while waiting", "while a reply is being written"])
def test_an_interrupt_keeps_every_paid_reply(moment, monkeypatch):
    with OpenAI(latency=lambda: 0.3) as server:
        model = connect(server)
        append, complete, once = model.journal._append, server.complete, iter([interrupt])
        if moment == "while waiting":
            server.complete = lambda body: next(once, lambda: None)() or complete(body)
        else:
            monkeypatch.setattr(model.journal, "_append", lambda line: next(once, lambda: None)() or append(line))
        with pytest.raises(KeyboardInterrupt, match="live calls are kept") as caught:
            model.chances(MANY)
        paid = len(server.requests)
        assert paid <= 16 and f"{paid} live" in str(caught.value)
        server.latency = lambda: 0
        model.chances(MANY)
        assert len(server.requests) == len(MANY) == len(Journal().file.read_text().splitlines())


def test_a_second_interrupt_does_not_wait():
    release = threading.Event()

    def stall():
        for _ in range(2):
            interrupt()
            time.sleep(0.2)
        return 0 * release.wait(30)

    with OpenAI(latency=stall) as server:
        with pytest.raises(KeyboardInterrupt, match="0 live calls"):
            connect(server).chances(["q"])
        release.set()


@pytest.mark.parametrize("presses", [1, 3])
def test_an_interrupt_lets_an_import_finish_and_then_strikes(tmp_path, monkeypatch, presses):
    name = f"heavy_{presses}"
    (tmp_path / f"{name}.py").write_text(
        f"import signal, time\nfor _ in range({presses}): signal.raise_signal(2); time.sleep(0.15)\nwhole = True"
    )
    monkeypatch.syspath_prepend(tmp_path)
    loaded = []

    def load():
        if name not in sys.modules:
            importlib.import_module(name)
            for _ in range(1000):  # the weights
                time.sleep(0.01)
            loaded.append(True)
        return Script(lambda call: "Hello.", 0)

    model = Model("m", load, Journal())
    with pytest.raises(KeyboardInterrupt):
        model.write("q")
    assert sys.modules[name].whole and not loaded and model.write("q") == "Hello."


def test_a_replay_prints_nothing_and_a_log_gets_no_bar(capsys):
    Progress.greeted.clear()
    for count in (30, 60):
        scripted(journal=Journal()).write(MANY[:count])
    assert capsys.readouterr().err.count("\n") == 1
    scripted(journal=Journal()).write(MANY)
    assert capsys.readouterr() == ("", "")


def test_a_notebook_shows_one_bar_then_one_line_and_goes_on(request, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    monkeypatch.setenv("JUPYTER_PATH", f"{sys.prefix}/share/jupyter")
    manager, kernel = start_new_kernel()

    def cell(code, interrupt_at=None):
        shown = {"text": "", "traceback": []}

        def hear(message):
            nonlocal interrupt_at
            shown["text"] += message["content"].get("text", "")
            shown["traceback"] += message["content"].get("traceback", [])
            if interrupt_at and re.search(interrupt_at, shown["text"]):
                manager.interrupt_kernel()
                interrupt_at = None

        kernel.execute_interactive(code, output_hook=hear, timeout=120, stop_on_error=False)
        return shown["text"], shown["traceback"]

    try:
        setup = "import time; from helpers import start; from tests.scripted import scripted\n"
        cell(setup + "model = start('t', scripted(lambda call: time.sleep(0.03))).model")
        work = "for part in 'ab': model.write([f'{part} {i}' for i in range(40)])"
        text, traceback = cell(work, interrupt_at=r"00:0\d left")
        (line,) = traceback
        kept = int(re.fullmatch(r"Interrupted. (\d+) live calls are kept in the journal.*", line)[1])
        text, traceback = cell(work)
        assert not traceback and "\n" not in text and re.search(r"Live calls: (\d+) of \1 [^\r]*$", text)
        text, _ = cell("model.write(['one more']); print('done', flush=True)")
        assert "0 of 1" in text and text.endswith("done\n")  # no second bar under what the cell shows
        assert int(cell("print(model.journal.meter.live)")[0]) >= 79 and kept < 80
        assert cell(work) == ("", [])
        assert len(cell("print('now', flush=True) or time.sleep(60)", interrupt_at="now")[1]) == 1
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)
