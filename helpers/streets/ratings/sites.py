"""The photos to rate, where each was taken, and the streets to draw under them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from helpers.models import Picture
from helpers.report.display import say
from helpers.settings import require, within
from helpers.streets import building
from helpers.streets.directions import Position, in_metres
from helpers.streets.imagery.folder import place_photos
from helpers.streets.photos import Photo
from helpers.streets.setting import load_photos, load_world
from helpers.streets.world import World

ONLINE = "openstreetmap"  # as a basemap, it downloads the streets around the photos


@dataclass
class Sites:
    """Photos by the name of their scene. `points` gathers those that have a position into the dots of a map."""

    photos: dict[str, Photo]
    points: dict[Position, list[str]] = field(default_factory=dict)
    streets: World = field(default_factory=World)

    @classmethod
    def of(cls, world: World) -> "Sites":
        """The nodes of a world."""
        points: dict[Position, list[str]] = {}
        for node in world.graph:
            points.setdefault(world.position(node), []).append(node)
        return cls(world.photos, points, world)

    def pictures(self) -> dict[str, Picture]:
        """The view of each scene. No pixels are held."""
        return {scene: photo.view() for scene, photo in self.photos.items()}

    def photo_name(self, scene: str) -> str:
        """The name of a scene's file."""
        name = self.photos[scene].name if scene in self.photos else ""
        return scene if scene.endswith(f"/{name}") else name


def load_sites(
    photos: str | Path | None = None, world: Any = None, merge: float = 10, basemap: str | Path | None = None
) -> Sites:
    """A folder of `photos`, placed by their EXIF or an index; or else the nodes of a `world`.

        sites = load_sites("my-photos", merge=5, basemap="streets.osm")

    Photos within `merge` metres share a point. `basemap` is an .osm or GraphML file, or "openstreetmap".
    """
    within(0, merge=merge)
    if photos:
        sites = _folder(photos, merge)
    elif world and not isinstance(world, World) and Path(world).expanduser().is_dir():
        sites = Sites.of(building.world_from_photos(world, merge=merge))
        say(sites.streets.report())
    else:
        sites = Sites.of(load_world(world))
    require(sites.photos, "This world has no photos to rate. Add some with add_imagery, or give `photos`.")
    if basemap:
        require(photos and sites.points, "basemap goes under `photos` with positions. Give those, or leave it out.")
        sites.streets = building.world_from_osm(_box(sites) if basemap == ONLINE else Path(basemap))
    return sites


def _folder(folder: str | Path, merge: float) -> Sites:
    photos = load_photos(folder)
    shots = place_photos(folder, photos)
    if not shots:
        return Sites(photos)
    if lost := [name for name in photos if name not in shots]:
        say(f"{len(lost)} photos have no position, so they are rated but not mapped: {', '.join(lost[:10])}.")
    points = merged({name: (shot.lon, shot.lat) for name, shot in shots.items()}, merge)
    streets = World(geographic=True, note="The streets are drawn as straight lines between neighbouring photos.")
    for number, (lon, lat) in enumerate(points):
        streets.graph.add_node(str(number), x=lon, y=lat)
    flat = in_metres(list(points))
    for a, b in building.neighbours(flat) if len(flat) > 1 else []:
        if np.linalg.norm(flat[a] - flat[b]) <= building.LONGEST_HOP:
            streets.join(str(a), str(b))
    return Sites(photos | {name: shot.photo for name, shot in shots.items()}, points, streets)


def merged(positions: dict[str, Position], merge: float) -> dict[Position, list[str]]:
    """Each photo in turn, with those within `merge` metres of it that are not yet taken."""
    names, flat = list(positions), in_metres(list(positions.values()))
    tree, taken, points = KDTree(flat), set[int](), {}
    for i, name in enumerate(names):
        if i not in taken:
            near = sorted(set(tree.query_ball_point(flat[i], merge)) - taken)
            taken.update(near)
            points[positions[name]] = [names[j] for j in near]
    return points


def _box(sites: Sites, margin: float = 0.002) -> tuple[float, ...]:
    corners = np.array(list(sites.points))
    return tuple(np.concatenate([corners.min(0) - margin, corners.max(0) + margin]).tolist())
