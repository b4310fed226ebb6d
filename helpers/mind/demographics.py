"""The facts that are drawn for a cast, before a model writes anything."""

import itertools
import math
import re
from collections.abc import Mapping
from dataclasses import replace
from random import Random

from helpers.chance import dice
from helpers.errors import InputError
from helpers.mind.persona import Persona
from helpers.settings import at_least

ADULT = 18
AGES = {"8-17": 0.15, "18-29": 0.2, "30-44": 0.2, "45-64": 0.25, "65-90": 0.2}
GENDERS = {"woman": 0.49, "man": 0.49, "non-binary person": 0.02}
EDUCATION = {"school": 0.25, "training": 0.35, "university": 0.4}
YOUNG = {"woman": "girl", "man": "boy", "non-binary person": "non-binary child"}
POSITIVE = (
    "patient", "curious", "generous", "witty", "honest", "calm", "loyal", "inventive", "modest", "cheerful",
    "thorough", "brave", "tactful", "warm", "practical", "open-minded", "energetic", "fair", "thoughtful", "dependable",
)  # fmt: skip
NEGATIVE = (
    "stubborn", "impatient", "sarcastic", "boastful", "anxious", "cynical", "blunt", "jealous", "careless", "moody",
    "pedantic", "bossy", "gloomy", "suspicious", "vain", "quarrelsome", "lazy", "touchy", "aloof", "rash",
)  # fmt: skip


def pronouns(gender: str) -> tuple[str, str]:
    words = set(re.findall(r"[a-z]+", gender.lower()))
    return (
        ("she", "her")
        if words & {"woman", "female", "girl"}
        else ("he", "his")
        if words & {"man", "male", "boy"}
        else ("they", "their")
    )


def community_age(rng: Random) -> int:
    """N(28, 12), drawn again under 18."""
    while (age := round(rng.gauss(28, 12))) < 18:
        pass
    return age


def check_shares(label: str, shares: Mapping[str, float]) -> None:
    if not isinstance(shares, Mapping) or not all(isinstance(key, str) and key.strip() for key in shares):
        raise InputError(f'{label} is {shares!r}. Give each a name in words and a share, as in {{"name": 0.5}}.')
    numbers = all(isinstance(share, int | float) and 0 <= share < math.inf for share in shares.values())
    if not numbers or not sum(shares.values()):
        raise InputError(f"{label} is {shares}. Give each a share of 0 or more, and one above 0.")


def band_ends(band: str) -> tuple[int, int]:
    """The first and the last age of a band: `band_ends("18-29")` is (18, 29)."""
    ends = re.fullmatch(r"(\d+)-(\d+)", band)
    if not ends or not 1 <= int(ends[1]) <= int(ends[2]) <= 120:
        raise InputError(f"The age band {band!r} must look like 18-29, and lie within 1 to 120.")
    return int(ends[1]), int(ends[2])


def by_quota(shares: Mapping[str, float], count: int, rng: Random) -> list[str]:
    """`count` keys in random order, each within one of its share, so that even a small cast matches a census."""
    keys = sorted(key for key in shares if shares[key])
    bounds = list(itertools.accumulate(shares[key] for key in keys))
    offset = rng.random()
    points = [(i + offset) / count * bounds[-1] for i in range(count)]
    drawn = [next(key for key, bound in zip(keys, bounds, strict=True) if point <= bound) for point in points]
    rng.shuffle(drawn)
    return drawn


def draw_people(
    count: int,
    seed: object = 0,
    *,
    recipe: str = "streets",
    ages: Mapping[str, float] = AGES,
    genders: Mapping[str, float] = GENDERS,
    education: Mapping[str, float] = EDUCATION,
) -> list[Persona]:
    """Nameless personas that hold only drawn facts: age, gender and, for adults, education.

    The `community` recipe draws as Merlo 2023 does: an adult age from N(28, 12), a gender and three of 40 traits.
    """
    at_least(0, count=count)
    if recipe not in ("streets", "community"):
        raise InputError(f"recipe is {recipe!r}. Use streets or community.")
    for label, shares in {"ages": ages, "genders": genders, "education": education}.items():
        check_shares(label, shares)
    ends = {band: band_ends(band) for band in ages}
    rng = dice(seed, "people", recipe)
    people = [Persona(gender=gender) for gender in by_quota(genders, count, rng)]
    if recipe == "community":
        return [replace(p, age=community_age(rng), traits=tuple(rng.sample(POSITIVE + NEGATIVE, 3))) for p in people]
    years = [rng.randint(*ends[band]) for band in by_quota(ages, count, rng)]
    levels = iter(by_quota(education, sum(age >= ADULT for age in years), rng))
    return [
        Persona(age=age, gender=person.gender, education=next(levels))
        if age >= ADULT
        else Persona(age=age, gender=YOUNG.get(person.gender, person.gender))
        for person, age in zip(people, years, strict=True)
    ]
