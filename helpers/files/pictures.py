"""Photos as cameras and phones save them, and flat views cut from panoramas."""

import math
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageOps

from helpers.errors import InputError

ENDINGS = {".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif"}
MAX_BYTES = 200_000_000
MAX_PIXELS = 170_000_000
VIEW = 400


def _open(path: Path) -> Image.Image:
    import pillow_heif

    pillow_heif.register_heif_opener()
    too_big = InputError(f"{path.name} is over {MAX_BYTES // 10**6} MB or {MAX_PIXELS // 10**6} megapixels. Shrink it.")
    if path.stat().st_size > MAX_BYTES:
        raise too_big
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(path)
    except Image.DecompressionBombError:
        raise too_big from None
    if image.width * image.height > MAX_PIXELS:
        raise too_big
    return image


def open_picture(path: Path, longest: int = 2048) -> Image.Image:
    """Upright RGB, on white where it was transparent, and no larger than needed."""
    try:
        with _open(path) as opened:
            opened.draft("RGB", (longest, longest // 2))
            image = ImageOps.exif_transpose(opened)
            if image.mode.startswith("I"):  # 16-bit grey
                image = Image.fromarray((np.asarray(image) // 257).astype(np.uint8))
            if image.has_transparency_data:
                image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
            image = image.convert("RGB")
    except InputError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(f"{path.name} is not a whole picture ({type(error).__name__}). Save it again.") from None
    image.thumbnail((longest, longest))
    return image


def is_panorama(image: Image.Image) -> bool:
    """Equirectangular panoramas are twice as wide as high."""
    return abs(image.width - 2 * image.height) <= 2


def geotag(path: Path) -> tuple[float, float, float | None] | None:
    """Latitude, longitude and compass heading from EXIF."""
    with _open(path) as image:
        gps: dict[int, Any] = image.getexif().get_ifd(ExifTags.IFD.GPSInfo)
    try:
        lat, lon = (sum(float(part) / 60**i for i, part in enumerate(gps[tag])) for tag in (2, 4))
        heading = float(gps[17]) if 17 in gps else None
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return None
    if not math.isfinite(lat + lon) or lat == lon == 0:
        return None
    return -lat if gps.get(1) == "S" else lat, -lon if gps.get(3) == "W" else lon, heading


def cut_view(image: Image.Image, yaw: float) -> Image.Image:
    """A 400x400 view, 75 degrees wide, `yaw` degrees right of a panorama's centre. A flat photo is seen whole."""
    if not is_panorama(image):
        return ImageOps.contain(image, (512, 512)) if max(image.size) > 512 else image
    from scipy.ndimage import map_coordinates

    steps = ((np.arange(VIEW) + 0.5) / VIEW * 2 - 1) * math.tan(math.radians(75 / 2))
    right, up = np.meshgrid(steps, -steps)
    tilt = math.radians(12)  # keeps the camera car's roof out of the view
    ahead, up = math.cos(tilt) - up * math.sin(tilt), math.sin(tilt) + up * math.cos(tilt)
    column = ((np.arctan2(right, ahead) + math.radians(yaw)) / math.tau + 0.5) * image.width - 0.5
    row = (0.5 - np.arctan2(up, np.hypot(right, ahead)) / math.pi) * image.height - 0.5
    bands = [map_coordinates(np.asarray(band), [row, column], order=1, mode="grid-wrap") for band in image.split()]
    return Image.fromarray(np.dstack(bands))
