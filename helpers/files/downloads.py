"""Other people's files, listed in data/sources.csv and fetched on first use."""

import csv
import os
import time
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from helpers import paths
from helpers.errors import InputError, Unavailable

PATIENCE = 30  # seconds for which a host that never answered is not waited for again
_silent: dict[str | None, float] = {}  # each such host, and until when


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
    pooch.get_logger().setLevel("WARNING")
    try:
        return Path(pooch.retrieve(source["url"], source["sha256"], kept.name, kept.parent, downloader=_download))
    except OSError as error:
        cause = error.strerror or str(error)
    except ValueError:
        cause = "what arrived differs from the published file"
    fix = f"Get a copy, from {source['url']} or elsewhere, and save it as {name} in a folder that FLANEUR_DATA names"
    if not os.environ.get("FLANEUR_OFFLINE"):
        fix += f", or as {kept}"
    raise Unavailable(f"{name} cannot be downloaded ({cause}). {fix}.")


def _download(url: str, file: Any, _pooch: Any) -> None:
    import pooch
    import requests

    host = urlsplit(url).hostname
    if os.environ.get("FLANEUR_OFFLINE"):
        raise OSError("FLANEUR_OFFLINE is set")
    if time.monotonic() < _silent.get(host, 0):  # or a map of 30 photos would wait for each
        raise OSError(f"{host} did not answer a moment ago")
    try:
        pooch.HTTPDownloader(timeout=(4, 30))(url, file, None)
    except requests.HTTPError as error:
        raise OSError(f"{host} answered {str(error).partition(' for url')[0]}") from None
    except requests.RequestException as error:
        if isinstance(error, requests.ConnectTimeout):
            _silent[host] = time.monotonic() + PATIENCE
        raise OSError(f"{host} did not answer") from None
