"""Worlds of real streets: from OpenStreetMap, or from a folder of geotagged photos."""

import bz2
import gzip
import itertools
import math
import tempfile
import xml.etree.ElementTree as ET
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
from scipy.spatial import Delaunay, KDTree

from helpers import paths
from helpers.errors import InputError, Unavailable
from helpers.files.text import existing
from helpers.streets.directions import bearing, metres
from helpers.streets.imagery import Folder
from helpers.streets.world import MAX_NODES, World, node_name

STREETS = ("primary", "secondary", "tertiary", "residential", "unclassified", "living_street", "pedestrian", "road")
PATHS = ("footway", "path", "cycleway", "steps", "track", "service")
MAX_FILE_BYTES, MAX_OSM_NODES, MAX_SIDE = 500_000_000, 3_000_000, 20_000
LONGEST_HOP = 2000  # metres between two photos that may still be joined


def world_from_osm(
    source: str | Path | Sequence[float], radius: float = 400, merge: float = 15, footpaths: bool = False
) -> World:
    """From an .osm or GraphML file, a place name, a point (lat, lon), or a box (west, south, east, north).

    Junctions within `merge` metres become one decision point. Only the largest connected part is kept.
    """
    import osmnx as ox

    kinds = STREETS + PATHS * footpaths
    if isinstance(source, Path) or (
        isinstance(source, str) and source.lower().endswith((".osm", ".xml", ".bz2", ".gz", ".graphml", ".pbf"))
    ):
        graph = _from_file(existing(source, MAX_FILE_BYTES), kinds)
    else:
        graph = _download(source, radius, kinds)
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


def _download(source: Any, radius: float, kinds: Sequence[str]) -> Any:
    import osmnx as ox

    ox.settings.cache_folder = paths.cache() / "osm"
    options = {"network_type": "walk", "custom_filter": f'["highway"~"^({"|".join(kinds)})(_link)?$"]["area"!~"yes"]'}
    try:
        if isinstance(source, str):
            area = ox.geocode_to_gdf(source).union_all()
            box = area.bounds
        elif len(source) in (2, 4):
            area, box = None, tuple(source) if len(source) == 4 else ox.utils_geo.bbox_from_point(tuple(source), radius)
        else:
            raise InputError(f"{source!r} is neither a point (lat, lon) nor a box (west, south, east, north).")
        if (
            not (-180 <= box[0] < box[2] <= 180 and -90 <= box[1] < box[3] <= 90)
            or metres(box[:2], box[2:]) > MAX_SIDE * 1.42
        ):
            raise InputError(
                f"{source!r} is not an area up to {MAX_SIDE // 1000} km a side. A box is west, south, east, north."
            )
        return ox.graph_from_polygon(area, **options) if area else ox.graph_from_bbox(box, **options)
    except InputError:
        raise
    except (ValueError, TypeError) as error:
        raise InputError(f"OpenStreetMap has no streets for {source!r} ({error}). Try a point and a radius.") from None
    except OSError as error:
        raise Unavailable(
            f"OpenStreetMap cannot be reached ({type(error).__name__}). Connect, or give an .osm file."
        ) from None


def _from_file(path: Path, kinds: Sequence[str]) -> Any:
    import osmnx as ox

    try:
        if path.suffix.lower() == ".graphml":
            return _from_graphml(path)
        with tempfile.TemporaryDirectory() as scratch:
            _streets_only(path, kinds).write(clean := Path(scratch) / "streets.osm", encoding="utf-8")
            return ox.graph_from_xml(clean, bidirectional=True)
    except InputError:
        raise
    except (ET.ParseError, OSError, EOFError, KeyError, ValueError, nx.NetworkXException) as error:
        raise InputError(
            f"{path.name} is not whole OSM XML, or GraphML with x and y ({error!r}). Export it again."
        ) from None


