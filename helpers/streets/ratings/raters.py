"""Four ways for agents to rate scenes. Each gives a row for every rater, scene and attribute.

`expected` is the mean on the scale, and `rating` one seeded draw, like a person's single answer.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import pandas as pd
from scipy.special import expit, logit

from helpers.chance import dice
from helpers.mind import Agent, Group
from helpers.mind.persona import with_attributes
from helpers.models import Picture, Sensor, Template
from helpers.streets.ratings.scales import HIGHEST, LOWEST, Scale
from helpers.streets.seeing import with_article

ENCODER = "google/siglip2-base-patch16-224"
RECALLS = 2  # memories that a rater who has any brings to a rating
RATE = Template("rating of a description", "{question} 1 is {low}, and 10 is {high}.\nThe place: {scene}")
LOOKS = (
    Template("picture, wording 1", "Does this place look {word}?"),
    Template("picture, wording 2", "Would this street feel {word} to walk along?"),
    Template("picture, wording 3", "Is this a very {word} neighbourhood?"),
)
CAPTIONS = (
    Template("caption 1", "a photo of {a_word} street."),
    Template("caption 2", "a photo of {a_word} neighbourhood."),
    Template("caption 3", "this place looks {word}."),
)
NEUTRAL = "ordinary"  # the opposite of a word that has no known one: an encoder takes "not noisy" for "noisy"
CONTRAST = 150  # log-odds for a gap of 1 between two cosines; it spreads street photos about as widely as the eye does
Cell = tuple[Agent, str, Scale]


def rate_descriptions(raters: Sequence[Agent], scenes: Mapping[str, str], scales: Sequence[Scale]) -> pd.DataFrame:
    """The paper's way: each rater reads about each scene, and gives a number.

    rate_descriptions(study.agents(cast), {"lane": "A dark alley."}, make_scales(["safety"]))
    """
    cells = list(itertools.product(raters, scenes, scales))
    questions = [RATE(scene=scenes[name], question=s.question, low=s.low, high=s.high) for _, name, s in cells]
    answers = Group(rater for rater, _, _ in cells).rate(questions, LOWEST, HIGHEST, k=RECALLS)
    draws = [answer.draw(_dice(cell)) for answer, cell in zip(answers, cells, strict=True)]
    return _table(cells, [answer.mean for answer in answers], draws)


def rate_pictures(raters: Sequence[Agent], pictures: Mapping[str, Picture], scales: Sequence[Scale]) -> pd.DataFrame:
    """Each rater looks at each picture, through its eye.

    A small vision model cannot use digits. It answers yes or no in several wordings, or chooses between the ends of
    a question that you typed, and the mean chance of the high end is stretched to the scale.
    """
    cells = list(itertools.product(raters, pictures, scales))
    asks = [(rater, pictures[name], *ask) for rater, name, scale in cells for ask in wordings(scale)]
    agents, seen, questions, options = map(list, zip(*asks, strict=True))
    answers = Group(agents).choose(questions, options, picture=seen, k=RECALLS)
    chances = iter(answer[high] for answer, (_, high) in zip(answers, options, strict=True))
    return _table(cells, [_stretch(fmean(next(chances) for _ in wordings(scale))) for _, _, scale in cells])


def wordings(scale: Scale) -> list[tuple[str, list[str]]]:
    """What the eye is asked: each question, with the answers that mean low and high."""
    if not scale.words:
        return [(scale.question, [scale.low, scale.high])]
    return [(wording(word=scale.words[0]), ["no", "yes"]) for wording in LOOKS]


def rate_by_encoder(
    raters: Sequence[Agent], pictures: Mapping[str, Picture], scales: Sequence[Scale], encoder: Sensor
) -> pd.DataFrame:
    """How much nearer each picture lies to captions of the high end than to those of the low end.

    The encoder is a sensor and reads no persona, so every rater gets the same figure, which is also `by_encoder`.
    """
    vectors, figures = encoder.encode(list(pictures.values())), {}
    for scale in scales:
        low, high = (encoder.encode(texts).mean(0) for texts in captions(scale))
        figures[scale.name] = dict(zip(pictures, expit(CONTRAST * vectors @ (high - low)), strict=True))
    cells = list(itertools.product(raters, pictures, scales))
    expected = [_stretch(figures[scale.name][name]) for _, name, scale in cells]
    return _table(cells, expected).assign(by_encoder=expected)


def captions(scale: Scale) -> tuple[list[str], list[str]]:
    """What the encoder compares a picture with, for the low end and for the high end."""
    ends = (scale.opposites or [NEUTRAL], scale.words) if scale.words else ([scale.low], [scale.high])
    low, high = ([caption(word=w, a_word=with_article(w)) for w in words for caption in CAPTIONS] for words in ends)
    return low, high


def rate_blended(
    raters: Sequence[Agent], pictures: Mapping[str, Picture], scales: Sequence[Scale], encoder: Sensor
) -> pd.DataFrame:
    """The eye and the encoder err differently, so this takes the mean of their log-odds.

    Both parts are kept, as `by_eye` and `by_encoder`. A persona can move the first alone.
    """
    by_eye = rate_pictures(raters, pictures, scales)["expected"]
    by_encoder = rate_by_encoder(raters, pictures, scales, encoder)["expected"]
    blended = expit((_log_odds(by_eye) + _log_odds(by_encoder)) / 2)
    table = _table(list(itertools.product(raters, pictures, scales)), list(map(_stretch, blended)))
    return table.assign(by_eye=by_eye, by_encoder=by_encoder)


def _stretch(chance: float) -> float:
    return round(LOWEST + (HIGHEST - LOWEST) * float(chance), 4)


def _log_odds(figures: pd.Series) -> Any:
    """A hosted eye may be quite certain, which must not silence the other part."""
    return logit(((figures - LOWEST) / (HIGHEST - LOWEST)).clip(0.01, 0.99))


def _dice(cell: Cell) -> Any:
    rater, scene, scale = cell
    return dice(rater.seed, "rating", rater.name, scene, scale.name)


def _table(cells: Sequence[Cell], expected: Sequence[float], draws: Sequence[int] | None = None) -> pd.DataFrame:
    """Without `draws`, each figure is rounded up or down by chance."""
    if draws is None:
        draws = [math.floor(figure + _dice(cell).random()) for cell, figure in zip(cells, expected, strict=True)]
    rows = [(rater.name, scene, scale.name) for rater, scene, scale in cells]
    table = pd.DataFrame(rows, columns=["agent", "scene", "attribute"]).assign(rating=draws, expected=expected)
    return with_attributes(table, [rater.persona for rater, _, _ in cells])
