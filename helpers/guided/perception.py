"""From pixels to words: counts, kind of place, attributes and shares, and a summary that adds nothing to them."""

import base64
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from helpers.errors import InputError
from helpers.models import Model, Picture, Prompt, Sensor, Template
from helpers.report.display import card
from helpers.streets.seeing import OBJECTS, SEGMENTS, TARGET, level, with_article
from helpers.study import Study

KINDS = (
    "residential street", "shopping street", "main road", "canal", "city square", "park", "narrow alley",
    "industrial area", "construction site", "bridge",
)  # fmt: skip
ATTRIBUTES = {
    "water": "Is there a canal or river?",
    "shop fronts": "Is there a shop front?",
    "historic buildings": "Are the buildings historic?",
    "graffiti": "Is there graffiti?",
    "construction work": "Is there construction work?",
}
COVER = {"greenery": "trees", "buildings": "buildings", "sky": "sky"}
KIND = Template("kind of place", "Is this {kind}?")
SHARE = Template("largest share", "What takes up most of this picture?")


@dataclass(frozen=True)
class Scene:
    kind: str
    counts: Mapping[str, int] = field(default_factory=dict)
    shares: Mapping[str, str] = field(default_factory=dict)
    attributes: Sequence[str] = ()

    def facts(self) -> list[str]:
        amount = {"low": "little", "average": "some", "high": "much"}
        count = {"low": "few", "average": "some", "high": "many"}
        shares = [f"{(count if name == 'buildings' else amount)[share]} {name}" for name, share in self.shares.items()]
        things = [f"{n} {name if n == 1 else OBJECTS.get(name, name)}" for name, n in self.counts.items() if n]
        return [*self.attributes, *shares, *things, *([] if self.counts.get("person") else ["no people"])]

    def summary(self, known: Iterable[str] = ()) -> str:
        """A sentence put together from the facts, less those already `known`. No model writes it, so none
        embroiders.
        """
        place, facts = with_article(self.kind), [fact for fact in self.facts() if fact not in set(known)]
        return f"{place[0].upper()}{place[1:]} with {', '.join(facts) or 'nothing new'}."

    def html(self, title: str, picture: Picture | None = None, credit: str = "") -> str:
        """A card with the photo, or with a drawing of the facts."""
        if picture:
            buffer = io.BytesIO()
            picture.load().save(buffer, "JPEG")
            art = (
                "<img width=240 alt='street view' "
                f"src='data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}'>"
            )
        else:
            art, credit = (
                f"<img width=240 alt='drawing' src='data:image/svg+xml;base64,{self.drawing()}'>",
                "drawn from the facts",
            )
        return card(title, self.summary(), note=credit, html=f"<div>{art}</div>")

    def drawing(self) -> str:
        size = {name: ("low", "average", "high").index(self.shares.get(name, "low")) for name in COVER}
        tall = 25 + 25 * size["buildings"]
        shapes = ["<path d='M0 0h240v90H0z' fill='#cfe6f5'/><path d='M0 90h240v40H0z' fill='#bbb'/>"]
        shapes += [
            f"<rect x='{x}' y='{90 - tall + x % 13}' width='38' height='{tall - x % 13}' fill='#b5835a'/>"
            for x in (0, 40, 162, 202)
        ]
        shapes += ["<rect x='80' y='84' width='80' height='12' fill='#0072B2'/>"] * ("water" in self.attributes)
        shapes += [
            f"<path d='M{x} 94V70' stroke='#543' stroke-width='3'/><circle cx='{x}' cy='64' r='15' fill='#009E73'/>"
            for x in (90, 150, 25, 215)[: 2 * size["greenery"]]
        ]
        shapes += [
            f"<rect x='{6 + 29 * i}' y='116' width='24' height='10' rx='4' fill='#444'/>"
            for i in range(min(8, self.counts.get("car", 0)))
        ]
        shapes += [
            f"<circle cx='{14 + 17 * i}' cy='96' r='3' fill='#D55E00'/><path d='M{14 + 17 * i} "
            "99v12' stroke='#D55E00' stroke-width='5'/>"
            for i in range(min(13, self.counts.get("person", 0)))
        ]
        return base64.b64encode(
            f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 240 130'>{''.join(shapes)}</svg>".encode()
        ).decode()

    def _repr_html_(self) -> str:
        return self.html("Scene")


