"""1,000 photos by `sight encoder`, against `sight pixels` on a sample of them.

python -m benchmarks.rating_speed FOLDER_OF_PHOTOS
"""

import argparse
import gc
import itertools
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PIL import Image

from helpers import from_notebook, start
from helpers.models import load_model, load_sensor
from helpers.models.loading import EYE
from helpers.streets import load_sites, make_scales
from helpers.streets.seeing import ENCODER
from tests.scripted import Forgetful

ATTRIBUTES = ["safety", "liveliness"]


def copies(source: Path, folder: Path, count: int) -> Path:
    """So many different files, each a photo of the source with another margin cut off."""
    folder.mkdir()
    photos = list(load_sites(source).pictures().values())
    for i, picture in zip(range(count), itertools.cycle(photos)):
        image, margin = picture.load(), i // len(photos)
        image.crop((margin, 0, image.width, image.height)).save(folder / f"{i}.jpg")
    return folder


def processor_seconds(work: Callable[[], object]) -> float:
    """They leave out what other programs take."""
    began = time.process_time()
    work()
    return time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--sample", type=int, default=6, help="photos on which the eye is timed")
    args, rating = parser.parse_args(), from_notebook("05")
    with tempfile.TemporaryDirectory() as scratch:
        rater, scales = start("rating_speed", model="blind", out=scratch).agent(), make_scales(ATTRIBUTES)
        sizes = {"first": 1, "sample": args.sample, "all": args.count}
        folders = {name: copies(args.photos, Path(scratch, name), size) for name, size in sizes.items()}
        Image.new("RGB", (400, 300), "grey").save(folders["first"] / "0.jpg")  # to load each model before it is timed
        encoder, eye = load_sensor(ENCODER, "encode", journal=Forgetful()), load_model(EYE, journal=Forgetful())

        def by_encoder(folder: str) -> None:
            rating.rate_by_encoder([rater], load_sites(folders[folder]).pictures(), scales, encoder)

        def by_eye(folder: str) -> None:
            rating.rate_pictures([replace(rater, eye=eye)], load_sites(folders[folder]).pictures(), scales)

        by_encoder("first")
        fast = processor_seconds(lambda: by_encoder("all")) / args.count
        held = sum(issubclass(type(thing), Image.Image) for thing in gc.get_objects())
        print(f"encoder: {fast:.2f} s a photo, on {args.count}. {held} photos are still in memory.")
        by_eye("first")
        slow = processor_seconds(lambda: by_eye("sample")) / args.sample
        print(f"pixels: {slow:.2f} s a photo, on {args.sample}. The encoder is {slow / fast:.0f} times as fast.")


if __name__ == "__main__":
    main()
