"""Open collections of street photos: Panoramax, Mapillary and Amsterdam."""

import json
import math
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests

from helpers import paths
from helpers.chance import digest
from helpers.errors import InputError, Unavailable
from helpers.files.pictures import MAX_BYTES
from helpers.models.hosted.failures import Passing
from helpers.models.hosted.traffic import patiently
from helpers.streets.directions import metres
from helpers.streets.photos import Photo, file_photo

PAGES, CANDIDATES = 20, 5
METRES_A_YEAR = 2  # how much farther away a photo may be, for each year that it is newer
MALFORMED = (KeyError, IndexError, TypeError, ValueError, AttributeError)
PASSING = (-2, 1, 2, 4, 17)  # Mapillary's codes for a time-out, an outage and throttling, under status 400 or 403


def get(url: str, **options: Any) -> requests.Response | None:
    """None for a 404. Errors name the host and no more, since an address may hold a key."""
    host = urlsplit(url).hostname

    def attempt() -> requests.Response | None:
        try:
            reply = requests.get(url, timeout=(5, 60), **options)
        except requests.RequestException as error:
            raise Passing(type(error).__name__) from None
        if reply.ok or reply.status_code == 404:
            return reply if reply.ok else None
        cause, after = f"status {reply.status_code}", reply.headers.get("Retry-After", "")
        if _will_pass(reply):
            raise Passing(cause, min(int(after), 60) if after.isdigit() else 0)
        raise Unavailable(f"{host} refused the request ({cause}). Check your key or token.")

    try:
        return patiently(attempt)
    except Passing as last:
        raise Unavailable(
            f"{host} was busy or failed {last.tries} times ({last}). Try later; photos fetched so far are kept."
        ) from None


def _will_pass(reply: requests.Response) -> bool:
    if reply.status_code >= 500 or reply.status_code in (408, 429):
        return True
    try:
        error = reply.json()["error"]
        timed_out = re.search(r"time(d )?-?out", json.dumps(error), re.IGNORECASE)
        return bool(timed_out or error.get("is_transient") or error.get("code") in PASSING)
    except MALFORMED:
        return False


class Listing(NamedTuple):
    id: str
    lon: float
    lat: float
    url: str
    heading: float | None
    credit: str
    panorama: bool
    year: int = 0  # where the service photographs the same streets again and again


class Service:
    """An open collection. Its photos are saved in `folder`, and one that is there already is not fetched again."""

    API = ""
    LIMIT = 0  # the results at which the service cuts a search short, if it does

    def __init__(self, folder: str | Path, api: str = "") -> None:
        self.folder, self.api = Path(folder).expanduser(), (api or self.API).rstrip("/")

    def items(self, lat: float, lon: float, radius: float, panoramas: bool) -> Iterator[Any]:
        """The service's own records of the photos near a point, or of the panoramas alone."""
        raise NotImplementedError

    def listing(self, item: Any) -> Listing:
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

    def search(self, lat: float, lon: float, radius: float, panoramas: bool = False) -> Iterator[Listing]:
        """What is listed near a point. A search that was cut short is repeated nearer in, to find the nearest."""
        try:
            items = list(self.items(lat, lon, radius, panoramas))
        except MALFORMED as error:
            name = type(self).__name__
            raise Unavailable(
                f"{name} sent a reply of an unknown form ({type(error).__name__}). Check `api`."
            ) from None
        for item in items:
            with suppress(*MALFORMED):  # a record that lacks its place or its address
                yield self.listing(item)
        if 0 < self.LIMIT <= len(items) and radius > 2:
            yield from self.search(lat, lon, radius / 2, panoramas)

    def nearest(self, lat: float, lon: float, radius: float) -> Photo | None:
        """The nearest panorama within `radius` metres that can be fetched, or else the nearest flat photo."""
        for panoramas in (True, False) if self.LIMIT else (True,):  # asked for apart, or flat photos crowd them out
            listed = [each for each in self.search(lat, lon, radius, panoramas) if each.panorama == panoramas]
            away = {each: metres((lon, lat), (each.lon, each.lat)) for each in listed if each.url}
            near = [each for each in away if away[each] <= radius]
            near.sort(key=lambda each: (away[each] - METRES_A_YEAR * each.year, each.id))
            for listing in near[:CANDIDATES]:
                try:
                    return self.fetch(listing)
                except Unavailable as error:
                    print(f"Passed over {type(self).__name__}'s photo {listing.id}: {error}")
        return None

    def fetch(self, listing: Listing) -> Photo:
        """A listed photo, from the folder if it is there."""
        file = self.folder / f"{type(self).__name__.lower()}_{digest(listing.id)[:16]}.jpg"
        if not file.exists() and (reply := get(listing.url)) and len(reply.content) <= MAX_BYTES:
            paths.write_whole(file, reply.content)
        try:
            return file_photo(file, listing.credit, listing.heading)
        except InputError:
            file.unlink(missing_ok=True)
            raise Unavailable("no whole picture arrived.") from None


