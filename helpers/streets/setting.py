"""From a notebook's parameters to a world and senses, and a scene shown with its photo where that can be had."""

from pathlib import Path
from typing import Any

from IPython.display import HTML

from helpers import paths
from helpers.errors import Unavailable
from helpers.report.display import say
from helpers.streets.photos import Photo, folder_photos
from helpers.streets.seeing import Eyes
from helpers.streets.world import World, grid_world, read_world
from helpers.study import Study

_told: set[str] = set()


def load_photos(folder: str | Path) -> dict[str, Photo]:
    photos, broken = folder_photos(folder)
    if broken:
        say(f"Skipped {len(broken)} of {len(broken) + len(photos)} photos. {' '.join(broken)}")
    return photos


def load_world(world: str | Path | World | None, size: int = 4, scenes: str = "grid") -> World:
    """A world file, or a folder of geotagged photos.

    With none, a grid of the photos of `scenes`: a folder or a world.
    """
    if isinstance(world, World):
        return world
    if not world:
        photos = load_photos(scenes) if Path(scenes).expanduser().is_dir() else read_world(scenes).photos
        return grid_world(size, list(photos.values()))
    if Path(world).expanduser().is_dir():
        from helpers.streets.building import world_from_photos

        return world_from_photos(world)
    return read_world(world)


def load_eyes(
    study: Study,
    eye: Any,
    detector: str | None = None,
    segmenter: str | None = None,
    classifier: str | None = None,
    encoder: str | None = None,
    sentences: int = 1,
) -> Eyes:
    """A vision model that describes a view in so many `sentences`, and the sensors that are named."""
    names = {"detect": detector, "segment": segmenter, "classify": classifier}
    sensors = {task: study.sensor(name, task) for task, name in names.items() if name}
    eyes = Eyes(study.load(eye), sensors.get("detect"), sensors.get("segment"), sensors.get("classify"), sentences)
    if encoder:
        eyes.encoder = study.sensor(encoder, "encode")
        eyes.usual = [photo.view() for photo in read_world(paths.DATA / "worlds" / "grid.json").photos.values()]
    return eyes


def scene_card(world: World, senses: Eyes, node: str, heading: float | None = None, title: str = "") -> HTML:
    """What the eye makes of a node's photo, shown with the photo where that can be had."""
    photo = world.photos.get(node)
    if not photo:
        return HTML("<p>This node has no picture.</p>")
    scene = senses.describe([photo.view(heading)])[0]
    if not photo.source.startswith("google:"):  # a saved notebook would store the pixels, which Google forbids
        try:
            return HTML(scene.html(title or node, photo.view(heading), photo.credit))
        except Unavailable:
            if "photos" not in _told:
                _told.add("photos")
                say("The photos cannot be had here, so each card shows only what was perceived.")
    return HTML(scene.html(title or node))
