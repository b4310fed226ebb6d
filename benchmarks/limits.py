"""How soon an oversized or awkward input is read or refused. Each must take under 5 s and 1 GB. Not on Windows.

Each runs in a process of its own. The time is the processor's, imports included, and the memory is the peak.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from helpers import paths

CASES = paths.ROOT / "tests" / "cases"
CAST = "from helpers.mind import read_cast; print(len(read_cast(sys.argv[1])), 'person')"
STREETS = "from helpers.streets.osm import from_file; from_file(sys.argv[1], ['residential'])"
COMMAND = "from helpers.cli.main import main; main(sys.argv[1:])"
INPUTS: dict[str, list[object]] = {
    "xlsx with a bold cell far away": [CAST, CASES / "cast-bold-far-cell.xlsx"],
    "xlsx with 5 million merged cells": [CAST, CASES / "cast-merged-cells.xlsx"],
    "YAML of 10 billion values, by aliases": [CAST, CASES / "cast-aliases.yaml"],
    "JSON nested 1,200 deep": [CAST, CASES / "cast-deep.json"],
    "3,000 records with keys of their own": [CAST, "keys.json"],
    "an attribute of 120,000 characters": [CAST, "long.csv"],
    "3,000,001 OSM nodes": [STREETS, "large.osm"],
    "run 04 -p runs 10000000": [COMMAND, "run", "04", "-p", "runs", "10000000"],
    "estimate 04 -p runs 10000000": [COMMAND, "estimate", "04", "-p", "runs", "10000000"],
    "run 03 -p count 10000000": [COMMAND, "run", "03", "-p", "count", "10000000"],
    "a sweep of 10,001 runs": [COMMAND, "sweep", "03", "-f", "grid.json"],
}


def write_inputs(folder: Path) -> None:
    records = [{"name": f"Person {i}"} | {f"key {i} {k}": 1 for k in range(10)} for i in range(3000)]
    (folder / "keys.json").write_text(json.dumps(records))
    (folder / "long.csv").write_text("name,notes\nAda Vik," + "x" * 120_000)
    (folder / "grid.json").write_text(json.dumps([{"seed": seed} for seed in range(10_001)]))
    with (folder / "large.osm").open("w") as file:
        file.write("<osm>\n")
        file.writelines(f'<node id="{i}" lat="52.1" lon="4.1"/>\n' for i in range(3_000_001))
        file.write("</osm>")


def measure(folder: Path, code: object, *arguments: object) -> tuple[float, float, str]:
    """Seconds, gigabytes, and the last line that was printed."""
    command = [sys.executable, "-c", f"import sys; {code}", *map(str, arguments)]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as child:
        assert child.stdout
        said = child.stdout.read().strip().splitlines()[-1]
        usage = os.wait4(child.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6), said


def main() -> None:
    os.environ["PYTHONPATH"] = str(paths.ROOT)
    with tempfile.TemporaryDirectory() as scratch:
        write_inputs(folder := Path(scratch))
        (folder / "plain.csv").write_text("name\nAda Vik")
        plain, _, _ = measure(folder, CAST, "plain.csv")
        for name, command in INPUTS.items():
            seconds, size, said = measure(folder, *command)
            verdict = "ok" if seconds < 5 and size < 1 else "OVER"
            said = said.removeprefix("helpers.errors.InputError: ")[:80]
            print(f"{name:38} {seconds:4.1f} s ({seconds / plain:.1f} of a plain cast) {size:.2f} GB {verdict}: {said}")


if __name__ == "__main__":
    main()
