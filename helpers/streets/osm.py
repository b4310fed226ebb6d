"""Street graphs in OSMnx's form: downloaded from OpenStreetMap, or read from OSM XML or GraphML."""

import bz2
import gzip
import itertools
import math
import re
import tempfile
import time
import xml.etree.ElementTree as ET
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import networkx as nx

from helpers import paths
from helpers.errors import InputError, Unavailable
from helpers.files.text import existing
from helpers.models.hosted.failures import Passing
from helpers.models.hosted.traffic import patiently
from helpers.streets.directions import metres

UNREAD = (".pbf", ".json", ".geojson", ".shp", ".gpkg", ".zip")
ENDINGS = (".osm", ".xml", ".bz2", ".gz", ".graphml", *UNREAD)  # a text that ends otherwise is a place's name
MAX_FILE_BYTES, MAX_UNPACKED, MAX_OSM_NODES, MAX_SIDE = 500_000_000, 10**9, 3_000_000, 20_000
TRIES, SLOWER = 3, 32  # Overpass is slower to free a slot than a model's server is


def download(source: Any, radius: float, kinds: Sequence[str]) -> Any:
    """The streets of these kinds in a named place, round a point (lat, lon), or in a box."""
    import osmnx as ox

    ox.settings.cache_folder = paths.cache() / "osm"
    before = ox.settings.requests_kwargs
    ox.settings.requests_kwargs = before | {"hooks": {"response": _check_reply}}
    try:
        return patiently(lambda: _download(source, radius, kinds), lambda pause: time.sleep(SLOWER * pause))
    except Passing as error:
        raise Unavailable(str(error)) from None
    finally:
        ox.settings.requests_kwargs = before


def _check_reply(reply: Any, **_: Any) -> None:
    """Sees each reply before OSMnx, which retries some failures without end and takes others for an empty area."""
    host = urlsplit(reply.url).hostname
    if reply.is_redirect or (urlsplit(reply.url).path.endswith("/status") and reply.status_code in (200, 404)):
        return
    if reply.status_code == 429 or reply.status_code >= 500:
        raise Passing(
            f"{host} is busy or down (status {reply.status_code}). Try later, or give an .osm file.", tries=TRIES
        )
    if not reply.ok or reply.content.lstrip()[:1] not in (b"{", b"["):
        raise Unavailable(f"{host} sent no map data (status {reply.status_code}). Try later, or give an .osm file.")
    if cut := re.search(rb'"remark":\s*"(runtime error[^"]*)', reply.content[-2000:]):
        raise Passing(
            f"{host} broke off ({cut[1].decode(errors='ignore')}). Try later, or choose a smaller area.", tries=TRIES
        )


def _download(source: Any, radius: float, kinds: Sequence[str]) -> Any:
    import osmnx as ox

    options = {"network_type": "walk", "custom_filter": f'["highway"~"^({"|".join(kinds)})(_link)?$"]["area"!~"yes"]'}
    try:
        if isinstance(source, str):
            area = ox.geocode_to_gdf(source).union_all()
            _check_box(source, *area.bounds)
            return ox.graph_from_polygon(area, **options)
        if len(source) not in (2, 4):
            raise InputError(f"{source!r} is neither a point (lat, lon) nor a box (west, south, east, north).")
        box = tuple(source) if len(source) == 4 else ox.utils_geo.bbox_from_point(tuple(source), radius)
        _check_box(source, *box)
        return ox.graph_from_bbox(box, **options)
    except InputError:
        raise
    except (ValueError, TypeError) as error:
        raise InputError(f"OpenStreetMap has no streets for {source!r} ({error}). Try a point and a radius.") from None
    except OSError as error:
        cause = type(error).__name__
        raise Unavailable(f"OpenStreetMap cannot be reached ({cause}). Connect, or give an .osm file.") from None


