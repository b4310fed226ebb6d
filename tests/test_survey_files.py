"""Respondents' files as researchers bring them."""

import re
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from helpers import survey as s
from helpers.errors import InputError
from helpers.files import inputs
from helpers.files.copies import without_identifiers

CASES = Path(__file__).parent / "cases" / "survey"
OFTEN = ["Never", "Sometimes", "Often"]
BUS = s.Question(id="bus", text="How often do you take the bus?", options=OFTEN, ordered=True)
TAX = s.Question(id="tax", text="Do you back a fuel tax?", options=["Oppose", "Support"])


def case(name, questions=None, **how):
    questions = s.read_questions(CASES / f"{questions or name}.yaml")
    return s.read_people(CASES / f"{name}.csv", questions, **how), questions


def written(text, questions, **how):
    Path("people.csv").write_text(text, encoding="utf-8")
    return s.read_people("people.csv", questions, **how)


def read(cells, **question):
    text = "id;x\n" + "".join(f"{i};{cell}\n" for i, cell in enumerate(cells))
    return written(text, [s.Question(id="x", text="X?", **question)]).answers["option"].tolist()


def told(people):
    """All that any prompt could show."""
    memories = [text for own in people.memories("full profile").values() for text in own]
    return " ".join([p.role() for condition in s.CONDITIONS for p in people.cast(condition)] + memories)


@pytest.mark.parametrize(
    ("name", "means"),
    [
        ("zero-to-ten", {"nps": 80 / 12}),
        ("not-applicable", {"park: Yes": 0.25, "park: No": 0.25, "park: N/A": 0.5}),
        ("dont-know", {"tax": 1.0, "tax: Don't know": 0.5}),
        ("weighted", {"tax": 1.1}),
        ("google-forms", {"bus": 25 / 12}),
    ],
)
def test_peoples_means_are_right(name, means):
    people, questions = case(name)
    assert len(people) == 12 and s.means(people.answers, questions).to_dict() == pytest.approx(means)
    assert "eight" not in told(people)


@pytest.mark.parametrize("name", ["qualtrics", "qualtrics-numbered", "identifiers"])
def test_qualtrics_gives_its_people_and_only_their_demographics_reach_a_prompt(name, capsys):
    people, _ = case(name, "qualtrics")
    assert len(people) == len(people.answers) == 12 and people.demographics == ["age", "gender"]
    assert not re.sub(r"You are a person, (Male|Female), aged \d\d\.|\s", "", told(people))
    assert re.search(r"Identifiers, left out: .*IPAddress.*RecipientEmail.*\n.*Not used: .*Q4", capsys.readouterr().out)


def test_another_answer_is_recalled_only_if_it_is_named():
    people, _ = case("qualtrics", known=["Q4"])
    assert people.memories("full profile")["Person 1"] == [
        'Asked "Do you like the bus?", I answered "No, I never ride it".'
    ]
    assert people.memories("demographics") == {} and told(people) == told(case("qualtrics", known="all")[0])
    assert "like the bus: No, I never" in case("qualtrics", demographics=["Q4"])[0].cast("demographics")[0].role()
    for column, cause in {"Q3": "read as answer", "RecipientEmail": "could identify"}.items():
        with pytest.raises(InputError, match=cause):
            case("qualtrics", known=[column])


@pytest.mark.parametrize("name", ["qualtrics", "qualtrics-numbered", "identifiers", "google-forms"])
def test_the_copy_that_travels_has_no_identifier_and_reads_as_the_export_does(name):
    people, questions = case(name, "google-forms" if name == "google-forms" else "qualtrics")
    assert {read.holds for read in inputs.so_far() if read.path.suffix == ".csv"} == {"export"}
    copy = without_identifiers(CASES / f"{name}.csv", export=True).decode()
    again = written(copy, questions)
    assert not re.search(r"example\.org|192\.0\.2|R_0|2025", copy)
    assert told(again) == told(people) and again.answers.equals(people.answers)


