"""What a walker says of its walk afterwards: its reasons, and its route."""

from collections.abc import Sequence
from dataclasses import replace

from helpers.chance import dice
from helpers.mind import Agent, MemoryStream, Words, asking
from helpers.models import Template
from helpers.streets.walks.record import Step, Walk, visit_tag

WHY = Template("why this way", "You {decision} {place} next. Why?")
ROUTE = Template("route from memory", "In which order did you come to these places? List their names, earliest first.")


def reasons(choices: Sequence[tuple[Walk, Step]]) -> list[dict[str, Words]]:
    """For each step, by direction, why the walker took that exit or did not.

    It is told what it did, with the memories that it had then. So this is its account, and not the cause.
    """
    questions = [
        asking.Question(
            walk.made_by(),
            WHY(decision="chose to go to" if direction == step.direction else "chose not to go to", place=option.node),
            recall={"memories": step.decision.asked[direction].recalled if step.decision else ()},
        )
        for walk, step in choices
        for direction, option in step.options.items()
    ]
    said = iter(asking.say(questions, sentences=1, temperature=0))
    return [{direction: next(said) for direction in step.options} for _, step in choices]


def recall_routes(walks: Sequence[Walk]) -> list[Words]:
    """Each walker's account of its route. Its visits come to mind with their times, but jumbled.

    In their true order they would spell the route out, and the answer could be copied. `.prompt` shows them.
    """
    questions = []
    for walk in walks:
        twin = jumbled(walk)
        questions.append(asking.Question(twin, ROUTE(), recall={"memories": list(twin.memory)}))
    return asking.say(questions, sentences=1, temperature=0)


def jumbled(walk: Walk) -> Agent:
    """A twin of the walker that holds only its visits, in a seeded random order."""
    walker, tags = walk.made_by(), set(map(visit_tag, walk.path))
    visits = [memory for memory in walker.memory if memory.about in tags]
    dice(walker.seed, "jumble", walk.agent, walk.run).shuffle(visits)
    stream = MemoryStream(walker.memory.embeddings, walker.memory.preset, walker.memory.model, walker.name)
    for place, memory in enumerate(visits):
        stream.add(replace(memory, id=place))
    return replace(walker, memory=stream, time_format="%H:%M")
