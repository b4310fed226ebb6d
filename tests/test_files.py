import csv
import io
import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pillow_heif
import pytest
from PIL import Image

from helpers.errors import InputError
from helpers.files import pictures
from helpers.files.tables import to_csv
from helpers.gaze import read_scene
from helpers.mind import Persona
from helpers.mind.casts import read_cast
from helpers.mind.persona import cast_table
from helpers.streets import make_scales, read_human_ratings
from helpers.streets.building import world_from_photos
from helpers.streets.photos import folder_photos
from helpers.town import read_town
from tests.conftest import noise

HEADER = ["name", "age", "gender", "traits", "backstory"]
ROWS = [
    ["Zoë Müller", 34, "woman", "shy, kind", 'She said "hi"; then\nleft.'],
    ["No", 61, "man", "loud", "He costs €5."],
]
CAST = [Persona(n, a, g, tuple(t.split(", ")), b) for n, a, g, t, b in ROWS]


def saved(rows, separator=",", encoding="utf-8", ending="\n"):
    csv.writer(buffer := io.StringIO(), delimiter=separator, lineterminator=ending).writerows(rows)
    Path("table.csv").write_bytes(buffer.getvalue().encode(encoding))
    return "table.csv"


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_cast_in_any_dialect_under_a_title(separator, encoding):
    rows = [
        ["My cast, version 2"],
        [],
        [" NAME", "Age (years)", "Sex", "Traits ", "Backstory"],
        ROWS[0],
        [""] * 5,
        ROWS[1],
    ]
    assert read_cast(saved(rows, separator, encoding, "\r\n")) == CAST


