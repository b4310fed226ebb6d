"""Google Street View, which is opt-in, and of which nothing is stored but the panoramas' names."""

import io
import math
import os
import threading
from contextlib import suppress
from typing import Any

import numpy as np
from PIL import Image

from helpers.chance import digest
from helpers.errors import InputError, Unavailable
from helpers.models import scope
from helpers.models.hosted.failures import Passing
from helpers.models.hosted.traffic import patiently
from helpers.models.meter import Meter
from helpers.streets.imagery.services import MALFORMED, get
from helpers.streets.photos import Photo

GOOGLE = "https://maps.googleapis.com/maps/api/streetview"
PRICE = 0.007  # dollars a picture, as listed
_outside_a_study = Meter()


def google_key() -> str:
    if not (key := os.environ.get("GOOGLE_MAPS_API_KEY", "").strip()):
        raise Unavailable("GOOGLE_MAPS_API_KEY is not set. Export it to see Street View pictures.")
    return key


def google_photo(pano: str, credit: str, api: str = GOOGLE) -> Photo:
    """Each view is fetched when it is first needed, and then held in memory. No pixel is stored."""
    held: dict[int, bytes] = {}
    turn = threading.Lock()  # a batch asks about one view from many threads

    def view(yaw: int) -> Image.Image:
        with turn:
            if yaw not in held:
                held[yaw] = _buy(api, pano, yaw)
        return Image.open(io.BytesIO(held[yaw])).convert("RGB")

    return Photo(
        pano, digest("google", pano), lambda: view(0), credit, heading=0.0, source=f"google:{pano}", viewer=view
    )


def _buy(api: str, pano: str, yaw: int) -> bytes:
    """One view's JPEG, paid for out of the open study's budget."""
    query = {"pano": pano, "size": "400x400", "fov": 75, "heading": yaw, "return_error_code": "true"}
    query["key"] = google_key()
    meter = scope.study.journal.meter if scope.study else _outside_a_study
    if os.environ.get("FLANEUR_ESTIMATE"):  # counted, and not bought
        meter.usd += PRICE
        Image.new("RGB", (400, 400)).save(blank := io.BytesIO(), "JPEG")
        return blank.getvalue()
    meter.spend(PRICE, "a Street View picture")
    gone = Gone(f"Street View no longer has the panorama {pano}. Add imagery to the world again.")
    if not (reply := get(api, params=query)):
        raise gone
    try:
        pixels = np.asarray(Image.open(io.BytesIO(reply.content)).convert("L"), int)
    except OSError:
        raise Unavailable("Street View sent something that is not a whole picture. Check your network.") from None
    if (np.abs(pixels - np.median(pixels)) < 3).mean() > 0.9:  # the grey "no imagery" card
        raise gone
    return reply.content


class Gone(Unavailable):
    """A panorama that is listed has no picture."""


class Google:
    """Street View, the paper's source. It is billed by the picture, and its terms restrict use with AI models."""

    def __init__(self, accept_terms: bool = False, api: str = GOOGLE) -> None:
        if not accept_terms:
            raise InputError(
                "Google's terms restrict using Street View with AI models. Read them, then pass accept_terms=True."
            )
        self.api = api
        self._photos: dict[str, Photo] = {}

    def _metadata(self, query: dict[str, Any]) -> dict[str, Any]:
        if not (reply := get(f"{self.api}/metadata", params=query)):
            raise Unavailable("Street View's address answered 404, which says nothing about the imagery. Check `api`.")
        with suppress(*MALFORMED):
            about = reply.json()
            if about["status"] in ("OVER_QUERY_LIMIT", "UNKNOWN_ERROR"):
                raise Passing(about["status"])
            if about["status"] != "OK" or about["pano_id"]:
                return about
        raise Unavailable("Street View sent a reply of an unknown form, such as a web page. Check your network.")

    def nearest(self, lat: float, lon: float, radius: float) -> Photo | None:
        """The nearest outdoor panorama within `radius` metres. One view of it is bought, to see that it is there."""
        query = {"location": f"{lat},{lon}", "radius": math.ceil(radius), "source": "outdoor", "key": google_key()}
        try:
            about = patiently(lambda: self._metadata(query))
        except Passing as last:
            about = {"status": str(last)}
        if about["status"] in ("ZERO_RESULTS", "NOT_FOUND"):
            return None
        if about["status"] != "OK":
            raise Unavailable(f"Street View answered {about['status']}. Check the key, its billing and its quota.")
        pano = about["pano_id"]
        photo = self._photos.setdefault(pano, google_photo(pano, about.get("copyright", "© Google"), self.api))
        try:
            photo.load()
        except Gone:
            return None
        return photo