def test_a_name_that_a_form_asked_for_is_not_in_the_copy():
    written("Timestamp,What is your name?,Do you back a fuel tax?\n2025/03/01 10:00:00,Ann Lee,Oppose\n", [TAX])
    assert without_identifiers(Path("people.csv"), export=True).splitlines()[1] == b",,Oppose"


def test_previews_in_qualtrics_are_no_people():
    lines = (CASES / "qualtrics.csv").read_text().splitlines()
    lines[3] = lines[3].replace("IP Address", "Survey Preview")
    assert len(written("\n".join(lines), [BUS])) == 11


def test_google_forms_gives_demographics_a_grid_and_a_list_to_tick():
    people, _ = case("google-forms")
    assert people.cast("full profile")[0].role() == "You are a person, Male, aged 24."
    text = (
        "Timestamp,Your name,Do you back gender quotas?,What is your highest level of education?,Which pets?,"
        "How often? [Bus],How often? [Train]\n"
        '2025/03/01 10:00:00,Ann Lee,Yes,School,"Cats, large ones;Dogs",Never,Often\n'
        "2025/03/02 10:00:00,Bo Ek,No,Prefer not to say,Dogs,Often,\n"
        "2025/03/03 10:00:00,Cy Oh,No,College,,Often,Never\n"
    )
    grid = s.Question(id="use", text="How often?", rows=["Bus", "Train"], options=OFTEN, ordered=True)
    pets = s.Question(id="pets", text="Which pets?", options=["Cats", "Cats, large ones", "Dogs"], several=True)
    people = written(text, [grid, pets])
    shares = {"pets: Cats": 1, "pets: Cats, large ones": 1.5, "pets: Dogs": 2}
    assert s.means(people.answers, [grid, pets]).to_dict() == pytest.approx(
        {"use: Bus": 7 / 3, "use: Train": 2} | shares
    )
    assert [p.role() for p in people.cast("full profile")][:2] == ["You are a person. Education: School.", ""]


def test_qualtrics_grids_and_boxes_are_matched_by_their_wording_and_never_by_their_place():
    text = (
        "StartDate,Q5_1,Q5_2,Q6_1,Q6_2\nStart Date,How often? - Train,How often? - Bus,Pets? - Cat,Pets? - Dog\n"
        "2025-03-01 10:00:00,Often,Never,Cat,\n2025-03-02 10:00:00,Often,Never,,\n"
    )
    grid = s.Question(id="use", column="Q5", text="Use?", rows=["Bus", "Train"], options=OFTEN, ordered=True)
    pets = s.Question(id="pets", column="Q6", text="Any?", options=["Cat", "Dog"], several=True)
    given = written(text, [grid, pets]).answers
    assert given["option"].tolist() == ["Never", "Often", "yes", "no", "Never", "Often"]
    with pytest.raises(InputError, match=r"no column for 'Tram'.*`columns`"):
        written(text, [grid.model_copy(update={"rows": ["Bus", "Tram"]})])


@pytest.mark.parametrize(
    ("cells", "question", "answers"),
    [
        (["0", "2", "3"], {"options": ["0", "1", "2", "3 or more"]}, ["0", "2", "3 or more"]),
        (["1", "7", "4.0"], {"options": ["Poor (1)", *"23456", "Fine (7)"]}, ["Poor (1)", "Fine (7)", "4"]),
        (["1", "2", "4"], {"options": ["never", "once", "2-5 times", "more"]}, ["never", "once", "more"]),
        (["1,5"], {"options": ["0.5", "1", "1.5"]}, ["1.5"]),
        (["TRUE", "false", "NA"], {"options": ["Yes", "No"]}, ["Yes", "No"]),
        (["1", "0"], {"options": ["Yes", "No"]}, ["Yes", "No"]),
        (["Don’t  know", "AGREE"], {"options": ["Agree", "Don't know"]}, ["Don't know", "Agree"]),
        (["1.200", "950"], {"low": 200, "high": 3000}, ["1200", "950"]),
        (["1.200", "2.5"], {"low": 0, "high": 3000}, ["1.2", "2.5"]),
        (["1.200,5", "3,25"], {"low": 0, "high": 3000}, ["1200.5", "3.25"]),
        (["−2", "1"], {"low": -3, "high": 3}, ["-2", "1"]),
        (["Write to ann@example.org", "None"], {}, ["Write to [e-mail address]", "None"]),
    ],
)
def test_a_column_has_one_reading(cells, question, answers):
    assert read(cells, **question) == answers


