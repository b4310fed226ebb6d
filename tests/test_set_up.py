"""run.py's checks and choices. Nothing is installed here."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import run
from tests.test_runs import until


@pytest.mark.parametrize(
    ("system", "machine", "mac", "python", "conda", "said"),
    [
        ("Darwin", "x86_64", "15.1", (3, 12, 1), True, "Intel"),
        ("Darwin", "arm64", "13.6", (3, 12, 1), False, "macOS 14"),
        ("Darwin", "arm64", "26.0", (3, 14, 9), False, ""),
        ("Linux", "x86_64", "", (3, 11, 4), False, "3.11.5 to 3.14"),
        ("Windows", "AMD64", "", (3, 15, 0), False, "3.11.5 to 3.14"),
        ("Linux", "x86_64", "", (3, 9, 0), True, ""),
    ],
)
def test_the_platform_and_python_are_checked_first(monkeypatch, system, machine, mac, python, conda, said):
    with monkeypatch.context() as patch:
        for name, value in {"system": system, "machine": machine, "mac_ver": (mac,)}.items():
            patch.setattr(run.platform, name, lambda value=value: value)
        patch.setattr(sys, "version_info", python)
        obstacle = run.obstacle(conda)
    assert said in obstacle and bool(obstacle) == bool(said)


@pytest.mark.parametrize(
    ("system", "cuda", "torch"),
    [("Linux", False, ["environment.yml"]), ("Linux", True, []), ("Windows", True, ["pytorch-gpu", "torchvision"])],
)
def test_with_a_gpu_conda_is_not_asked_for_the_processors_torch(monkeypatch, system, cuda, torch):
    words = []
    monkeypatch.setattr(run, "call", lambda *command: words.extend(str(word).partition("=")[0] for word in command))
    monkeypatch.setattr(run, "has_cuda", lambda: cuda)
    monkeypatch.setattr(run.platform, "system", lambda: system)
    run.create("conda")
    assert [word for word in words if "torch" in word or word.endswith(".yml")] == torch
    assert ("python" in words) == cuda


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("last", [False, True])
def test_ctrl_c_lets_the_program_wind_up(last, tmp_path):
    slow = f"""
import pathlib, sys, time
try:
    pathlib.Path({str(tmp_path / "begun")!r}).touch()
    time.sleep(100)
except KeyboardInterrupt:
    time.sleep(0.6)
    sys.exit(130)
"""
    launch = "import run, signal, sys; signal.signal(2, signal.default_int_handler); "
    launch += f"run.call(sys.executable, '-c', {slow!r}, last={last})"
    child = subprocess.Popen([sys.executable, "-c", launch], cwd=run.ROOT, stderr=subprocess.PIPE, process_group=0)
    until(Path("begun").exists)
    os.killpg(child.pid, signal.SIGINT)
    assert child.communicate()[1] == b"" and child.returncode == 130
