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


def test_short_western_windows_files_stay_right():
    dice = Random(0)
    for _ in range(300):
        written = f"name,age\n{' '.join(dice.sample(WESTERN.split(), dice.randint(1, 3)))},40\n"
        Path("t.csv").write_bytes(written.encode("cp1252"))
        assert read_text("t.csv") == written


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_is_read_without_a_word(encoding, capsys):
    Path("t.csv").write_bytes("name,age\r\nŁukasz Wałęsa,40\r\n".encode(encoding))
    assert read_text("t.csv") == "name,age\nŁukasz Wałęsa,40\n" and not capsys.readouterr().out


@pytest.mark.parametrize("case", ["cast-cp1250.csv", "cast-macroman.csv"])
def test_a_file_that_is_not_unicode_has_its_encoding_named(case, capsys):
    read_cast(CASES / case)
    assert f"{case}: it is not Unicode, and was read as Windows-1252" in capsys.readouterr().out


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
