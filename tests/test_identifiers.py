"""What could identify someone is left out where a file is read, and all else stays as it was typed."""

import json
from pathlib import Path

import pytest

from helpers import load_agent, load_model
from helpers.community import read_comments
from helpers.errors import InputError
from helpers.files import inputs
from helpers.files.copies import without_identifiers
from helpers.files.identifiers import is_identifier, read_redacted, redact
from helpers.files.tables import read_table
from helpers.files.workbooks import as_workbook
from helpers.gaze import read_traces
from helpers.mind import Persona, read_cast
from helpers.streets import read_human_ratings
from tests.scripted import Words

CASES = Path(__file__).parent / "cases"
FOUND = {
    "e-mail address": ["ada.vik@example.org", "o'neil+x@mail.example.co.uk", "zoë@example.de", "bo [at] example.org"],
    "phone number": [
        *("555-0101", "(202) 555-0101", "202.555.0101", "1-202-555-0101", "+44 20 7946 0958", "+1 (202) 555-0101"),
        *("020 7946 0958", "06-12345678", "01 99 00 12 34", "2025550101", "+4799999999"),
    ],
    "IP address": ["192.0.2.1", "2001:db8::7334"],
    "account number": ["000-12-3456", "4111 1111 1111 1111", "NL91 ABNA 0417 1643 00"],
    "address": ["12 Mill Street", "221B Old Baker St"],
    "key": ["sk-proj-" + "aB3" * 8, "hf_" + "xY" * 17],
}


@pytest.mark.parametrize(("kind", "value"), [(kind, value) for kind in FOUND for value in FOUND[kind]])
def test_an_identifier_in_a_text_gives_way_to_a_label(kind, value):
    assert redact([f"It is {value}.", f"({value}), I said"]) == [f"It is [{kind}].", f"([{kind}]), I said"]


def test_other_figures_stay():
    texts = [
        *("$30,000-50,000", "500-1000", "1990-2000", "18-29", "2024-03-01", "01.02.2024 10:30", "3.14159265358979"),
        *("1 000 000 000", "2000000000", "version 1.2.3", "1.2.3.4", "10:30:15", "@bo hi", "3 @ 4.50", "02139"),
        *(
            "In 2019 Main Street was closed.",
            "0.00012345678",
            "call 911",
            "2015:08:11 11:34:59",
            "https://example.org/photos/5812293067/",
            "sk-learn-is-a-library-of-ours",
            "31.000.000",
        ),
    ]
    assert redact(texts) == texts


def test_a_number_to_call_and_a_key_of_any_shape_go_too(monkeypatch):
    monkeypatch.setenv("MY_API_KEY", "plain words as a key")
    Path("talk.txt").write_text("Ring me on 912 34 567.\nUse plain words as a key.\nBye.")
    assert read_redacted("talk.txt") == "Ring me on [phone number].\nUse [key].\nBye."


@pytest.mark.parametrize(
    ("title", "values", "goes"),
    [
        ("Mobile no.", ["91234567", ""], True),
        ("Home address", ["Rose Cottage, Fernhill"], True),
        ("Date of birth", ["1984-03-01"], True),
        ("LocationLatitude", ["52.3712"], True),
        ("RecipientLastName", ["Vik", "Ng"], True),
        ("ResponseId", ["R_1", "R_2"], True),
        ("StartDate", ["2025-03-01 10:00:00"], True),
        ("Q7", ["a@example.org", "b@example.org", "no"], True),
        ("phone", ["Android", "iPhone 15"], False),
        ("Do you use e-mail?", ["Sometimes", "Yes"], False),
        ("street", ["quiet", "busy"], False),
        ("born", ["1984"], False),
        ("party_id", ["1", "7"], False),
        ("household_id", ["1", "1", "2"], False),
        ("paid", ["100", "250"], False),
        ("income", ["500-1000", "1000-2000"], False),
    ],
)
def test_a_column_goes_by_its_title_and_its_values(title, values, goes):
    assert is_identifier(title, values) == goes