def _check_box(source: Any, west: float, south: float, east: float, north: float) -> None:
    sides = 111_195 * (east - west) * math.cos(math.radians((south + north) / 2)), 111_195 * (north - south)
    if not (-180 <= west < east <= 180 and -90 <= south < north <= 90) or max(sides) > MAX_SIDE * 1.001:
        raise InputError(
            f"{source!r} is not an area up to {MAX_SIDE // 1000} km a side. A box is west, south, east, north."
        )


def from_file(path: str | Path, kinds: Sequence[str]) -> Any:
    """The streets of these kinds in an OSM XML file, or every edge of a GraphML file."""
    path = existing(path, MAX_FILE_BYTES, "design")
    if path.suffix.lower() in UNREAD:
        raise InputError(f"{path.name} is not OSM XML or GraphML. Export or convert it to .osm, as with `osmium cat`.")
    try:
        _check_size(path)
        if ".graphml" in path.name.lower():
            return _from_graphml(path)
        import osmnx as ox

        with tempfile.TemporaryDirectory() as scratch:
            _streets_only(path, kinds).write(clean := Path(scratch) / "streets.osm", encoding="utf-8")
            return ox.graph_from_xml(clean, bidirectional=True)
    except InputError:
        raise
    except (ET.ParseError, OSError, EOFError, LookupError, ValueError, nx.NetworkXException) as error:
        raise InputError(f"{path.name} is not whole OSM XML or GraphML ({error!r}). Export it again.") from None


def _opened(path: Path) -> Any:
    opener: Any = {".bz2": bz2.open, ".gz": gzip.open}.get(path.suffix.lower(), open)
    return opener(path, "rb")


def _check_size(path: Path) -> None:
    """Counting the nodes' tags takes a fiftieth of the time that parsing them does."""
    nodes, size, end = 0, 0, b""
    with _opened(path) as file:
        while chunk := file.read(2**22):
            nodes, size, end = nodes + (end + chunk).count(b"<node"), size + len(chunk), chunk[-4:]
            if nodes > MAX_OSM_NODES:
                raise InputError(f"{path.name} has over {MAX_OSM_NODES:,} nodes. Export a smaller area.")
            if size > MAX_UNPACKED:
                raise InputError(f"{path.name} unpacks to over {MAX_UNPACKED // 10**9} GB. Export a smaller area.")


def _from_graphml(path: Path) -> Any:
    """Whoever wrote the file, only its places, its streets and their shapes are taken."""
    import pyproj
    import shapely

    plain = nx.read_graphml(path, force_multigraph=True)
    try:
        crs = pyproj.CRS(plain.graph.get("crs", "epsg:4326"))
    except pyproj.exceptions.CRSError:
        raise InputError(f"{path.name} has an unknown crs, {plain.graph['crs']!r}. Give its EPSG code.") from None
    at = {node: _place(path, node, data, crs.is_geographic) for node, data in plain.nodes(data=True)}
    if not plain.size():
        raise InputError(f"{path.name} holds no streets. Export its edges too.")
    if crs.is_geographic and (
        any(not (abs(x) <= 180 and abs(y) <= 90) for x, y in at.values())
        or min(metres(at[a], at[b]) or math.inf for a, b in plain.edges()) > MAX_SIDE
    ):
        raise InputError(
            f"{path.name}: its x and y are not longitudes and latitudes; they may be metres. "
            "Give the graph a `crs`, such as EPSG:28992, or convert them to degrees."
        )
    graph: Any = nx.MultiDiGraph(crs=crs.to_string())
    numbers = {node: i for i, node in enumerate(plain)}
    graph.add_nodes_from((numbers[node], {"x": x, "y": y}) for node, (x, y) in at.items())
    for a, b, data in plain.edges(data=True):
        street: dict[str, Any] = {"length": float(data.get("length", 0))}
        line = shapely.from_wkt(str(data.get("geometry")), on_invalid="ignore")
        if isinstance(line, shapely.LineString) and not line.is_empty:
            backwards = math.dist(line.coords[0][:2], at[a]) > math.dist(line.coords[0][:2], at[b])
            street["geometry"] = line.reverse() if backwards else line
        graph.add_edge(numbers[a], numbers[b], **street)
    return graph


