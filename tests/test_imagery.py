"""Each provider's client, against a loopback server that gives the provider's documented replies."""

import io
import traceback
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from PIL import Image

from helpers.errors import InputError, Unavailable
from helpers.streets import World, load_world
from helpers.streets.imagery import Amsterdam, Google, Mapillary, Panoramax, add_imagery
from tests.conftest import noise
from tests.servers import Server

SECRET = "very-secret-token"


def jpeg(image):
    image.save(buffer := io.BytesIO(), "JPEG")
    return buffer.getvalue()


def street():
    world = World(geographic=True)
    world.graph.add_nodes_from([("A", {"x": 4.9, "y": 52.0}), ("B", {"x": 5.9, "y": 52.0})])
    world.join("A", "B")
    return world


def panoramax(items, onward):
    features = [
        {
            "id": name,
            "geometry": point,
            "assets": {"sd": {"href": url}},
            "providers": [{"name": "Ana"}],
            "properties": {
                "view:azimuth": 40,
                "license": "etalab-2.0",
                "pers:interior_orientation": {"field_of_view": 360},
            },
        }
        for name, point, url in items
    ]
    return {"features": features, "links": [{"rel": "next", "href": onward}] if onward else []}


def mapillary(items, onward):
    data = [
        {
            "id": n,
            "geometry": p,
            "thumb_2048_url": u,
            "compass_angle": 40,
            "is_pano": True,
            "creator": {"username": "Ana"},
        }
        for n, p, u in items
    ]
    return {"data": data, **({"paging": {"next": onward}} if onward else {})}


def amsterdam(items, onward):
    rows = [
        {"pano_id": n, "geometry": p, "_links": {"equirectangular_medium": {"href": None if onward else u}}}
        for n, p, u in items
    ]
    return {"_links": {"next": {"href": onward}}, "_embedded": {"panoramas": rows}}


@pytest.mark.parametrize(
    ("client", "page", "credit"),
    [
        (Panoramax, panoramax, "Ana, via Panoramax; etalab-2.0"),
        (Mapillary, mapillary, "Ana, via Mapillary"),
        (Amsterdam, amsterdam, "Gemeente Amsterdam"),
    ],
)
def test_paging_throttling_and_empty_results(client, page, credit, monkeypatch):
    monkeypatch.setenv("MAPILLARY_TOKEN", SECRET)
    asked = []

    def respond(path, headers, _):
        asked.append((path, headers["Authorization"]))
        if len(asked) == 1:
            return 429, {}, {"Retry-After": "0"}
        if path.endswith(".jpg"):
            return 200, jpeg(noise((128, 64)))
        if "second" in path:
            return 200, page([("near", {"coordinates": [4.9, 52.00002]}, f"{server.address}/near.jpg")], None)
        if "=5.9" in path or "=5.8" in path:
            return 200, page([], None)
        return 200, page(
            [("far", {"coordinates": [4.9, 52.0002]}, f"{server.address}/far.jpg")], f"{server.address}/second"
        )

    world = street()
    with Server(respond) as server:
        assert add_imagery(world, client("photos", server.address)) == ["B"]
    assert [request for request in asked if request[0].endswith(".jpg")] == [("/near.jpg", None)]
    world.save("world.json")
    photo = load_world("world.json").photos["A"]
    assert photo.credit.startswith(credit) and photo.panorama and photo.heading is not None
    assert SECRET not in Path("world.json").read_text()


@pytest.mark.parametrize(
    ("status", "picture", "outcome"),
    [
        ("OK", "street", []),
        ("OK", "grey", ["A", "B"]),
        ("OK", None, ["A", "B"]),
        ("ZERO_RESULTS", None, ["A", "B"]),
        ("REQUEST_DENIED", None, None),
        ("OVER_QUERY_LIMIT", None, None),
        ("OK", "forbidden", None),
    ],
)
def test_street_view(status, picture, outcome, monkeypatch, tmp_path):
    monkeypatch.setenv("GOOGLE_MAPS_API_KEY", SECRET)

    def respond(path, *_):
        if "metadata" in path:
            return 200, {"status": status, "pano_id": "p1", "copyright": "© Google"}
        assert parse_qs(urlsplit(path).query)["return_error_code"] == ["true"]
        return {
            "street": (200, jpeg(noise())),
            "grey": (200, jpeg(Image.new("RGB", (64, 64), "#e4e3df"))),
            "forbidden": (403, {}),
        }.get(picture, (404, {}))

    with Server(respond) as server:
        source = Google(accept_terms=True, api=server.address)
        if outcome is None:
            with pytest.raises(Unavailable) as caught:
                add_imagery(street(), source)
            assert SECRET not in "".join(traceback.format_exception(caught.value))
        else:
            assert add_imagery(street(), source) == outcome
    assert not list(tmp_path.rglob("*.*"))


def test_street_view_is_opt_in():
    with pytest.raises(InputError, match="terms"):
        Google()
