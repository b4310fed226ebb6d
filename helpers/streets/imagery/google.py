"""Google Street View, which is opt-in, and of which nothing is stored but the panoramas' names."""

import io
import math
import os
import time

import numpy as np
from PIL import Image

from helpers.chance import digest
from helpers.errors import InputError, Unavailable
from helpers.models.hosted.traffic import backoff
from helpers.streets.imagery.services import TRIES, get
from helpers.streets.photos import Photo

GOOGLE = "https://maps.googleapis.com/maps/api/streetview"


def google_key() -> str:
    if not (key := os.environ.get("GOOGLE_MAPS_API_KEY", "").strip()):
        raise Unavailable("GOOGLE_MAPS_API_KEY is not set. Export it to see Street View pictures.")
    return key


def google_photo(pano: str, credit: str, api: str = GOOGLE) -> Photo:
    """Each view is fetched when it is needed, and no pixel is stored."""

    def view(yaw: int) -> Image.Image:
        query = {
            "pano": pano,
            "size": "400x400",
            "fov": 75,
            "heading": yaw,
            "return_error_code": "true",
            "key": google_key(),
        }
        reply = get(api, params=query)
        image = Image.open(io.BytesIO(reply.content)).convert("RGB") if reply else None
        pixels = np.asarray(image.convert("L"), int) if image else np.zeros(1)
        if image is None or (np.abs(pixels - np.median(pixels)) < 3).mean() > 0.9:  # the grey "no imagery" card
            raise Gone(f"Street View no longer has the panorama {pano}. Add imagery to the world again.")
        return image

    return Photo(
        pano, digest("google", pano), lambda: view(0), credit, heading=0.0, source=f"google:{pano}", viewer=view
    )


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

    def nearest(self, lat: float, lon: float, radius: float) -> Photo | None:
        query = {"location": f"{lat},{lon}", "radius": math.ceil(radius), "source": "outdoor", "key": google_key()}
        for attempt in range(TRIES):
            reply = get(f"{self.api}/metadata", params=query)
            about = reply.json() if reply else {"status": "NOT_FOUND"}
            if about["status"] not in ("OVER_QUERY_LIMIT", "UNKNOWN_ERROR"):
                break
            time.sleep(backoff(attempt))
        if about["status"] in ("ZERO_RESULTS", "NOT_FOUND"):
            return None
        if about["status"] != "OK":
            raise Unavailable(f"Street View answered {about['status']}. Check the key, its billing and its quota.")
        photo = google_photo(about["pano_id"], about.get("copyright", "© Google"), self.api)
        try:
            photo.load()
        except Gone:
            return None
        return photo