def _place(path: Path, node: str, data: dict[str, Any], in_degrees: bool) -> tuple[float, float]:
    """A node's x and y: in fields of its own, or in the address of its Street View picture."""
    data = {name.lower(): value for name, value in data.items()}
    pairs = [("lon", "lat"), ("lng", "lat"), ("longitude", "latitude")] if in_degrees else []
    for x, y in [*pairs, ("x", "y")]:
        if x in data and y in data:
            return float(data[x]), float(data[y])
    if found := re.search(r"location=(-?[\d.]+),[ +]?(-?[\d.]+)", unquote(" ".join(map(str, data.values())))):
        return float(found[2]), float(found[1])
    raise InputError(f"{path.name}: the node {node!r} has no position. Give it x and y, or lon and lat.")


def _read_xml(path: Path, kinds: Sequence[str]) -> tuple[dict[str, tuple[str, str]], list[list[str]]]:
    """Each node's latitude and longitude, and each street's nodes, as an editor shows them: less what was deleted."""
    places: dict[str, tuple[str, str]] = {}
    ways: dict[object, list[str]] = {}
    with _opened(path) as file:
        for number, (_, element) in enumerate(ET.iterparse(file)):
            gone = element.get("action") == "delete" or element.get("visible") == "false"
            if element.tag == "node":
                if gone:
                    places.pop(element.attrib["id"], None)
                elif "lat" in element.attrib:
                    places[element.attrib["id"]] = element.attrib["lat"], element.attrib["lon"]
            elif element.tag == "way":
                ways.pop(name := element.get("id", number), None)  # a history holds each version, oldest first
                tags = {tag.attrib["k"]: tag.attrib["v"] for tag in element.iter("tag")}
                if not gone and tags.get("highway", "").removesuffix("_link") in kinds and tags.get("area") != "yes":
                    ways[name] = [_way_node(nd, places) for nd in element.iter("nd")]
            elif element.tag == "remark" and "error" in (remark := (element.text or "").strip()):
                raise InputError(f"{path.name} was cut short ({remark}). Export a smaller area.")
            if element.tag in ("node", "way", "relation"):
                element.clear()
    return places, list(ways.values())


def _way_node(nd: Any, places: dict[str, tuple[str, str]]) -> str:
    """Overpass's `out geom` puts a node's place in the way, and may leave out its number."""
    name = nd.get("ref") or f"{nd.get('lat')} {nd.get('lon')}"
    if "lat" in nd.attrib:
        places[name] = nd.attrib["lat"], nd.attrib["lon"]
    return name


def _streets_only(path: Path, kinds: Sequence[str]) -> Any:
    """An export cut at a box has ways that name missing nodes, which OSMnx refuses. Such ways are split at the gaps."""
    places, ways = _read_xml(path, kinds)
    parts = (list(part) for way in ways for known, part in itertools.groupby(way, places.__contains__) if known)
    runs = [part for part in parts if len(part) > 1]
    if ways and not runs:
        raise InputError(f"{path.name} has streets, but not their nodes. Export those too, as `out geom` does.")
    if not runs:
        raise InputError(f"{path.name} holds no streets. Export a larger area, or pass footpaths=True.")
    root = ET.Element("osm", version="0.6")
    nodes = dict.fromkeys(node for run in runs for node in run)
    ids = {node: node if " " not in node else str(-(10**15) - i) for i, node in enumerate(nodes)}
    for node in nodes:
        ET.SubElement(root, "node", id=ids[node], lat=places[node][0], lon=places[node][1])
    for number, run in enumerate(runs, 1):
        ET.SubElement(root, "way", id=str(number)).extend(ET.Element("nd", ref=ids[node]) for node in run)
    return ET.ElementTree(root)