@dataclass
class Senses:
    """A vision model and a detector. A segmenter takes over the shares, and a classifier the kind of place."""

    eye: Model
    detector: Sensor | None = None
    segmenter: Sensor | None = None
    classifier: Sensor | None = None
    _seen: dict[Picture, Scene] = field(default_factory=dict, repr=False)

    def describe(self, pictures: Sequence[Picture]) -> list[Scene]:
        new = [picture for picture in dict.fromkeys(pictures) if picture not in self._seen]
        for at in range(0, len(new), 16):  # few enough for a local eye to keep their readings between questions
            batch = new[at : at + 16]
            parts = zip(self.kinds(batch), self.counts(batch), self.shares(batch), self.attributes(batch), strict=True)
            self._seen |= {picture: Scene(*facts) for picture, facts in zip(batch, parts, strict=True)}
        return [self._seen[picture] for picture in pictures]

    def spot(self, target: str, pictures: Sequence[Picture]) -> list[float]:
        """The chance that each picture shows the target, which is any phrase."""
        return self.eye.chances([Prompt(TARGET(target=with_article(target)), picture=p) for p in pictures])

    def kinds(self, pictures: Sequence[Picture]) -> list[str]:
        if self.classifier:
            tops = [max(sorted(classes), key=classes.__getitem__) for classes in self.classifier.classify(pictures)]
            return [top.split(",")[0].replace("_", " ").replace("/", " ").strip() for top in tops]
        # Offered a list, a small model leans to its first entries, so each kind is asked about alone.
        asks = [Prompt(KIND(kind=with_article(kind)), picture=p) for p in pictures for kind in KINDS]
        chances = iter(self.eye.chances(asks))
        return [max((next(chances), kind) for kind in KINDS)[1] for _ in pictures]

    def counts(self, pictures: Sequence[Picture]) -> list[dict[str, int]]:
        if not self.detector:
            raise InputError(
                "Describing a scene needs a detector. Give `detector` a name, such as facebook/detr-resnet-50."
            )
        return [{name: found[name] for name in OBJECTS if name in found} for found in self.detector.detect(pictures)]

    def shares(self, pictures: Sequence[Picture]) -> list[dict[str, str]]:
        if self.segmenter:
            return [
                {name: level(sum(pixels.get(c, 0) for c in classes), 0.1, 0.3) for name, classes in SEGMENTS.items()}
                for pixels in self.segmenter.segment(pictures)
            ]
        # Asked "how much?", a small model says "high" to everything. Making the three compete gives a rough order.
        prompts = [Prompt(SHARE(), picture=p, start="Most of the picture is") for p in pictures]
        choices = self.eye.choose(prompts, list(COVER.values()))
        return [{name: level(choice[word], 0.2, 0.55) for name, word in COVER.items()} for choice in choices]

    def attributes(self, pictures: Sequence[Picture]) -> list[tuple[str, ...]]:
        chances = iter(self.eye.chances([Prompt(q, picture=p) for p in pictures for q in ATTRIBUTES.values()]))
        return [tuple(name for name in ATTRIBUTES if next(chances) >= 0.65) for _ in pictures]


def load_senses(
    study: Study, eye: Any, detector: str, segmenter: str | None = None, classifier: str | None = None
) -> Senses:
    names = {"detect": detector, "segment": segmenter, "classify": classifier}
    sensors = {task: study.sensor(name, task) for task, name in names.items() if name}
    return Senses(study.load(eye), sensors.get("detect"), sensors.get("segment"), sensors.get("classify"))
