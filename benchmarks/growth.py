"""Processor time at the usual size and at ten times it: worlds from photos, saved memories, and head traces."""

import contextlib
import io
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from langchain_core.embeddings import DeterministicFakeEmbedding
from PIL import Image

from helpers import MemoryStream
from helpers.gaze.traces import read_traces
from helpers.streets.building import world_from_photos

Work = Callable[[], object]


def photos(folder: Path, count: int) -> Work:
    """Tiny photos about 30 m apart, so that the time is that of the world and not of the pixels."""
    places = np.random.default_rng(0).uniform(0, 0.00027 * count**0.5, (count, 2))
    for i in range(count):
        Image.new("RGB", (16, 8)).save(folder / f"{i}.jpg")
    rows = [f"{i},{lat},{lon}" for i, (lat, lon) in enumerate(places)]
    (folder / "index.csv").write_text("\n".join(["photo,lat,lon", *rows]))
    return lambda: world_from_photos(folder)


def memories(folder: Path, count: int) -> Work:
    stream = MemoryStream(DeterministicFakeEmbedding(size=384))
    for i in range(count):
        stream.remember(f"At step {i} I saw a quiet street with a bakery.", at=i, importance=3)
    stream.vectors()
    return lambda: stream.save(folder)


def traces(folder: Path, count: int) -> Work:
    rows = (
        f"street,minimal,p{i // 5000},{i % 5000 / 90:.6f},0.000000,0.600000,0.000000,0.800000" for i in range(count)
    )
    (folder / "heads.csv").write_text("\n".join(["scenario,condition,participant,t,qx,qy,qz,qw", *rows]))
    return lambda: read_traces(folder / "heads.csv")


def seconds(prepare: Callable[[Path, int], Work], count: int) -> float:
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        work = prepare(Path(folder), count)
        began = time.process_time()
        work()
        return time.process_time() - began


if __name__ == "__main__":
    for prepare, usual in ((photos, 500), (memories, 2000), (traces, 20_000)):
        seconds(prepare, 10)  # imports
        small, large = seconds(prepare, usual), seconds(prepare, 10 * usual)
        sizes = f"{usual:,} in {small:.2f} s, {10 * usual:,} in {large:.2f} s"
        print(f"{prepare.__name__}: {sizes}: {large / small:.1f} times")
