"""Plain records of what residents were asked and what they said. Tables, plots and replays are made from these."""

from dataclasses import dataclass, field, replace

from helpers.chance import dice, raised
from helpers.mind import Agent, Decision, Words
from helpers.models import Choice
from helpers.report.display import card
from helpers.town.layout import spoken
from helpers.town.resident import moment


def record(
    agent: Agent, at: int, kind: str, reply: Choice | Words, answer: str = "", sharpness: float | None = None
) -> Decision:
    """The record of an agent's words, or of its choice and the `answer`. With no `sharpness`, none was drawn.

    `kind` is one of hour, day (of a thing heard), where, room, steps, approach, bring up, line, go on, react,
    reaction and outcome.
    """
    chances = dict(reply) if isinstance(reply, Choice) else {}
    made = Decision(at, kind, answer or str(reply), chances, [reply], agent.name, agent.model.name)
    return made if sharpness is None else replace(made, sharpness=sharpness, drawn_by=raised(chances, sharpness))


@dataclass
class Meeting:
    """A talk in a town: when, where, between whom, and each line's speaker and words.

    `recalled` holds the memories of earlier talks between the two that came to a speaker's mind.
    """

    at: int
    place: str
    people: tuple[str, str]
    lines: list[tuple[str, str]] = field(default_factory=list)
    recalled: list[str] = field(default_factory=list)

    def _repr_html_(self) -> str:
        note = f"{moment(self.at):%A} {spoken(self.at)}, {self.place}"
        return card(" and ".join(self.people), *(f"{who}: {words}" for who, words in self.lines), note=note)


def likeliest(choice: Choice) -> str:
    """The likeliest option. A tie is drawn, so that a model with no view does not always give the first answer."""
    top = max(choice.values())
    tied = [option for option, chance in choice.items() if chance == top]
    return dice(choice.seed, choice.prompt.system, choice.prompt.text).choice(tied)
