"""From pixels to words: a vision model describes a view in its own words, and sensors may add what they measure."""

import base64
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from helpers.models import Model, Picture, Prompt, Sensor, Template
from helpers.report.display import card

# The detector's classes that belong in a street, with their plurals. The others are mostly false alarms there.
OBJECTS = {
    "person": "people", "bicycle": "bicycles", "car": "cars", "motorcycle": "motorcycles", "bus": "buses",
    "truck": "trucks", "train": "trains", "boat": "boats", "bench": "benches", "chair": "chairs", "dog": "dogs",
    "traffic light": "traffic lights", "umbrella": "umbrellas", "backpack": "backpacks", "handbag": "handbags",
}  # fmt: skip
SEGMENTS = {
    "greenery": ("vegetation", "terrain", "tree", "grass", "plant"),
    "buildings": ("building", "house"),
    "sky": ("sky",),
}
# What the picture-text encoder looks for.
KINDS = (
    "shopping street", "residential street", "alley", "main road", "highway", "square", "park", "canal side", "bridge",
    "car park", "industrial area", "construction site", "market", "pavement cafe", "office district", "country lane",
    "housing estate", "courtyard", "cycle path", "slum",
)  # fmt: skip
FEATURES = (
    "shops", "cafe tables", "crowds of people", "no people", "heavy traffic", "parked cars", "bicycles", "tall trees",
    "lawns and gardens", "flowers", "water", "open sky", "narrow passages", "blank walls", "graffiti", "litter",
    "overhead wires", "broken pavement", "wide pavements", "high fences and gates", "historic buildings",
    "modern buildings", "tall apartment blocks", "detached houses", "run-down buildings", "unfinished brick houses",
    "warehouses", "vacant land", "weeds", "dirt road", "sunshine", "dark shadows", "street signs and advertising",
    "well-kept facades", "benches", "street lamps", "roadworks", "dumpsters", "children playing", "wide asphalt lanes",
)  # fmt: skip
MOST_FEATURES, MARKED = 3, 0.012  # in a view, and the least by which a feature's cosine must stand out
ENCODER = "google/siglip2-base-patch16-224"
KIND = Template("caption of a kind of place", "a photo of {a_kind}.")
FEATURE = Template("caption of a feature", "a photo of a street with {feature}.")
DESCRIBE = Template("describe a street", "Describe this image in {length}.")
TARGET = Template("target", "Is {target} clearly visible in this picture?")


def with_article(phrase: str) -> str:
    determined = phrase.lower().split()[0] in ("a", "an", "the", "some", "any", "my")
    return phrase if determined else f"{'an' if phrase[0].lower() in 'aeiou' else 'a'} {phrase}"


def level(value: float, average: float, high: float) -> str:
    return "high" if value >= high else "average" if value >= average else "low"


@dataclass(frozen=True)
class View:
    """What was seen in one picture: the eye's `words`, and the readings of any sensors."""

    words: str
    counts: Mapping[str, int] = field(default_factory=dict)  # by the detector
    shares: Mapping[str, str] = field(default_factory=dict)  # by the segmenter: low, average or high
    kind: str = ""  # by the classifier, or else by the encoder
    features: tuple[str, ...] = ()  # by the encoder: the paper's attributes

    def summary(self) -> str:
        """The eye's words, and then each sensor's reading under a label."""
        readings = {
            "Kind of place": self.kind,
            "Features": ", ".join(self.features),
            "Cover": ", ".join(f"{name} {share}" for name, share in self.shares.items()),
            "Counted": ", ".join(f"{n} {name if n == 1 else OBJECTS[name]}" for name, n in self.counts.items()),
        }
        return " ".join([self.words, *(f"{label}: {text}." for label, text in readings.items() if text)])

    def html(self, title: str, picture: Picture | None = None, credit: str = "") -> str:
        """A card of the summary, under the photo if one is given."""
        return card(title, self.summary(), note=credit, html=photo_html(picture) if picture else "")

    def _repr_html_(self) -> str:
        return self.html("View")


def photo_html(picture: Picture) -> str:
    buffer = io.BytesIO()
    picture.load().save(buffer, "JPEG")
    pixels = base64.b64encode(buffer.getvalue()).decode()
    return f"<div><img width=240 alt='street view' src='data:image/jpeg;base64,{pixels}'></div>"


