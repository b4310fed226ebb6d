"""A round of a forum: members post, then read and answer. Reacting takes two calls: whom to answer, then the words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from helpers.chance import dice
from helpers.community.forum import Forum, Member, Message
from helpers.mind import Group
from helpers.models import Template
from helpers.settings import at_least

SETTING = Template("forum setting", "You are on the forum {name}. Its goal: {goal} Its rules: {rules}{notice}")
PINNED = Template("pinned notice", "\nA moderator has pinned this: {notice}")
FRONT_PAGE = Template("front page", "The latest posts:\n{titles}\n")
WISH = Template("wish to post", "{page}Do you start a thread of your own?")
HEADLINE = Template("title of a new post", "{page}You start a thread on something new from your own life. Its title?")
BODY = Template("text of a new post", 'You start the thread "{title}". Write its opening post, with no greeting.')
WHOM = Template("whom to answer", "{thread}\n\nWhom do you answer?")
ANSWER = Template("answer to a member", "{thread}\n\nAnswer {name} with your personal opinion, true to your character.")
WHETHER = Template("whether to comment", "{thread}\n\nDo you comment on the post?")
OPINION = Template(
    "opinion on a post", "{thread}\n\nComment on the post with your personal opinion, true to your character."
)
POST, READ, NOBODY = "post", "just read", "nobody"
TOGETHER = 8  # members who are online at once, and so cannot see each other's replies
HEAT = 0.8  # the temperature of all that members write
IN_MIND = 500  # tokens of whole memories that a member has in mind, beside the page that it reads


def seated(seats: Sequence[tuple[Forum, Member]]) -> Group:
    """The members as a group, each with the present rules, notice and seed of their forum."""
    for forum, member in seats:
        c, notice = forum.community, PINNED(notice=forum.notice) if forum.notice else ""
        member.agent.setting = SETTING(name=c.name, goal=c.goal, rules=" ".join(c.rules) or "none.", notice=notice)
        member.agent.seed = forum.seed
    return Group(member.agent for _, member in seats)


def shown(messages: Sequence[Message]) -> str:
    """Each message on one line, so that nothing in it can pass for another speaker or for the prompt's own words."""
    lines = [f'{m.author} posted "{m.title}": {m.text}' if m.title else f"{m.author}: {m.text}" for m in messages]
    return "\n".join(" ".join(line.split()) for line in lines)


def is_new(forum: Forum, text: str) -> bool:
    """Whether a draft may be published. The forum counts those that repeat a message."""
    repeated = forum.has_said(text)
    forum.repeats += repeated
    return not repeated


def post_round(forum: Forum) -> list[Message]:
    """Open a new round, and return its posts. Each member sees the front page, and may start a thread."""
    online = forum.members
    forum.round += 1
    titles = "\n".join(f"- {' '.join(post.title.split())}" for post in forum.posts[-forum.window :])
    page = FRONT_PAGE(titles=titles) if titles else ""
    rngs = [dice(forum.seed, "post", forum.round, member.name) for member in online]
    options = [rng.sample([POST, READ], 2) for rng in rngs]
    wishes = seated([(forum, m) for m in online]).choose(
        WISH(page=page), options, ordered=True, cue=forum.community.goal, budget=IN_MIND
    )
    writers = [member for member, wish, rng in zip(online, wishes, rngs, strict=True) if wish.draw(rng) == POST]
    group, voice = (
        Group(member.agent for member in writers),
        {"temperature": HEAT, "take": forum.round, "budget": IN_MIND},
    )
    lines = group.say(HEADLINE(page=page), 0, cue=forum.community.goal, **voice)
    headlines = [re.sub(r'[*"“”]|^#+', "", line).strip().removeprefix("Title:").strip() or line for line in lines]
    texts = group.say([BODY(title=title) for title in headlines], 2, cue=headlines, **voice)
    drafts = zip(writers, headlines, texts, strict=True)
    return [start_thread(forum, member, title, text) for member, title, text in drafts if is_new(forum, text)]


def start_thread(forum: Forum, member: Member, title: str, text: str) -> Message:
    """Publish a member's post, which they remember."""
    post = forum.publish(member.name, str(text), title=str(title), conduct=member.conduct)
    member.agent.note(f'I posted "{title}": {text}', forum.now, importance=10)
    return post


def mirror_posts(forum: Forum, posts: Sequence[Message]) -> None:
    """Open a new round with another forum's posts, so that two arms of a study comment on the very same ones."""
    forum.round += 1
    members = {member.name: member for member in forum.members}
    for post in posts:
        start_thread(forum, members[post.author], post.title, post.text)


