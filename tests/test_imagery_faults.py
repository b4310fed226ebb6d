"""Imagery services on loopback that cut their searches short, throttle, and send broken replies."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl, urlsplit

import pytest

from helpers import start
from helpers.errors import CapReached, Unavailable
from helpers.streets.imagery import Amsterdam, Google, Mapillary, Panoramax
from helpers.streets.imagery.google import PRICE, google_photo
from tests.conftest import noise
from tests.servers import Server
from tests.test_imagery import jpeg, panoramax

PICTURE = jpeg(noise((128, 64)))


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    monkeypatch.setenv("MAPILLARY_TOKEN", "token")
    monkeypatch.setenv("GOOGLE_MAPS_API_KEY", "key")


def north(metres):
    return {"coordinates": [5, 52 + metres / 111_195]}


def query_of(path):
    return dict(parse_qsl(urlsplit(path).query))


def test_a_street_view_picture_is_bought_once_and_out_of_the_budget():
    study, asked = start("mine", model="blind", budget_usd=2.5 * PRICE), []
    with Server(lambda path, *_: asked.append(path) or (200, PICTURE)) as server, ThreadPoolExecutor(8) as threads:
        photo = google_photo("p", "", server.address)
        list(threads.map(lambda view: view.load(), photo.sides(0) * 8))
        with pytest.raises(CapReached, match="Street View"):
            photo.view(0).load()
    assert len(asked) == 2 and study.journal.meter.usd == pytest.approx(2 * PRICE)


@pytest.mark.parametrize(
    ("metadata", "picture", "said"),
    [
        ((404, b""), PICTURE, "404"),
        ((200, b"<html>"), PICTURE, "unknown form"),
        ((200, {"status": "OK", "pano_id": "p"}), b"<html>", "not a whole picture"),
        ((200, {"status": "OK", "pano_id": "p"}), PICTURE[:2000], "not a whole picture"),
    ],
    ids=["404", "page", "page for picture", "cut picture"],
)
def test_a_broken_street_view_reply_is_named(metadata, picture, said):
    server = Server(lambda path, *_: metadata if "metadata" in path else (200, picture))
    with server, pytest.raises(Unavailable, match=said):
        Google(True, server.address).nearest(52, 5, 30)


def test_mapillary_is_retried_and_gives_the_nearest_by_its_corrected_place():
    faults = [(400, {"error": {"message": "Request Timeout"}}), (403, {"error": {"code": 4}})]

    def respond(path, *_):
        if faults or path.endswith(".jpg"):
            return faults.pop() if faults else (200, PICTURE)
        places = [("far", 80, 80)] * 2000 + [("seems near", 0.5, 9), ("near", 6, 1)]
        edge = float(query_of(path)["bbox"].split(",")[3])
        common = {"is_pano": True, "thumb_2048_url": f"{server.address}/a.jpg", "computed_compass_angle": None}
        data = [
            common | {"id": name, "creator": {"username": name}, "geometry": north(raw), "computed_geometry": north(m)}
            for name, raw, m in places
            if north(raw)["coordinates"][1] <= edge
        ]
        return 200, {"data": data[:2000]}

    with Server(respond) as server:
        assert Mapillary("photos", server.address).nearest(52, 5, 100).credit.startswith("near,")


def test_a_bad_mapillary_token_is_not_retried():
    server = Server(lambda *_: (400, {"error": {"message": "Invalid OAuth access token", "code": 190}}))
    with server, pytest.raises(Unavailable, match="Check your key"):
        Mapillary("photos", server.address).nearest(52, 5, 30)


def test_panoramax_finds_a_panorama_behind_flat_and_faulty_photos(capsys):
    def respond(path, *_):
        if path.endswith(".jpg"):
            return (200, PICTURE) if "whole" in path else (403, {})
        names = ["flat"] * 100 + ["lacks a field", "refused", "whole"]
        page = panoramax([(n, north(i * 0.12), f"{server.address}/{n}.jpg") for i, n in enumerate(names)], None)
        for item in page["features"][:100]:
            item["properties"]["pers:interior_orientation"] = None
        del page["features"][100]["assets"]
        first = 100 if query_of(path).get("filter") == "field_of_view=360" else 0
        return 200, {"features": page["features"][first:][:100]}

    with Server(respond) as server:
        assert Panoramax("photos", server.address).nearest(52, 5, 30).panorama
    assert "Passed over Panoramax's photo refused" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("others", "taken"),
    [([("old", 4, 2016, "L"), ("boat", 1, 2024, "W")], "new"), ([("last year", 2, 2023, "L")], "last year")],
)
def test_amsterdam_gives_a_recent_panorama_of_a_street(others, taken):
    asked = []

    def respond(path, *_):
        asked.append(path)
        rows = [
            {"pano_id": name, "geometry": north(away), "timestamp": f"{year}-05-01T10:00:00Z", "surface_type": surface}
            | {"_links": {"equirectangular_medium": {"href": f"{server.address}/{name[:3]}.jpg"}}}
            for name, away, year, surface in [*others, ("new", 7, 2024, "L")]
        ]
        return 200, PICTURE if path.endswith(".jpg") else {"_embedded": {"panoramas": rows}}

    with Server(respond) as server:
        Amsterdam("photos", server.address).nearest(52, 5, 30)
    assert query_of(asked[0]).items() >= {"newest_in_range": "true", "tags": "surface-land"}.items()
    assert asked[1:] == [f"/{taken[:3]}.jpg"]


def test_an_estimate_counts_street_view_pictures_and_buys_none(monkeypatch):
    monkeypatch.setenv("FLANEUR_ESTIMATE", "1")
    study, asked = start("mine", model="blind"), []
    with Server(lambda path, *_: asked.append(path) or (200, PICTURE)) as server:
        google_photo("p", "", server.address).load()
    assert not asked and study.journal.meter.usd == PRICE
