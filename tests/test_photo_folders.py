import itertools
import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from helpers.errors import InputError
from helpers.files import pictures
from helpers.streets import load_world
from helpers.streets.building import neighbours, world_from_photos
from helpers.streets.imagery import Folder
from helpers.streets.photos import file_photo, folder_photos
from tests.conftest import SHARED, needs_data, noise

CASES = Path(__file__).parent / "cases"
RED = (200, 0, 0)


def sphere(**fields):
    tags = "".join(f"<GPano:{name}>{value}</GPano:{name}>" for name, value in fields.items())
    return f"<x:xmpmeta><GPano:ProjectionType>equirectangular</GPano:ProjectionType>{tags}</x:xmpmeta>".encode()


def test_a_panoramas_heading_comes_from_its_xmp():
    assert [shot.photo.heading for shot in Folder(CASES / "panoramas-xmp-heading").shots] == [90, 90]


def test_a_cropped_sphere_is_put_in_its_place():
    crop = {"FullPanoWidthPixels": 720, "CroppedAreaImageWidthPixels": 540}
    xmp = sphere(**crop, CroppedAreaLeftPixels=180, CroppedAreaTopPixels=90)  # it lacks 90° to 180° left of the centre
    Image.new("RGB", (270, 90), RED).save("cropped.jpg", xmp=xmp)
    photo = file_photo(Path("cropped.jpg"))
    ahead, behind = (photo.view(turn=turn).load().getpixel((200, 200)) for turn in (135, -135))
    assert photo.panorama and ahead == pytest.approx(RED, abs=5) and behind == (128, 128, 128)


@pytest.mark.parametrize(("lens", "panorama"), [({0xA405: 26}, False), ({0x920A: 4.2}, False), ({0x920A: 1.3}, True)])
def test_the_lens_tells_a_wide_phone_photo_from_a_panorama(lens, panorama):
    exif = Image.Exif()
    exif[0x8769] = lens
    noise((128, 64)).save("wide.jpg", exif=exif)
    photo = file_photo(Path("wide.jpg"))
    assert photo.panorama == panorama and photo.view().load().size == ((400, 400) if panorama else (128, 64))


def test_an_index_keeps_what_it_does_not_give(tmp_path, capsys):
    exif = Image.Exif()
    exif[0x8825] = {17: 90.0}
    noise().save("a.jpg", exif=exif)
    Path("index.csv").write_text("photo,lat,lon,notes\na.jpg,50,8,dusk\nb.jpg,50,9,")
    assert [(shot.lat, shot.photo.heading) for shot in Folder(tmp_path).shots] == [(50, 90)]
    said = capsys.readouterr().out
    assert "left notes" in said and "b.jpg" in said


def test_links_are_followed_and_skips_are_named(tmp_path):
    for name in ("mine/__first.jpg", "mine/.hidden.jpg", "mine/scan.tif", "mine/__MACOSX/x.jpg", "far/b.jpg"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        noise().save(name)
    for link, target in {"mine/more": "far", "far/back": "mine", "mine/lost": "nowhere"}.items():
        Path(link).symlink_to(tmp_path / target)
    photos, skipped = folder_photos("mine")
    assert list(photos) == ["__first.jpg", "more/b.jpg"]
    assert [line.split()[0] for line in skipped] == [".hidden.jpg", "lost", "scan.tif"]


def test_a_large_picture_shrunk_in_strips_looks_the_same(monkeypatch):
    exif = Image.Exif()
    exif[0x0112] = 6
    image = Image.linear_gradient("L").resize((400, 300)).convert("RGBA")
    image.paste((0, 0, 0, 0), (0, 0, 100, 100))
    image.save("big.png", exif=exif)
    whole = np.asarray(pictures.open_picture(Path("big.png"), 100), int)
    monkeypatch.setattr(pictures, "LARGE", 1000)
    assert np.abs(np.asarray(pictures.open_picture(Path("big.png"), 100)) - whole).mean() < 2


def test_neighbours_are_the_pairs_with_no_point_nearer_to_both():
    points = np.random.default_rng(0).uniform(0, 500, (40, 2))
    apart = np.array([[math.dist(a, b) for b in points] for a in points])
    pairs = itertools.combinations(range(40), 2)
    assert neighbours(points) == [(a, b) for a, b in pairs if np.maximum(apart[a], apart[b]).min() >= apart[a, b]]


def test_photos_on_another_continent_are_left_out(tmp_path):
    places = [(50, 8), (50.01, 8), (50.02, 8), (50.03, 8), (50.06, 8), (-33, -70), (-33.001, -70)]
    for i in range(len(places)):
        noise().save(f"{i}.jpg")
    Path("index.csv").write_text("photo,lat,lon" + "".join(f"\n{i},{a},{b}" for i, (a, b) in enumerate(places)))
    assert world_from_photos(tmp_path).report().startswith("4 decision points and 3 streets.")


def test_a_world_written_on_windows_finds_its_photos():
    assert load_world(CASES / "world-backslashes" / "world.json").photos["A"].name == "a.jpg"


def test_a_geographic_world_in_metres_is_refused():
    Path("w.yaml").write_text("{geographic: true, nodes: {A: {x: 121100, y: 487400}}, streets: []}")
    with pytest.raises(InputError, match="node A: x must be a longitude"):
        load_world("w.yaml")


def test_a_flat_photo_twice_as_wide_as_high_is_seen_whole():
    across = Image.linear_gradient("L").rotate(90).resize((600, 300))  # its sides do not join
    across.save("ramp.png")
    across.convert("RGB").save("declared.jpg", xmp=sphere())
    for file in (CASES / "flat-1200x600.jpg", Path("ramp.png")):
        photo = file_photo(file)
        assert not photo.panorama and photo.view().load().size == (512, 256)
    assert file_photo(Path("declared.jpg")).panorama


@needs_data
def test_real_panoramas_are_told_by_their_pixels():
    assert all(file_photo(file).panorama for file in (SHARED / "amsterdam").glob("*.jpg"))
