"""Plain records of what residents were asked and what they said. Tables, plots and replays are made from these."""

from dataclasses import dataclass, field

from helpers.chance import dice
from helpers.mind import Hit, Words
from helpers.models import Choice, Prompt
from helpers.report.display import card
from helpers.town.layout import spoken
from helpers.town.resident import moment


@dataclass(frozen=True)
class Decision:
    """One question to one resident at one minute, with its answer, the whole prompt and what was recalled for it.

    `kind` is one of hour, day (of a thing heard), where, room, steps, approach, bring up, line, go on, react,
    reaction and outcome. `chances` is empty where the answer was written.
    `about` is the minute at which a planned hour starts.
    """

    agent: str
    at: int
    kind: str
    question: str
    answer: str
    chances: dict[str, float]
    prompt: Prompt
    recalled: tuple[Hit, ...]
    about: int | None = None

    @classmethod
    def of(cls, agent: str, at: int, kind: str, reply: Choice | Words, answer: str = "") -> "Decision":
        """The record of an agent's words, or of its choice and the `answer` that was taken from it."""
        question = reply.prompt.text.split("\n\n", 1)[-1] if reply.recalled else reply.prompt.text
        chances = dict(reply) if isinstance(reply, Choice) else {}
        return cls(agent, at, kind, question, answer or str(reply), chances, reply.prompt, reply.recalled)

    def _repr_html_(self) -> str:
        recalled = [f"↳ {hit.memory.created:%a %H:%M}: {hit.memory.text}" for hit in self.recalled]
        odds = ", ".join(f"{option} {p:.2f}" for option, p in sorted(self.chances.items(), key=lambda pair: -pair[1]))
        note = f"{moment(self.at):%A} {spoken(self.at)}"
        return card(f"{self.agent}: {self.answer}", self.question, *recalled, odds, note=note)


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