def _from_graphml(path: Path) -> Any:
    import osmnx as ox

    plain = nx.read_graphml(path, force_multigraph=True)
    if "crs" in plain.graph and all(str(node).isdigit() for node in plain):
        return ox.load_graphml(path)
    graph: Any = nx.MultiDiGraph(crs=plain.graph.get("crs", "epsg:4326"))
    numbers = {node: i for i, node in enumerate(plain)}
    for node, data in plain.nodes(data=True):
        graph.add_node(
            numbers[node],
            x=float(data.get("x", data.get("lon", "none"))),
            y=float(data.get("y", data.get("lat", "none"))),
        )
    graph.add_edges_from(
        (numbers[a], numbers[b], {"length": 0.0}) for pair in plain.edges() for a, b in (pair, pair[::-1])
    )
    return graph


def _streets_only(path: Path, kinds: Sequence[str]) -> Any:
    """An export cut at a box has ways that name missing nodes, which OSMnx refuses. Such ways are split at the gaps."""
    opener: Any = {".bz2": bz2.open, ".gz": gzip.open}.get(path.suffix.lower(), open)
    places, ways = {}, []
    with opener(path, "rb") as file:
        for _, element in ET.iterparse(file):
            if element.tag == "node" and "lat" in element.attrib:
                places[element.attrib["id"]] = element.attrib["lat"], element.attrib["lon"]
            elif element.tag == "way":
                tags = {tag.attrib["k"]: tag.attrib["v"] for tag in element.iter("tag")}
                if tags.get("highway", "").removesuffix("_link") in kinds and tags.get("area") != "yes":
                    ways.append([nd.attrib["ref"] for nd in element.iter("nd")])
            if element.tag in ("node", "way", "relation"):
                element.clear()
            if len(places) > MAX_OSM_NODES:
                raise InputError(f"{path.name} has over {MAX_OSM_NODES:,} nodes. Export a smaller area.")
    runs = [
        run
        for way in ways
        for known, part in itertools.groupby(way, places.__contains__)
        if known and len(run := list(part)) > 1
    ]
    if not runs:
        raise InputError(f"{path.name} holds no streets. Export a larger area, or pass footpaths=True.")
    root = ET.Element("osm", version="0.6")
    for node in dict.fromkeys(node for run in runs for node in run):
        ET.SubElement(root, "node", id=node, lat=places[node][0], lon=places[node][1])
    for number, run in enumerate(runs, 1):
        ET.SubElement(root, "way", id=str(number)).extend(ET.Element("nd", ref=node) for node in run)
    return ET.ElementTree(root)


def world_from_photos(folder: str | Path, index: str | Path | None = None, merge: float = 10) -> World:
    """A node at each photo, joined to its natural neighbours. Of photos within `merge` metres, one is kept."""
    source = Folder(folder, index)
    shots = sorted(source.shots, key=lambda shot: (not shot.photo.panorama, shot.lat, shot.lon))
    lat, lon = np.radians([[shot.lat for shot in shots], [shot.lon for shot in shots]])
    points = 6_371_000 * np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    tree, kept = KDTree(points), set[int]()
    for i in range(len(shots)):
        kept |= set() if kept.intersection(tree.query_ball_point(points[i], merge)) else {i}
    near = nx.Graph([pair for pair in tree.query_pairs(LONGEST_HOP) if kept.issuperset(pair)])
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
    flat = np.column_stack([np.unwrap(lon[group]) * math.cos(lat[group[0]]), lat[group]]) * 6_371_000
    for a, b in neighbours(flat - flat.mean(0)):
        world.join(node_name(a), node_name(b))
    return world


def neighbours(points: Any) -> list[tuple[int, int]]:
    """Pairs with no third point nearer to both: the relative neighbourhood graph, which is connected."""
    cells = Delaunay(points, qhull_options="QJ").simplices.tolist() if len(points) > 3 else [range(len(points))]
    tree, pairs = KDTree(points), []
    for a, b in sorted({pair for cell in cells for pair in itertools.combinations(sorted(cell), 2)}):
        reach = math.dist(points[a], points[b]) - 1e-6
        if not set(tree.query_ball_point(points[a], reach)) & set(tree.query_ball_point(points[b], reach)):
            pairs.append((a, b))
    return pairs
