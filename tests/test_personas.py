import numpy as np
import pytest

from helpers.errors import InputError, UnusableReply
from helpers.mind import Persona, load_cast, make_cast
from helpers.mind.casting import NEGATIVE, POSITIVE, contradiction
from tests.scripted import scripted


def test_a_cast_follows_its_distributions_and_its_seed():
    options = {"ages": {"18-20": 1, "70-80": 3}, "genders": {"woman": 1}}
    cast = make_cast(200, scripted(), 1, **options)
    assert len({p.name for p in cast}) == 200 and {p.gender for p in cast} == {"woman"}
    assert np.mean([p.age >= 70 for p in cast]) == pytest.approx(0.75, abs=0.1)
    assert make_cast(5, scripted(), 1) == make_cast(5, scripted(), 1) != make_cast(5, scripted(), 2)


def test_the_community_recipe():
    cast = make_cast(200, scripted(), recipe="community", topic="bees")
    assert len(set(POSITIVE)) == len(set(NEGATIVE)) == 20
    assert min(p.age for p in cast) == 18 and np.mean([p.age for p in cast]) == pytest.approx(32, abs=2)
    assert all(len(set(p.traits) & {*POSITIVE, *NEGATIVE}) == 3 and "bees" in p.backstory for p in cast)


@pytest.mark.parametrize("story", ["She is a 52-year-old.", "He bakes.", "She has baked for 40 years.", "word " * 151])
def test_a_backstory_that_departs_from_its_facts_is_caught(story):
    assert contradiction(Persona("Ann", 30, "woman"), story)


def test_a_model_with_one_name_is_an_error_and_not_a_cast_of_twins():
    with pytest.raises(UnusableReply, match="name"):
        make_cast(2, scripted(lambda call: "Ann Lee."))


def test_the_default_cast_and_counts():
    cast = load_cast("default", scripted())
    assert len(cast) == 10 and not any(contradiction(p, p.backstory) for p in cast)
    assert load_cast(3, scripted()) == cast[:3] and len(load_cast(12, scripted())) == 12
    with pytest.raises(InputError):
        make_cast(1, scripted(), ages={"10-20": 1})
