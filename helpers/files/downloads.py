"""Other people's files, listed in data/sources.csv and fetched on first use."""

import csv
import os
from functools import cache
from pathlib import Path

from helpers import paths
from helpers.errors import InputError, Unavailable

_failures: list[str] = []  # after one failed download the rest are not waited for


@cache
def sources() -> dict[str, dict[str, str]]:
    with (paths.DATA / "sources.csv").open(encoding="utf-8") as file:
        return {row["path"]: row for row in csv.DictReader(file)}


def fetch(name: str) -> Path:
    """The file with its checksum verified: from `FLANEUR_DATA`, the cache, or its address."""
    import pooch

    source = sources()[name]
    if folder := os.environ.get("FLANEUR_DATA"):
        if not Path(folder).expanduser().is_dir():
            raise InputError(f"FLANEUR_DATA names {folder}, which is no folder in {Path.cwd()}. Correct or unset it.")
        if (copy := Path(folder).expanduser() / name).is_file():
            if pooch.file_hash(str(copy)) != source["sha256"]:
                raise InputError(f"{copy} differs from the published file. Delete it, or fetch it again.")
            return copy
    kept = paths.cache() / "downloads" / name
    if kept.is_file() and pooch.file_hash(str(kept)) == source["sha256"]:
        return kept
    if not _failures and not os.environ.get("FLANEUR_OFFLINE"):
        pooch.get_logger().setLevel("WARNING")
        try:
            downloader = pooch.HTTPDownloader(timeout=(4, 30))
            return Path(pooch.retrieve(source["url"], source["sha256"], kept.name, kept.parent, downloader=downloader))
        except (OSError, ValueError) as error:
            _failures.append(type(error).__name__)
    cause = _failures[0] if _failures else "FLANEUR_OFFLINE is set"
    raise Unavailable(f"{name} cannot be downloaded ({cause}). Connect, or point FLANEUR_DATA at a copy.")
