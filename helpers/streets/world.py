"""A street graph with a photo at each decision point, and its file."""

import json
import os
import string
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import networkx as nx

from helpers import paths
from helpers.errors import InputError
from helpers.files.downloads import sources
from helpers.files.forms import Form, read_form
from helpers.files.text import shipped_or_own
from helpers.report.display import card
from helpers.streets.directions import bearing, label_exits
from helpers.streets.photos import Photo, file_photo, listed_photo

FORMAT = 1
MAX_NODES = 200_000


def node_name(i: int) -> str:
    """A to Z, then 1A to 1Z, and so on."""
    return f"{i // 26 or ''}{string.ascii_uppercase[i % 26]}"


@dataclass
class World:
    """Nodes have x and y, which are longitude and latitude if `geographic`. Each way along a street has a bearing."""

    graph: nx.DiGraph = field(default_factory=nx.DiGraph)
    photos: dict[str, Photo] = field(default_factory=dict)
    start: str = "A"
    geographic: bool = False
    note: str = ""

    def position(self, node: str) -> tuple[float, float]:
        return self.graph.nodes[node]["x"], self.graph.nodes[node]["y"]

    def join(self, a: str, b: str, bearings: Sequence[float] | None = None) -> None:
        """Add a street. A curved one gives the bearings on which it leaves `a` and `b`."""
        for i, (here, there) in enumerate([(a, b), (b, a)]):
            straight = bearing(self.position(here), self.position(there), self.geographic)
            self.graph.add_edge(here, there, bearing=bearings[i] if bearings else straight)

    def exits(self, node: str, heading: float) -> dict[str, str]:
        """Direction to next node, for a walker with this heading."""
        return label_exits({there: street["bearing"] for there, street in self.graph[node].items()}, heading)

    def arrival(self, here: str, there: str) -> float:
        """The heading of someone who has just walked from here to there."""
        return float(self.graph[there][here]["bearing"] + 180) % 360

    def node(self, name: str | None) -> str:
        """A user's starting point, checked; the world's own if none is given."""
        node = self.start if name in (None, "") else str(name)
        if node not in self.graph or not self.graph[node]:
            raise InputError(f"No street leaves {node!r}. Start at one of {', '.join(list(self.graph)[:20])}.")
        return node

    def rearranged(self, nodes: Sequence[str], places: Sequence[str]) -> "World":
        """The same streets, with each of `nodes` and its photo standing where one of `places` did, in their order."""
        graph = nx.relabel_nodes(self.graph, dict(zip(places, nodes, strict=True)))
        return replace(self, graph=graph)

    def report(self) -> str:
        blind = [node for node in self.graph if node not in self.photos]
        missing = f" {len(blind)} have no picture: {', '.join(blind[:12])}{' …' * (len(blind) > 12)}." if blind else ""
        return f"{len(self.graph)} decision points and {self.graph.size() // 2} streets.{missing} {self.note}".strip()

    def save(self, path: str | Path) -> None:
        """Write the file that a notebook takes as `world`. Photos stay where they are, and are named relative to it."""
        path, nodes = Path(path).expanduser(), {}
        for node in self.graph:
            nodes[node] = dict(zip("xy", self.position(node), strict=True))
            if photo := self.photos.get(node):
                own = Path(photo.source).is_absolute()
                source = Path(os.path.relpath(photo.source, path.resolve().parent)).as_posix() if own else photo.source
                extra = {"photo": source, "facing": photo.facing, "heading": photo.heading, "credit": photo.credit}
                nodes[node] |= {k: v for k, v in extra.items() if v not in (None, "")}  # type: ignore[misc]
        streets = [
            [a, b, way["bearing"], self.graph[b][a]["bearing"]] for a, b, way in self.graph.edges(data=True) if a < b
        ]
        about = {"format": FORMAT, "note": self.note, "start": self.start, "geographic": self.geographic}
        paths.write_whole(path, json.dumps(about | {"nodes": nodes, "streets": streets}, indent=1, ensure_ascii=False))

    def _repr_html_(self) -> str:
        return card("World", self.report())


class NodeForm(Form):
    x: float
    y: float
    photo: str = ""
    facing: float = 0.0
    heading: float | None = None
    credit: str = ""


class WorldForm(Form):
    format: int = FORMAT
    note: str = ""
    start: str = ""
    geographic: bool = False
    nodes: dict[str, NodeForm]
    streets: list[tuple[str, str] | tuple[str, str, float, float]]


def read_world(name: str | Path) -> World:
    path = shipped_or_own(name, "worlds")
    form = read_form(path, WorldForm)
    if not 0 < len(form.nodes) <= MAX_NODES:
        raise InputError(f"{path.name} has {len(form.nodes)} nodes. A world takes 1 to {MAX_NODES:,}.")
    world = World(start=form.start or next(iter(form.nodes)), geographic=form.geographic, note=form.note)
    for node, about in form.nodes.items():
        if form.geographic and not (abs(about.x) <= 180 and abs(about.y) <= 90):
            raise InputError(f"{path.name}, node {node}: x must be a longitude and y a latitude in a geographic world.")
        world.graph.add_node(node, x=about.x, y=about.y)
        if about.photo in sources():
            world.photos[node] = listed_photo(about.photo, about.facing)
        elif about.photo.startswith("google:"):
            from helpers.streets.imagery.google import google_photo

            world.photos[node] = google_photo(about.photo.removeprefix("google:"), about.credit)
        elif about.photo:
            file = path.parent / Path(about.photo.replace("\\", "/")).expanduser()  # it may be written on Windows
            world.photos[node] = file_photo(file, about.credit, about.heading, about.facing)
    for i, (a, b, *bearings) in enumerate(form.streets, 1):
        if a == b or a not in form.nodes or b not in form.nodes:
            raise InputError(f"{path.name}, street {i}: {a} to {b} must join two different nodes of the file.")
        world.join(a, b, bearings)
    return world


def grid_world(size: int, photos: Sequence[Photo]) -> World:
    """A square grid, lettered row by row from the north-west. Its last node gets the last photo, and no other does."""
    if not 2 <= size <= 100 or len(photos) < 2:
        raise InputError(f"A grid needs a size from 2 to 100 and two photos or more; got {size} and {len(photos)}.")
    world = World(note="The grid is drawn: the photos are real, but were not taken at its nodes.")
    for i in range(size * size):
        world.graph.add_node(node_name(i), x=i % size, y=-(i // size))
        world.photos[node_name(i)] = photos[-1] if i == size * size - 1 else photos[i % (len(photos) - 1)]
        for other in [i - 1] * bool(i % size) + [i - size] * (i >= size):
            world.join(node_name(other), node_name(i))
    return world
