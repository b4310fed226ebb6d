"""Walks and ratings as GeoJSON, and on an interactive map."""

import itertools
import json
from html import escape
from typing import Any

import pandas as pd
from IPython.display import display

from helpers.report.theme import BLUE, ORANGE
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


def ratings_geojson(world: World, ratings: pd.DataFrame) -> dict[str, Any]:
    means = ratings.pivot_table("expected", "scene", "attribute").round(2)
    points = [feature("Point", world.position(str(node)), {"scene": node, **row}) for node, row in means.iterrows()]
    return {"type": "FeatureCollection", "features": points}


def draw_map(geojson: dict[str, Any]) -> Any:
    """A Leaflet map. The browser fetches its tiles from OpenStreetMap."""
    import folium

    def text(value: object) -> str:  # folium puts tooltips in a JavaScript template, inside a Jinja one
        return "".join(f"&#{ord(c)};" if c in "`${}\\" else c for c in escape(str(value)))

    chart, corners = folium.Map(), []
    for item in geojson["features"]:
        about, where = item["properties"], item["geometry"]["coordinates"]
        tip = "<br>".join(f"{text(key)}: {text(value)}" for key, value in about.items())
        if item["geometry"]["type"] == "Point":
            size = next(itertools.islice(about.values(), 1, None))
            folium.CircleMarker(where[::-1], radius=3 + 1.5 * size, color=ORANGE, fill=True, tooltip=tip).add_to(chart)
            corners.append(where[::-1])
        else:
            folium.PolyLine([point[::-1] for point in where], color=BLUE, opacity=0.3, tooltip=tip).add_to(chart)
            corners += [point[::-1] for point in where]
    chart.fit_bounds([tuple(map(edge, zip(*corners, strict=True))) for edge in (min, max)])
    return chart


def export_map(study: Study, world: World, results: list[Walk] | pd.DataFrame) -> None:
    """Write NAME.geojson and NAME_map.html, and show the map. A drawn world lies nowhere on Earth, and gets neither."""
    if world.geographic:
        name, geojson = (
            ("walks", walks_geojson(world, results))
            if isinstance(results, list)
            else ("ratings", ratings_geojson(world, results))
        )
        study.file(f"{name}.geojson", json.dumps(geojson, ensure_ascii=False))
        study.file(f"{name}_map.html", draw_map(geojson).get_root().render())
        display(draw_map(geojson))
