"""Walks and ratings as GeoJSON, and saved as maps."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from html import escape
from typing import Any

import pandas as pd

from helpers.report.display import put_out, say
from helpers.streets.chart import Chart, Layer, Mark, page, plot_chart
from helpers.streets.rating_map import CALIBRATED, EVERYONE, by_point, ratings_chart
from helpers.streets.routes import streets_of
from helpers.streets.scales import Scale
from helpers.streets.sites import Sites
from helpers.streets.walks import Walk
from helpers.streets.world import World
from helpers.study import Study


def feature(kind: str, coordinates: Any, properties: Any) -> dict[str, Any]:
    return {"type": "Feature", "geometry": {"type": kind, "coordinates": coordinates}, "properties": properties}


def walks_geojson(world: World, walks: list[Walk]) -> dict[str, Any]:
    lines = [
        feature(
            "LineString",
            [world.position(node) for node in (walk.path if walk.steps else walk.path * 2)],
            {"agent": walk.agent, "run": walk.run, "steps": len(walk.steps), "found": walk.found},
        )
        for walk in walks
    ]
    return {"type": "FeatureCollection", "features": lines}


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


def walks_chart(world: World, walks: Sequence[Walk]) -> Chart:
    """How many walks took each street, in all and for each agent."""
    teams = {"all walkers": list(walks)}
    for walk in walks:
        teams.setdefault(walk.agent, []).append(walk)
    use = {name: Counter(s for w in team for s in set(streets_of(w.path))) for name, team in teams.items()}
    streets = sorted(use["all walkers"]) or [(walk.start, walk.start) for walk in walks[:1]]
    marks = []
    for street in streets:
        rows = [[name, f"{use[name][street]} of {len(team)}"] for name, team in teams.items()]
        marks.append(Mark(" to ".join(street), list(map(world.position, street)), [["", "walks"], *rows]))
    layers = []
    for name, team in teams.items():
        counts = [use[name][street] or math.nan for street in streets]
        layers.append(Layer("streets taken", name, counts, "walks that took the street", (0, len(team))))
    return Chart("Where the agents walked", world, marks, layers, ("Show", "By"))


def export_map(study: Study, world: World, results: list[Walk] | pd.DataFrame) -> None:
    """Write NAME.geojson and NAME_map.html, and show the map. A drawn world lies nowhere on Earth, and gets neither."""
    if not world.geographic or not len(results):
        return
    if isinstance(results, pd.DataFrame):
        map_ratings(study, Sites.of(world), results)
        return
    study.file("walks.geojson", json.dumps(walks_geojson(world, results), ensure_ascii=False))
    html = page(walks_chart(world, results))
    study.file("walks_map.html", html)
    show_page(html)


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


def show_page(html: str) -> None:
    frame = f'<iframe title="map" sandbox="allow-scripts" width="100%" height="560" srcdoc="{escape(html)}"></iframe>'
    put_out("<map>", frame)
