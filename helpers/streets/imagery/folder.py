"""A user's own photos, and where they were taken."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from helpers.errors import InputError
from helpers.files.pictures import geotag
from helpers.files.tables import read_table
from helpers.streets.directions import metres
from helpers.streets.photos import Photo, folder_photos, matcher


class Shot(NamedTuple):
    lat: float
    lon: float
    photo: Photo


class Folder:
    """Your own photos, placed by an index (by default index.csv or index.xlsx among them), or else by their EXIF."""

    def __init__(self, folder: str | Path, index: str | Path | None = None) -> None:
        photos, broken = folder_photos(folder)
        places = place_photos(folder, photos, index)
        self.shots = list(places.values())
        if not self.shots:
            raise InputError(f"No photo in {folder} has a position. Add an index.csv with photo, lat and lon.")
        lost = [name for name in photos if name not in places]
        self.notes = [f"Skipped {len(broken)} broken photos. {' '.join(broken)}"] * bool(broken)
        self.notes += [f"Skipped {len(lost)} photos with no position: {', '.join(lost[:10])}."] * bool(lost)

    def nearest(self, lat: float, lon: float, radius: float) -> Photo | None:
        near = [
            (not s.photo.panorama, d, s.photo)
            for s in self.shots
            if (d := metres((lon, lat), (s.lon, s.lat))) <= radius
        ]
        return min(near, key=lambda option: option[:2])[2] if near else None


def place_photos(folder: str | Path, photos: dict[str, Photo], index: str | Path | None = None) -> dict[str, Shot]:
    """Those of a folder's photos that have a position, by name."""
    index = index or next(
        (f for f in sorted(Path(folder).expanduser().iterdir()) if f.name.lower() in ("index.csv", "index.xlsx")),
        None,
    )
    places: dict[str, tuple[float, float, float | None, str]] = {}
    for name, photo in photos.items():
        if tag := geotag(Path(photo.source)):
            places[name] = (*tag, "")
    places |= read_index(index, list(photos)) if index else {}
    return {
        name: Shot(lat, lon, replace(photos[name], heading=heading, credit=credit))
        for name, (lat, lon, heading, credit) in places.items()
    }


def read_index(path: str | Path, names: list[str]) -> dict[str, tuple[float, float, float | None, str]]:
    """Rows that name no photo of the folder are passed over, so that one index can serve several folders."""
    columns = {
        "photo": ["path", "file", "filename", "file name", "image"],
        "lat": ["latitude", "gps latitude"],
        "lon": ["longitude", "lng", "long", "gps longitude"],
        "heading": ["bearing", "azimuth", "compass angle", "direction"],
        "credit": ["author", "photographer"],
        "licence": ["license"],
    }
    match, places = matcher(names), {}
    for row in read_table(path, columns, ["photo", "lat", "lon"]):
        if (name := match(row)) in places:
            raise row.error(f"{row['photo']!r} is listed twice. Keep one row.")
        if name and not (row.blank("lat") and row.blank("lon")):
            heading = None if row.blank("heading") else row.number("heading", -360, 360)
            credit = "; ".join(filter(None, [row["credit"], row["licence"]]))
            places[name] = (row.number("lat", -90, 90), row.number("lon", -180, 180), heading, credit)
    return places
