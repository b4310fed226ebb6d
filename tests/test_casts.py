import json
from pathlib import Path

import pytest

from helpers import load_model
from helpers.errors import InputError
from helpers.files.tables import read_table, to_csv
from helpers.mind import Persona, cast_table, choose_cast, read_cast

CASES = Path(__file__).parent / "cases"


def cast_of(text):
    Path("cast.csv").write_text(text)
    return read_cast("cast.csv")


def test_further_columns_are_attributes_and_reach_the_prompt():
    ada, bo = cast_of("name,age,Party,Income (USD),zip,religion\nAda,9,Green,30000,02139,None\nBo,,NA,,94305,Sikh")
    assert ada == Persona("Ada", 9, party="Green", income_usd=30000, zip="02139", religion="None")
    assert bo == Persona("Bo", zip="94305", religion="Sikh")
    assert ada.role() == "You are Ada, aged 9. Party: Green. Income usd: 30000. Zip: 02139. Religion: None."


def test_numbers_reach_the_prompt_as_they_were_meant():
    ada, bo = cast_of("name;income;share;pay\nAda\0 Vik;31.000;0,5;31000\nBo;4.200;1;4200,5" + "\n" * 200)
    assert ada.role() == "You are Ada Vik. Income: 31.000. Share: 0.5. Pay: 31000." and bo.attributes["pay"] == 4200.5


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "is empty"),
        ("name,pay\n,euros\nAda,40", "row 2: the name is empty"),
        ("name,age\nAda,40\nTotal,40", "row 3.*totals"),
    ],
)
def test_what_is_no_person_is_refused(text, said):
    with pytest.raises(InputError, match=said):
        cast_of(text)


def test_people_may_have_no_names_and_ages_in_bands():
    cast = cast_of("age group,sex\n18-29,woman\n65+,man\nunder 18,man")
    assert cast[2] == Persona("Person 3", "under 18", "man", anonymous=True)
    assert cast[1].role() == "You are a person, man, aged 65+."
    assert [p.name for p in cast_of("id,party\n17,Green\nR_2,Red")] == ["Person 17", "R_2"]


def test_a_saved_cast_reads_back_the_same():
    cast = [
        Persona("Ada Vik", 40, "woman", ["shy", "kind"], "Bees.", party="Green", children=2, share=0.5, votes=True),
        Persona("Respondent 7", "65+", anonymous=True, party="=Red", share=1.5),
        Persona("Bo", 7, votes=False),
    ]
    again = cast_of(to_csv(cast_table(cast)))
    assert again == cast and [p.role() for p in again] == [p.role() for p in cast]
    cast_table(cast).to_csv("indexed.csv")
    assert read_cast("indexed.csv")[0] == cast[0]
    nested = Persona("Cy", pets=["cat", "dog"])
    assert cast_of(to_csv(cast_table([nested])))[0].role() == nested.role()


def test_casts_in_the_shapes_of_other_projects():
    story, traits = "Ilse likes quiet streets.", ["patient", "curious"]
    assert read_cast(CASES / "cast-unknown-columns.csv") == [
        Persona("Ilse Maurer", 67, "F", traits, story, occupation="teacher")
    ]
    ada = read_cast(CASES / "cast-persona-column.json")[0]
    assert (ada.name, ada.backstory) == ("Ada Vik", "Ada runs a bakery and rides to work before dawn.")
    assert read_cast(CASES / "cast-nested-traits.json")[0].role() == (
        "You are Ada Vik, aged 40. You are Calm, Kind, mostly. "
        "Occupation title: Baker. Personality big five openness: High."
    )
    assert read_cast(CASES / "cast-lines.jsonl") == [Persona("Ada Vik", 30), Persona("Bo Lind", 40)]
    assert cast_of("persona,age\nAda Vik,40") == [Persona("Ada Vik", 40)]
    assert cast_of("persona\nA retired nurse")[0].role() == "You are a person. A retired nurse"


