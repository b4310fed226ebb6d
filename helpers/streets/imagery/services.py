"""Open collections of street photos: Panoramax, Mapillary and Amsterdam."""

import math
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests

from helpers import paths
from helpers.chance import digest
from helpers.errors import InputError, Unavailable
from helpers.files.pictures import MAX_BYTES
from helpers.models.hosted.traffic import backoff
from helpers.streets.directions import metres
from helpers.streets.photos import Photo, file_photo

TRIES, PAGES = 5, 20


def get(url: str, **options: Any) -> requests.Response | None:
    """None for a 404. Errors name the host and no more, since an address may hold a key."""
    host = urlsplit(url).hostname
    for attempt in range(TRIES):
        pause = backoff(attempt)
        try:
            reply = requests.get(url, timeout=(5, 60), **options)
        except requests.RequestException as error:
            cause = type(error).__name__
        else:
            if reply.ok or reply.status_code == 404:
                return reply if reply.ok else None
            cause, after = f"status {reply.status_code}", reply.headers.get("Retry-After", "")
            if reply.status_code < 500 and reply.status_code != 429:
                raise Unavailable(f"{host} refused the request ({cause}). Check your key or token.")
            pause = min(int(after), 60) if after.isdigit() else pause
        time.sleep(pause * (attempt < TRIES - 1))
    raise Unavailable(f"{host} failed {TRIES} times ({cause}). Try later; the photos fetched so far are kept.")


class Listing(NamedTuple):
    id: str
    lon: float
    lat: float
    url: str
    heading: float | None
    credit: str
    panorama: bool


class Service:
    """An open collection. Its photos are saved in `folder`, and one that is there already is not fetched again."""

    API = ""

    def __init__(self, folder: str | Path, api: str = "") -> None:
        self.folder, self.api = Path(folder).expanduser(), (api or self.API).rstrip("/")

    def search(self, lat: float, lon: float, radius: float) -> Iterator[Listing]:
        raise NotImplementedError

    def next_page(self, page: Any) -> str | None:
        raise NotImplementedError

    def pages(self, path: str, query: dict[str, Any], headers: dict[str, str] | None = None) -> Iterator[Any]:
        url: str | None = self.api + path
        for number in range(PAGES):
            if not url or urlsplit(url).hostname != urlsplit(self.api).hostname:  # a token goes to no other host
                return
            reply = get(url, params=None if number else query, headers=headers)
            if reply is None:
                raise Unavailable(f"{urlsplit(url).hostname} does not know {path}. Check `api`.")
            if not (page := reply.json()):
                return
            yield page
            url = self.next_page(page)

    def nearest(self, lat: float, lon: float, radius: float) -> Photo | None:
        try:
            found = [
                (not x.panorama, metres((lon, lat), (x.lon, x.lat)), x.id, x)
                for x in self.search(lat, lon, radius)
                if x.url
            ]
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise Unavailable(
                f"{type(self).__name__} sent a reply of an unknown form ({type(error).__name__})."
            ) from None
        for *_, listing in sorted((option for option in found if option[1] <= radius), key=lambda option: option[:3])[
            :3
        ]:
            file = self.folder / f"{type(self).__name__.lower()}_{digest(listing.id)[:16]}.jpg"
            if not file.exists() and (reply := get(listing.url)) and len(reply.content) <= MAX_BYTES:
                paths.write_whole(file, reply.content)
            try:
                return file_photo(file, listing.credit, listing.heading)
            except InputError:
                file.unlink(missing_ok=True)
        return None


def box(lat: float, lon: float, radius: float) -> str:
    north = radius / 111_195
    east = min(north / math.cos(math.radians(lat)), 0.0049)  # Mapillary takes under 0.01 degrees a side
    return ",".join(f"{edge:.6f}" for edge in (lon - east, lat - north, lon + east, lat + north))


class Panoramax(Service):
    API = "https://api.panoramax.xyz/api"

    def next_page(self, page: Any) -> str | None:
        return next((link["href"] for link in page.get("links", []) if link["rel"] == "next"), None)

    def search(self, lat: float, lon: float, radius: float) -> Iterator[Listing]:
        for page in self.pages("/search", {"bbox": box(lat, lon, radius), "limit": 100}):
            for item in page["features"]:
                about, assets = item["properties"], item["assets"]
                authors = ", ".join(provider["name"] for provider in item.get("providers", [])) or "unknown"
                credit = f"{authors}, via Panoramax; {about.get('license', 'licence not stated')}"
                whole = about.get("pers:interior_orientation", {}).get("field_of_view") == 360
                url = (assets.get("sd") or assets.get("hd") or {}).get("href", "")
                x, y = item["geometry"]["coordinates"][:2]
                yield Listing(item["id"], x, y, url, about.get("view:azimuth"), credit, whole)


class Mapillary(Service):
    API = "https://graph.mapillary.com"

    def next_page(self, page: Any) -> str | None:
        return page.get("paging", {}).get("next")

    def search(self, lat: float, lon: float, radius: float) -> Iterator[Listing]:
        if not (token := os.environ.get("MAPILLARY_TOKEN", "").strip()):
            raise Unavailable("MAPILLARY_TOKEN is not set. Export a client token from Mapillary's developer page.")
        fields = "id,geometry,compass_angle,computed_compass_angle,is_pano,thumb_2048_url,creator"
        for page in self.pages(
            "/images", {"bbox": box(lat, lon, radius), "fields": fields}, {"Authorization": f"OAuth {token}"}
        ):
            for item in page["data"]:
                credit = f"{item.get('creator', {}).get('username', 'unknown')}, via Mapillary; CC BY-SA 4.0"
                heading = item.get("computed_compass_angle", item.get("compass_angle"))
                x, y = item["geometry"]["coordinates"][:2]
                yield Listing(
                    str(item["id"]), x, y, item.get("thumb_2048_url", ""), heading, credit, item.get("is_pano", False)
                )


class Amsterdam(Service):
    API = "https://api.data.amsterdam.nl/panorama"

    def next_page(self, page: Any) -> str | None:
        """The nearest come first, so the next page matters only if this one has no picture."""
        usable = any(
            item["_links"].get("equirectangular_medium", {}).get("href") for item in page["_embedded"]["panoramas"]
        )
        return None if usable else (page.get("_links", {}).get("next") or {}).get("href")

    def search(self, lat: float, lon: float, radius: float) -> Iterator[Listing]:
        for page in self.pages("/panoramas/", {"near": f"{lon},{lat}", "radius": math.ceil(radius), "srid": 4326}):
            for item in page["_embedded"]["panoramas"]:
                url, (x, y) = (
                    item["_links"].get("equirectangular_medium", {}).get("href", ""),
                    item["geometry"]["coordinates"][:2],
                )
                yield Listing(
                    item["pano_id"], x, y, url, 0.0, "Gemeente Amsterdam; open data", True
                )  # centred on north
