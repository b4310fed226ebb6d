"""Other people's files, listed in data/sources.csv and fetched on first use."""

import csv
import os
import time
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from helpers import paths
from helpers.errors import InputError, Unavailable

PATIENCE = 30  # seconds for which a host that never answered is not waited for again
_failures: list[tuple[str | None, float]] = []  # each such host, and when


@cache
def sources() -> dict[str, dict[str, str]]:
    with (paths.DATA / "sources.csv").open(encoding="utf-8") as file:
        return {row["path"]: row for row in csv.DictReader(file)}


def fetch(name: str) -> Path:
    """The file with its checksum verified: from `FLANEUR_DATA`, the cache, or its address."""
    import pooch
    import requests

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
    host = urlsplit(source["url"]).hostname
    if os.environ.get("FLANEUR_OFFLINE"):
        cause = "FLANEUR_OFFLINE is set"
    elif any(host == silent and time.monotonic() - when < PATIENCE for silent, when in _failures):
        cause = f"{host} did not answer a moment ago"
    else:
        pooch.get_logger().setLevel("WARNING")
        try:
            downloader = pooch.HTTPDownloader(timeout=(4, 30))
            return Path(pooch.retrieve(source["url"], source["sha256"], kept.name, kept.parent, downloader=downloader))
        except requests.ConnectTimeout:
            _failures.append((host, time.monotonic()))
            cause = f"{host} did not answer"
        except requests.HTTPError as error:
            cause = f"{host} answered {str(error).partition(' for url')[0]}"
        except OSError as error:
            cause = type(error).__name__
        except ValueError:
            cause = "what arrived differs from the published file"
    raise Unavailable(f"{name} cannot be downloaded ({cause}). Connect, or point FLANEUR_DATA at a copy.")