def place(geometry: Any) -> tuple[float, float]:
    lon, lat = geometry["coordinates"][:2]
    return float(lon), float(lat)


def box(lat: float, lon: float, radius: float) -> str:
    north = radius / 111_195
    east = min(north / math.cos(math.radians(lat)), 0.0049)  # Mapillary takes under 0.01 degrees a side
    return ",".join(f"{edge:.6f}" for edge in (lon - east, lat - north, lon + east, lat + north))


class Panoramax(Service):
    """Open photos, most of them in France. It needs no key: `add_imagery(world, Panoramax("photos"))`."""

    API = "https://api.panoramax.xyz/api"
    LIMIT = 1000

    def next_page(self, page: Any) -> str | None:
        return next((link["href"] for link in page.get("links", []) if link["rel"] == "next"), None)

    def items(self, lat: float, lon: float, radius: float, panoramas: bool) -> Iterator[Any]:
        only = {"filter": "field_of_view=360"} if panoramas else {}
        for page in self.pages("/search", {"bbox": box(lat, lon, radius), "limit": self.LIMIT, **only}):
            yield from page["features"]

    def listing(self, item: Any) -> Listing:
        about, assets = item["properties"], item["assets"]
        authors = ", ".join(each["name"] for each in item.get("providers") or [] if each.get("name")) or "unknown"
        credit = f"{authors}, via Panoramax; {about.get('license') or 'licence not stated'}"
        whole = (about.get("pers:interior_orientation") or {}).get("field_of_view") == 360
        url = (assets.get("sd") or assets["hd"])["href"]
        return Listing(item["id"], *place(item["geometry"]), url, about.get("view:azimuth"), credit, whole)


class Mapillary(Service):
    """Photos from all over the world. It needs a free token in `MAPILLARY_TOKEN`."""

    API = "https://graph.mapillary.com"
    LIMIT = 2000

    def next_page(self, page: Any) -> str | None:
        return page.get("paging", {}).get("next")

    def items(self, lat: float, lon: float, radius: float, panoramas: bool) -> Iterator[Any]:
        if not (token := os.environ.get("MAPILLARY_TOKEN", "").strip()):
            raise Unavailable("MAPILLARY_TOKEN is not set. Export a client token from Mapillary's developer page.")
        fields = "id,geometry,computed_geometry,compass_angle,computed_compass_angle,is_pano,thumb_2048_url,creator"
        query = {"bbox": box(lat, lon, radius), "fields": fields} | ({"is_pano": "true"} if panoramas else {})
        for page in self.pages("/images", query, {"Authorization": f"OAuth {token}"}):
            yield from page["data"]

    def listing(self, item: Any) -> Listing:
        """The computed place and heading are Mapillary's corrections of the camera's own."""
        known = {name: value for name, value in item.items() if value is not None}
        credit = f"{known.get('creator', {}).get('username', 'unknown')}, via Mapillary; CC BY-SA 4.0"
        heading = known.get("computed_compass_angle", known.get("compass_angle"))
        where = place(known.get("computed_geometry") or known["geometry"])
        return Listing(str(known["id"]), *where, known["thumb_2048_url"], heading, credit, bool(known.get("is_pano")))


class Amsterdam(Service):
    """The city of Amsterdam's own panoramas of its streets, which are centred on north. It needs no key."""

    API = "https://api.data.amsterdam.nl/panorama"

    def next_page(self, page: Any) -> str | None:
        """The nearest come first, so the next page matters only if this one has no picture."""
        if any(map(self.address, page["_embedded"]["panoramas"])):
            return None
        return (page.get("_links", {}).get("next") or {}).get("href")

    def items(self, lat: float, lon: float, radius: float, panoramas: bool) -> Iterator[Any]:
        query = {"near": f"{lon},{lat}", "radius": math.ceil(radius), "srid": 4326}
        for page in self.pages("/panoramas/", query | {"newest_in_range": "true", "tags": "surface-land"}):
            yield from page["_embedded"]["panoramas"]

    def address(self, item: Any) -> str:
        """Of a street's picture. One from a boat has none."""
        link = (item.get("_links") or {}).get("equirectangular_medium") or {}
        return "" if item.get("surface_type") == "W" else link.get("href") or ""

    def listing(self, item: Any) -> Listing:
        credit, year = "Gemeente Amsterdam; open data", int(str(item.get("timestamp") or 0)[:4])
        return Listing(item["pano_id"], *place(item["geometry"]), self.address(item), 0.0, credit, True, year)