@dataclass
class Eyes:
    """A vision model, and any of four sensors. `load_eyes` makes them from their names.

        eyes = load_eyes(study, "HuggingFaceTB/SmolVLM-500M-Instruct")
        eyes.describe([world.photos["A"].view()])[0].summary()

    `sentences` is the most that the eye writes about a picture. The encoder finds some captions near to every street,
    so it says what a picture has more of than the `usual` ones.
    """

    eye: Model
    detector: Sensor | None = None
    segmenter: Sensor | None = None
    classifier: Sensor | None = None
    sentences: int = 1
    encoder: Sensor | None = None
    usual: Sequence[Picture] = ()
    _views: dict[Picture, View] = field(default_factory=dict, init=False, repr=False)
    _sightings: dict[tuple[str, Picture], float] = field(default_factory=dict, init=False, repr=False)

    def describe(self, pictures: Sequence[Picture]) -> list[View]:
        """A view of each picture. None is looked at twice."""
        new = [picture for picture in dict.fromkeys(pictures) if picture not in self._views]
        if new:
            senses = self._words, self._counts, self._shares, self._kinds, self._features
            parts = zip(*(sense(new) for sense in senses), strict=True)
            self._views.update(zip(new, (View(*part) for part in parts), strict=True))
        return [self._views[picture] for picture in pictures]

    def spot(self, target: str, pictures: Sequence[Picture]) -> list[float]:
        """The chance that each picture shows the target, which is any phrase."""
        new = [picture for picture in dict.fromkeys(pictures) if (target, picture) not in self._sightings]
        if new:
            chances = self.eye.chances([Prompt(TARGET(target=with_article(target)), picture=p) for p in new])
            self._sightings.update({(target, picture): p for picture, p in zip(new, chances, strict=True)})
        return [self._sightings[target, picture] for picture in pictures]

    def nearness(self, pictures: Sequence[Picture], captions: Sequence[str]) -> Any:
        """A row for each picture: how much nearer it lies to each caption than the usual pictures do, as a cosine."""
        assert self.encoder, "It takes an encoder."
        unusual = self.encoder.encode(pictures) - self.encoder.encode(self.usual or pictures).mean(0)
        return (unusual @ self.encoder.encode(captions).T).round(6)

    def _words(self, pictures: Sequence[Picture]) -> list[str]:
        question = DESCRIBE(length="one short sentence" if self.sentences == 1 else f"{self.sentences} sentences")
        prompts = [Prompt(question, picture=picture) for picture in pictures]
        texts = self.eye.write(prompts, sentences=self.sentences, max_tokens=30 + 40 * self.sentences)
        return [" ".join(text.split()) for text in texts]

    def _counts(self, pictures: Sequence[Picture]) -> list[dict[str, int]]:
        if not self.detector:
            return [{} for _ in pictures]
        return [{name: found[name] for name in OBJECTS if found.get(name)} for found in self.detector.detect(pictures)]

    def _shares(self, pictures: Sequence[Picture]) -> list[dict[str, str]]:
        if not self.segmenter:
            return [{} for _ in pictures]
        return [
            {name: level(sum(pixels.get(c, 0) for c in classes), 0.1, 0.3) for name, classes in SEGMENTS.items()}
            for pixels in self.segmenter.segment(pictures)
        ]

    def _kinds(self, pictures: Sequence[Picture]) -> list[str]:
        if self.encoder and not self.classifier:
            captions = self.encoder.encode([KIND(a_kind=with_article(kind)) for kind in KINDS])
            return [KINDS[row.argmax()] for row in (self.encoder.encode(pictures) @ captions.T).round(6)]
        if not self.classifier:
            return ["" for _ in pictures]
        tops = [max(sorted(classes), key=classes.__getitem__) for classes in self.classifier.classify(pictures)]
        return [top.split(",")[0].replace("_", " ").replace("/", " ").strip() for top in tops]

    def _features(self, pictures: Sequence[Picture]) -> list[tuple[str, ...]]:
        if not self.encoder:
            return [() for _ in pictures]
        rows = self.nearness(pictures, [FEATURE(feature=feature) for feature in FEATURES])
        return [
            tuple(FEATURES[i] for i in (-row).argsort(kind="stable")[:MOST_FEATURES] if row[i] - row.mean() >= MARKED)
            for row in rows
        ]
