"""Whatever a user brings gives a result, or a refusal that names the cause."""

import gzip
import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import at_least, load_model, paths
from helpers.community import read_comments
from helpers.errors import FlaneurError, InputError
from helpers.files import tables
from helpers.mind import choose_cast, draw_people, read_cast
from helpers.settings import MOST, check_length
from helpers.streets import osm, read_human_ratings

CASES = Path(__file__).parent / "cases"
MERGES = "- &m0 {name: Al}\n" + "".join(f"- &m{i + 1} {{<<: [*m{i}, *m{i}, *m{i}]}}\n" for i in range(30))
TOO_MUCH = {
    "aliases.yaml": (lambda: (CASES / "cast-aliases.yaml").read_text(), "aliases written out"),
    "merges.yaml": (lambda: MERGES, "aliases written out"),
    "circle.yaml": (lambda: "&a [*a]", "nested over 100"),
    "deep.json": (lambda: (CASES / "cast-deep.json").read_text(), "nested over 100"),
    "deep.jsonl": (lambda: '{"a":' * 200 + "1" + "}" * 200, "nested over 100"),
    "keys.json": (lambda: json.dumps([{"name": f"P{i}", f"k{i}": 1} for i in range(3000)]), "same fields"),
    "attribute.csv": (lambda: "name,notes\nAl," + "x" * 120_000, "notes of Al is over 10,000"),
    "name.csv": (lambda: "name\n" + "x" * 201, "name of x+ is over 200"),
    "whole.csv": (lambda: "name,a,b,c,d,e,f\nAl" + ("," + "x" * 9000) * 6, "over 50,000"),
    "cell.csv": (lambda: "name,notes\nAl," + "x" * 140_000, "131,072 characters"),
    "columns.csv": (lambda: "name" + ",a" * 20_000 + "\nAl", "16,384 columns"),
    "lines.csv": (lambda: "name\nAl" + "\n" * 5_000_001, "5,000,000 lines"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_a_file_past_a_limit_is_refused_with_that_limit(name):
    make, said = TOO_MUCH[name]
    Path(name).write_text(make())
    with pytest.raises(InputError, match=said):
        read_cast(name)


def test_rows_and_nodes_are_counted(monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 2)
    Path("c.csv").write_text("text\na\nb\nc")
    with pytest.raises(InputError, match="limit of 2 rows"):
        read_comments("c.csv")
    monkeypatch.setattr(osm, "MAX_OSM_NODES", 2)
    Path("m.osm.gz").write_bytes(gzip.compress(b"<osm>" + b'<node id="1"/>' * 3))
    with pytest.raises(InputError, match="over 2 nodes"):
        osm.from_file("m.osm.gz", ["residential"])


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: at_least(1, runs=10**7), "runs is 10,000,000, and the limit is 1,000"),
        (lambda: draw_people(10**7), "count is .* 10,000"),
        (lambda: choose_cast(10**7, load_model("blind")), "personas is .* 10,000"),
        (lambda: check_length("rules", ["Be kind.", "x" * 10_001]), "rules has a text of over 10,000"),
        (lambda: check_length("goals", ["Eat."] * 1001), "goals has over 1,000 items"),
    ],
)
def test_a_parameter_past_its_limit_is_refused(call, said):
    with pytest.raises(InputError, match=said):
        call()


WORDS = ["name", "age", "text", "photo", "rating", "safety", "item", "id", "a.jpg", "7", "-99", "1e999", "²", "é", ""]
PIECES = st.sampled_from([*WORDS, *",;\t|\n\n\"'[]{}:&*!\0", ": ", "- ", "\udcff", "a@example.org"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=4),
)
TABLES = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(",".join), max_size=5).map("\n".join)
FILES = TABLES | st.lists(PIECES, max_size=30).map("".join) | VALUES.map(json.dumps)


@pytest.mark.parametrize("ending", ["csv", "json", "jsonl", "yaml", "xlsx"])
@given(FILES)
def test_any_file_gives_a_result_or_a_refusal(ending, text):
    (file := Path(f"any.{ending}")).write_bytes(text.encode(errors="surrogateescape"))
    for read in (read_cast, read_comments, lambda path: read_human_ratings(path, ["safety"], ["a.jpg"])):
        with suppress(FlaneurError):
            assert read(file) is not None


def test_the_docs_state_the_limit_of_every_count():
    rows = (paths.ROOT / "docs" / "formats.md").read_text("utf-8").splitlines()
    for name, most in MOST.items():
        assert any(name in row and f"| {most:,} " in row for row in rows), name
