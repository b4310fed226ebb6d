"""People's head traces, read from a table."""

from array import array
from collections import defaultdict
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from helpers.errors import InputError
from helpers.files.tables import Header, Row, Table, full_name, open_table
from helpers.files.text import existing, tell
from helpers.gaze.scene import CONDITIONS, DT

QUATERNION = ["qx", "qy", "qz", "qw"]
NUMBERS = ("t", *QUATERNION)
LABELS = ("scenario", "condition", "participant", "variant", "trial")  # together, they tell one trace from another
UNITS = {"s": 1, "sec": 1, "seconds": 1, "ms": 1e3, "msec": 1e3, "milliseconds": 1e3, "us": 1e6, "μs": 1e6, "ns": 1e9}
SPELLINGS = {"distractor": "distractors", "with distractors": "distractors", "no distractors": "minimal"}
COLUMNS = {
    "t": ["time", "seconds", "time s", "t s", "time ms", "t ms", "ms"],
    "scenario": ["scene"],
    "participant": ["participant id", "subject", "subject id", "person", "user"],
    **{name: [name[1], f"q {name[1]}", f"rot {name[1]}"] for name in QUATERNION},
}


def read_traces(path: str | Path) -> dict[tuple[str, str], list[Any]]:
    """People's traces by (scenario, condition), each resampled to 0.2 s. The columns are those of head.csv.

    Time is in seconds, unless its header names another unit, as in `Time (ms)`.
    """
    header, rows = open_table(existing(path, holds="people"), COLUMNS, NUMBERS)
    series: dict[tuple[str, ...], array[float]] = defaultdict(lambda: array("d"))  # compact, for millions of rows
    labels = [name for name in LABELS if name in header.names]
    first = list(islice(rows, 200))
    others = header.only([at for at, name in enumerate(header.names) if name not in NUMBERS])
    Table(others, first).screened(keep=LABELS)  # for its line, and so that only a copy may travel
    for row in chain(first, rows):
        series[tuple([row[name].lower() for name in labels])].extend(_sample(row))
    if not series:
        raise InputError(f"{header.path.name} has a header and no rows. Add some.")
    traces: dict[tuple[str, str], list[Any]] = {}
    for key, samples in series.items():
        about = dict(zip(labels, key, strict=True))
        condition = about.get("condition", "")
        trace = _resampled(header, np.reshape(samples, (-1, 6)))
        traces.setdefault((about.get("scenario", ""), SPELLINGS.get(condition, condition)), []).append(trace)
    header.report(used=[*NUMBERS, *LABELS])
    counts = [f"{len(found)} in {' '.join(key).strip() or 'any scene'}" for key, found in traces.items()]
    tell(header.path, f"its traces are {', '.join(counts)}.")
    if odd := sorted({condition for _, condition in traces} - {"", *CONDITIONS}):
        tell(header.path, f"no trial is compared with {', '.join(odd)}. Call a condition {' or '.join(CONDITIONS)}.")
    return traces


def _sample(row: Row) -> list[float]:
    """The row's number, its time and its quaternion."""
    try:
        return [row.line, *[float(row.cells[name]) for name in NUMBERS]]
    except (KeyError, ValueError):  # a decimal comma, or a fault that `number` names
        return [row.line, *[row.number(name) for name in NUMBERS]]


def _resampled(header: Header, samples: Any) -> Any:
    unit = full_name(header.titles[header.names.index("t")]).rpartition("_")[2]
    lines, times, quaternions = samples[:, 0], samples[:, 1] / UNITS.get(unit, 1), samples[:, 2:]
    steps = np.diff(times, prepend=times[0] - DT)

    def refuse(faulty: Any, cause: str) -> None:
        if faulty.any():
            raise InputError(f"{header.path.name}, row {lines[faulty.argmax()]:.0f}: {cause}")

    whole = np.abs(np.linalg.norm(quaternions, axis=1) - 1) <= 0.05
    refuse(~whole, "qx, qy, qz and qw are not a unit quaternion. Check the columns.")
    rising = (steps > 0) & (steps <= 5)
    refuse(~rising, "t must rise, by at most 5 s a row. Give seconds, and a `participant` or `trial` for each trace.")
    if unit not in UNITS and len(steps) > 2 and np.median(steps) > 1:
        refuse(steps > 1, "the rows are seconds apart, or t is in milliseconds. Call it `t (s)` or `t (ms)`.")
    grid = np.arange(times[0], times[-1] + 1e-6, DT)
    return quaternions[np.interp(grid, times, np.arange(len(times))).round().astype(int)]