@pytest.mark.parametrize(
    ("cells", "question", "cause"),
    [
        (["0", "2", "3", "4"], {"options": ["0", "1", "2", "3 or more"]}, "row 5: x is '4'. Give one of 0; 1; 2; 3 or"),
        (["1", "2"], {"options": ["0 times", "1 time", "2 times"]}, "may mean '0 times' or '1 time'"),
        (["1", "11"], {"options": [str(n) for n in range(11)]}, "x is '11'"),
        (["1.200", "950"], {"low": 0, "high": 3000}, "may mean '1.2' or '1200'"),
        (["1.5", "2,5"], {"low": 0, "high": 9}, "Give a number from 0 to 9"),
        (["1", "1"], {"options": ["No", "Yes"]}, "may mean 'No' or 'Yes'"),
    ],
)
def test_an_answer_is_never_guessed(cells, question, cause):
    with pytest.raises(InputError, match=cause):
        read(cells, **question)


def test_a_column_that_is_not_there_is_refused_with_the_nearest():
    with pytest.raises(InputError, match=r"no column 'taxx'. The nearest are 'tax'"):
        case("weighted", "column-typo")
    with pytest.raises(InputError, match="no column 'fuel_taxes', but has 'fuel_tax'"):
        written("age,fuel tax\n30,Oppose\n", [TAX.model_copy(update={"id": "fuel_taxes"})])
    assert len(written("age\n30\n", s.read_questions("twin2k"))) == 1


def test_an_answer_that_is_a_field_of_a_persona_reaches_no_prompt():
    people, _ = case("id-is-a-field")
    assert people.cast("full profile")[0].role() == "You are a person. Party: A."
    assert people.answers["option"].tolist()[:2] == ["woman", "30"]


def test_codes_are_refused_or_given_their_labels():
    with pytest.raises(InputError, match=r"codes in sex, educ, party, race, region.*`codebook`"):
        case("coded", "weighted")
    assert told(case("coded", "weighted", demographics=["age"])[0]).count(":") == 0
    Path("book.csv").write_text(
        "variable,value,label\nsex,1,man\nsex,2,woman\nparty,1,A\nparty,2,B\nparty,3,C\n*,-9,\n"
    )
    people, _ = case("coded", "weighted", demographics=["age", "sex", "party"], codebook="book.csv")
    assert [p.role() for p in people.cast("full profile")[:2]] == [
        "You are a person, man, aged 30. Party: A.",
        "You are a person, woman, aged 31.",
    ]


@pytest.mark.parametrize("ending", ["sav", "dta"])
def test_spss_and_stata_are_read_with_their_labels(ending):
    table = pd.DataFrame(
        {"v1": [30, 89, 45, 50], "v2": [1, 2, 2, 9], "v3": [3, 1, 8, 3], "v4": [0, 10, 5, 99], "wt": [1.5, 0.5, 1, 1]}
    ).assign(email=[f"p{i}@example.org" for i in range(4)])
    wordings = ["Age of respondent", "Respondent's sex", BUS.text, "Trust in buses", "Weight", ""]
    labels = {
        "v1": {89: "89 or older"},
        "v2": {1: "man", 2: "wóman", 9: "Refused"},
        "v3": {1: "Never", 2: "Sometimes", 3: "Often", 8: "Don't know"},
        "v4": {0: "none at all", 10: "complete", 99: "No answer"},
    }
    write = pyreadstat.write_sav if ending == "sav" else pyreadstat.write_dta
    write(table, f"people.{ending}", column_labels=wordings, variable_value_labels=labels)
    questions = [BUS, s.Question(id="trust", column="v4", text="Trust?", low=0, high=100)]
    people = s.read_people(f"people.{ending}", questions)
    assert s.means(people.answers, questions).to_dict() == pytest.approx({"bus": 8 / 3, "trust": 10 / 3})
    assert [p.role() for p in people.cast("full profile")[1::2]] == [
        "You are a person, wóman, aged 89 or older.",
        "You are a person, aged 50.",
    ]
    assert [(q.id, q.options) for q in s.questions_in(f"people.{ending}")] == [("v3", OFTEN)]