def test_a_cast_as_xlsx_json_or_yaml():
    book = openpyxl.Workbook()
    book.active.append(["notes"])
    sheet = book.create_sheet()
    for row in [["Title"], [], HEADER, *ROWS]:
        sheet.append(row)
    book.save("cast.xlsx")
    records = [dict(zip(HEADER, row, strict=True)) | {"traits": row[3].split(", ")} for row in ROWS]
    Path("cast.json").write_text(json.dumps({"personas": records}))
    Path("cast.yaml").write_text(json.dumps(records).replace('"No"', "No"))
    assert read_cast("cast.xlsx") == read_cast("cast.json") == read_cast("cast.yaml") == CAST


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("name,age\nAnn,30\nBo,old", "row 3: age is 'old'"),
        ("name,age\nAnn,130", "row 2: .*outside 0 to 120"),
        ("name,age\nAnn,30\nann,31", "row 3: .*repeated"),
        ("name,age,traits\nAnn,30,shy,kind", "row 2: .*more cells"),
        ('name,age,traits\nAnn,30,"shy\nBo,40,x', "row 3: .*quotes"),
        ("name,age,age\nAnn,30,40", "two columns"),
        ("who,old\nAnn,30", "no header row"),
        ("name,age\n", "no rows"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_name_row_and_cause(text, said):
    Path("bad.csv").write_text(text)
    with pytest.raises(InputError, match=f"bad.csv.*{said}"):
        read_cast("bad.csv")


def test_text_that_looks_like_a_formula_stays_text_and_reads_back():
    cast = [Persona("Ann", 30, "", (), "=1+1")]
    Path("cast.csv").write_text(to_csv(cast_table(cast)))
    assert "'=1+1" in Path("cast.csv").read_text() and read_cast("cast.csv") == cast
    assert to_csv(pd.DataFrame({"x": [-1.5]})) == "x\n-1.5\n"
    assert to_csv(pd.DataFrame([["@a", 1 / 3, 2]], columns=["=1+1", "+x", 7])) == "'=1+1,'+x,7\n'@a,0.333333,2\n"


@pytest.mark.parametrize(
    "rows",
    [
        [["photo", "rater", "safety"], ["é.JPG", 1, "7,5"], ["b.png", 1, 2], ["b.png", 2, "NA"], ["gone.jpg", 1, 5]],
        [["Image", "Score"], ["photos\\e\u0301.jpg", "7,5"], ["b", 2], ["gone.jpg", 5]],
        [
            ["file", "attribute", "rating"],
            ["é", "Safe", 7.5],
            ["b", "safety", 2],
            ["b", "beauty", 9],
            ["gone.jpg", "safety", 5],
        ],
    ],
)
def test_human_ratings_in_their_usual_shapes(rows):
    table, strangers = read_human_ratings(saved(rows, ";"), make_scales(["safety", "liveliness"]), ["é.jpg", "b.png"])
    assert table[["scene", "rating"]].values.tolist() == [["é.jpg", 7.5], ["b.png", 2]] and strangers == ["gone.jpg"]


def test_photos_of_every_kind_among_strays(tmp_path):
    pillow_heif.register_heif_opener()
    image, exif = Image.new("RGB", (60, 40), (200, 30, 30)), Image.Exif()
    exif[0x0112] = 6
    for name in ("Café.JPG", "b.png", "c.webp", "d.HEIC"):
        image.save(name)
    image.save("turned.jpg", exif=exif)
    image.convert("L").save("grey.jpeg")
    Image.fromarray(np.full((40, 60), 30000, np.uint16)).save("deep.png")
    Image.new("RGBA", (80, 40)).save("clear.png")
    noise((300, 300)).save("cut.jpg")
    Path("cut.jpg").write_bytes(Path("cut.jpg").read_bytes()[:2000])
    for stray in ("notes.txt", "._b.png", "Thumbs.db"):
        Path(stray).write_text("x")
    photos, broken = folder_photos(tmp_path)
    assert len(photos) == 8 and len(broken) == 1 and "cut.jpg" in broken[0]
    assert photos["turned.jpg"].load().size == (40, 60) and [n for n in photos if photos[n].panorama] == ["clear.png"]
    middles = {name: photo.view().load().getpixel((20, 20)) for name, photo in photos.items()}
    assert middles["d.HEIC"] == pytest.approx((200, 30, 30), abs=8)
    assert (middles["clear.png"], middles["deep.png"]) == ((255,) * 3, (116,) * 3)


def test_limits_refuse_before_decoding(monkeypatch):
    noise().save("big.png")
    monkeypatch.setattr(pictures, "MAX_PIXELS", 100)
    with pytest.raises(InputError, match="megapixels"):
        pictures.open_picture(Path("big.png"))
    with open("huge.csv", "wb") as file:
        file.truncate(101_000_000)
    with pytest.raises(InputError, match="100 MB"):
        read_cast("huge.csv")


def test_a_folder_is_placed_by_exif_or_by_its_index(tmp_path):
    for i in range(4):
        exif = Image.Exif()
        exif[0x8825] = {1: "S", 2: (33.0, 0.0, 2.0 * i), 3: "W", 4: (70.0, 30.0, 0.0), 17: 90.0}
        noise(seed=i).save(f"{i}.jpg", exif=exif)
    noise().save("nowhere.jpg")
    world = world_from_photos(tmp_path)
    assert world.position("D") == (-70.5, -33) and world.graph.size() == 6 and "nowhere.jpg" in world.note
    Path("index.csv").write_text("File;Latitude;Longitude;Credit\nnowhere.jpg;-32,999;-70,5;Ana")
    assert world_from_photos(tmp_path).photos["E"].credit == "Ana"


TOWN = "name: T\nwake: 9:30\nplaces: {inn: {x: 0, y: 0}}\npeople: [{Name: Al, home: inn, paragraph: Hi.}]\n"


def test_a_town_keeps_its_clock_times_as_times():
    Path("t.yaml").write_text(TOWN)
    assert read_town("t.yaml").wake == "9:30"


@pytest.mark.parametrize(
    ("reader", "text", "said"),
    [
        (read_town, TOWN.replace("home: inn", "home: pub"), "'pub' is not among the places"),
        (read_town, TOWN + "raods: []", "raods: unknown field"),
        (read_town, TOWN + "name: U", "given twice"),
        (read_town, TOWN + "format: 2", "Upgrade"),
        (
            read_scene,
            "{name: s, goal: g, path: [[0, 0], [0, 5]], entities: [{name: x, kind: dragon}]}",
            "entry 1.*dragon",
        ),
        (read_scene, "name: [", "line 1"),
    ],
)
def test_a_faulty_file_names_its_fault(reader, text, said):
    Path("f.yaml").write_text(text)
    with pytest.raises(InputError, match=said):
        reader("f.yaml")
