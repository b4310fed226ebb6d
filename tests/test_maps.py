"""The maps: their figures, their GeoJSON, and the page in a real browser with no network."""

import json
from itertools import combinations
from pathlib import Path

import pandas as pd
import pytest
from PIL import ExifTags, Image

from helpers import start
from helpers.errors import InputError
from helpers.streets import Walk, export_map, groups_of, load_sites, map_ratings
from helpers.streets.chart import page, plot_chart
from helpers.streets.ratings.places import ratings_chart
from helpers.streets.walks.record import Option, Step

AWKWARD = "<img src=x onerror=alert(1)></script>$title"
PLACES = {"mill.jpg": (52.37, 4.88), "near mill.jpg": (52.37004, 4.88), "park.jpg": (52.371, 4.882)}
FIGURES = {"mill.jpg": (2, 4), "near mill.jpg": (4, 6), "park.jpg": (8, 7), "lost.jpg": (1, 1)}  # older, younger


def geotagged(folder="photos", places=PLACES):
    Path(folder).mkdir()
    for i, (name, (lat, lon)) in enumerate(places.items()):
        exif = Image.Exif()
        exif[ExifTags.IFD.GPSInfo] = {1: "N", 2: (lat, 0, 0), 3: "E", 4: (lon, 0, 0)}
        Image.new("RGB", (64, 48), (20 * i, 90, 40)).save(Path(folder) / name, exif=exif)
    return folder


def rated():
    rows = [
        (agent, scene, attribute, figure if attribute == "safety" else 11 - figure, group)
        for scene, (older, younger) in FIGURES.items()
        for agent, group, figure in [("Edith", "older", older), ("Noor", AWKWARD, younger), ("no persona", None, 10)]
        for attribute in ("safety", "noise")
    ]
    return pd.DataFrame(rows, columns=["agent", "scene", "attribute", "expected", "group"])


@pytest.fixture
def study():
    return start("05_map", model="blind")


@pytest.mark.parametrize(("merge", "counts"), [(0, [1, 1, 1]), (10, [2, 1]), (500, [3])])
def test_photos_merge_within_the_distance_and_none_is_lost(merge, counts):
    sites = load_sites(geotagged(), merge=merge)
    assert [len(scenes) for scenes in sites.points.values()] == counts and set(sites.photos) == set(PLACES)


def test_photos_with_no_position_give_no_map_and_take_no_basemap(study):
    Path("plain").mkdir()
    Image.new("RGB", (64, 48)).save("plain/mill.jpg")
    map_ratings(study, load_sites("plain"), rated())
    assert not study.files
    with pytest.raises(InputError, match="basemap"):
        load_sites("plain", basemap="streets.osm")


def test_a_basemap_gives_the_streets():
    nodes = "".join(f'<node id="{i}" lat="{52.37 + i / 1000}" lon="{4.88 + i % 2 / 1000}"/>' for i in (1, 2))
    way = '<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="residential"/></way>'
    Path("streets.osm").write_text(f'<osm version="0.6">{nodes}{way}</osm>')
    sites = load_sites(geotagged(), basemap="streets.osm")
    assert "OpenStreetMap" in sites.streets.note and len(sites.streets.graph) == len(sites.points) == 2


