"""Ratings by place: a figure for everyone and for each group, where groups differ, and the photo and reasons."""

import base64
import io
import math
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from PIL import ImageOps

from helpers.errors import Unavailable
from helpers.mind import NOBODY
from helpers.streets.chart import Chart, Layer, Mark
from helpers.streets.directions import Position
from helpers.streets.photos import Photo
from helpers.streets.ratings.scales import Scale, scale_of
from helpers.streets.ratings.sites import Sites

CAUTION = (
    "These ratings say how a picture looks to a model. They do not measure crime, and are no substitute for asking "
    "residents. A model may read poverty as danger, and a persona may draw out a stereotype of the old, the young, "
    "women or a country in place of anyone's experience."
)
EVERYONE, DIFFERENCE, CALIBRATED = "all raters", "where groups differ", "calibrated to people"
NARROWEST = 0.5  # points that a legend of ratings spans at least, so that a trifle does not look like a contrast


def by_encoder_alone(ratings: pd.DataFrame) -> bool:
    return "by_encoder" in ratings and "by_eye" not in ratings


def groups_of(ratings: pd.DataFrame) -> pd.Series:
    """Each row's group, or an empty text. In a cast with no groups, each of a few personas is one.

    The encoder reads no persona, so its ratings have no groups.
    """
    if by_encoder_alone(ratings):
        return pd.Series("", ratings.index)
    if "group" in ratings and ratings["group"].notna().any():
        names = ratings["group"].astype(object).where(ratings["group"].notna(), "")
        return names.map(lambda name: f"{name:g}" if isinstance(name, float) else str(name))
    return ratings["agent"] if 1 < ratings["agent"].nunique() <= 4 else pd.Series("", ratings.index)


def by_scene(ratings: pd.DataFrame) -> pd.DataFrame:
    """A row for each scene, with a column for each (attribute, view). The control counts only where it is alone."""
    if (ratings["agent"] != NOBODY.name).any():
        ratings = ratings[ratings["agent"] != NOBODY.name]
    columns = {}
    for attribute, rows in ratings.assign(group=groups_of(ratings)).groupby("attribute", sort=False):
        columns[attribute, EVERYONE] = rows.groupby("scene")["expected"].mean()
        for group, members in rows[rows["group"] != ""].groupby("group", sort=False):
            view = f"{group} (group)" if group in (EVERYONE, DIFFERENCE, CALIBRATED) else group
            columns[attribute, view] = members.groupby("scene")["expected"].mean()
        if "calibrated" in rows and rows["calibrated"].notna().any():
            columns[attribute, CALIBRATED] = rows.groupby("scene")["calibrated"].mean()
    return pd.DataFrame(columns)


def by_point(sites: Sites, ratings: pd.DataFrame) -> tuple[dict[Position, list[str]], pd.DataFrame]:
    """The rated scenes at each point, and a row for each point with the mean of theirs."""
    figures = by_scene(ratings)
    points = {at: here for at, scenes in sites.points.items() if (here := [s for s in scenes if s in figures.index])}
    number = {scene: i for i, scenes in enumerate(points.values()) for scene in scenes}
    return points, figures.loc[list(number)].groupby(number).mean()


