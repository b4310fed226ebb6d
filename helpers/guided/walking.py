"""The two-phase step: look down each exit and choose; then, on arrival, look left and right for the target."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from langchain_core.embeddings import Embeddings

from helpers.chance import dice, draw, sharpen
from helpers.errors import InputError
from helpers.guided.perception import Scene, Senses
from helpers.mind import NOBODY, Agent, MemoryStream, Persona
from helpers.mind.memory import listed
from helpers.models import Model, Prompt, Template
from helpers.streets.seeing import with_article
from helpers.streets.walks import Option, Step, Walk
from helpers.streets.walks import steps_table as steps_table
from helpers.streets.walks import walks_table as walks_table
from helpers.streets.world import World

NO_PICTURE = "There is no picture of it."
MEMORY_BUDGET = 250  # tokens of memories in a choice, however long the walk
DAWN = datetime(2023, 11, 2, 12)
SITUATION = Template(
    "street ahead", "You are looking for {target}. One street ahead: {scene}\nYou remember: {memories}"
)
CHOICE = Template("take this street", "{situation}\nDo you explore it or skip it?")
REASON = Template("reason for a way", "{situation}\nYou {decision} this street. Say why in one sentence.")
MEMORABLE = Template("memorable step", "On a city walk you pass this: {scene}\nIs it a memorable sight?")
WAYS = ("explore it", "skip it")
UNSEEN = "I have not been down this street yet."
SEARCHED = (
    "I have already searched this street, and it has no {thing}.",
    "I went back to it and wasted my time.",
)


def role(persona: Persona) -> str:
    return "You are a pedestrian in a city." if persona == NOBODY else persona.role()


@dataclass
class Search:
    """A search for `target` in a world.

    Each exit is put to the model alone, since a small model takes whichever option comes first. The draw is
    in proportion to the odds of exploring it, raised to `sharpness`. The memories in the question are those about
    that exit, and `recall` more of the most important. `novel_only` stores only what is new in a scene.
    """

    world: World
    senses: Senses
    model: Model
    target: str
    max_steps: int = 100
    seed: int = 0
    start: str | None = None
    sharpness: float = 2.0
    recall: int = 0
    novel_only: bool = False
    embeddings: Embeddings | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.target, str) or not 0 < len(self.target.strip()) <= 200:
            raise InputError(f"target is {self.target!r}. Name what to look for in a few words, such as 'restaurant'.")
        self.origin = self.world.node(self.start)

    def ahead(self, here: str, there: Sequence[str]) -> list[Scene | None]:
        """What the street to each next node looks like. A node with no picture is never described."""
        views = {n: self.world.photos[n].view(self.world.arrival(here, n)) for n in there if n in self.world.photos}
        scenes = dict(zip(views, self.senses.describe(list(views.values())), strict=True))
        return [scenes.get(node) for node in there]

    def sighting(self, node: str, heading: float) -> float:
        photo = self.world.photos.get(node)
        return round(max(self.senses.spot(self.target, photo.sides(heading))), 4) if photo else 0.0

    def weigh(
        self, persona: Persona, memory: MemoryStream, node: str, heading: float, now: datetime
    ) -> dict[str, Option]:
        """Phase one: each exit's probability."""
        exits, situations = self.world.exits(node, heading), {}
        general = memory.retrieve("", now, self.recall, about="route") if self.recall else []
        for (direction, there), scene in zip(exits.items(), self.ahead(node, list(exits.values())), strict=True):
            own = memory.retrieve("", now, len(SEARCHED), about=there)
            notes = listed([hit.memory for hit in own + general], MEMORY_BUDGET)[1]
            situations[direction] = SITUATION(
                target=with_article(self.target),
                scene=scene.summary() if scene else NO_PICTURE,
                memories=" ".join([UNSEEN] * (not own) + [note.text for note in notes]),
            )
        chances = self.model.would([Prompt(CHOICE(situation=s), role(persona)) for s in situations.values()], *WAYS)
        shares = sharpen(dict(zip(exits, chances, strict=True)), self.sharpness)
        return {d: Option(exits[d], round(shares[d], 6), situations[d]) for d in exits}

    def walk(self, persona: Persona = NOBODY, run: int = 1, remember: bool = True) -> Walk:
        """One run from an empty memory, until the target is seen or the steps run out."""
        memory = MemoryStream(self.embeddings, "streets", self.model, persona.name)
        setting = "" if persona.role() else f"You are {persona.name}."  # as the recorded interviews have it
        walk = Walk(persona.name, run, self.origin, walker=Agent(persona, memory, self.model, setting=setting))
        rng, node, heading = dice(self.seed, "walk", persona.name, run), self.origin, self.first_heading()
        known: list[str] = []
        walk.found = self.sighting(node, heading) >= 0.5
        if remember and not walk.found:
            self.note_search(memory, node, DAWN, 5.0)
        while not walk.found and len(walk.steps) < self.max_steps:
            number = len(walk.steps) + 1
            now = DAWN + timedelta(minutes=number)
            options = self.weigh(persona, memory, node, heading, now)
            direction = draw({d: option.probability for d, option in options.items()}, rng)
            there = options[direction].node
            scene, heading = self.ahead(node, [there])[0], self.world.arrival(node, there)
            sighting = self.sighting(there, heading)  # phase two
            walk.found, importance = sighting >= 0.5, None
            if remember:
                seen = scene.summary(known if self.novel_only else ()) if scene else NO_PICTURE
                importance = round(1 + 9 * self.model.chances([MEMORABLE(scene=seen)])[0], 2) if scene else 1.0
                end = f" I found {with_article(self.target)} there." * walk.found
                memory.remember(
                    f"Step {number}: I went {direction} from {node} to {there}. {seen}{end}",
                    now,
                    importance,
                    about="route",
                )
                if not walk.found:
                    self.note_search(memory, there, now, importance)
                known = scene.facts() if scene else []
            walk.steps.append(Step(number, node, direction, options, importance, sighting))
            node = there
        return walk

    def note_search(self, memory: MemoryStream, node: str, now: datetime, importance: float) -> None:
        before = len(memory.retrieve("", now, len(SEARCHED), touch=False, about=node))
        if before < len(SEARCHED):
            thing = with_article(self.target).split(" ", 1)[-1]
            memory.remember(SEARCHED[before].format(thing=thing), now, importance, about=node)

    def first_heading(self) -> float:
        """Facing the first street, in the order of the nodes' names."""
        return float(self.world.graph[self.origin][min(self.world.graph[self.origin])]["bearing"])

    def control(self, name: str, run: int = 1) -> Walk:
        """A `random walk`, or a `self-avoiding walk`, which draws among the least visited neighbours.

        Both use the eye.
        """
        walk, rng = Walk(name, run, self.origin), dice(self.seed, name, run)
        node, heading = self.origin, self.first_heading()
        walk.found = self.sighting(node, heading) >= 0.5
        while not walk.found and len(walk.steps) < self.max_steps:
            exits, path = self.world.exits(node, heading), walk.path
            visits = {d: path.count(there) * (name == "self-avoiding walk") for d, there in exits.items()}
            fewest = [d for d in exits if visits[d] == min(visits.values())]
            options = {d: Option(exits[d], (d in fewest) / len(fewest)) for d in exits}
            direction = rng.choice(fewest)
            heading = self.world.arrival(node, exits[direction])
            sighting = self.sighting(exits[direction], heading)
            walk.steps.append(Step(len(path), node, direction, options, sighting=sighting))
            node, walk.found = exits[direction], sighting >= 0.5
        return walk

    def reasons(self, choices: Sequence[tuple[Persona, Step]]) -> list[dict[str, str]]:
        """For each step, why its way was taken and each other refused: the model's account afterwards, not the
        cause.
        """
        prompts = [
            Prompt(
                REASON(situation=option.situation, decision="took" if d == step.direction else "decided against"),
                role(persona),
                start="I took it because" if d == step.direction else "I did not take it because",
            )
            for persona, step in choices
            for d, option in step.options.items()
        ]
        texts = iter(self.model.write(prompts, sentences=1, max_tokens=70))
        return [{direction: next(texts) for direction in step.options} for _, step in choices]
