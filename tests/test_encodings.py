from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from helpers.errors import InputError
from helpers.files import text
from helpers.files.text import read_data, read_text
from helpers.mind import read_cast

CASES = Path(__file__).parent / "cases"
WESTERN = """Zoë Müller José René Côté Søren Åberg Björk Guðmundsdóttir João Gonçalves Iñaki Muñoz Ève Jürgen Weiß
Niccolò Agnès Ångström François Lefèvre Chloé Þóra María Peña Álvaro Núñez Loïc Özil Jérôme Sæther Hélène Päivi Määttä
£30 €5 20°C “hi” O’Neil Ann Lee"""


@pytest.mark.parametrize(("rows", "files", "least"), [(1, 300, 265), (12, 40, 40)])
def test_western_windows_files_are_never_misread_and_only_a_few_tiny_ones_are_refused(rows, files, least):
    dice, read = Random(0), 0
    for _ in range(files):
        names = [" ".join(dice.sample(WESTERN.split(), dice.randint(1, 3))) for _ in range(rows)]
        written = "name,age\n" + "".join(f"{name},40\n" for name in names)
        Path("t.csv").write_bytes(written.encode("cp1252"))
        with suppress(InputError):
            assert read_text("t.csv") == written
            read += 1
    assert read >= least


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_is_read_without_a_word(encoding, capsys):
    Path("t.csv").write_bytes("name,age\r\nŁukasz Wałęsa,40\r\n".encode(encoding))
    assert read_text("t.csv") == "name,age\nŁukasz Wałęsa,40\n" and not capsys.readouterr().out


def test_another_code_page_gives_its_own_letters():
    assert read_cast(CASES / "cast-cp1251.csv")[0].name == "Иван Петров"
    Path("t.csv").write_bytes("name,age\nΔημήτρης Οικονόμου,40\nΣοφία Κώστα,31\n".encode("cp1253"))
    assert read_cast("t.csv")[0].name == "Δημήτρης Οικονόμου"


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Γιώργος Παπαδόπουλος", "cp1253"), ("Jiří Dvořák", "cp1250"), ("Ayşe Yılmaz", "cp1254"), ("王小明", "gbk")],
)
def test_a_short_file_is_right_or_refused(name, encoding):
    Path("t.csv").write_bytes(f"name,age\n{name},40\n".encode(encoding))
    try:
        assert read_cast("t.csv")[0].name == name
    except InputError as error:
        assert "Save it as UTF-8" in str(error)


@pytest.mark.parametrize(
    ("case", "said"),
    [
        ("cast-utf8-one-stray-byte.csv", "character in line 3"),
        ("cast-macroman.csv", "not Unicode"),
        ("cast-cp1250.csv", "could be Windows-1250"),
    ],
)
def test_bytes_with_no_clear_reading_are_refused(case, said):
    with pytest.raises(InputError, match=said):
        read_cast(CASES / case)


def test_utf_8_with_a_windows_row_pasted_in_is_refused():
    Path("t.csv").write_bytes("name\nИван\nAl\n".encode() + "José\n".encode("cp1252"))
    with pytest.raises(InputError, match="line 4"):
        read_text("t.csv")


def test_an_accent_far_into_a_file_counts():
    Path("t.csv").write_bytes(("a,b\n" * 100_000 + "José").encode("cp1252"))
    assert read_text("t.csv").endswith("José")


@pytest.mark.parametrize(
    ("written", "said"),
    [("[" + "1, " * 2000 + "]", "limit of 1,000 values"), ("[" * 500, "nested"), ("format: new", "whole number")],
    ids=["large", "deep", "format"],
)
def test_yaml_is_refused_with_the_cause(written, said, monkeypatch):
    monkeypatch.setattr(text, "MAX_YAML_VALUES", 1000)
    Path("f.yaml").write_text(written)
    with pytest.raises(InputError, match=f"f.yaml.*{said}"):
        read_data("f.yaml")


def test_a_format_may_have_a_decimal_point():
    Path("f.json").write_text('{"format": 1.0}')
    assert read_data("f.json") == {"format": 1}


def test_yaml_keeps_times_and_words_as_text_and_follows_aliases():
    Path("f.yaml").write_text("a: &a {at: 7:30, who: No}\nb: {<<: *a, who: Is it?}")
    assert read_data("f.yaml") == {"a": {"at": "7:30", "who": "No"}, "b": {"at": "7:30", "who": "Is it?"}}
