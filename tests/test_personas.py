import pytest

from helpers import from_notebook
from helpers.errors import InputError
from helpers.mind import Persona, backstories, choose_cast, draw_people
from helpers.models import load_model
from tests.scripted import scripted

write_cast = from_notebook("03").write_cast


def writer(call):
    """A model with a few names, whose first backstory for anyone gives a wrong age."""
    if call.verb == "choose":
        return {"water": 1}
    if "Why?" in call.prompt.text:
        return '"It just is."'
    text, (_, i, attempt) = call.prompt.text, call.settings["replicate"]
    if "surname" in text:
        return f"Sure, the name is **Name{'abcdefghij'[i]} Lee**." if attempt else "Ann Lee"
    if "adjectives" in text:
        return "Ann Lee is kind, quick-witted, and stubborn (a fault). However, she bakes."
    return "Bakes bread. Swims. Likes lanes." if attempt else "A 119-year-old baker."


def test_a_written_cast_holds_the_models_words_alone_at_all_ages():
    model = scripted(writer)
    cast = write_cast(draw_people(4, ages={"6-9": 1, "80-85": 1}, genders={"woman": 1}), model)
    assert [p.name for p in cast] == ["Ann Lee", "Nameb Lee", "Namec Lee", "Named Lee"]
    assert {(p.backstory, p.traits) for p in cast} == {
        ("Bakes bread. Swims. Likes lanes.", ("kind", "quick-witted", "stubborn"))
    }
    assert sorted((p.gender, "education" in p.attributes) for p in cast) == 2 * [("girl", False)] + 2 * [
        ("woman", True)
    ]


def test_a_small_cast_matches_its_census_and_follows_its_seed():
    for seed in range(20):
        people = draw_people(10, seed, ages={"8-17": 0.2, "18-64": 0.5, "65-90": 0.3})
        assert (sum(p.age < 18 for p in people), sum(p.age >= 65 for p in people)) == (2, 3)
    assert draw_people(5, 1) == draw_people(5, 1) != draw_people(5, 2)
    assert all(p.age >= 18 and len(p.traits) == 3 for p in draw_people(50, recipe="community"))


@pytest.mark.parametrize(
    "wrong",
    [
        {"genders": {1: 0.5, 2: 0.5}},
        {"genders": {}},
        {"ages": {"old": 1}},
        {"education": {"school": -1}},
        {"recipe": "x"},
    ],
)
def test_a_wrong_census_is_refused(wrong):
    with pytest.raises(InputError, match=r"genders|age band|education|recipe"):
        draw_people(2, **wrong)


def test_the_model_chooses_each_taste_among_those_that_are_left():
    cast = write_cast(draw_people(10), scripted(writer))
    likes, fears = ([person.attributes[taste] for person in cast] for taste in ("likes", "fears"))
    assert likes[0] == fears[1] == "streets with water (It just is)" and len(set(likes)) == 10
    assert all(like != fear for like, fear in zip(likes, fears, strict=True))


def test_a_relative_in_a_backstory_is_no_contradiction():
    ann = Persona("Ann", 40, "woman")
    assert not backstories.contradiction(ann, "Ann drives a bus, and she has a 7-year-old son. He swims.")
    assert backstories.contradiction(ann, "Ann drives a bus. He swims.") == "another gender"


def test_a_count_takes_the_first_of_the_written_cast():
    cast = choose_cast("default", scripted())
    assert len(cast) == 10 and min(p.age for p in cast) < 18 and choose_cast(3, scripted()) == cast[:3]
    assert len(choose_cast(11, load_model("blind"))) == 11
