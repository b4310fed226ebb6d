"""A town peopled from a cast."""

from collections.abc import Sequence
from itertools import cycle

from helpers.mind import Persona
from helpers.town.layout import Layout, Person


def people_with(layout: Layout, cast: Sequence[Persona]) -> Layout:
    """The same town with a cast in place of its people: `people_with(read_town("fernhill"), read_cast("cast.csv"))`.

    In order, each takes the home of one of its people, and any traced fact that was theirs. A backstory becomes the
    first memories. A fact whose source nobody replaces is left out.
    """
    people, facts, rumours = [], [fact for fact in layout.facts if not fact.source], []
    for i, (persona, part) in enumerate(zip(cast, cycle(layout.people))):
        name = persona.name or f"Person {i + 1}"
        own = [fact for fact in layout.facts if fact.source == part.name and i < len(layout.people)]
        news = [text for text in part.sentences if any(fact.is_in(text) for fact in own)]
        banded = isinstance(persona.age, str)
        people.append(
            Person(
                name=name,
                age=None if isinstance(persona.age, str) else persona.age,
                gender=persona.gender,
                traits=list(persona.traits),
                home=part.home,
                paragraph=" ".join([persona.backstory or f"I live at {part.home}.", *news]),
                attributes={**({"age band": persona.age} if banded else {}), **persona.attributes},
            )
        )
        told = [rumour for rumour in layout.rumours if rumour.to == part.name and i < len(layout.people)]
        rumours += [rumour.model_copy(update={"to": name}) for rumour in told]
        for fact in own:
            renamed = {field: getattr(fact, field).replace(part.name, name) for field in ("question", "untrue")}
            facts.append(fact.model_copy(update={"source": name, **renamed}))
    traced = layout.gathering and layout.gathering.fact in [fact.name for fact in facts]
    changes = {"people": people, "facts": facts, "rumours": rumours, "gathering": layout.gathering if traced else None}
    return Layout.model_validate(layout.model_dump() | changes)