@dataclass(frozen=True)
class Offer:
    """What a reader is asked of a thread. `replies` gives each option's message to answer, and the request to write."""

    question: str
    replies: dict[str, tuple[Message, str]]
    silence: str  # the option of writing nothing


Recipe = Callable[[Member, list[Message]], Offer]


def answer_someone(reader: Member, thread: list[Message]) -> Offer:
    """Our recipe: the reader picks whose message to answer, if anyone's, and answers that person."""
    replies = {
        " ".join(message.author.split()): (message, ANSWER(thread=shown(thread[: i + 1]), name=message.author))
        for i, message in enumerate(thread)
        if message.author != reader.name
    }
    return Offer(WHOM(thread=shown(thread)), replies, "no reply" if NOBODY in replies else NOBODY)


def comment_on_post(reader: Member, thread: list[Message]) -> Offer:
    """The paper's recipe: the reader may comment on the post, with their opinion."""
    return Offer(WHETHER(thread=shown(thread)), {"comment": (thread[0], OPINION(thread=shown(thread)))}, "skip")


@dataclass(frozen=True)
class Visit:
    """A member opens a thread."""

    forum: Forum
    member: Member
    post: Message

    def read(self) -> list[Message]:
        """The post and its last comments, which now count as seen."""
        thread = [self.post, *self.forum.thread(self.post)[-self.forum.window :]]
        self.forum.seen.update((self.member.name, message.id) for message in thread)
        return thread

    def dice(self) -> Random:
        return dice(self.forum.seed, "react", self.forum.round, self.member.name, self.post.id)


def comment_round(forum: Forum, reads: int = 2, recipe: Recipe = answer_someone) -> list[Message]:
    """Each member opens `reads` of the newest threads that have something by another, and may write in each."""
    at_least(1, reads=reads)
    posts, before = forum.posts, len(forum.messages)
    newest = posts[-max(forum.window, reads + 1, sum(post.round == forum.round for post in posts)) :]
    plans = []
    for member in forum.members:
        theirs = [post for post in newest if post.author != member.name]
        chosen = dice(forum.seed, "read", forum.round, member.name).sample(theirs, len(theirs))[:reads]
        plans.append([Visit(forum, member, post) for post in chosen])
    for turn in range(reads):
        visits = [plan[turn] for plan in plans if turn < len(plan)]
        for first in range(0, len(visits), TOGETHER):
            react(visits[first : first + TOGETHER], recipe)
    return forum.messages[before:]


def react(visits: Sequence[Visit], recipe: Recipe = answer_someone) -> None:
    """Visits that happen at once, in one forum or several: each reader decides, perhaps writes, and remembers."""
    offers = [recipe(visit.member, visit.read()) for visit in visits]
    readers, rngs = seated([(v.forum, v.member) for v in visits]), [visit.dice() for visit in visits]
    # A seeded shuffle offsets a model's liking for the first option.
    options = [rng.sample([*o.replies, o.silence], len(o.replies) + 1) for o, rng in zip(offers, rngs, strict=True)]
    cues = [visit.post.title or visit.post.text for visit in visits]
    choices = readers.choose([offer.question for offer in offers], options, ordered=True, cue=cues, budget=IN_MIND)
    picks = [choice.draw(rng) for choice, rng in zip(choices, rngs, strict=True)]
    replies = {i: offers[i].replies[pick] for i, pick in enumerate(picks) if pick != offers[i].silence}
    requests = [request for _, request in replies.values()]
    said = Group(readers[i] for i in replies).say(
        requests, 1, temperature=HEAT, cue=[cues[i] for i in replies], budget=IN_MIND
    )
    texts = dict(zip(replies, said, strict=True))
    for i, visit in enumerate(visits):
        forum, member, post = visit.forum, visit.member, visit.post
        memory = f'I read "{post.title}" by {post.author}.'
        if i in texts and is_new(forum, texts[i]):
            parent, _ = replies[i]
            parent_id = None if parent.id == post.id else parent.id
            forum.publish(member.name, str(texts[i]), post_id=post.id, parent_id=parent_id, conduct=member.conduct)
            memory += f" I answered {parent.author}: {texts[i]}"
        # The wish to reply stands for importance, which saves the call that would rate it.
        member.agent.note(memory, forum.now, importance=round(10 - 9 * choices[i][offers[i].silence], 2))


def reflect(forum: Forum) -> None:
    """Between rounds, the members to whom enough has happened draw a conclusion from it."""
    due = [member for member in forum.members if member.agent.unreflected >= member.agent.threshold]
    seated([(forum, member) for member in due]).reflect(forum.now)
