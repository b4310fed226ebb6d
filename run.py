"""Set up .venv if needed, then use it. This file needs only Python's standard library.

python run.py          run every notebook, into runs/
python run.py test     lint, types and tests
python run.py lab      open JupyterLab
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
RECIPE = ("environment.yml", "constraints.txt", "pyproject.toml")
OLDEST, TOO_NEW = (3, 11, 5), (3, 15, 0)  # the Pythons for which every pinned library has a wheel


def python() -> Path | None:
    places = ("bin/python", "Scripts/python.exe", "python.exe")
    return next((VENV / place for place in places if (VENV / place).exists()), None)


def call(*command: object, last: bool = False) -> None:
    """Run a program. Ctrl-C reaches it too, and it is given the time to keep the replies that are on their way."""
    folders = [str(VENV / name) for name in ("bin", "Scripts", "Library/bin", ".") if (VENV / name).is_dir()]
    variables = {**os.environ, "PATH": os.pathsep.join([*folders, os.environ.get("PATH", "")])}
    words = [str(part) for part in command]
    if last and os.name == "posix":  # in this very process, so that `kill` reaches it as well
        os.chdir(ROOT)
        os.execve(words[0], words, variables)
    program = subprocess.Popen(words, cwd=ROOT, env=variables)
    while program.returncode is None:
        with contextlib.suppress(KeyboardInterrupt):
            program.wait()
    if program.returncode:
        sys.exit(program.returncode if program.returncode > 0 else 128 - program.returncode)


def obstacle(conda: bool) -> str:
    """Why the tested versions cannot be installed here, with the fix. Empty if they can."""
    if platform.system() == "Darwin":
        elsewhere = "Or use Linux, in Docker or on a server."
        if platform.machine() != "arm64":
            return f"torch is no longer built for Intel Macs. On Apple silicon, use an arm64 Python. {elsewhere}"
        if re.match(r"1[123]\.", platform.mac_ver()[0]):
            return f"flaneur's libraries need macOS 14 or later. Update macOS. {elsewhere}"
    if not conda and not OLDEST <= sys.version_info[:3] < TOO_NEW:
        return (
            f"flaneur needs Python 3.11.5 to 3.14, and this is {platform.python_version()}. "
            "Install one of those, or put micromamba, mamba or conda on PATH, which brings its own."
        )
    return ""


def has_cuda() -> bool:
    """Whether NVIDIA's driver lists a GPU."""
    program = shutil.which("nvidia-smi")
    return bool(program) and subprocess.run([str(program), "-L"], capture_output=True).stdout.startswith(b"GPU")


def create(conda: str | None) -> None:
    """Make .venv. Where there is a GPU, conda must not put its torch for the processor in it."""
    if conda and has_cuda():
        pins = re.findall(r"(?m)^  - ([\w-]+=\S+)", (ROOT / "environment.yml").read_text(encoding="utf-8"))
        if platform.system() == "Windows":
            pins = [pin.replace("pytorch-cpu", "pytorch-gpu") for pin in pins]
        else:  # torch is left to pip, whose build for Linux has CUDA
            pins = [pin for pin in pins if "torch" not in pin]
        channel = ["--override-channels", "--channel", "conda-forge"]
        call(conda, "create", "--yes", "--quiet", "--prefix", VENV, *channel, "pip", *pins)
    elif conda:
        call(conda, "env", "create", "--yes", "--quiet", "--prefix", VENV, "--file", "environment.yml")
    else:
        call(sys.executable, "-m", "venv", VENV)
        if platform.system() == "Windows" and has_cuda():
            print("pip's torch for Windows cannot use your GPU. For that, install micromamba and delete .venv.")


def set_up() -> None:
    stamp = VENV / "flaneur-set-up"
    recipe = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in RECIPE) + bytes(ROOT)).hexdigest()
    if python() and stamp.exists() and stamp.read_text() == recipe:
        return
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if not python() and obstacle(bool(conda)):
        sys.exit(obstacle(bool(conda)))
    print("Setting up .venv. This takes a few minutes, once.", flush=True)
    if not python():
        shutil.rmtree(VENV, ignore_errors=True)  # what an interrupted set-up left
        create(conda)
    # conda may have supplied torch. PyPI's build is held to the pair that was tested with pip.
    torch = [] if any(VENV.glob("conda-meta/pytorch-*")) else ["torch==2.14.1", "torchvision==0.29.1"]
    call(
        python(), "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "--editable", ".[test]", *torch
    )
    stamp.write_text(recipe)


def main(task: str = "run", *rest: str) -> None:
    in_parallel = ["-n", "2", "--dist", "loadfile"]
    tasks = {
        "run": [["helpers.cli.main", "run", *(rest or ["--all", "--workers", "2"])]],
        "test": [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["pytest", *in_parallel, *rest]],
        "lab": [["jupyterlab", "--ContentsManager.preferred_dir=notebooks", *rest]],
    }
    if task not in tasks:
        sys.exit(__doc__)
    for name in ("FLANEUR_DATA", "FLANEUR_CACHE"):  # a notebook in JupyterLab runs in another folder
        if os.environ.get(name):
            os.environ[name] = str(Path(os.environ[name]).expanduser().resolve())
    set_up()
    for command in tasks[task]:
        call(python(), "-m", *command, last=command is tasks[task][-1])


if __name__ == "__main__":
    main(*sys.argv[1:])
