"""A user's own photos, and where they were taken."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import KDTree

from helpers.errors import InputError
from helpers.files.pictures import geotag
from helpers.files.tables import Row, read_table
from helpers.files.text import existing, tell
from helpers.streets.directions import metres
from helpers.streets.photos import Photo, folder_photos, matcher


class Shot(NamedTuple):
    lat: float
    lon: float
    photo: Photo


def in_space(lat: Any, lon: Any) -> Any:
    """Places on Earth as points in metres, between which short distances are true everywhere."""
    lat, lon = np.radians(lat), np.radians(lon)
    return 6_371_000 * np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=-1)


class Folder:
    """Your own photos, placed by an index (by default index.csv or index.xlsx among them), or else by their EXIF."""

    def __init__(self, folder: str | Path, index: str | Path | None = None) -> None:
        photos, broken = folder_photos(folder)
        places = place_photos(folder, photos, index)
        self.shots, lost = list(places.values()), [name for name in photos if name not in places]
        if not self.shots:
            raise InputError(f"No photo in {folder} has a position. Add an index.csv with photo, lat and lon.")
        self.notes = []
        if broken:
            self.notes.append(f"Skipped {len(broken)} unusable photos. {' '.join(broken[:10])}")
        if lost:
            self.notes.append(f"Skipped {len(lost)} photos with no position: {', '.join(lost[:10])}.")
        self._tree = KDTree(in_space([shot.lat for shot in self.shots], [shot.lon for shot in self.shots]))

    def nearest(self, lat: float, lon: float, radius: float) -> Photo | None:
        """The nearest panorama within `radius` metres, or else the nearest flat photo."""
        near = [self.shots[i] for i in sorted(self._tree.query_ball_point(in_space(lat, lon), radius))]
        near.sort(key=lambda shot: (not shot.photo.panorama, metres((lon, lat), (shot.lon, shot.lat))))
        return near[0].photo if near else None


def place_photos(folder: str | Path, photos: dict[str, Photo], index: str | Path | None = None) -> dict[str, Shot]:
    """Those of a folder's photos that have a position, by name. What the index leaves out comes from the photo."""
    inside = sorted(Path(folder).expanduser().iterdir())
    index = index or next((file for file in inside if file.name.lower() in ("index.csv", "index.xlsx")), None)
    rows, shots = read_index(index, list(photos)) if index else {}, {}
    for name, photo in photos.items():
        lat, lon, heading = geotag(Path(photo.source))
        row = rows.get(name, Row("", 0, {}))
        if not (row.blank("lat") and row.blank("lon")):
            lat, lon = row.number("lat", -90, 90), row.number("lon", -180, 180)
        if not row.blank("heading"):
            heading = row.number("heading", -360, 360)
        credit = "; ".join(filter(None, [row["credit"], row["licence"]]))
        if lat is not None and lon is not None:
            shots[name] = Shot(lat, lon, replace(photo, heading=heading, credit=credit))
    return shots


def read_index(path: str | Path, names: list[str]) -> dict[str, Row]:
    """Each photo's row. Rows that name no photo of the folder are passed over, so one index can serve several."""
    columns = {
        "photo": ["path", "file", "filename", "file name", "image"],
        "lat": ["latitude", "gps latitude"],
        "lon": ["longitude", "lng", "long", "gps longitude"],
        "heading": ["bearing", "azimuth", "compass angle", "direction"],
        "credit": ["author", "photographer"],
        "licence": ["license"],
    }
    table, match = read_table(existing(path, holds="design"), columns, ["photo", "lat", "lon"]), matcher(names)
    rows: dict[str, Row] = {}
    strangers = []
    for row in table:
        if (name := match(row)) in rows:
            raise row.error(f"{row['photo']!r} is listed twice. Keep one row.")
        if name:
            rows[name] = row
        else:
            strangers.append(row["photo"])
    table.report(used=columns)
    if strangers:
        tell(table.header.path, f"passed over {len(strangers)} rows that name no photo here, such as {strangers[0]!r}.")
    return rows