def test_the_planners_map(study, browser):
    Image.new("RGB", (64, 48)).save(f"{geotagged()}/lost.jpg")
    reasons = rated().query("scene == 'park.jpg' and agent == 'Edith'").assign(reason=[AWKWARD, "It is quiet."])
    map_ratings(study, load_sites("photos"), rated(), reasons)
    assert study.files == ["05_map.png", "ratings.geojson", "ratings_map.html"]
    mill, park = json.loads((study.folder / "ratings.geojson").read_text())["features"]
    assert park["geometry"]["coordinates"] == pytest.approx([4.882, 52.371]) and park["properties"]["noise"] == 3.5
    wanted = {"photo": "mill.jpg; near mill.jpg", "safety": 4, "safety: older": 3, f"safety: {AWKWARD}": 5}
    assert wanted.items() <= mill["properties"].items()

    browser.goto((study.folder / "ratings_map.html").resolve().as_uri())
    dots = browser.locator("#marks circle")

    def colours():
        return [dot.get_attribute("fill") for dot in dots.all()]

    assert "stereotype" in browser.inner_text("#caution") and browser.get_attribute("#streets", "d")
    assert browser.locator("#view option").all_inner_texts() == ["all raters", "older", AWKWARD, "where groups differ"]
    browser.select_option("#view", "older")
    low, high = colours()
    assert low != high and browser.locator("#ticks span").all_inner_texts() == ["3", "5.50", "8"]
    browser.select_option("#topic", "noise")
    assert colours() == [high, low] and "extremely noise" in browser.inner_text("#legend")
    browser.select_option("#view", "where groups differ")
    assert browser.locator("#labels text").all_text_contents() == ["mill.jpg +1: 2", "park.jpg: -1"]
    assert dots.nth(1).bounding_box()["y"] < dots.nth(0).bounding_box()["y"]  # north is up
    dots.nth(1).click()
    assert all(text in browser.inner_text("#detail") for text in ("park.jpg", "8.00", "It is quiet.", AWKWARD))
    assert browser.locator("#detail img").evaluate_all("images => images.map(i => i.naturalWidth)") == [400]

    dots.nth(0).press(" ")
    assert browser.locator("#detail > table td").all_inner_texts()[:2] == ["4.00", "7.00"]
    own = [table.locator("td").first.inner_text() for table in browser.locator("#detail figure table").all()]
    assert own == ["3.00", "5.00"]
    browser.locator("#unplaced").get_by_text("lost.jpg").click()
    assert browser.inner_text("#detail h2") == "lost.jpg" and "1.00" in browser.inner_text("#detail")

    world = load_sites(world="photos", merge=1).streets
    walk = Walk(AWKWARD, 1, "A", [Step(1, "A", "on", {"on": Option("B", 1)})])
    export_map(study, world, [walk, Walk("Bo", 1, "A")])
    browser.goto((study.folder / "walks_map.html").resolve().as_uri())
    browser.locator("#marks path").press("Enter")
    assert browser.locator("#detail td").all_inner_texts() == ["1 of 2", "1 of 1", "0 of 1"]


def test_the_encoders_ratings_offer_no_groups(study):
    sites, ratings = load_sites(geotagged()), rated().assign(by_encoder=5.0)
    chart = ratings_chart(sites, ratings)
    assert {layer.view for layer in chart.layers} == {"all raters"} and "reads no persona" in " ".join(chart.notes)
    assert set(groups_of(ratings)) == {""} and "older" in set(groups_of(ratings.assign(by_eye=5.0)))


LABELS = """() => [...document.querySelectorAll("#labels text")].flatMap((label, i) => {
  const box = label.getBoundingClientRect();
  const gaps = [...document.querySelectorAll("#marks circle")].map((dot) => {
    const { x, y, width } = dot.getBoundingClientRect();
    const [cx, cy] = [x + width / 2, y + width / 2];
    return Math.hypot(Math.max(box.left - cx, cx - box.right, 0), Math.max(box.top - cy, cy - box.bottom, 0));
  });
  return label.style.visibility === "hidden" ? [] : [gaps.indexOf(Math.min(...gaps)) === i];
})"""


def test_along_a_street_each_label_is_nearest_to_its_own_dot(browser):
    street = {f"photo {i}.jpg": (52.37 + i / 7000, 4.88 + i % 2 / 50000) for i in range(14)}
    rows = [("Edith", scene, "safety", 2 + i / 3) for i, scene in enumerate(street)]
    ratings = pd.DataFrame(rows, columns=["agent", "scene", "attribute", "expected"])
    chart = ratings_chart(load_sites(geotagged(places=street)), ratings)
    Path("map.html").write_text(page(chart), "utf-8")
    for width in (1280, 390):
        browser.set_viewport_size({"width": width, "height": 720})
        browser.goto(Path("map.html").resolve().as_uri())
        assert browser.evaluate(LABELS) == [True] * 14
    labels = [text for text in plot_chart(chart).axes[0].texts if "photo" in text.get_text()]
    assert len(labels) == 14
    assert not any(a.get_window_extent().overlaps(b.get_window_extent()) for a, b in combinations(labels, 2))
