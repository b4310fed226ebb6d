"""Ratings as GeoJSON, and saved as a map."""

import json
from collections.abc import Sequence
from typing import Any

import pandas as pd

from helpers.report.display import say
from helpers.streets.chart import feature, page, plot_chart
from helpers.streets.ratings.places import CALIBRATED, EVERYONE, by_point, ratings_chart
from helpers.streets.ratings.scales import Scale
from helpers.streets.ratings.sites import Sites
from helpers.streets.world import World
from helpers.study import Study


def ratings_geojson(world: World | Sites, ratings: pd.DataFrame) -> dict[str, Any]:
    """A point for each photo, or for those that were merged.

    It has `scene`, the mean of each attribute such as `safety`, each group's as `safety: older`, and `photo`.
    """
    sites = Sites.of(world) if isinstance(world, World) else world
    points, figures = by_point(sites, ratings)
    suffixes = {EVERYONE: "", CALIBRATED: ": calibrated"}
    figures.columns = pd.Index([name + suffixes.get(view, f": {view}") for name, view in figures.columns])
    features = []
    for (at, scenes), row in zip(points.items(), figures.round(2).to_dict("records"), strict=True):
        known = {name: value for name, value in row.items() if pd.notna(value)}
        photos = "; ".join(map(sites.photo_name, scenes))
        features.append(feature("Point", at, {"scene": "; ".join(scenes), **known, "photo": photos}))
    return {"type": "FeatureCollection", "features": features}


def map_ratings(
    study: Study,
    sites: Sites,
    ratings: pd.DataFrame,
    reasons: pd.DataFrame | None = None,
    scales: Sequence[Scale] = (),
) -> None:
    """Save the map as ratings_map.html, which needs no network, as a figure, and as ratings.geojson.

    The page holds the photos, so it is not shown in the notebook. A drawn world gets no GeoJSON.
    """
    if not sites.points:
        say("No photo has a position, so there is no map. Geotag them, or add an index.csv with photo, lat and lon.")
        return
    if sites.streets.geographic:
        study.file("ratings.geojson", json.dumps(ratings_geojson(sites, ratings), ensure_ascii=False))
    chart = ratings_chart(sites, ratings, reasons, scales)
    study.file("ratings_map.html", page(chart))
    study.figure("map", plot_chart(chart))
    say("To click on the photos, open ratings_map.html, from this run's folder, in a browser.")