def test_a_cast_and_comments_are_read_without_them_and_say_so(capsys):
    assert read_cast(CASES / "cast-private.csv")[0] == Persona("Ada Vik", 40, diagnosis="epilepsy")
    assert read_comments(CASES / "comments-private.csv") == ["I am Cy Moe of [address], call [phone number]."]
    said = capsys.readouterr().out
    assert "the columns email, phone" in said and "in 1 text" in said and "555" not in said


def test_an_address_is_no_label_and_reaches_no_error():
    Path("cast.csv").write_text("participant,party,bio\na@example.org,Green,Mail a@example.org\nb@example.org,Red,")
    assert read_cast("cast.csv")[0] == Persona(
        "Person 1", None, "", (), "Mail [e-mail address]", None, True, party="Green"
    )
    Path("cast.csv").write_text("name,age\nAda,40\nAl,41\nBo,bo@example.org")
    with pytest.raises(InputError, match=r"row 4: age is '\[e-mail address\]'"):
        read_cast("cast.csv")


@pytest.mark.parametrize("name", ["cast.csv", "cast.xlsx", "cast.json", "cast.jsonl", "cast.yaml"])
@pytest.mark.parametrize("first", ["name", "id"])
def test_a_copy_for_another_machine_reads_the_same_and_holds_none(name, first):
    rows = [
        [first, "email", "bio", "pay"],
        ["A1", "a@example.org", "=Call 555-0101.", "3"],
        ["B2", "b@example.org", "", ""],
    ]
    listed = [json.dumps(dict(zip(rows[0], row, strict=True))) for row in rows[1:]]
    written = {".csv": "\n".join(map(";".join, rows)), ".jsonl": "\n".join(listed)}
    text = written.get(Path(name).suffix, f"[{','.join(listed)}]")
    Path(name).write_bytes(as_workbook(rows) if name.endswith("xlsx") else text.encode())
    Path(f"copy-{name}").write_bytes(without_identifiers(Path(name)))
    assert read_cast(f"copy-{name}") == read_cast(name)
    held = str([row.cells for row in read_table(f"copy-{name}", {first: []}, [])])
    assert "example.org" not in held and "555" not in held


def test_a_copy_keeps_photos_places_and_raters_apart():
    Path("r.csv").write_text("photo,lat,rater\n1234567891,52.3712,x@example.org\nb,52.3713,y@example.org")
    assert (
        without_identifiers(Path("r.csv")).split()
        == b"photo,lat,rater 1234567891,52.3712,person 1 b,52.3713,person 2".split()
    )


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("comment,contact\nHi,a@example.org", read_comments),
        ("photo,safety,by\na,4,a@example.org", lambda file: read_human_ratings(file, ["safety"], ["a"])[0].to_csv()),
        ("t,qx,qy,qz,qw,participant\n0,0,0,0,1,a@example.org", lambda file: str(read_traces(file))),
    ],
    ids=["comments", "ratings", "traces"],
)
def test_identifiers_in_a_column_that_is_not_used_keep_the_file_itself_from_travelling(text, read):
    (file := Path("t.csv").absolute()).write_text(text)
    Path("copy.csv").write_bytes(copy := without_identifiers(file))
    assert read(file) == read("copy.csv") and b"example.org" not in copy
    inputs.forget()
    read(file)
    assert [each.holds for each in inputs.so_far() if each.path == file] == ["identifiers"]


def test_another_projects_agent_comes_without_them():
    node = {"node_id": 0, "node_type": "observation", "importance": 5, "created": 0, "last_retrieved": 0}
    Path("al/memory_stream").mkdir(parents=True)
    Path("al/memory_stream/nodes.json").write_text(json.dumps([node | {"content": "Call 555-0101."}]))
    Path("al/scratch.json").write_text(json.dumps({"first_name": "Al", "age": 9, "street_address": "3 Elm Row"}))
    al = load_agent("al", Words(), load_model("blind"))
    assert al.persona == Persona("Al", 9) and [memory.text for memory in al.memory] == ["Call [phone number]."]
    with pytest.raises(InputError, match="agent's folder"):
        without_identifiers(Path("al/scratch.json"))
