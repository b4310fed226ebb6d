"""The loop of a walk, for agents and controls alike: weigh the exits, draw one, go there, and look for the target."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from random import Random

from helpers.chance import dice, draw
from helpers.mind import Agent, Group
from helpers.models import Picture, Template
from helpers.settings import at_least, require
from helpers.streets.seeing import Eyes, with_article
from helpers.streets.walks import Option, Step, Walk
from helpers.streets.world import World

NOON = datetime(2023, 11, 2, 12)  # when every walk begins; a step takes a minute
SEEN = 0.5  # the eye's chance from which the target counts as found
SETTING = Template("on an errand", "You are on foot in a city, looking for {target}.")
ARRIVED = Template("memory of a visit", "I came to {place} and saw no {thing}.")
FOUND = Template("memory of the find", "I came to {place} and found {target}.")


@dataclass
class Junction:
    """Where a walk stands: its `node`, its `exits` from direction to next node, and the `pictures` down them."""

    walk: Walk
    node: str
    exits: dict[str, str]
    pictures: dict[str, Picture]  # by direction; an exit to a node with no photo has none
    now: datetime


# Gives the options of each junction, by direction. It gets the junctions of all the walks at once, to batch its calls.
Picker = Callable[[Sequence[Junction], "Errand"], list[dict[str, Option]]]


def visit_tag(node: str) -> str:
    """What a memory of having been at a node is `about`."""
    return f"visit to {node}"


def view_tag(node: str) -> str:
    """What a memory of a look down the street to a node is `about`."""
    return f"view of {node}"


@dataclass
class Errand:
    """A search for `target` in a world, which ends when the eye sees it or after `max_steps`.

    errand = Errand(world, eyes, "restaurant")
    walks = errand.send(study.agents(cast, preset=WALKING), AskTheWalker(), runs=5)
    controls = errand.control("random walk", any_exit, runs=5)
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
        self.goal = SETTING(target=with_article(self.target))

    def send(self, agents: Sequence[Agent], pick: Picker, runs: int = 1) -> list[Walk]:
        """So many walks of each agent. Each is made by a copy, so the agent and its other runs remember none of it."""
        walks = [
            Walk(agent.name, run, self.origin, walker=replace(agent.copy(), setting=self.briefing(agent)))
            for agent in agents
            for run in range(1, runs + 1)
        ]
        return self.walk(walks, pick)

    def briefing(self, agent: Agent) -> str:
        return "\n".join(filter(None, [agent.setting, self.goal]))

    def control(self, name: str, pick: Picker, runs: int = 1) -> list[Walk]:
        """So many walks by a rule, with no agent. They too find the target by eye."""
        return self.walk([Walk(name, run, self.origin) for run in range(1, runs + 1)], pick)

    def walk(self, walks: list[Walk], pick: Picker) -> list[Walk]:
        """Take new walks to their ends, all in step, so that each round of questions is one batch."""
        rngs = [dice(self.seed, "walk", walk.agent, walk.run) for walk in walks]
        in_view = self.sightings([(self.origin, self.first_heading())])[0] >= SEEN
        for walk in walks:
            walk.found = in_view
        self.remember_arrival(walks, NOON)
        for number in range(1, self.max_steps + 1):
            going = [i for i, walk in enumerate(walks) if not walk.found]
            if not going:
                break
            self.step([walks[i] for i in going], [rngs[i] for i in going], pick, number)
        return walks

    def step(self, walks: Sequence[Walk], rngs: Sequence[Random], pick: Picker, number: int) -> None:
        """Phase one chooses an exit. Phase two arrives, and looks left and right for the target."""
        now = NOON + timedelta(minutes=number)
        junctions = [self.junction(walk, now) for walk in walks]
        offers = pick(junctions, self)
        directions = [
            draw({direction: option.probability for direction, option in options.items()}, rng)
            for options, rng in zip(offers, rngs, strict=True)
        ]
        moves = [(at.node, at.exits[direction]) for at, direction in zip(junctions, directions, strict=True)]
        sightings = self.sightings([(there, self.world.arrival(here, there)) for here, there in moves])
        for at, options, direction, sighting in zip(junctions, offers, directions, sightings, strict=True):
            taken = options[direction]
            look = [hit.memory.importance for hit in taken.recalled if hit.memory.about == view_tag(taken.node)]
            at.walk.steps.append(Step(number, at.node, direction, options, look[0] if look else None, sighting))
            at.walk.found = sighting >= SEEN
        self.remember_arrival(walks, now)

    def junction(self, walk: Walk, now: datetime) -> Junction:
        node = walk.steps[-1].taken.node if walk.steps else walk.start
        heading = self.world.arrival(walk.steps[-1].node, node) if walk.steps else self.first_heading()
        exits = self.world.exits(node, heading)
        pictures = {
            direction: self.world.photos[there].view(self.world.arrival(node, there))
            for direction, there in exits.items()
            if there in self.world.photos
        }
        return Junction(walk, node, exits, pictures, now)

    def first_heading(self) -> float:
        """Facing the first street, in the order of the nodes' names."""
        return float(self.world.graph[self.origin][min(self.world.graph[self.origin])]["bearing"])

    def sightings(self, stands: Sequence[tuple[str, float]]) -> list[float]:
        """For each node and heading, the eye's chance that the target is to the left or to the right."""
        photos = self.world.photos
        sides = [photos[node].sides(heading) if node in photos else [] for node, heading in stands]
        chances = iter(self.eyes.spot(self.target, [picture for pair in sides for picture in pair]))
        return [round(max([next(chances) for _ in pair], default=0.0), 4) for pair in sides]

    def remember_arrival(self, walks: Sequence[Walk], now: datetime) -> None:
        """Each walker remembers where it came to, and whether it saw the target there."""
        target = with_article(self.target)

        def words(walk: Walk, place: str) -> str:
            if walk.found:
                return FOUND(place=place, target=target)
            return ARRIVED(place=place, thing=target.split(" ", 1)[-1])

        ours = [walk for walk in walks if walk.walker]
        walkers, places = Group(walk.walker for walk in walks if walk.walker), [walk.path[-1] for walk in ours]
        # A place's name says nothing of how much a visit matters, so it is left out of that question.
        importance = walkers.importance([words(walk, "a street corner") for walk in ours])
        walkers.observe(list(map(words, ours, places)), now, importance, list(map(visit_tag, places)))


def check_target(**targets: object) -> None:
    """Refuse all but a few words: `check_target(target=target)`."""
    for name, target in targets.items():
        require(
            isinstance(target, str) and 0 < len(target.strip()) <= 200,
            f"{name} is {target!r}. Name what to look for in a few words, such as 'restaurant'.",
        )
