import hashlib
import socket
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from helpers.errors import InputError, Unavailable
from helpers.files import downloads
from helpers.files.pictures import cut_view
from helpers.streets import Errand, Eyes, any_exit, load_world
from helpers.streets.building import world_from_osm, world_from_photos
from helpers.streets.directions import label_exits
from helpers.streets.photos import Photo
from helpers.streets.walks.maps import walks_geojson
from tests.conftest import SHARED, needs_data, noise
from tests.scripted import scripted
from tests.servers import Server

PHOTOS = [Photo(str(i), f"checksum {i}", noise) for i in range(16)]


def test_directions_follow_the_heading():
    streets = {"N": 0, "E": 90, "S": 180, "W": 270}
    assert label_exits(streets, 0) == {"forward": "N", "right": "E", "back": "S", "left": "W"}
    assert label_exits(streets, 100) == {"forward": "E", "right": "S", "back": "W", "left": "N"}


@given(st.lists(st.floats(0, 360), min_size=1, max_size=12), st.floats(0, 360))
def test_every_exit_has_a_label_of_its_own(bearings, heading):
    assert len(label_exits({str(i): b for i, b in enumerate(bearings)}, heading)) == len(bearings)


def test_the_trial_world():
    world = load_world("trial")
    assert len(world.graph) == len({photo.checksum for photo in world.photos.values()}) == 33
    assert nx.is_strongly_connected(world.graph) and max(dict(world.graph.out_degree).values()) == 5
    assert all(world.exits(b, world.arrival(a, b))["back"] == a for a, b in world.graph.edges)


def test_a_view_looks_where_it_is_pointed():
    pixels = np.zeros((200, 400, 3), np.uint8)
    pixels[:, 290:310], pixels[:, :10], pixels[:, -10:] = (255, 0, 0), (0, 0, 255), (0, 0, 255)
    panorama = Image.fromarray(pixels)
    assert [cut_view(panorama, yaw).getpixel((200, 200)) for yaw in (90, 180, 0)] == [
        (255, 0, 0),
        (0, 0, 255),
        (0, 0, 0),
    ]
    assert Photo("p", "c", lambda: panorama, heading=30).view(120).load().getpixel((200, 200)) == (255, 0, 0)


def test_a_download_is_verified_and_a_failure_blocks_no_other(monkeypatch):
    asked = []
    with Server(lambda path, *_: asked.append(path) or (200, b"pixels")) as server:
        rows = {
            n: {"url": f"{server.address}/{n}", "sha256": hashlib.sha256(c).hexdigest()}
            for n, c in {"good": b"pixels", "bad": b"", "next": b""}.items()
        }
        monkeypatch.setattr(downloads, "sources", lambda: rows)
        monkeypatch.delenv("FLANEUR_OFFLINE")
        assert downloads.fetch("good").read_bytes() == downloads.fetch("good").read_bytes() == b"pixels"
        for name in ("bad", "next"):
            with pytest.raises(Unavailable, match="FLANEUR_DATA"):
                downloads.fetch(name)
        rows["bad"]["sha256"] = rows["good"]["sha256"]
        assert downloads.fetch("bad").read_bytes() == b"pixels"
    assert asked == ["/good", "/bad", "/next", "/bad"]


@pytest.mark.parametrize("name", ["twin2k/people.csv", "ucy/zara01/H.txt"])
def test_a_failed_download_says_where_a_copy_goes(monkeypatch, name):
    with Server(lambda *_: (404, b"")) as server:
        row = {"url": f"{server.address}/gone", "sha256": hashlib.sha256(b"rows").hexdigest()}
        monkeypatch.setattr(downloads, "sources", lambda: {name: row})
        monkeypatch.delenv("FLANEUR_OFFLINE")
        with pytest.raises(Unavailable, match="404") as caught:
            downloads.fetch(name)
        place = Path(str(caught.value).rpartition(" or as ")[2].removesuffix("."))
        place.write_bytes(b"rows")
        assert downloads.fetch(name).read_bytes() == b"rows"


