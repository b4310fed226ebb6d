"""Where a world's pictures come from. Every source answers one question: the best photo near this point, if any."""

from typing import Protocol

from helpers.errors import InputError
from helpers.streets.imagery.folder import Folder
from helpers.streets.imagery.google import Google
from helpers.streets.imagery.services import Amsterdam, Mapillary, Panoramax
from helpers.streets.photos import Photo
from helpers.streets.world import World


class Imagery(Protocol):
    def nearest(self, lat: float, lon: float, radius: float) -> Photo | None: ...


def add_imagery(world: World, source: Imagery, radius: float = 30) -> list[str]:
    """Give each node that lacks one a photo from within `radius` metres. Returns the nodes that still have none."""
    if not world.geographic or not 0 < radius <= 250:
        raise InputError("Imagery needs a world of real streets, and a radius up to 250 metres.")
    for node in (node for node in world.graph if node not in world.photos):
        if photo := source.nearest(*world.position(node)[::-1], radius):
            world.photos[node] = photo
    return [node for node in world.graph if node not in world.photos]
