"""A community's design, its members, and the log of what they wrote and read."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

import pandas as pd
from langchain_core.embeddings import Embeddings

from helpers.chance import dice
from helpers.errors import InputError
from helpers.mind import Agent, MemoryStream, Persona
from helpers.models import Model, Prompt, Template
from helpers.report.display import card

CONDUCTS = ("rude", "off topic", "self-promoting")
OPENING = datetime(2023, 9, 1, 9)
DESCRIPTION = Template(
    "community description",
    "An online community is called {name}. Its goal: {goal}\nIt is for: {population}\nIts rules: {rules}\n"
    "Describe it in two sentences.",
)
TOPIC = Template(
    "community topic", "{description}\nIts goal: {goal}\nName the concrete subject of its debates in two words."
)


@dataclass(frozen=True)
class Community:
    name: str
    goal: str
    population: str
    rules: tuple[str, ...]
    description: str = ""
    topic: str = ""

    def _repr_html_(self) -> str:
        return card(
            self.name, self.description, *(f"Rule {i}: {r}" for i, r in enumerate(self.rules, 1)), note=self.topic
        )


def describe(name: str, goal: str, population: str, rules: Sequence[str], model: Model) -> Community:
    """The model writes the description from the design, and the topic from the description."""
    if isinstance(rules, str) or not all(isinstance(t, str) and t.strip() for t in (name, goal, population, *rules)):
        raise InputError("A community needs a name, a goal and a population as text, and its rules as a list of texts.")
    asked = DESCRIPTION(name=name, goal=goal, population=population, rules=" ".join(rules) or "none")
    description = model.write(Prompt(asked, start=f"{name} is"), sentences=2)
    topic = model.write(Prompt(TOPIC(description=description, goal=goal), start="Subject:"), sentences=0, max_tokens=30)
    topic = " ".join(topic.removeprefix("Subject:").strip(' ."*').split()[:5])
    return Community(name, goal, population, tuple(rules), description, topic or name)


@dataclass
class Member:
    agent: Agent
    conduct: str = ""  # one of CONDUCTS, or empty for a member in good faith

    @property
    def name(self) -> str:
        return self.agent.name

    def _repr_html_(self) -> str:
        p = self.agent.persona
        return card(p.name, " · ".join(p.traits), p.backstory, note=", ".join(filter(None, [str(p.age), self.conduct])))


@dataclass(frozen=True)
class Message:
    """A post, or a comment on `post_id` that answers the comment `parent_id`, or the post itself if that is None."""

    id: int
    author: str
    text: str
    round: int
    title: str = ""
    post_id: int | None = None
    parent_id: int | None = None
    stance: str = ""
    conduct: str = ""


@dataclass
class Forum:
    """`plain` runs the paper's recipe: no stances, no replies to comments, no disruption and no check for repeats."""

    community: Community
    model: Model
    embeddings: Embeddings
    seed: int = 0
    plain: bool = False
    window: int = 3  # the N of "the last N posts" and "the last N comments"
    threshold: float = 45.0
    members: list[Member] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    seen: set[tuple[str, int]] = field(default_factory=set)  # who has read which message
    notice: str = ""
    round: int = 0
    repeats: int = 0  # drafts that were dropped for repeating a message

    @property
    def now(self) -> datetime:
        return OPENING + timedelta(days=self.round, minutes=len(self.messages))

    @property
    def posts(self) -> list[Message]:
        return [m for m in self.messages if m.post_id is None]

    @property
    def comments(self) -> list[Message]:
        return [m for m in self.messages if m.post_id is not None]

    def thread(self, post: Message) -> list[Message]:
        return [m for m in self.messages if m.post_id == post.id]

    def message(self, number: int) -> Message:
        return self.messages[number - 1]

    def publish(self, author: str, text: str, **fields: object) -> Message:
        self.messages.append(Message(len(self.messages) + 1, author, text, self.round, **fields))  # type: ignore[arg-type]
        self.seen.add((author, len(self.messages)))
        return self.messages[-1]

    def join(self, persona: Persona, conduct: str = "") -> None:
        if conduct not in ("", *CONDUCTS) or persona.name in [member.name for member in self.members]:
            raise InputError(
                f"A new member needs a name of their own, and a conduct that is empty or one of {CONDUCTS}."
            )
        agent = Agent(persona, MemoryStream(self.embeddings), self.model, self.threshold, questions=1, seed=self.seed)
        agent.observe(f"I have joined an online community. {self.community.description}", self.now)
        self.members.append(Member(agent, conduct))

    def branch(
        self,
        seed: int | None = None,
        rules: Sequence[str] | None = None,
        notice: str = "",
        member: Persona | None = None,
        conduct: str = "",
    ) -> "Forum":
        """A copy that goes its own way: with other rules, a moderator's pinned message, or one more member."""
        twin = replace(
            self,
            community=self.community if rules is None else replace(self.community, rules=tuple(rules)),
            seed=self.seed if seed is None else seed,
            members=[replace(m, agent=m.agent.copy()) for m in self.members],
            messages=list(self.messages),
            seen=set(self.seen),
            notice=notice or self.notice,
        )
        if member:
            twin.join(member, conduct)
        return twin

    def posts_table(self) -> pd.DataFrame:
        return pd.DataFrame(self.posts, columns=["id", "author", "title", "text", "round", "conduct"])

    def comments_table(self) -> pd.DataFrame:
        columns = ["id", "post_id", "parent_id", "author", "text", "stance", "round", "conduct"]
        return pd.DataFrame(self.comments, columns=columns).astype({"parent_id": "Int64"})


def found(
    community: Community,
    cast: Sequence[Persona],
    model: Model,
    embeddings: Embeddings,
    disruptive: float = 0.0,
    **options: object,
) -> Forum:
    """A forum with these members, a seeded share of whom are disruptive. `options` are fields of `Forum`."""
    if not 0 <= disruptive <= 1:
        raise InputError(f"disruptive is {disruptive}. Give a share from 0 to 1.")
    forum = Forum(community, model, embeddings, **options)  # type: ignore[arg-type]
    chosen = dice(forum.seed, "disruptive").sample(range(len(cast)), round(disruptive * len(cast)))
    conducts = dict(zip(chosen, itertools.cycle(CONDUCTS), strict=False))
    for i, persona in enumerate(cast):
        forum.join(persona, conducts.get(i, ""))
    return forum
