"""Casts: demographics drawn from seeded distributions, the rest written by a model that we start off."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from random import Random

from helpers.chance import dice, draw
from helpers.errors import InputError, UnusableReply
from helpers.files.text import shipped_or_own
from helpers.mind.casts import RESERVED, read_cast
from helpers.mind.demographics import EDUCATION, GENDERS, NEGATIVE, POSITIVE, community_age, pronouns
from helpers.mind.persona import Persona
from helpers.models import Model, Prompt, Template, load_model, scope

AGES = {"18-29": 0.25, "30-44": 0.3, "45-64": 0.3, "65-85": 0.15}
SCHOOLING = {
    "school": "left school early and learned",
    "training": "finished school and trained as",
    "university": "went to university to study",
}
MAX_WORDS, TRIES = 150, 8
NAME = Template(
    "name",
    "Invent a first name and a surname for a {age}-year-old {gender} whose family comes from {origin}. "
    "Give only the name.",
)
STORY = Template(
    "backstory",
    "Write a short, plain description of {name}, an ordinary {age}-year-old "
    "{gender}{hint}.{so_far} In one new sentence, tell {part}.",
)
TRAITS = Template(
    "traits", "{backstory}\nGive three adjectives for the {which} of {name}, in one line with commas between."
)
TRADES = (
    "health care", "building", "transport", "teaching", "a shop", "an office", "food and drink", "the arts", "farming",
    "software", "a factory", "public service", "science", "sport", "tourism", "law", "the media", "cleaning",
)  # fmt: skip
PASTIMES = (
    "music", "sport", "nature", "food", "history", "machines", "nightlife", "books", "animals", "crafts", "games",
    "fashion", "water", "photography", "neighbours",
)  # fmt: skip
ORIGINS = (
    "England", "Nigeria", "India", "Mexico", "Poland", "Japan", "Italy", "Turkey", "Brazil", "Ireland", "China",
    "Egypt", "Sweden", "France", "Korea", "Greece", "the Netherlands", "Kenya", "Germany", "the United States",
)  # fmt: skip


def contradiction(persona: Persona, text: str) -> str:
    """How a backstory departs from the facts, as far as a rule can tell; empty if it does not."""
    ages = re.findall(r"(\d+)[- ]years?[- ]old|\b(?:aged|is now) (\d+)\b", text)
    if any(int(a or b) != persona.age for a, b in ages):
        return "another age"
    if any(int(years) > int(persona.age or 99) - 12 for years in re.findall(r"(\d+) years(?![- ]old)", text)):
        return "more years than the age allows"
    others = {"she": r"\b(he|himself)\b", "he": r"\b(she|herself)\b", "they": r"\b(he|she)\b"}
    if re.search(others[pronouns(persona.gender)[0]], text, re.IGNORECASE):
        return "another gender"
    return "too long" if len(text.split()) > MAX_WORDS else ""


def write_until(
    model: Model,
    prompts: Sequence[Prompt],
    accept: Callable[[int, str], str],
    what: str,
    seed: object,
    sentences: int = 1,
) -> list[str]:
    """A text for each prompt. `accept(i, text)` gives the text to keep, or nothing to have it written again."""
    kept: dict[int, str] = {}
    for attempt in range(TRIES):
        todo = [i for i in range(len(prompts)) if i not in kept]
        replicates = [[seed, i, attempt] for i in todo]
        texts = model.write(
            [prompts[i] for i in todo], sentences=sentences, max_tokens=60, temperature=0.9, replicate=replicates
        )
        for i, text in zip(todo, texts, strict=True):
            if good := accept(i, text):
                kept[i] = good
        if len(kept) == len(prompts):
            return [kept[i] for i in range(len(prompts))]
    raise UnusableReply(
        f"{model.name} wrote no usable {what} in {TRIES} tries (last: {texts[-1]!r}). Use a stronger model."
    )


def banded_age(rng: Random, bands: Mapping[str, float]) -> int:
    low, high = map(int, draw(bands, rng).split("-"))
    return rng.randint(low, high)


def make_cast(
    count: int,
    model: Model,
    seed: object = 0,
    *,
    recipe: str = "streets",
    topic: str = "",
    ages: Mapping[str, float] = AGES,
    genders: Mapping[str, float] = GENDERS,
    education: Mapping[str, float] = EDUCATION,
) -> list[Persona]:
    """Adults with unique names. The `community` recipe draws age and traits as the community paper does."""
    if recipe not in ("streets", "community"):
        raise InputError(f"recipe is {recipe!r}. Use streets or community.")
    for label, shares in {"ages": ages, "genders": genders, "education": education}.items():
        if not all(isinstance(s, int | float) and s >= 0 for s in shares.values()) or not sum(shares.values()):
            raise InputError(f"{label} is {shares}. Give each a share of 0 or more, and one above 0.")
    if set(education) - set(SCHOOLING):
        raise InputError(f"education is {education}. Its levels are {', '.join(SCHOOLING)}.")
    for band in ages:
        if not ((ends := re.fullmatch(r"(\d+)-(\d+)", str(band))) and 18 <= int(ends[1]) <= int(ends[2]) <= 120):
            raise InputError(f"The age band {band!r} must look like 18-29, and start at 18 or later.")
    rngs = [dice(seed, recipe, i) for i in range(count)]
    facts = [(community_age(r) if recipe == "community" else banded_age(r, ages), draw(genders, r)) for r in rngs]
    names = _names(model, facts, rngs, seed)
    cast = [Persona(name, *fact) for name, fact in zip(names, facts, strict=True)]
    if recipe == "community":
        cast = [
            Persona(p.name, p.age, p.gender, tuple(r.sample(POSITIVE + NEGATIVE, 3)))
            for p, r in zip(cast, rngs, strict=True)
        ]
    interest = f" with an interest in {topic}" if topic else ""
    stories = [""] * count
    plans = [_outline(p, recipe, topic, SCHOOLING[draw(education, r)], r) for p, r in zip(cast, rngs, strict=True)]
    for parts in zip(*plans, strict=True):
        prompts = [
            Prompt(
                STORY(name=p.name, age=p.age, gender=p.gender, part=part, so_far=f" So far: {story}" if story else "",
                      hint=interest + (f", who is {', '.join(p.traits)}" if p.traits else "")),
                start=start,
            )
            for p, story, (part, start) in zip(cast, stories, parts, strict=True)
        ]  # fmt: skip

        def fits(i: int, text: str, before: list[str] = stories) -> str:
            story = " ".join(f"{before[i]} {text}".split())
            return "" if contradiction(cast[i], story) else story

        stories = write_until(model, prompts, fits, "backstory", seed)
    traits = [p.traits for p in cast] if recipe == "community" else _traits(model, cast, stories, seed)
    return [Persona(p.name, p.age, p.gender, t, s) for p, t, s in zip(cast, traits, stories, strict=True)]


def _outline(p: Persona, recipe: str, topic: str, schooling: str, rng: Random) -> list[tuple[str, str]]:
    """What each sentence of a backstory is about, and its first words. The drawn hints keep a cast from converging."""
    they, their = pronouns(p.gender)
    work, s = "used to work as" if int(p.age or 0) > 66 else "works as", "s" * (they != "they")
    opening = (f"{their} job, which is in {rng.choice(TRADES)}", f"{p.name}, aged {p.age}, is a {p.gender} who {work}")
    if recipe == "community":
        return [opening, ("one peculiar habit", f"When it comes to {topic or 'hobbies'}, {they} always")]
    return [
        opening,
        (f"{their} education", f"{they.title()} {schooling}"),
        (f"{their} hobbies, which have to do with {rng.choice(PASTIMES)}", f"In {their} free time {they} like{s} to"),
        (f"which kind of streets {they} love{s} and which {they} avoid{s}", f"{they.title()} love{s} streets that"),
    ]


def _names(model: Model, facts: list[tuple[int, str]], rngs: list[Random], seed: object) -> list[str]:
    taken: set[str] = set()

    def new_name(_: int, text: str) -> str:
        words = re.findall(
            r"[^\W\d_][\w'’-]*", re.split(r"[.,(\n]", re.sub(r"(?i)^.*?name is|\b(mr|mrs|ms|dr)\.", "", text))[0]
        )
        name = " ".join([word for word in words if word[0].isupper() and len(word) > 1][:3])
        # Up to 30 people differ in first name too, since that is what they call each other.
        mark = (name.split(" ")[0] if len(facts) <= 30 else name).casefold()
        if len(name) < 2 or mark in taken or name.casefold() in RESERVED:
            return ""
        taken.add(mark)
        return name

    prompts = [
        Prompt(
            NAME(age=age, gender=gender, origin=rng.choice(ORIGINS)),
            start=f"{pronouns(gender)[1].title()} full name is",
        )
        for (age, gender), rng in zip(facts, rngs, strict=True)
    ]
    return write_until(model, prompts, new_name, "new name", seed)


def _traits(model: Model, cast: list[Persona], stories: list[str], seed: object) -> list[tuple[str, ...]]:
    def adjectives(_: int, text: str) -> str:
        text = re.sub(r"^.*?(?:adjectives are|can be)\W*", "", text.lower(), count=1)
        parts = [part.strip(' ."*0123456789') for part in re.split(r"[,;\n]|\b(?:and|but|or|when|at times)\b", text)]
        return ",".join([part for part in parts if re.fullmatch(r"(too |\w+ly )?[\w-]+", part)][:3])

    def written(which: str, start: str, about: list[str]) -> list[list[str]]:
        asks = [
            Prompt(TRAITS(backstory=s, name=p.first_name, which=which), start=start)
            for p, s in zip(cast, about, strict=True)
        ]
        return [text.split(",") for text in write_until(model, asks, adjectives, "list of traits", seed)]

    virtues = written("character", "The three adjectives are", stories)
    sketches = [
        f"{p.first_name} is {', '.join(good)}, but has faults too." for p, good in zip(cast, virtues, strict=True)
    ]
    pairs = zip(virtues, written("faults", "At worst, this person can be", sketches), strict=True)
    return [tuple(dict.fromkeys([*good, bad[0]])) for good, bad in pairs]


def load_cast(personas: int | str | Path, model: Model | None = None, seed: int = 0) -> list[Persona]:
    """`"default"`, a file or folder, or a count: the first so many of the default cast, or a new one if more."""
    if isinstance(personas, str | Path):
        return read_cast(shipped_or_own(personas, "casts"))
    if isinstance(personas, bool) or not isinstance(personas, int) or personas < 0:
        raise InputError(f'personas is {personas!r}. Give "default", a count, or the path of a file.')
    default = read_cast(shipped_or_own("default", "casts"))
    if personas <= len(default):
        return default[:personas]
    return make_cast(personas, model or (scope.study.model if scope.study else load_model()), seed)
