"""Worlds of real streets: from OpenStreetMap, or from a folder of geotagged photos."""

import itertools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
from scipy.spatial import Delaunay, KDTree

from helpers.errors import InputError
from helpers.streets import osm
from helpers.streets.directions import bearing, metres
from helpers.streets.imagery.folder import Folder, in_space
from helpers.streets.world import MAX_NODES, World, node_name

STREETS = ("primary", "secondary", "tertiary", "residential", "unclassified", "living_street", "pedestrian", "road")
PATHS = ("footway", "path", "cycleway", "steps", "track", "service")
LONGEST_HOP = 2000  # metres between two photos that may still be joined


def world_from_osm(
    source: str | Path | Sequence[float], radius: float = 400, merge: float = 15, footpaths: bool = False
) -> World:
    """From an .osm or GraphML file, a place name, a point (lat, lon), or a box (west, south, east, north).

    Junctions within `merge` metres become one decision point. Only the largest connected part is kept.
    """
    import osmnx as ox

    kinds = STREETS + PATHS if footpaths else STREETS
    if isinstance(source, Path) or (isinstance(source, str) and source.lower().endswith(osm.ENDINGS)):
        graph = osm.from_file(source, kinds)
    else:
        graph = osm.download(source, radius, kinds)
    if not 1 < len(graph) <= MAX_NODES:
        raise InputError(
            f"That gives {len(graph):,} junctions, and a world takes 2 to {MAX_NODES:,}. Choose another area."
        )
    nx.set_node_attributes(graph, ox.stats.count_streets_per_node(graph), "street_count")
    merged = ox.consolidate_intersections(ox.project_graph(graph), tolerance=max(merge, 0.01) / 2, dead_ends=True)
    graph = ox.project_graph(ox.truncate.largest_component(merged), to_latlong=True)
    world = World(geographic=True, note="Streets © OpenStreetMap contributors, ODbL.")
    at = {node: (round(data["x"], 7), round(data["y"], 7)) for node, data in graph.nodes(data=True)}
    centre = tuple(np.mean(list(at.values()), 0))
    names = {
        node: node_name(i) for i, node in enumerate(sorted(at, key=lambda node: (metres(centre, at[node]), at[node])))
    }
    for node, name in names.items():
        world.graph.add_node(name, x=at[node][0], y=at[node][1])
    for a, b, street in sorted(
        graph.edges(data=True), key=lambda edge: -edge[2].get("length", 0)
    ):  # the shortest stands
        if a != b:
            line = [*street["geometry"].coords] if "geometry" in street else [at[a], at[b]]
            world.join(names[a], names[b], [_leaving(at[a], line), _leaving(at[b], line)])
    return world


def _leaving(here: tuple[float, float], line: list[Any]) -> float:
    """The bearing of a street's first 25 metres, from either end."""
    line = line if metres(here, line[0]) <= metres(here, line[-1]) else line[::-1]
    return bearing(here, next((point for point in line if metres(here, point) > 25), line[-1]), geographic=True)


def world_from_photos(folder: str | Path, index: str | Path | None = None, merge: float = 10) -> World:
    """A node at each photo, joined to its natural neighbours. Of photos within `merge` metres, one is kept."""
    source = Folder(folder, index)
    shots = sorted(source.shots, key=lambda shot: (not shot.photo.panorama, shot.lat, shot.lon))
    lat, lon = np.array([[shot.lat for shot in shots], [shot.lon for shot in shots]])
    points = in_space(lat, lon)
    tree, kept, merged = KDTree(points), [], set[int]()
    for i in range(len(shots)):
        if i not in merged:
            kept.append(i)
            merged.update(tree.query_ball_point(points[i], merge))
    hops = ((kept[a], kept[b]) for a, b in _triangulated(_stereographic(lat[kept], lon[kept])))
    near = nx.Graph((a, b) for a, b in hops if math.dist(points[a], points[b]) <= LONGEST_HOP)
    if not near:
        raise InputError(f"{folder} needs two geotagged photos between {merge:g} and {LONGEST_HOP} metres apart.")
    group = sorted(
        max(nx.connected_components(near), key=lambda part: (len(part), -min(part))), key=lambda i: (shots[i].lat, i)
    )
    notes = [*source.notes, "Streets are straight lines between neighbouring photos."]
    notes += [f"{len(shots) - len(kept)} photos were merged with a neighbour."] * (len(kept) < len(shots))
    notes += [f"{len(kept) - len(group)} photos lie far from the rest, and were left out."] * (len(group) < len(kept))
    world = World(geographic=True, note=" ".join(notes))
    for number, i in enumerate(group):
        world.graph.add_node(node_name(number), x=shots[i].lon, y=shots[i].lat)
        world.photos[node_name(number)] = shots[i].photo
    lat, lon = np.radians([lat, lon])
    flat = np.column_stack([np.unwrap(lon[group]) * math.cos(lat[group[0]]), lat[group]]) * 6_371_000
    for a, b in neighbours(flat - flat.mean(0)):
        world.join(node_name(a), node_name(b))
    return world


def _stereographic(lat: Any, lon: Any) -> Any:
    """A map about the first place, in metres, on which any circle of the Earth stays a circle."""
    lat, east = np.radians(lat), np.radians(lon - lon[0])
    towards = np.cos(lat) * np.cos(east)
    scale = 2 * 6_371_000 / (1 + 1e-9 + np.sin(lat[0]) * np.sin(lat) + np.cos(lat[0]) * towards)
    north = np.cos(lat[0]) * np.sin(lat) - np.sin(lat[0]) * towards
    return np.column_stack([scale * np.cos(lat) * np.sin(east), scale * north])


def _triangulated(points: Any) -> list[tuple[int, int]]:
    """About three pairs a point, among them the shortest way to join any two groups: Delaunay's edges."""
    cells = Delaunay(points, qhull_options="QJ").simplices.tolist() if len(points) > 3 else [range(len(points))]
    return sorted({pair for cell in cells for pair in itertools.combinations(sorted(cell), 2)})


def neighbours(points: Any) -> list[tuple[int, int]]:
    """Pairs with no third point nearer to both: the relative neighbourhood graph, which is connected."""
    tree, pairs = KDTree(points), []
    for a, b in _triangulated(points):
        reach = math.dist(points[a], points[b]) - 1e-6
        if tree.query((points[a] + points[b]) / 2)[0] < reach / 2 - 1e-3:
            continue  # a point between them settles it, however many lie within a long pair's reach
        if not set(tree.query_ball_point(points[a], reach)) & set(tree.query_ball_point(points[b], reach)):
            pairs.append((a, b))
    return pairs
