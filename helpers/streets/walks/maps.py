"""Walks as GeoJSON, and saved as a map."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from html import escape
from typing import Any

from helpers.report.display import put_out
from helpers.streets.chart import Chart, Layer, Mark, feature, page
from helpers.streets.walks.record import Walk
from helpers.streets.walks.routes import streets_of
from helpers.streets.world import World
from helpers.study import Study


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


def export_map(study: Study, world: World, walks: list[Walk]) -> None:
    """Write walks.geojson and walks_map.html, and show the map. A drawn world is nowhere on Earth, and gets none."""
    if not world.geographic or not walks:
        return
    study.file("walks.geojson", json.dumps(walks_geojson(world, walks), ensure_ascii=False))
    html = page(walks_chart(world, walks))
    study.file("walks_map.html", html)
    show_page(html)


def show_page(html: str) -> None:
    frame = f'<iframe title="map" sandbox="allow-scripts" width="100%" height="560" srcdoc="{escape(html)}"></iframe>'
    put_out("<map>", frame)
