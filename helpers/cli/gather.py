"""A sweep's tables: each run's rows beside its parameters, and the findings pooled over seeds."""

import io
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from helpers import paths
from helpers.chance import digest
from helpers.files import inputs
from helpers.files.tables import to_csv
from helpers.report.pooling import pool
from helpers.run_folder import earlier_folder, move, read_run

WRITTEN = "runs/gathered.json"  # the checksum of each table as it was gathered


def gather(runs: Sequence[dict[str, Any]], homes: Sequence[Path], failures: Mapping[int, str], out: Path) -> None:
    """Cells are copied as text. A parameter that shares its name with a column is called parameter_NAME."""
    tables: dict[str, list[pd.DataFrame]] = {}
    names = list(dict.fromkeys(name for run in runs for name in run))
    alike: dict[str, tuple[dict[str, Any], list[Path]]] = {}  # the runs that differ only in their seed
    read = set()
    for i, (run, home) in enumerate(zip(runs, homes, strict=True)):
        record = {} if i in failures else read_run(home)
        values = {name: (record.get("parameters", {}) | run).get(name) for name in names}
        found = {
            file: as_text((home / file).read_text("utf-8")) for file in record.get("files", []) if file.endswith(".csv")
        }
        row = {"status": "failed" if i in failures else "finished", "folder": home.parent.name}
        found["sweep.csv"] = as_text(to_csv(pd.DataFrame([row | {"error": failures.get(i, "")}])))
        for file, table in found.items():
            tables.setdefault(file, []).append(beside(values, table))
        if "seed" in names and "findings.csv" in found:
            others = {name: value for name, value in values.items() if name != "seed"}
            alike.setdefault(digest(others), (others, []))[1].append(home)
        read |= {Path(each["path"]).resolve() for each in record.get("inputs", [])}
    for others, folders in alike.values():
        tables.setdefault("pooled.csv", []).append(beside(others, as_text(to_csv(pool(folders)))))
    texts = {file: pd.concat(parts).to_csv(index=False, lineterminator="\n") for file, parts in tables.items()}
    replace_tables(out, texts, read)


def as_text(csv: str) -> pd.DataFrame:
    """A table of ours is safe to open already, and a second pass would take its negative numbers for formulas."""
    if not csv.strip():
        return pd.DataFrame()
    return pd.read_csv(io.StringIO(csv), dtype=str, keep_default_na=False, skip_blank_lines=False)


def beside(values: Mapping[str, Any], table: pd.DataFrame) -> pd.DataFrame:
    """The table, with a column for each parameter before its own."""
    cells = {name: json.dumps(value) if isinstance(value, list | dict) else value for name, value in values.items()}
    columns = pd.DataFrame({f"parameter_{k}" if k in table else k: [v] * len(table) for k, v in cells.items()})
    return pd.concat([as_text(to_csv(columns)), table], axis=1)


def replace_tables(out: Path, tables: dict[str, str], read: set[Path]) -> None:
    """An earlier sweep's tables go, as its runs remain. One that was edited is set aside, and an input stays."""
    tables = {f"{f[:-4]}.result.csv" if (out / f).resolve() in read else f: text for f, text in tables.items()}
    before = json.loads((out / WRITTEN).read_bytes())["tables"] if (out / WRITTEN).exists() else {}
    old = [name for name in {*before, *tables} if (out / name).is_file() and (out / name).resolve() not in read]
    edited = [name for name in old if inputs.checksum(out / name) != before.get(name)]
    aside = earlier_folder(out / "earlier")
    move((out / name, aside / name) for name in old)
    for name in set(old) - set(edited):
        (aside / name).unlink()
    if edited:
        print(f"{', '.join(sorted(edited))} had changes of yours, and went to {aside}.")
    elif old:
        with suppress(OSError):
            aside.rmdir()
            aside.parent.rmdir()
    for name, text in tables.items():
        paths.write_whole(out / name, text)
    checksums = {name: inputs.checksum(out / name) for name in tables}
    paths.write_whole(out / WRITTEN, json.dumps({"format": 1, "tables": checksums}, indent=1))