def ratings_chart(
    sites: Sites,
    ratings: pd.DataFrame,
    reasons: pd.DataFrame | None = None,
    scales: Sequence[Scale] = (),
) -> Chart:
    """The map of a ratings table."""
    points, figures = by_point(sites, ratings)
    known = {scale.name: scale for scale in scales}
    attributes = list(dict.fromkeys(figures.columns.get_level_values(0)))
    layers = [layer for a in attributes for layer in _layers(figures[a], known.get(a) or scale_of(a))]
    said: dict[str, list[dict[str, str]]] = {}
    for row in [] if reasons is None else reasons.to_dict("records"):
        who = f"{row['agent']}, who gave {row['scene']} {row['expected']:.2f} for {row['attribute']}"
        said.setdefault(row["scene"], []).append({"topic": row["attribute"], "who": who, "text": row["reason"]})
    side = 400 if len(sites.photos) <= 500 else 160  # pixels, so that a city's page stays small enough to open
    own, marks = by_scene(ratings).to_dict("index"), []
    for (at, scenes), cells in zip(points.items(), figures.to_dict("records"), strict=True):
        name = scenes[0] if len(scenes) == 1 else f"{scenes[0]} +{len(scenes) - 1}"
        shown = [_photo(sites, scene, side) | {"table": _table(own[scene])} for scene in scenes]
        quotes = [reason for scene in scenes for reason in said.get(scene, [])]
        mean = _table(cells, f"mean of {len(scenes)} photos") if len(scenes) > 1 else []
        marks.append(Mark(name, [at], mean, shown, quotes))
    notes = ["Trust the order of the ratings more than their level. Each legend spans the figures on its map."]
    if by_encoder_alone(ratings):
        notes.append("They are the encoder's, which reads no persona.")
    if reasons is not None and not all(mark.reasons for mark in marks):
        notes.append("Not every photo has a reason: raise `reasons` for more.")
    placed = {scene for scenes in points.values() for scene in scenes}
    unplaced = [
        Mark(scene, [], [], [_photo(sites, scene, side) | {"table": _table(cells)}], said.get(scene, []))
        for scene, cells in own.items()
        if scene not in placed
    ]
    title = "How the streets look to the raters"
    return Chart(title, sites.streets, marks, layers, ("Rating", "By"), CAUTION, notes, unplaced)


def _layers(figures: pd.DataFrame, scale: Scale) -> list[Layer]:
    """The groups share one legend, so that their colours can be compared."""
    rated = figures.drop(columns=CALIBRATED, errors="ignore")
    groups, span = rated.drop(columns=EVERYONE), _span(rated, NARROWEST)
    legend = f"1 is {scale.low}, and 10 is {scale.high}"
    layers = [Layer(scale.name, str(view), rated[view].tolist(), legend, span) for view in rated]
    if groups.shape[1] == 2:
        first, second = groups.columns
        gap = groups[first] - groups[second]
        reach = math.ceil(max(gap.abs().max(), NARROWEST) * 10) / 10
        legend = f"points by which {first} rates above {second}"
        layers.append(Layer(scale.name, DIFFERENCE, gap.tolist(), legend, (-reach, reach), "PuOr_r"))
    elif groups.shape[1] > 2:
        gap = groups.max(axis=1) - groups.min(axis=1)
        reach = math.ceil(max(gap.max(), NARROWEST) * 10) / 10
        legend = "points between the highest group and the lowest"
        layers.append(Layer(scale.name, DIFFERENCE, gap.tolist(), legend, (0, reach), "Oranges"))
    if CALIBRATED in figures:
        values, legend = figures[CALIBRATED], "what people would say, on their own scale"
        layers.append(Layer(scale.name, CALIBRATED, values.tolist(), legend, _span(values, 0.01)))
    return layers


def _span(values: pd.DataFrame | pd.Series, narrowest: float) -> tuple[float, float]:
    low, high = float(values.min(axis=None)), float(values.max(axis=None))  # type: ignore[arg-type]
    spare = max(0.0, narrowest - (high - low)) / 2
    return low - spare, high + spare


def _table(cells: Mapping[tuple[str, str], float], corner: str = "") -> list[list[str]]:
    attributes, views = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
    known = {cell: f"{figure:.2f}" for cell, figure in cells.items() if not math.isnan(figure)}
    return [[corner, *attributes], *([view, *(known.get((a, view), "") for a in attributes)] for view in views)]


def _photo(sites: Sites, scene: str, side: int) -> dict[str, Any]:
    if scene not in sites.photos:
        return {"caption": scene, "src": ""}
    photo = sites.photos[scene]
    source = _thumbnail(photo, side)
    parts = [sites.photo_name(scene), photo.credit, "" if source else "the picture is not held in this page"]
    return {"caption": " · ".join(filter(None, parts)), "src": source}


def _thumbnail(photo: Photo, side: int) -> str:
    if photo.source.startswith("google:"):  # Google forbids storing its pixels
        return ""
    try:
        image = ImageOps.contain(photo.view().load(), (side, side))
    except Unavailable:
        return ""
    image.save(buffer := io.BytesIO(), "JPEG", quality=75)
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
