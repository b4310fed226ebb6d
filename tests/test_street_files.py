import re
import socket
from pathlib import Path

import pytest

from helpers.errors import InputError, Unavailable
from helpers.streets.building import world_from_osm
from tests.servers import Server

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize(
    "case", ["graphml-consolidated.graphml", "graphml-undirected.graphml", "osm-overpass-out-geom.osm"]
)
def test_a_junction_of_three_streets(case):
    world = world_from_osm(CASES / case)
    assert world.report().startswith("4 decision points and 3 streets.")
    bearings = sorted(round(street["bearing"]) % 360 for street in world.graph["A"].values())
    assert bearings == ([0, 90, 180] if case.startswith("osm") else [90, 180, 270])


def test_positions_may_stand_in_a_pictures_address():
    world = world_from_osm(CASES / "graphml-positions-in-address.graphml")
    assert sorted(map(world.position, world.graph)) == [(8.0, 50.0), (8.0, 50.001)]


def test_metres_with_no_crs_are_named():
    with pytest.raises(InputError, match=r"metres.*crs"):
        world_from_osm(CASES / "graphml-in-metres.graphml")


@pytest.mark.parametrize("mark", ['action="delete"', 'visible="false"'])
def test_what_an_editor_has_deleted_is_no_street(mark):
    text = (CASES / "osm-overpass-out-geom.osm").read_text().replace('<way id="2"', f'<way id="2" {mark}')
    Path("edited.osm").write_text(re.sub(r'ref="\d" ', "", text))
    assert world_from_osm("edited.osm").report().startswith("2 decision points and 1 streets.")


@pytest.fixture
def overpass(monkeypatch):
    """A server in Overpass's place, which gives its `reply` and counts what it is `asked`."""
    import osmnx as ox

    with Server(lambda path, *_: server.asked.append(path) or server.reply) as server:
        server.asked, server.reply = [], (200, {"elements": []})
        for name, value in {
            "overpass_url": server.address,
            "overpass_rate_limit": False,
            "doh_url_template": None,
        }.items():
            monkeypatch.setattr(ox.settings, name, value)
        monkeypatch.setattr("socket.getaddrinfo", socket.getaddrinfo)  # OSMnx replaces it
        monkeypatch.setenv("FLANEUR_RETRY_SECONDS", "0.0001")
        yield server


def test_a_long_thin_box_is_over_the_limit(overpass):
    with pytest.raises(InputError, match="20 km"):
        world_from_osm((8.0, 50.0, 8.39, 50.009))
    assert not overpass.asked


@pytest.mark.parametrize(
    ("reply", "said", "requests"),
    [
        ((503, b"<html>"), "status 503", 3),
        ((429, b""), "status 429", 3),
        ((200, {"elements": [], "remark": "runtime error: Query timed out"}), "timed out", 3),
        ((200, b"<html>Sign in"), "no map data", 1),
    ],
)
def test_a_failing_overpass_is_not_an_empty_area(reply, said, requests, overpass):
    overpass.reply = reply
    with pytest.raises(Unavailable, match=said):
        world_from_osm((60, 25))
    assert len(overpass.asked) == requests
