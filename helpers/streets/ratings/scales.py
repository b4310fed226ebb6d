"""What is rated: an attribute's question, the two ends of its scale, and other words for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from helpers.models import Template
from helpers.settings import require

QUESTION = Template("question about a place", "How {word} does this place look to you?")
# Words for the high end and for the low end. The first of each is the plainest.
WORDS = {
    "safety": (("safe", "secure", "welcoming"), ("unsafe", "dangerous", "threatening")),
    "liveliness": (("lively", "busy", "vibrant"), ("lifeless", "deserted", "dull")),
    "beauty": (("beautiful", "attractive", "charming"), ("ugly", "unattractive", "drab")),
    "wealth": (("wealthy", "affluent", "expensive"), ("poor", "deprived", "cheap")),
    "walkability": (
        ("walkable", "pedestrian-friendly", "easy to walk"),
        ("unwalkable", "car-dominated", "hard to walk"),
    ),
    "preference": (("pleasant", "attractive", "likeable"), ("unpleasant", "ugly", "unappealing")),
    "disorder": (("disorderly", "cluttered", "messy"), ("orderly", "well-kept", "clean")),
    "cleanliness": (("clean", "tidy", "spotless"), ("dirty", "littered", "grimy")),
    "greenery": (("green", "leafy", "tree-lined"), ("treeless", "bare", "paved-over")),
    "interest": (("interesting", "varied", "exciting"), ("boring", "monotonous", "dull")),
    "cheerfulness": (("cheerful", "bright", "uplifting"), ("depressing", "gloomy", "bleak")),
}


@dataclass(frozen=True)
class Scale:
    """One thing to rate from 1 (`low`) to 10 (`high`). With your own question:

        Scale("night", "How safe would you feel here after dark?", "very unsafe", "very safe")

    `words` and `opposites` are adjectives for the two ends. A scale that has none is asked in its own words alone.
    """

    name: str
    question: str
    low: str
    high: str
    words: tuple[str, ...] = ()
    opposites: tuple[str, ...] = ()

    @property
    def ends(self) -> tuple[str, str]:
        """The shortest words for 1 and for 10."""
        return (self.opposites[0], self.words[0]) if self.opposites else (self.low, self.high)

    def spellings(self) -> set[str]:
        """What a file of people's ratings may call it."""
        plainest = self.words[:1]
        return {self.name, *plainest, *(name for name, (words, _) in WORDS.items() if words[:1] == plainest)}


def scale_of(attribute: str) -> Scale:
    """The scale of a noun in WORDS, or of any adjective: `scale_of("safety")`, `scale_of("noisy")`."""
    typed = attribute.strip().lower()
    words: tuple[str, ...] = (attribute.strip(),)
    opposites: tuple[str, ...] = ()
    for name, (high, low) in WORDS.items():
        if typed in (name, high[0]):
            words, opposites = high, low
        elif typed == low[0]:
            words, opposites = low, high
    ends = f"not {words[0]} at all", f"extremely {words[0]}"
    return Scale(attribute, QUESTION(word=words[0]), *ends, words, opposites)


def make_scales(attributes: Sequence[str], questions: Mapping[str, Sequence[str]] | None = None) -> list[Scale]:
    """A scale for each attribute, and for each of your own `questions`, which takes the place of one of that name.

    make_scales(["beauty"], {"night": ["How safe would you feel here after dark?", "very unsafe", "very safe"]})
    """
    questions = {} if questions is None else questions
    require(
        _are_texts(attributes) and len(set(attributes)) == len(attributes),
        f'attributes is {attributes!r}. List different words, as in ["safety"].',
    )
    form = 'Give a name, the question, the low end and the high end: {night: ["Is it safe at night?", unsafe, safe]}.'
    require(isinstance(questions, Mapping), f"questions is {questions!r}. {form}")
    for name, parts in questions.items():
        whole = _are_texts([name]) and _are_texts(parts) and len(parts) == 3 and parts[1] != parts[2]
        require(whole, f"questions has {name!r}: {parts!r}. {form}")
    require(attributes or questions, 'There is nothing to rate. Give attributes, as in ["safety"], or questions.')
    scales = {name: scale_of(name) for name in attributes}
    scales |= {name: Scale(name, *parts[:3]) for name, parts in questions.items()}  # type: ignore[arg-type]
    return list(scales.values())


def _are_texts(items: object) -> bool:
    return isinstance(items, list | tuple) and all(isinstance(item, str) and item.strip() for item in items)
