"""Conversations. Each speaker has its own memories and what has been said aloud, and everyone remembers the talk."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from helpers.errors import InputError, UnusableReply
from helpers.mind.agent import Agent
from helpers.mind.asking import Words
from helpers.mind.group import Group
from helpers.mind.memory import When
from helpers.mind.persona import with_attributes
from helpers.models import Choice, Template
from helpers.report.display import card

TALKING = Template("talk so far", "{scene}You are talking with {others}{topic}.\n{said}")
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
    """A conversation, for `hold`. `scene` says where and when. `cues` may give what each agent recalls for.

    `aims` may give what each has in mind for their own first line. The others do not see it.
    """

    agents: Sequence[Agent]
    topic: str = ""
    scene: str = ""
    cues: Sequence[str] = ()
    lines: list[tuple[Agent, Words]] = field(default_factory=list)
    choices: list[tuple[Agent, Choice, str]] = field(default_factory=list)  # whether to go on, and what was drawn
    aims: Sequence[str] = ()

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
            scene=f"{self.scene} " if self.scene else "",
            others=in_a_row([agent.name for agent in self.agents if agent is not self.speaker]),
            topic=f" about {self.topic}" if self.topic else "",
            said="".join(f"{agent.name}: {words}\n" for agent, words in self.lines[-LINES_SHOWN:]),
        )

    def aim(self) -> str:
        """What the next speaker has in mind, as a line of their prompt."""
        aim = self.aims[len(self.lines)] if len(self.lines) < len(self.aims) else ""
        return f"{aim}\n" if aim else ""

    def cue(self) -> str:
        """What the next speaker recalls for: by default the company, the topic and the last thing said."""
        if self.cues:
            return self.cues[len(self.lines) % len(self.agents)]
        company = self.agents if len(self.agents) <= FEW else [agent for agent, _ in self.lines[-1:]]
        others = [agent.name for agent in company if agent is not self.speaker]
        return " ".join([*others, self.topic, *(words for _, words in self.lines[-1:])]).strip()

    def table(self) -> pd.DataFrame:
        """A row for each line: `turn`, `speaker`, `text` and the speaker's attributes."""
        rows = [(turn, agent.name, str(words)) for turn, (agent, words) in enumerate(self.lines, 1)]
        table = pd.DataFrame(rows, columns=["turn", "speaker", "text"])
        return with_attributes(table, [agent.persona for agent, _ in self.lines])

    def _repr_html_(self) -> str:
        names = in_a_row([agent.name for agent in self.agents])
        return card(names, *(f"{agent.name}: {words}" for agent, words in self.lines), note=self.scene or self.topic)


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
    talk = Talk(list(agents), topic)
    hold([talk], turns, at=at, sentences=sentences, may_end=may_end)
    return talk.table()


def hold(
    talks: Sequence[Talk],
    turns: int = 4,
    *,
    at: When | None = None,
    sentences: int = 2,
    may_end: bool = False,
    **recall: Any,
) -> None:
    """`converse` for several talks at once, a batch for each turn. It fills in their `lines`.

    `recall` holds options such as `k` and `kinds`, as for an agent's verbs.
    """
    if not isinstance(turns, int) or turns < 1:
        raise InputError(f"turns is {turns!r}. Give the number of lines to be spoken in all, 1 or more.")
    going = list(talks)
    for _ in range(turns):
        if may_end:
            going = still_going(going, **recall)
        for talk, words in zip(going, next_lines(going, sentences, **recall), strict=True):
            talk.lines.append((talk.speaker, words))
    remember(talks, at)


def still_going(talks: Sequence[Talk], **recall: Any) -> list[Talk]:
    ripe = [talk for talk in talks if len(talk.lines) >= len(talk.agents)]
    questions, cues = [GO_ON(talk=talk.so_far()) for talk in ripe], [talk.cue() for talk in ripe]
    choices = Group(talk.speaker for talk in ripe).choose(questions, [STAY, LEAVE], cue=cues, **recall)
    for talk, choice in zip(ripe, choices, strict=True):
        talk.choices.append((talk.speaker, choice, choice.draw()))
    ended = {id(talk) for talk in ripe if talk.choices[-1][2] == LEAVE}
    return [talk for talk in talks if id(talk) not in ended]


def next_lines(talks: Sequence[Talk], sentences: int, **recall: Any) -> list[Words]:
    """What each next speaker says. One who only puts words in another's mouth is asked again."""
    lines: dict[int, Words] = {}
    for take in range(TRIES):
        waiting = {i: talk for i, talk in enumerate(talks) if i not in lines}
        questions = [TURN(talk=t.so_far() + t.aim(), when="next" if t.lines else "first") for t in waiting.values()]
        speakers, cues = Group(t.speaker for t in waiting.values()), [t.cue() for t in waiting.values()]
        for i, reply in zip(waiting, speakers.say(questions, sentences, take=take, cue=cues, **recall), strict=True):
            if words := own_words(reply, talks[i]):
                lines[i] = Words(words)
                lines[i].prompt, lines[i].recalled = reply.prompt, reply.recalled
        if len(lines) == len(talks):
            return [lines[i] for i in range(len(talks))]
    speaker = next(talk.speaker for i, talk in enumerate(talks) if i not in lines)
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


def remember(talks: Sequence[Talk], at: When | None) -> None:
    """Everyone remembers each line. Its importance is rated as a bystander would put it, so once for each model."""
    present, overheard, remembered, tags = Group(), [], [], []
    for talk in talks:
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
