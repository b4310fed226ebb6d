"""Paired scenes: the same layouts with and without one thing, to see whether the gaze follows it."""

from pathlib import Path

from pydantic import Field, model_validator

from helpers.files.forms import Form, read_form
from helpers.files.text import shipped_or_own
from helpers.gaze.head import LAST_SECOND
from helpers.gaze.scene import Entity, SceneFile, Stage
from helpers.gaze.sight import MOST_THINGS, in_view

ARMS = ("with", "without")
DRIVERS = ("Interest", "Information Seeking", "Safety", "Social Schema", "Habit")  # the paper's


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
        if self.driver not in DRIVERS:
            raise ValueError(f"the driver {self.driver!r} is not one of {', '.join(DRIVERS)}")
        for (layout, arm), stage in self.stages().items():
            if self.target not in [each.key for each in in_view(stage, 0)]:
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
