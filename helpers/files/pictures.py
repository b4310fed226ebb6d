"""Photos as cameras and phones save them, and flat views cut from panoramas."""

import math
import re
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
LARGE = 30_000_000  # pixels above which a picture is shrunk before anything copies it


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
    """Upright RGB, on white where it was transparent, and no larger than needed. A cropped sphere is filled out."""
    try:
        with _open(path) as opened:
            opened.draft("RGB", (longest, longest // 2))
            opened.load()
            sphere, lens = _sphere(opened), opened.getexif().get_ifd(ExifTags.IFD.Exif)
            large = opened.width * opened.height > LARGE
            image = _plain(ImageOps.exif_transpose(_shrunk(opened, longest) if large else opened))
    except InputError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(f"{path.name} is not a whole picture ({type(error).__name__}). Save it again.") from None
    image.thumbnail((longest, longest))
    if sphere.get("ProjectionType") == "equirectangular":
        image = _whole_sphere(image, sphere, longest)
        image.info["sphere"] = True
    elif sphere.get("ProjectionType") or _ordinary_lens(lens):
        image.info["flat"] = True
    return image


def _plain(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey
        image = Image.fromarray((np.asarray(image) // 257).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def _shrunk(image: Image.Image, longest: int) -> Image.Image:
    """Made a strip at a time, so that only one copy of all the pixels is ever held."""
    factor = max(1, max(image.size) // longest)
    small = Image.new("RGB", (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    for top in range(0, image.height, 16 * factor):
        strip = image.crop((0, top, image.width, min(top + 16 * factor, image.height)))
        small.paste(_plain(strip).reduce(factor), (0, top // factor))
    small.info["exif"] = image.getexif().tobytes()
    return small


def _sphere(image: Image.Image) -> dict[str, str]:
    """The photo-sphere fields of a picture's XMP, which cameras write as attributes or as elements."""
    xmp = image.info.get("xmp") or b""
    text = xmp.decode(errors="ignore") if isinstance(xmp, bytes) else xmp
    return dict(re.findall(r"""GPano:(\w+)\s*(?:=\s*["']|>)\s*([\w.-]+)""", text))


def _ordinary_lens(lens: dict[int, Any]) -> bool:
    """A phone's widest lens counts as 13 mm on film, and is at least 3 mm for its main one. 360° cameras have less."""
    on_film, real = (_number(lens.get(tag)) for tag in (ExifTags.Base.FocalLengthIn35mmFilm, ExifTags.Base.FocalLength))
    return on_film >= 12 if on_film else (real or 0) >= 3


def _number(value: Any) -> float | None:
    try:
        return float(value) if math.isfinite(float(value)) else None
    except (TypeError, ValueError, ZeroDivisionError):
        return None


def _whole_sphere(image: Image.Image, sphere: dict[str, str], longest: int) -> Image.Image:
    """The picture in its place on a grey sphere. One that covers less than half the horizon is left flat."""
    full, width, left, top = (
        _number(sphere.get(f"{name}Pixels"))
        for name in ("FullPanoWidth", "CroppedAreaImageWidth", "CroppedAreaLeft", "CroppedAreaTop")
    )
    share = min(width / full, 1) if full and width else 1
    if share < 0.5 or (share == 1 and _two_to_one(image)):
        image.info["flat"] = share < 0.5
        return image
    whole = Image.new("RGB", (round(image.width / share / 2) * 2, round(image.width / share / 2)), "grey")
    x = (whole.width - image.width) / 2 if left is None or not full else left / full * whole.width
    y = (whole.height - image.height) / 2 if top is None or not full else top / full * whole.width
    for turn in (0, whole.width):  # it may run over the sphere's seam
        whole.paste(image, (round(x) % whole.width - turn, round(y)))
    whole.thumbnail((longest, longest))
    return whole


def _two_to_one(image: Image.Image) -> bool:
    return abs(image.width - 2 * image.height) <= 2 and not image.info.get("flat")


def is_panorama(image: Image.Image) -> bool:
    """Equirectangular panoramas are twice as wide as high. So are some flat photos, which XMP, lens or pixels tell."""
    return _two_to_one(image) and bool(image.info.get("sphere") or _closes(image))


def _closes(image: Image.Image) -> bool:
    """Whether a picture could wrap a sphere: its two sides join, and its top or its bottom row could be one point."""
    width = max(8, min(256, image.width // 8 * 8))
    pixels = np.asarray(image.convert("RGB").resize((width, width // 2), Image.Resampling.BOX), float)
    seam = np.abs(pixels[:, 0] - pixels[:, -1]).mean()
    neighbours = np.median(np.abs(np.diff(pixels, axis=1)).mean(axis=(0, 2)))
    opposite = np.abs(pixels - np.roll(pixels, width // 2, axis=1)).mean()
    eighths = pixels[[0, -1]].reshape(2, 8, -1, 3).mean(axis=2)
    poles = np.abs(eighths - eighths.mean(axis=1, keepdims=True)).mean(axis=(1, 2))
    return bool(seam <= max(2 * neighbours + 2, 0.6 * opposite) and poles.min() < 50)


def geotag(path: Path) -> tuple[float | None, float | None, float | None]:
    """Latitude and longitude from EXIF, and the compass heading of the picture's centre from XMP or EXIF."""
    with _open(path) as image:
        gps: dict[int, Any] = image.getexif().get_ifd(ExifTags.IFD.GPSInfo)
        heading = _number(_sphere(image).get("PoseHeadingDegrees", gps.get(17)))
    try:
        lat, lon = (sum(float(part) / 60**i for i, part in enumerate(gps[tag])) for tag in (2, 4))
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return None, None, heading
    if not (abs(lat) <= 90 and abs(lon) <= 180) or lat == lon == 0:
        return None, None, heading
    return -lat if gps.get(1) == "S" else lat, -lon if gps.get(3) == "W" else lon, heading


def cut_view(image: Image.Image, yaw: float, fov: float = 75, pitch: float = 12) -> Image.Image:
    """A 400x400 view, `fov` degrees wide, `yaw` degrees right of a panorama's centre. A flat photo is seen whole.

    The usual `pitch` keeps the camera car's roof out of the view.
    """
    if not _two_to_one(image):
        return whole_view(image)
    from py360convert import e2p

    return Image.fromarray(e2p(np.asarray(image), fov, (yaw + 180) % 360 - 180, pitch, (VIEW, VIEW)))


def whole_view(image: Image.Image) -> Image.Image:
    return ImageOps.contain(image, (512, 512)) if max(image.size) > 512 else image