def test_a_population_folder_is_a_cast(capsys):
    for home in ("b", "a"):
        Path("people", home).mkdir(parents=True)
        scratch = {"first_name": "Al", "last_name": "Ng", "age": 20, "sex": "Male", "city": home}
        Path("people", home, "scratch.json").write_text(json.dumps(scratch))
    Path("people/notes").mkdir()
    assert read_cast("people") == [Persona("Al Ng", 20, "Male", city="a"), Persona("Al Ng 2", 20, "Male", city="b")]
    assert "left notes" in capsys.readouterr().out
    with pytest.raises(InputError, match=r"scratch\.json"):
        read_cast("people/notes")


def test_a_reader_says_which_columns_it_used_and_left(capsys):
    Path("t.csv").write_text("Walker,Steps (mean),Steps (sd),Mood\nAl,3,1,calm")
    rows = read_table("t.csv", {"who": ["walker"]}, ["who"])
    rows.report(used=["who", "steps_mean"])
    choose_cast("default", load_model("blind"))
    assert capsys.readouterr().out == "t.csv: used the columns Walker, Steps (mean); left Steps (sd), Mood.\n"


def test_nested_names_and_traits():
    (ada,) = read_cast(CASES / "cast-nested.json")
    assert (ada.name, ada.traits, ada.attributes["hobbies"]) == ("Ada Vik", ("kind",), "chess, birds")
    bo = {
        "name": {"given": "Bo", "family": "Lind"},
        "age": 9,
        "friends": [{"name": "Cy", "since": 2019}, {"name": "Di"}],
    }
    Path("bo.json").write_text(json.dumps(bo))
    assert read_cast("bo.json") == [Persona("Bo Lind", 9, friends="Cy (since: 2019), Di")]


def test_a_folder_of_tinytroupes_agents_is_a_cast():
    Path("troupe").mkdir()
    for name in ("Bo Lind", "Ada Vik"):
        persona = {"name": name, "age": 40, "email": f"{name[0]}@example.org", "occupation": {"title": "Baker"}}
        persona["personality"] = {"traits": ["You are calm, and you listen."]}
        Path("troupe", f"{name}.agent.json").write_text(json.dumps({"type": "TinyPerson", "persona": persona}))
    ada = Persona("Ada Vik", 40, occupation_title="Baker", personality_traits="You are calm, and you listen.")
    assert read_cast("troupe")[0] == ada and read_cast("troupe/Ada Vik.agent.json") == [ada]


QUALTRICS = [
    "StartDate,ResponseId,age,Q3,Q4",
    "Start Date,Response ID,Age,Do you ride?,What is your phone number?",
    ",".join(['"{""ImportId"":""x""}"'] * 5),
    "2025-03-01 10:00:00,R_1,31,Never,91234567",
]


@pytest.mark.parametrize(
    "lines", [QUALTRICS, QUALTRICS[:2] + QUALTRICS[3:], ["sep=,", QUALTRICS[0], "", *QUALTRICS[1:], *QUALTRICS[:3]]]
)
def test_qualtrics_further_header_rows_are_no_people(lines):
    assert cast_of("\n".join(lines)) == [Persona("Person 1", 31, anonymous=True, q3="Never")]
    assert read_table("cast.csv", {"age": []}, []).screened().header.wordings == ["Age", "Do you ride?"]


@pytest.mark.parametrize("separator", ",;\t")
def test_a_header_of_questions_is_the_first_full_row(separator):
    lines = ["Our survey", "", "Who?|Like it? [Bus]|Like it? [Tram]|Why?|Why?", "Al|1|2|x|y", "Bo|3|||"]
    Path("t.csv").write_text("\n".join(lines).replace("|", separator))
    al, _ = read_table("t.csv", {}, [], any_header=True)
    assert al.cells == {"who": "Al", "like_it_bus": "1", "like_it_tram": "2", "why": "x", "why#2": "y"}