def test_what_spss_declares_missing_is_no_answer_and_a_damaged_file_is_refused():
    pyreadstat.write_sav(pd.DataFrame({"bus": [1, 2, 7]}), "people.sav", missing_ranges={"bus": [{"lo": 7, "hi": 9}]})
    assert s.read_people("people.sav", [BUS]).answers["option"].tolist() == ["Never", "Sometimes"]
    Path("people.sav").write_bytes(Path("people.sav").read_bytes()[:100])
    with pytest.raises(InputError, match="cannot be read as SPSS or Stata"):
        s.read_people("people.sav", [BUS])


def test_an_exports_own_questions_can_be_saved_and_read_again():
    questions = s.questions_in(CASES / "qualtrics-numbered.csv")
    assert [(q.text, q.kind) for q in questions] == [(BUS.text, "choice"), ("Do you like the bus?", "choice")]
    Path("questions.yaml").write_text(s.as_file(questions))
    assert s.read_questions("questions.yaml") == questions and s.questions_in(CASES / "weighted.csv") == []


def test_two_people_may_share_a_name_which_reaches_no_prompt():
    people = written("name,age,tax\nAnna,30,Oppose\nanna,40,Support\n", [TAX])
    assert people.answers["agent"].tolist() == ["Anna", "anna 2"] and "nna" not in told(people)
    assert written("name,age\nAnna,30\n", [TAX]).cast("full profile")[0].role() == "You are Anna, aged 30."


def test_a_row_of_units_is_named():
    with pytest.raises(InputError, match=r"row 2: .*a row of units"):
        written("id,age,tax\n,years,1-2\n1,30,1\n2,40,2\n", [TAX])


def test_rows_and_spellings_that_are_no_people_of_their_own():
    people = written("id,gender,tax\n,-,-\n1.0,Female,1\n2.0,FEMALE.,2\n3.0,Female,2\n", [TAX])
    assert people.table()["gender"].to_dict() == {f"Person {n}": "Female" for n in (1, 2, 3)}
    with pytest.raises(InputError, match=r"row 4: .*totals"):
        written("id,tax\n1,1\n2,1\nTotal,2\n", [TAX])


def test_a_weight_is_never_guessed():
    with pytest.raises(InputError, match="may be people's bodies'"):
        written("age,weight,tax\n30,70,1\n40,82,2\n", [TAX])
    with pytest.raises(InputError, match="has the weights wt1, wt2"):
        written("age,wt1,wt2,tax\n30,1,2,1\n", [TAX])
    with pytest.raises(InputError, match="row 3: wt is ''"):
        written("age,wt,tax\n30,1,1\n40,,2\n", [TAX])
    text = "age;w;tax\n30;0,500;1\n40;1,500;2\n50;0;2\n"
    assert written(text, [TAX], weight="w").weights.tolist() == [0.5, 1.5]
    assert case("weighted", weight=False)[0].weights.eq(1).all()


def test_a_long_profile_is_recalled_and_a_short_one_stated():
    people = written("age," + ",".join(f"taste_{c}" for c in "abcdefghi") + "\n30" + ",high" * 9, [])
    assert people.cast("full profile")[0].role() == "You are a person, aged 30."
    assert people.memories("full profile")["Person 1"][0] == "Taste a: high."
