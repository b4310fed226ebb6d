"""A community's design, its members, and the log of what they wrote and read."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

import pandas as pd
from langchain_core.embeddings import Embeddings

from helpers.community.lookup import Lookup
from helpers.errors import InputError
from helpers.mind import Agent, Answer, cast_table
from helpers.models import Model
from helpers.report.display import card
from helpers.report.wording import similarities
from helpers.settings import require

CONDUCTS = ("rude", "off topic", "self-promoting")
ORDERS = ("new", "top", "interest")  # of a feed
FEED = 9  # threads in it
OPENING = datetime(2023, 9, 1, 9)


@dataclass(frozen=True)
class Community:
    """A forum's design: `Community("Bees", "To swap advice.", "City beekeepers.", ("Be kind.",))`."""

    name: str
    goal: str
    population: str
    rules: tuple[str, ...]

    def __post_init__(self) -> None:
        texts = (self.name, self.goal, self.population, *self.rules)
        if isinstance(self.rules, str) or not all(isinstance(text, str) and text.strip() for text in texts):
            raise InputError("A community needs a name, a goal and a population as text, and a list of rules as texts.")
        object.__setattr__(self, "rules", tuple(self.rules))

    def _repr_html_(self) -> str:
        rules = (f"Rule {i}: {rule}" for i, rule in enumerate(self.rules, 1))
        return card(self.name, self.goal, *rules, note=self.population)


@dataclass
class Member:
    """An agent in a forum, who remembers what they read and wrote there.

        member = forum.members[0]
        member.interview("What did you make of the last thread?")  # leaves no trace
        member.chat("Would you ever change your mind?")  # is remembered

    `member.agent` has the other verbs, such as `choose`, `rate` and `say`, and the `memory`.
    """

    agent: Agent
    conduct: str = ""  # one of CONDUCTS, or empty for a member in good faith

    @property
    def name(self) -> str:
        """The persona's name."""
        return self.agent.name

    def interview(self, question: str, **options: Any) -> Answer:
        """The member's answer, beside the memories that the question called up. It changes nothing."""
        return self.agent.interview(question, **options)

    def chat(self, words: str, **options: Any) -> Answer:
        """Say something to the member, who answers and remembers the exchange."""
        return self.agent.chat(words, **options)

    def _repr_html_(self) -> str:
        p = self.agent.persona
        note = ", ".join(filter(None, [str(p.age or ""), self.conduct]))
        return card(p.name, " · ".join(p.traits), p.backstory, " ".join(p.described()), note=note)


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
    """A community's members and messages. It asks nobody anything: notebook 06's `live_round` fills it.

    forum.posts, forum.thread(forum.posts[0]), forum.comments_table()
    forum.members[0].interview("Who annoyed you?")
    stricter = forum.branch(rules=["No jokes."])
    """

    community: Community
    model: Model
    embeddings: Embeddings
    seed: int = 0
    window: int = 2  # the N of "the last N posts" and "the last N comments"
    order: str = "new"  # of the feed
    members: list[Member] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    seen: set[tuple[str, int]] = field(default_factory=set)  # who has read which message
    notice: str = ""
    round: int = 0
    repeats: int = 0  # drafts that were dropped for repeating a message
    removed: frozenset[int] = frozenset()  # the ids of messages that members no longer see
    _lookup: Lookup = field(default_factory=Lookup, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        require(self.order in ORDERS, f"The feed's order is {self.order!r}. Use one of {', '.join(ORDERS)}.")

    @property
    def now(self) -> datetime:
        return OPENING + timedelta(days=self.round, minutes=len(self.messages))

    @property
    def posts(self) -> list[Message]:
        """The messages that open a thread, oldest first."""
        return [self.message(number) for number in self._lookup.of(self.messages).threads[None]]

    @property
    def comments(self) -> list[Message]:
        """All other messages, oldest first."""
        return [m for m in self.messages if m.post_id is not None]

    def thread(self, post: Message) -> list[Message]:
        """The comments under a post, oldest first."""
        return [self.message(number) for number in self._lookup.of(self.messages).threads[post.id]]

    def message(self, number: int) -> Message:
        """The message with this id."""
        return self.messages[number - 1]

    def parent(self, comment: Message) -> Message:
        """The message that a comment answers."""
        return self.message(comment.parent_id or comment.post_id or comment.id)

    def feed_of(self, member: Member) -> list[Message]:
        """The posts that a member is offered: the newest, the most answered, or the nearest to who they are."""
        posts = [post for post in reversed(self.posts) if post.id not in self.removed]
        if self.order == "top":
            posts.sort(key=lambda post: -len(self.thread(post)))
        if self.order == "interest" and posts:
            about = member.agent.persona.backstory or member.name
            nearness = similarities([about, *(post.title or post.text for post in posts)], self.embeddings)[0, 1:]
            posts = [posts[place] for place in (-nearness).argsort(kind="stable")]
        return posts[:FEED]

    def read(self, member: Member, post: Message) -> list[Message]:
        """A post and its last comments, which the member has then seen."""
        thread = [post, *[comment for comment in self.thread(post) if comment.id not in self.removed][-self.window :]]
        self.seen.update((member.name, message.id) for message in thread)
        return thread

    def has_said(self, text: str) -> bool:
        """Whether one message already holds over 60% of the text's runs of three words."""
        return self._lookup.of(self.messages).holds(text)

    def publish(self, author: str, text: str, **fields: object) -> Message:
        """Add a message, such as a post of your own: `forum.publish("Mayor", "We are shut.", title="News")`."""
        self.messages.append(Message(len(self.messages) + 1, author, text, self.round, **fields))  # type: ignore[arg-type]
        self.seen.add((author, len(self.messages)))
        return self.messages[-1]

    def join(self, agent: Agent, conduct: str = "") -> Member:
        """Add a member, in good faith or with one of `CONDUCTS`."""
        if conduct not in ("", *CONDUCTS) or agent.name in [member.name for member in self.members]:
            raise InputError(
                f"A new member needs a name of their own, and a conduct that is empty or one of {CONDUCTS}."
            )
        self.members.append(Member(agent, conduct))
        return self.members[-1]

    def branch(self, rules: Sequence[str] | None = None, **changes: Any) -> "Forum":
        """A copy that goes its own way, with other `rules`, `seed`, `model`, `notice`, `order` or `removed`."""
        community = self.community if rules is None else replace(self.community, rules=tuple(rules))
        twin = replace(self, community=community, messages=list(self.messages), seen=set(self.seen), **changes)
        twin.members = [
            Member(replace(member.agent.copy(), seed=twin.seed, model=twin.model), member.conduct)
            for member in self.members
        ]
        return twin

    def members_table(self) -> pd.DataFrame:
        """A row for each member, with their backstory. It can be read back as a cast."""
        table = cast_table([member.agent.persona for member in self.members])
        return table.assign(conduct=[member.conduct for member in self.members])

    def posts_table(self) -> pd.DataFrame:
        """A row for each post."""
        return pd.DataFrame(self.posts, columns=["id", "author", "title", "text", "round", "conduct"])

    def comments_table(self) -> pd.DataFrame:
        """A row for each comment."""
        columns = ["id", "post_id", "parent_id", "author", "text", "stance", "round", "conduct"]
        return pd.DataFrame(self.comments, columns=columns).astype({"parent_id": "Int64"})