CROSS = """<osm><node id="1" lat="60" lon="25"/><node id="2" lat="60.001" lon="25"/><node id="3" lat="59.999" lon="25"/>
<node id="4" lat="60" lon="25.002"/><node id="5" lat="60.00005" lon="25"/><node id="6" lat="60.00005" lon="24.998"/>
<way id="1"><nd ref="99"/><nd ref="3"/><nd ref="1"/><nd ref="5"/><nd ref="2"/><tag k="highway" v="residential"/></way>
<way id="2"><nd ref="1"/><nd ref="4"/><tag k="highway" v="primary"/><tag k="oneway" v="yes"/></way>
<way id="3"><nd ref="5"/><nd ref="6"/><tag k="highway" v="pedestrian"/></way>
<way id="4"><nd ref="2"/><nd ref="4"/><tag k="building" v="yes"/></way></osm>"""


def test_a_cut_osm_file_loads_with_its_junctions_merged_and_maps(tmp_path):
    (tmp_path / "cut.osm").write_text(CROSS)
    world = world_from_osm("cut.osm")
    assert len(world.graph) == 5 and set(world.exits("A", 0)) == {"forward", "right", "back", "left"}
    world.save("w.json")
    assert nx.utils.graphs_equal(load_world("w.json").graph, world.graph)
    nx.write_graphml(world.graph, "g.graphml")
    assert len(world_from_osm("g.graphml").graph) == 5
    (walk,) = Errand(world, Eyes(scripted()), "cafe", max_steps=2).control("random walk", any_exit)
    geojson = walks_geojson(world, [walk])
    assert geojson["features"][0]["geometry"]["coordinates"][0] == pytest.approx((25, 60), abs=1e-3)


@pytest.mark.parametrize("source", [(60, 25), (24.997, 59.998, 25.003, 60.002), "Crossville"])
def test_a_point_a_box_or_a_name_is_fetched_from_openstreetmap(source, monkeypatch):
    import xml.etree.ElementTree as ET

    import osmnx as ox

    root = ET.fromstring(CROSS.replace('<nd ref="99"/>', ""))
    elements = [
        {"type": "node", "id": int(n.get("id")), "lat": float(n.get("lat")), "lon": float(n.get("lon"))}
        for n in root.iter("node")
    ]
    elements += [
        {
            "type": "way",
            "id": int(w.get("id")),
            "nodes": [int(n.get("ref")) for n in w.iter("nd")],
            "tags": {"highway": "road"},
        }
        for w in root.findall("way")[:3]
    ]
    ring = [[24.99, 59.99], [25.01, 59.99], [25.01, 60.01], [24.99, 60.01], [24.99, 59.99]]
    place = {
        "boundingbox": ["59.99", "60.01", "24.99", "25.01"],
        "geojson": {"type": "Polygon", "coordinates": [ring]},
        "lat": "60",
        "lon": "25",
        "importance": 1,
    }

    with Server(lambda path, *_: (200, [place] if "search" in path else {"elements": elements})) as server:
        for name, value in {
            "overpass_url": server.address,
            "nominatim_url": server.address,
            "overpass_rate_limit": False,
            "doh_url_template": None,
        }.items():
            monkeypatch.setattr(ox.settings, name, value)
        monkeypatch.setattr("socket.getaddrinfo", socket.getaddrinfo)  # OSMnx replaces it
        assert len(world_from_osm(source).graph) == 5
        with pytest.raises(InputError, match="20 km"):
            world_from_osm((0, 0, 10, 10))


@needs_data
def test_helsinki_has_distinct_labels():
    world = world_from_osm(SHARED / "osm" / "helsinki_centre.osm.bz2")
    assert len(world.graph) > 80 and nx.is_strongly_connected(world.graph)
    assert all(len(world.exits(b, world.arrival(a, b))) == world.graph.out_degree(b) for a, b in world.graph.edges)


@needs_data
def test_the_stuttgart_photos_make_a_world():
    world = world_from_photos(SHARED / "mapillary", SHARED / "manifest.csv")
    assert sum(photo.panorama for photo in world.photos.values()) == 9 and nx.is_strongly_connected(world.graph)
    assert "far from the rest" in world.note and all("Mapillary" in photo.credit for photo in world.photos.values())
