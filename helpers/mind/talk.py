"""Conversations. Each speaker has its own memories and what has been said aloud, and everyone remembers the talk."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from helpers.errors import InputError, UnusableReply
from helpers.mind.agent import Agent
from helpers.mind.group import Group
from helpers.mind.memory import When
from helpers.mind.persona import with_attributes
from helpers.models import Template

TALKING = Template("talk so far", "You are talking with {others}{topic}.\n{said}")
TURN = Template("turn to speak", "{talk}What do you say {when}? Give only the words that you speak.")
GO_ON = Template("go on talking", "{talk}What do you do now?")
STAY, LEAVE = "go on talking", "say goodbye"
SPOKEN = Template("memory of a line", '{speaker} said to {listeners}: "{words}"')
LINES_SHOWN = 30  # of a long talk; earlier ones must be recalled
FEW = 6  # in a larger talk, a memory names no listeners: all then share its text, and so its embedding
TRIES = 3
# A name and a colon are a speaker's label only where a turn can begin: at the start of a line or of a sentence.
_TURN_BEGINS = r"""(?:^|(?<=[.!?…—)"”*。！？।؟])(?<!\b[MD]r\.)(?<!\bMs\.)(?<!\bMrs\.))[ \t]*(?:- )?"""


@dataclass
class Talk:
    """A conversation so far."""

    agents: Sequence[Agent]
    topic: str = ""
    lines: list[tuple[Agent, str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        names = [agent.name for agent in self.agents]
        if len(names) < 2 or len(set(names)) < len(names):
            raise InputError(f"A talk needs two or more agents with names of their own; got {names}.")

    @property
    def speaker(self) -> Agent:
        """Whose turn it is. Turns go round in the agents' order."""
        return self.agents[len(self.lines) % len(self.agents)]

    def so_far(self) -> str:
        """The talk as the next speaker knows it."""
        return TALKING(
            others=in_a_row([agent.name for agent in self.agents if agent is not self.speaker]),
            topic=f" about {self.topic}" if self.topic else "",
            said="".join(f"{agent.name}: {words}\n" for agent, words in self.lines[-LINES_SHOWN:]),
        )

    def cue(self) -> str:
        """What the next speaker recalls for: the company, the topic and the last thing said."""
        company = self.agents if len(self.agents) <= FEW else [agent for agent, _ in self.lines[-1:]]
        others = [agent.name for agent in company if agent is not self.speaker]
        return " ".join([*others, self.topic, *(words for _, words in self.lines[-1:])]).strip()

    def table(self) -> pd.DataFrame:
        """A row for each line: `turn`, `speaker`, `text` and the speaker's attributes."""
        rows = [(turn, agent.name, words) for turn, (agent, words) in enumerate(self.lines, 1)]
        table = pd.DataFrame(rows, columns=["turn", "speaker", "text"])
        return with_attributes(table, [agent.persona for agent, _ in self.lines])


def converse(
    agents: Sequence[Agent],
    topic: str = "",
    turns: int = 4,
    *,
    at: When | None = None,
    sentences: int = 2,
    may_end: bool = False,
) -> pd.DataFrame:
    """Let two or more agents talk for `turns` lines in all, and remember it. Gives a table of `speaker` and `text`.

        converse([ada, bo], "whether to close the street to cars", turns=4)

    With `may_end`, once all have spoken each speaker is first asked whether to go on.
    """
    if not isinstance(turns, int) or turns < 1:
        raise InputError(f"turns is {turns!r}. Give the number of lines to be spoken in all, 1 or more.")
    talk = Talk(list(agents), topic)
    for turn in range(turns):
        if may_end and turn >= len(talk.agents):
            wish = talk.speaker.choose(GO_ON(talk=talk.so_far()), [STAY, LEAVE], cue=talk.cue())
            if wish.draw() == LEAVE:
                break
        talk.lines.append((talk.speaker, next_line(talk, sentences)))
    remember(talk, at)
    return talk.table()


def next_line(talk: Talk, sentences: int) -> str:
    """What the next speaker says. One who only puts words in another's mouth is asked again."""
    speaker, question = talk.speaker, TURN(talk=talk.so_far(), when="next" if talk.lines else "first")
    for take in range(TRIES):
        if words := own_words(speaker.say(question, sentences, take=take, cue=talk.cue()), talk):
            return words
    raise UnusableReply(
        f"{speaker.model.name} wrote no words of {speaker.name}'s in {TRIES} tries. Use a stronger model."
    )


def own_words(reply: str, talk: Talk) -> str:
    """A reply on one line, without the speaker's label or quotation marks, and cut where another's label begins."""

    def label(agents: Sequence[Agent]) -> re.Pattern[str]:
        names = "|".join(re.escape(name) for agent in agents for name in (agent.name, agent.persona.first_name))
        aside = r"(?:\s*[(\[][^()\[\]\n]*[)\]])?"  # as in "Ravi (sighing):"
        return re.compile(rf"{_TURN_BEGINS}\**(?:{names})\**{aside}\**\s*[:：]\**", re.IGNORECASE | re.MULTILINE)

    others = [agent for agent in talk.agents if agent is not talk.speaker]
    words = " ".join(label([talk.speaker]).sub(" ", label(others).split(reply)[0]).split())
    return re.sub('["“”]', "", words).strip()


def remember(talk: Talk, at: When | None) -> None:
    """Everyone remembers each line. Its importance is rated as a bystander would put it, so once for each model."""
    present, overheard, remembered, tags = Group(), [], [], []
    for speaker, words in talk.lines:
        for me in talk.agents:
            present.append(me)
            overheard.append(SPOKEN(speaker=speaker.name, listeners=listeners(talk, speaker), words=words))
            who = "I" if me is speaker else speaker.name
            remembered.append(SPOKEN(speaker=who, listeners=listeners(talk, speaker, me), words=words))
            tags.append("said" if me is speaker else "heard")
    present.observe(remembered, at, present.importance(overheard), tags)


def listeners(talk: Talk, speaker: Agent, me: Agent | None = None) -> str:
    if len(talk.agents) > FEW:
        return f"our group of {len(talk.agents)}"
    return in_a_row(["me" if agent is me else agent.name for agent in talk.agents if agent is not speaker])


def in_a_row(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
