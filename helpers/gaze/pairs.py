"""Paired scenes: the same layouts with and without one thing, to see whether the gaze follows it."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from pydantic import Field, model_validator

from helpers.files.forms import Form, read_form
from helpers.files.text import shipped_or_own
from helpers.gaze.glances import MOTIVES, Glance
from helpers.gaze.scene import Entity, SceneFile, Stage
from helpers.gaze.sight import in_sight
from helpers.gaze.turner import LAST_SECOND, MOST_THINGS, HeadTurner, Outing, plan_all

ARMS = ("with", "without")
COLUMNS = ["pair", "layout", "arm", "chance", "looked", "points", "action", "driver", "reason"]


class Arm(Form):
    """What one side of a layout has of its own."""

    goal: str = ""
    entities: list[Entity] = Field(default=[], max_length=200)


class Layout(Form):
    """`entities` stand in both arms."""

    entities: list[Entity] = Field(default=[], max_length=200)
    with_: Arm = Field(Arm(), alias="with")
    without: Arm = Arm()


class PairFile(Form):
    """Layouts on one `scene`. `with` should draw the gaze to the entity named `target`, and raise the `driver`."""

    format: int = 1
    name: str
    change: str  # in words, for the reader
    target: str
    driver: str
    scene: SceneFile
    layouts: list[Layout] = Field(min_length=1, max_length=200)

    @model_validator(mode="after")
    def _sound(self) -> "PairFile":
        if self.driver not in MOTIVES:
            raise ValueError(f"the driver {self.driver!r} is not one of {', '.join(MOTIVES)}")
        for (layout, arm), stage in self.stages().items():
            if self.target not in in_sight(stage, 0, round(stage.headings[0]))[:MOST_THINGS]:
                raise ValueError(
                    f"in layout {layout}, `{arm}`, {self.target!r} is not among the {MOST_THINGS} largest things in "
                    "view at the start; add it, or move it nearer"
                )
        return self

    def stages(self) -> dict[tuple[int, str], Stage]:
        """Each layout and arm, for one decision. A layout's arms share a name, and so their random draws."""
        first, second = Stage(self.scene).track[:2].tolist()
        track, stages = [first] + [second] * LAST_SECOND, {}
        for number, layout in enumerate(self.layouts, 1):
            for name, arm in zip(ARMS, (layout.with_, layout.without), strict=True):
                entities = self.scene.entities + layout.entities + arm.entities
                if len({entity.name for entity in entities}) < len(entities):
                    raise ValueError(f"in layout {number}, `{name}`, two entities have one name")
                own = {"name": f"{self.name} {number}", "goal": arm.goal or self.scene.goal, "entities": entities}
                stages[number, name] = Stage(self.scene.model_copy(update=own), track=track)
        return stages


def read_pair(name: str | Path) -> PairFile:
    """A pair of ours by its name, or your own YAML or JSON file."""
    return read_form(shipped_or_own(name, "pairs"), PairFile)


def pairs_table(turner: HeadTurner, pairs: Sequence[PairFile]) -> pd.DataFrame:
    """The first glance in each layout and arm: the `chance` of the target, and the `points` of the pair's driver."""
    cases = [(pair, *key, stage) for pair in pairs for key, stage in pair.stages().items()]
    rows = []
    for (pair, layout, arm, _), (glance,) in zip(cases, plan_all([Outing(turner, c[-1]) for c in cases]), strict=True):
        assert isinstance(glance, Glance)
        chance, points = round(glance.chances[pair.target], 4), round(10 * glance.shares.get(pair.driver, 0), 3)
        looked = glance.target == pair.target
        rows.append((pair.name, layout, arm, chance, looked, points, str(glance), glance.driver, glance.reason))
    return pd.DataFrame(rows, columns=COLUMNS)
