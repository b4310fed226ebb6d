"""A scene's file, and the scene at a moment: where the walker and every entity are. x is east, y north and z up."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from PIL import ImageColor
from pydantic import AfterValidator, Field, model_validator

from helpers.errors import InputError
from helpers.files.forms import Form, read_form
from helpers.files.text import shipped_or_own
from helpers.gaze.render import DT, EYE_HEIGHT, render
from helpers.gaze.shapes import SHAPES
from helpers.settings import within

SPEED = 1.3
BODY_TURN = 30.0  # degrees a second: slower than the head, which can therefore keep up
MAX_SECONDS = 600
CONDITIONS = ("minimal", "distractors")


def _colour(text: str) -> str:
    ImageColor.getrgb(text)
    return text


Colour = Annotated[str, AfterValidator(_colour)]


def signed(angle: float) -> float:
    return (angle + 180) % 360 - 180


class Block(Form):
    """Scenery: it hides things, and is never named."""

    x: tuple[float, float]
    y: tuple[float, float]
    z: tuple[float, float]
    colour: Colour = "#bbbbbb"
    skin: Literal["", "windows", "stripes"] = ""


class Entity(Form):
    name: str = Field(min_length=1)
    kind: Annotated[str, AfterValidator(str.lower)]
    at: tuple[float, float] = (0, 0)
    height: float = 0
    facing: float = 180
    colour: Colour = "#3a6ea5"
    text: str = ""
    moves: list[tuple[float, float, float]] = Field(default=[])  # time, x, y
    transient: bool = False  # there only between its first and last move
    appears: float = 0  # there only from this second on
    hazard: bool = False  # for measuring; no model is told

    @model_validator(mode="after")
    def _known(self) -> "Entity":
        if self.kind not in SHAPES:
            raise ValueError(f"the kind {self.kind!r} is not one of {', '.join(SHAPES)}")
        if "at" not in self.model_fields_set and not self.moves:
            raise ValueError(f"{self.name!r} has no place; give it `at` or `moves`")
        if [move[0] for move in self.moves] != sorted({move[0] for move in self.moves}):
            raise ValueError("the times of its moves must rise")
        return self

    def pose(self, t: float) -> tuple[float, float, float] | None:
        """x, y and facing."""
        if t < self.appears:
            return None
        if len(self.moves) < 2:
            return (*(self.moves[0][1:] if self.moves else self.at), self.facing)
        if self.transient and not self.moves[0][0] <= t <= self.moves[-1][0]:
            return None
        leg = min(max(1, sum(move[0] <= t for move in self.moves)), len(self.moves) - 1)
        (t0, x0, y0), (t1, x1, y1) = self.moves[leg - 1 : leg + 1]
        share = min(max((t - t0) / (t1 - t0), 0), 1)
        facing = math.degrees(math.atan2(x1 - x0, y1 - y0)) if (x0, y0) != (x1, y1) else self.facing
        return x0 + share * (x1 - x0), y0 + share * (y1 - y0), facing


class SceneFile(Form):
    format: int = 1
    name: str
    goal: str
    path: list[tuple[float, float]] = Field(min_length=2)
    speed: float = Field(default=SPEED, ge=0.1, le=3)  # metres a second
    sky: Colour = "#bfe0f5"
    ground: Colour = "#b9b4aa"
    scenery: list[Block] = Field(default=[], max_length=2000)
    entities: list[Entity] = Field(default=[], max_length=2000)
    distractors: list[Entity] = Field(default=[], max_length=200)
    newcomers: list[Entity] = Field(default=[], max_length=200)  # ordinary things that come with the distractors

    @model_validator(mode="after")
    def _sound(self) -> "SceneFile":
        names = [entity.name for entity in self.entities + self.distractors + self.newcomers]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two entities are called {twice[0]!r}")
        if not 1 <= sum(map(math.dist, self.path, self.path[1:])) <= self.speed * MAX_SECONDS:
            raise ValueError(f"the path must be 1 to {self.speed * MAX_SECONDS:.0f} metres long")
        return self


def read_scene(name: str | Path) -> SceneFile:
    return read_form(shipped_or_own(name, "scenes"), SceneFile)


class Stage:
    """A scene in one condition. Time is counted in ticks of 0.2 s.

    The path is walked once, or for so many `seconds`, there and back. `track` replaces it with a position a tick.
    """

    def __init__(
        self,
        scene: SceneFile,
        condition: str = "minimal",
        seconds: float | None = None,
        track: Sequence[Sequence[float]] | None = None,
    ) -> None:
        if condition not in CONDITIONS:
            raise InputError(f"condition is {condition!r}. Use {' or '.join(CONDITIONS)}.")
        self.scene, self.condition = scene, condition
        added = scene.distractors + scene.newcomers if condition == "distractors" else []
        self.entities = {entity.name: entity for entity in scene.entities + added}
        if track is None:
            path = np.array(scene.path, float)
            along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))])
            seconds = along[-1] / scene.speed if seconds is None else seconds
            within(0.1, MAX_SECONDS, seconds=seconds)
            walked = np.arange(int(seconds / DT + 1e-9) + 1) * scene.speed * DT
            walked = along[-1] - np.abs(along[-1] - walked % (2 * along[-1]))
            track = np.column_stack([np.interp(walked, along, path[:, i]) for i in (0, 1)]).tolist()
        self.track: Any = np.round(track, 4)
        self.ticks = len(self.track)
        self.view = lru_cache(4096)(lambda tick, yaw, pitch: render(self, tick, yaw, pitch))

    @cached_property
    def headings(self) -> list[float]:
        """The walking direction at each tick, with corners rounded."""
        moves = [(dx, dy) for dx, dy in np.diff(self.track, axis=0)]
        wanted = [math.degrees(math.atan2(*move)) if math.hypot(*move) > 0.02 else None for move in moves]
        headings = [round(next((angle for angle in wanted if angle is not None), 0.0), 3)]
        for angle in wanted:
            turn = 0 if angle is None else signed(angle - headings[-1])
            headings.append(round(headings[-1] + min(max(turn, -BODY_TURN * DT), BODY_TURN * DT), 3))
        return headings

    def towards(self, name: str, tick: int) -> tuple[float, float, float] | None:
        """Yaw, pitch and distance from the eye to an entity's middle, or to a person's chest."""
        entity = self.entities.get(name)
        if not entity or not (pose := entity.pose(tick * DT)):
            return None
        heights = [part.centre[2] for part in SHAPES[entity.kind]]
        east, north = pose[0] - self.track[tick][0], pose[1] - self.track[tick][1]
        up, level = entity.height + math.fsum(heights) / len(heights) - EYE_HEIGHT, math.hypot(east, north)
        return math.degrees(math.atan2(east, north)), math.degrees(math.atan2(up, level)), level
