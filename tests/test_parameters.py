"""What a notebook declares, and what the command line makes of typed values."""

import contextlib
import json
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_notebook

from helpers.cli.parameters import checked, find_notebook
from helpers.errors import InputError

CELL = """
members = 10  # count or path: how many, or a file
limit = 5  # count or None: the most
share = None  # number: of all
sight = "pixels"  # "pixels", "words" or "both": what is shown
sizes = [2, 4]  # of the groups
world = 3  # no file, in this notebook
steps = 3  # number: of steps
label = "a # text: b"  # free
"""


@pytest.fixture
def own():
    nbformat.write(new_notebook(cells=[new_code_cell(CELL, metadata={"tags": ["parameters"]})]), "own.ipynb")
    return Path("own.ipynb")


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("members", "3", 3),
        ("members", "cast.csv", "cast.csv"),
        ("limit", "None", None),
        ("share", "1", 1.0),
        ("share", "none", None),
        ("sight", "both", "both"),
        ("sizes", "3,5", [3, 5]),
        ("label", "None", "None"),
        ("world", "5", 5),
        ("steps", "5", 5),
        ("steps", "5.5", 5.5),
    ],
)
def test_a_comment_declares_what_a_parameter_takes(own, name, typed, value):
    assert repr(checked(own, {name: typed})[name]) == repr(value)


@pytest.mark.parametrize(
    ("name", "typed", "said"),
    [("limit", "x.csv", "whole number"), ("sight", "sound", "pixels, words, both"), ("sizes", "2,x", "a number")],
)
def test_what_is_not_declared_is_refused(own, name, typed, said):
    with pytest.raises(InputError, match=said):
        checked(own, {name: typed})


@given(st.sampled_from(["members", "share", "sizes", "steps", "label"]), st.text("[]{}&*!:,-1.e\"' an\n", max_size=12))
def test_any_typed_text_gives_a_value_that_can_be_saved_or_a_refusal(own, name, typed):
    with contextlib.suppress(InputError):
        assert json.loads(json.dumps(value := checked(own, {name: typed}), allow_nan=False)) == value


def test_a_script_takes_its_constants_and_the_parameters_of_start():
    Path("own.py").write_text("import os\nrounds = 4  # count or None: of play\nrounds = 5\nhere = os.getcwd()\n")
    assert checked(Path("own.py"), {"rounds": "None", "seed": "3"}) == {"rounds": None, "seed": 3}
    with pytest.raises(InputError, match="no parameter 'here'"):
        checked(Path("own.py"), {"here": "x"})


@pytest.mark.parametrize("name", ["rules", "new_rules"])
@pytest.mark.parametrize(
    ("typed", "rules"),
    [
        ("Be kind, even when you disagree.", ["Be kind, even when you disagree."]),
        ("Be kind, even when you disagree", ["Be kind, even when you disagree"]),
        ("Write under 1,000 words.", ["Write under 1,000 words."]),
        ("Be kind, always., No adverts.", ["Be kind, always.", "No adverts."]),
        ("Be kind,No adverts", ["Be kind", "No adverts"]),
        ('["Be kind, always", No adverts]', ["Be kind, always", "No adverts"]),
    ],
)
def test_a_comma_within_a_sentence_does_not_divide_it(name, typed, rules):
    assert checked(find_notebook("06"), {name: typed}) == {name: rules}


@pytest.mark.parametrize(
    ("number", "name", "typed", "said"),
    [
        ("03", "genders", "{1: 0.5, 2: 0.5}", "Each key of genders must be text"),
        ("03", "genders", "{woman: half}", "Each value of genders must be a number"),
        ("08", "scenarios", "[1]", "Each item of scenarios must be text"),
        ("06", "rules", "[[a]]", "Each item of rules must be text"),
        ("06", "rules", "[null]", "Each item of rules must be text"),
        ("01", "price", "cheap,dear", "Each item of price must be a number"),
        ("01", "threshold", "nan", "takes a number"),
    ],
)
def test_items_of_the_wrong_kind_are_refused(number, name, typed, said):
    with pytest.raises(InputError, match=said):
        checked(find_notebook(number), {name: typed})
