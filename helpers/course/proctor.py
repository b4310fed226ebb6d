"""In the kernel of `otter run`: a student's cells and then the tests, each timed, with a note of what broke."""

import faulthandler
import os
import re
import shutil
import signal
import sys
from pathlib import Path
from typing import Any

import otter
from IPython import get_ipython
from otter.execute import Checker
from otter.nbmeta_config import NBMetadataConfig
from otter.test_files import create_test_file


def sit(cells: dict[int, str], names: list[str], seconds: float, closed: list[str], desk: str) -> None:
    """`names` are those that the student must define. `closed` are the paths that their code has no need to open."""
    shell, place = get_ipython(), Path(desk, "place")
    functions: dict[str, Any] = {}
    tests = [create_test_file(str(file), NBMetadataConfig()) for file in sorted(Path("tests").glob("*.py"))]
    shutil.rmtree("tests")

    def note(text: str) -> None:
        with Path(desk, "notes").open("a", encoding="utf-8") as notes:
            print(place.read_text(encoding="utf-8"), " ".join(text.split())[:300], file=notes)

    def overrun(*_: Any) -> None:
        note(f"timed out after {seconds:g} s.")
        raise TimeoutError(f"timed out after {seconds:g} s")

    def begin(what: str) -> None:
        place.write_text(what, encoding="utf-8")
        faulthandler.dump_traceback_later(2 * seconds + 10, exit=True, file=2)  # for code that will not be stopped
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGALRM, overrun)
            signal.setitimer(signal.ITIMER_REAL, seconds, 1)

    def guard(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | bytes | Path):
            path = os.path.realpath(os.fsdecode(arguments[0]))
            if re.fullmatch("/proc/.*/environ", path) or any(Path(path).is_relative_to(shut) for shut in closed):
                raise PermissionError(f"{Path(path).name} is closed during grading")

    sys.addaudithook(guard)
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    otter.Notebook.check = otter.Notebook.check_all = shell.showtraceback = lambda *_, **__: None
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    for number, source in cells.items():
        begin(f"Cell {number} (`{source.strip().partition(chr(10))[0][:50]}`)")
        result = shell.run_cell(source, silent=True)
        if (error := result.error_before_exec or result.error_in_exec) and not isinstance(error, TimeoutError):
            note(f"raised {type(error).__name__}: {error}")
        for name in functions:
            if name in names and not callable(shell.user_ns.get(name)):
                note(f"gave the name of the function `{name}` to a value. The function is what was marked.")
                names.remove(name)
        functions |= {name: shell.user_ns[name] for name in names if callable(shell.user_ns.get(name))}
    shell.user_ns.update({name: kept for name, kept in functions.items() if not callable(shell.user_ns.get(name))})
    for test in tests:
        begin(f"Question {test.name}")
        test.run(shell.user_ns)
        Checker.get_results().append(test)
    begin("The end of the notebook")
    shell.user_ns.clear()  # otter's last cell needs Python's own names
