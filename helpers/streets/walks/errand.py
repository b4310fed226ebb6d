"""The physics of a walk: which exits a junction has, where one leads, and whether the target is in view there."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from helpers.chance import dice, draw
from helpers.mind import Agent, Decision
from helpers.models import Picture
from helpers.settings import at_least, require
from helpers.streets.seeing import Eyes, View, with_article
from helpers.streets.walks.record import Option, Step, Walk, time_of, view_tag
from helpers.streets.world import World

SEEN = 0.5  # the eye's chance from which the target counts as found


@dataclass
class Junction:
    """Where a search for `target`, such as "a park", stands: its `node`, and its `exits` from direction to next node.

    `pictures` and `views` are by direction too. An exit to a node with no photo has neither.
    """

    walk: Walk
    target: str
    node: str
    exits: dict[str, str]
    pictures: dict[str, Picture]
    views: dict[str, View] = field(default_factory=dict)

    @property
    def walker(self) -> Agent:
        """Who stands here."""
        return self.walk.made_by()

    @property
    def now(self) -> datetime:
        """The time of the step that is to be taken."""
        return time_of(len(self.walk.steps) + 1)


Rule = Callable[[Junction], dict[str, float]]  # gives each direction its chance, with no agent


def any_exit(at: Junction) -> dict[str, float]:
    """The random walk: every exit has the same chance."""
    return dict.fromkeys(at.exits, 1 / len(at.exits))


def least_visited(at: Junction) -> dict[str, float]:
    """The self-avoiding walk: any of the exits that lead where it has been least often."""
    visits = Counter(at.walk.path)
    fewest = min(visits[there] for there in at.exits.values())
    best = [there for there in at.exits.values() if visits[there] == fewest]
    return {direction: (there in best) / len(best) for direction, there in at.exits.items()}


@dataclass
class Errand:
    """A search for `target` in a world, which ends when the eye sees it or after `max_steps`.

    It asks no agent anything. Notebook 02 has the walker's questions, and the loop that calls `begin`, `look`
    and `move`.
    """

    world: World
    eyes: Eyes
    target: str
    max_steps: int = 100
    seed: int = 0
    start: str | None = None

    def __post_init__(self) -> None:
        check_target(target=self.target)
        at_least(1, max_steps=self.max_steps)
        self.origin = self.world.node(self.start)

    def begin(self, name: str, run: int, walker: Agent | None = None) -> Walk:
        """A walk that stands at the start, with dice of its own. It is over at once if the target is in view."""
        in_view = self.sightings([(self.origin, self.first_heading())])[0] >= SEEN
        return Walk(name, run, self.origin, found=in_view, walker=walker, dice=dice(self.seed, "walk", name, run))

    def going(self, walks: Sequence[Walk]) -> list[Walk]:
        """The walks that have neither found the target nor run out of steps."""
        return [walk for walk in walks if not walk.found and len(walk.steps) < self.max_steps]

    def junction(self, walk: Walk) -> Junction:
        """Where a walk stands, with its eyes shut."""
        node = walk.path[-1]
        heading = self.world.arrival(walk.steps[-1].node, node) if walk.steps else self.first_heading()
        exits = self.world.exits(node, heading)
        pictures = {
            direction: self.world.photos[there].view(self.world.arrival(node, there))
            for direction, there in exits.items()
            if there in self.world.photos
        }
        return Junction(walk, with_article(self.target), node, exits, pictures)

    def look(self, walks: Sequence[Walk]) -> list[Junction]:
        """Where each walk stands, with the eye's view down every exit."""
        junctions = [self.junction(walk) for walk in walks]
        views = iter(self.eyes.describe([picture for at in junctions for picture in at.pictures.values()]))
        for at in junctions:
            at.views = {direction: next(views) for direction in at.pictures}
        return junctions

    def move(self, junctions: Sequence[Junction], decisions: Sequence[Decision]) -> None:
        """Each walk takes the exit that was decided on, and the eye looks left and right for the target."""
        for at, decision in zip(junctions, decisions, strict=True):
            require(
                set(decision.drawn_by) == set(at.exits),
                f"At {at.node} the options were {list(decision.drawn_by)}. Offer the directions, {list(at.exits)}.",
            )
        self._arrive(
            junctions, [step_of(at, d.answer, d.drawn_by, d) for at, d in zip(junctions, decisions, strict=True)]
        )

    def control(self, name: str, rule: Rule, runs: int = 1) -> list[Walk]:
        """So many walks by a rule, such as `any_exit`. They too find the target by eye."""
        walks = [self.begin(name, run) for run in range(1, runs + 1)]
        while going := self.going(walks):
            junctions, steps = [self.junction(walk) for walk in going], []
            for at in junctions:
                chances = rule(at)
                steps.append(step_of(at, draw(chances, at.walk.dice), chances))
            self._arrive(junctions, steps)
        return walks

    def _arrive(self, junctions: Sequence[Junction], steps: Sequence[Step]) -> None:
        stands = [(step.taken.node, self.world.arrival(step.node, step.taken.node)) for step in steps]
        for at, step, sighting in zip(junctions, steps, self.sightings(stands), strict=True):
            step.sighting, at.walk.found = sighting, sighting >= SEEN
            at.walk.steps.append(step)

    def first_heading(self) -> float:
        """Facing the first street, in the order of the nodes' names."""
        return float(self.world.graph[self.origin][min(self.world.graph[self.origin])]["bearing"])

    def sightings(self, stands: Sequence[tuple[str, float]]) -> list[float]:
        """For each node and heading, the eye's chance that the target is to the left or to the right."""
        photos = self.world.photos
        sides = [photos[node].sides(heading) if node in photos else [] for node, heading in stands]
        chances = iter(self.eyes.spot(self.target, [picture for pair in sides for picture in pair]))
        return [round(max([next(chances) for _ in pair], default=0.0), 4) for pair in sides]


def step_of(at: Junction, direction: str, chances: Mapping[str, float], decision: Decision | None = None) -> Step:
    options = {
        way: Option(there, chances[way], at.pictures.get(way) if decision else None, at.views.get(way))
        for way, there in at.exits.items()
    }
    looks = at.walker.memory.tagged(view_tag(at.exits[direction])) if decision else []
    importance = looks[-1].importance if looks else None
    return Step(len(at.walk.steps) + 1, at.node, direction, options, decision, importance)


def check_target(**targets: object) -> None:
    """Refuse all but a few words: `check_target(target=target)`."""
    for name, target in targets.items():
        require(
            isinstance(target, str) and 0 < len(target.strip()) <= 200,
            f"{name} is {target!r}. Name what to look for in a few words, such as 'restaurant'.",
        )
