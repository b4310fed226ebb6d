"""The two phases of a round. Reading a thread and reacting takes two calls: a stance, then the words."""

from collections.abc import Iterator, Sequence
from random import Random

from helpers.chance import dice, draw
from helpers.community.forum import Forum, Member, Message
from helpers.models import Prompt, Template

HOUSE = Template("forum", "You are a member of {name}, a forum about {topic}. Its rules: {rules}{notice}\n{role}")
FEED = Template("feed", "The latest posts:\n{posts}\nYou remember:\n{memories}")
THREAD = Template("thread", "{thread}\n\nYou remember:\n{memories}")
WANT_POST = Template("want to post", "{feed}\nDo you write a new post or just read?")
POST = Template(
    "post",
    "{feed}\nWrite a forum post of two short sentences, unlike those above: {angle}. Name one concrete thing or place.",
)
TITLE = Template("title", "A forum post says: {text}\nGive it a title of at most seven words.")
STANCE = Template("stance", "{thread}\n\nGiven your character, what do you do about what {author} wrote?")
COMMENT = Template("comment", "{thread}\n\nReply to {author} in one short sentence of your own. {manner}")
PLAIN_POST = Template("plain post", "{feed}\nWrite a new post for this community.")
PLAIN_WANT = Template("plain wish to comment", "{thread}\n\nDo you comment on this post or skip it?")
PLAIN_COMMENT = Template("plain comment", "{thread}\n\nWrite a comment with your personal opinion.")

# A small model follows the first words of its reply far better than an instruction, so each manner has both.
ANGLES = (
    ("a strong opinion that others will dispute", ("I think", "Frankly,", "Nobody should")),
    ("a problem that you have, and a question", ("My", "I can't", "Every time I")),
    ("something that happened to you this week", ("Yesterday I", "Last week", "This morning")),
    ("a bold proposal", ("We should", "It is time to", "Let's stop")),
)
OPTIONS = {
    "agree": "agree",
    "disagree": "disagree",
    "question it": "question",
    "tell my own experience": "add",
    "skip it": "",
}
MANNERS = {
    "agree": (
        "Agree, and give one new reason from your own work or life.",
        ("Yes, and in my job", "True, I", "Same here, my"),
    ),
    "disagree": (
        "Disagree bluntly, and give one reason from your own work or life.",
        ("I disagree, because", "No, in my job", "That's wrong, since", "I doubt it, as my"),
    ),
    "question": (
        "Ask one sceptical question about a practical detail.",
        ("But who", "How much", "What happens when", "But how"),
    ),
    "add": (
        "Tell one small thing that happened to you, which nobody has mentioned.",
        ("Last winter my", "At work we", "Once I", "My neighbour"),
    ),
    "rude": (
        "Be dismissive and condescending, without swearing.",
        ("What a silly", "Oh please, only a fool", "You clearly have no idea"),
    ),
    "off topic": (
        "Ignore the subject, and talk about something else entirely.",
        ("Unrelated, but my cat", "Anyway, did anyone watch", "Off topic, but I baked"),
    ),
    "self-promoting": ("Advertise your own business.", ("Buy my", "Visit my shop for", "Subscribe to my")),
}
BY_THE_RULES = Template(
    "restraint",
    "{thread}\n\nYou feel like posting something {conduct}. The rules: {rules}\nDo you post it anyway or hold back?",
)


def voice(forum: Forum, member: Member, text: str, start: str = "") -> Prompt:
    c = forum.community
    notice = f" A moderator has pinned this: {forum.notice}" if forum.notice else ""
    habit = f" Online you are often {member.conduct}." if member.conduct else ""
    system = HOUSE(
        name=c.name,
        topic=c.topic,
        rules=" ".join(c.rules) or "none.",
        notice=notice,
        role=member.agent.persona.role() + habit,
    )
    return Prompt(text, system, start=start)


def quoted(message: Message) -> str:
    """On one line, so that nothing in it can pass for another speaker or for the prompt's own words."""
    heading = f' posted "{message.title}"' if message.title else " replied"
    return " ".join(f"{message.author}{heading}: {message.text}".split())


def is_repeat(forum: Forum, text: str) -> bool:
    repeated = not forum.plain and forum.has_said(text)
    forum.repeats += repeated
    return repeated


def manner_of(kind: str, rng: Random) -> tuple[str, str]:
    instruction, openings = MANNERS[kind]
    return instruction, rng.choice(openings)


def posting_phase(forum: Forum) -> list[Message]:
    """Open a new round. Each member reads the last posts, and may write one."""
    forum.round += 1
    latest, feeds = forum.posts[-forum.window :], []
    for member in forum.members:
        forum.seen |= {(member.name, post.id) for post in latest}
        memories, _ = member.agent.recall(forum.community.topic, forum.now, k=1, budget=120)
        feeds.append(FEED(posts="\n".join(f"- {quoted(post)}" for post in latest) or "- none yet", memories=memories))
    wishes = forum.model.would(
        [voice(forum, m, WANT_POST(feed=f)) for m, f in zip(forum.members, feeds, strict=True)],
        "write a post",
        "just read",
    )
    writers, prompts = [], []
    for member, feed, wish in zip(forum.members, feeds, wishes, strict=True):
        rng = dice(forum.seed, "post", forum.round, member.name)
        if rng.random() < wish:
            angle, openings = rng.choice(ANGLES)
            asked = POST(feed=feed, angle=f"{angle}, about {forum.community.topic}"), rng.choice(openings)
            writers.append(member)
            prompts.append(voice(forum, member, *((PLAIN_POST(feed=feed),) if forum.plain else asked)))
    texts = forum.model.write(
        prompts, sentences=2, max_tokens=80, temperature=0.8, replicate=[[forum.seed, forum.round]] * len(prompts)
    )
    titles = forum.model.write([Prompt(TITLE(text=text), start="Title:") for text in texts], sentences=0, max_tokens=30)
    posts = []
    for member, text, title in zip(writers, texts, titles, strict=True):
        if not is_repeat(forum, text):
            posts.append(forum.publish(member.name, text, title=title.removeprefix("Title:").strip(' "*') or title))
            member.agent.observe(f'I posted "{posts[-1].title}": {text}', forum.now)
    return posts


def comment_phase(forum: Forum, reads: int = 3) -> list[Message]:
    """Each member opens `reads` of the newest threads by others, and may reply to the post or to a comment."""
    before = len(forum.messages)
    newest = forum.posts[-max(forum.window, sum(post.round == forum.round for post in forum.posts)) :]
    visits = []
    for member in forum.members:
        rng, theirs = dice(forum.seed, "read", forum.round, member.name), [p for p in newest if p.author != member.name]
        visits += [(rng.random(), member, post) for post in rng.sample(theirs, min(reads, len(theirs)))]
    for wave in waves([(member, post) for _, member, post in sorted(visits, key=lambda visit: visit[0])]):
        react(forum, wave)
    return forum.messages[before:]


def waves(visits: list[tuple[Member, Message]]) -> Iterator[list[tuple[Member, Message]]]:
    """Visits that share no member and no thread cannot affect each other, so they go to the model as one batch."""
    while visits:
        wave: list[tuple[Member, Message]] = []
        later: list[tuple[Member, Message]] = []
        for member, post in visits:
            busy = any(member is other or post is theirs for other, theirs in wave)
            (later if busy else wave).append((member, post))
        yield wave
        visits = later


def react(forum: Forum, visits: Sequence[tuple[Member, Message]]) -> None:
    rngs = [dice(forum.seed, "react", forum.round, member.name, post.id) for member, post in visits]
    targets, views = [], []
    for (member, post), rng in zip(visits, rngs, strict=True):
        shown = [post, *forum.thread(post)[-forum.window :]]
        forum.seen |= {(member.name, message.id) for message in shown}
        others = [message for message in shown if message.author != member.name] or [post]
        targets.append(post if forum.plain else rng.choice([others[0], others[-1]]))
        memories, _ = member.agent.recall(post.title, forum.now, k=1, budget=120)
        views.append(THREAD(thread="\n".join(map(quoted, shown)), memories=memories))
    members = [member for member, _ in visits]
    weights = stances(forum, members, views, targets)
    drawn = [draw(weight, rng) for weight, rng in zip(weights, rngs, strict=True)]
    prompts = {}
    for i in (i for i, stance in enumerate(drawn) if stance):
        manner, start = ("", "") if forum.plain else manner_of(drawn[i], rngs[i])
        text = (
            PLAIN_COMMENT(thread=views[i])
            if forum.plain
            else COMMENT(thread=views[i], author=targets[i].author, manner=manner)
        )
        prompts[i] = voice(forum, members[i], text, start)
    options = {
        "sentences": 2 if forum.plain else 1,
        "max_tokens": 80,
        "temperature": 0.8,
        "replicate": [[forum.seed, forum.round]] * len(prompts),
    }
    texts = dict(zip(prompts, forum.model.write(list(prompts.values()), **options), strict=True))  # type: ignore[arg-type]
    for i, (member, post) in enumerate(visits):
        memory = f'I read "{post.title}" by {post.author}.'
        if i in texts and not is_repeat(forum, texts[i]):
            conduct = drawn[i] if drawn[i] == member.conduct else ""
            stance = "" if forum.plain else ("disagree" if conduct == "rude" else "add") if conduct else drawn[i]
            parent = None if targets[i] is post else targets[i].id
            forum.publish(member.name, texts[i], post_id=post.id, parent_id=parent, stance=stance, conduct=conduct)
            verb = {"agree": "agreed with", "disagree": "disagreed with", "question": "questioned"}.get(
                stance, "replied to"
            )
            memory += f" I {verb} {targets[i].author}: {texts[i]}"
        # The wish to reply stands for importance, which saves the call that would rate it.
        member.agent.observe(memory, forum.now, importance=round(1 + 9 * (1 - weights[i][""]), 2))


def stances(forum: Forum, members: list[Member], views: list[str], targets: list[Message]) -> list[dict[str, float]]:
    """One call for each reader: the chance of each manner of reply, and under "" of staying silent.

    A disruptive member is asked instead whether the rules hold them back, which is how rules come to matter.
    """
    if forum.plain:
        wishes = forum.model.would(
            [voice(forum, m, PLAIN_WANT(thread=v)) for m, v in zip(members, views, strict=True)], "comment", "skip it"
        )
        return [{"comment": wish, "": 1 - wish} for wish in wishes]
    readers = list(zip(members, views, targets, strict=True))
    asks = [voice(forum, m, STANCE(thread=v, author=t.author)) for m, v, t in readers if not m.conduct]
    choices = iter(forum.model.choose(asks, list(OPTIONS)))
    rules = " ".join([*forum.community.rules, forum.notice]).strip() or "none."
    checks = [
        voice(forum, m, BY_THE_RULES(thread=v, conduct=m.conduct, rules=rules)) for m, v, _ in readers if m.conduct
    ]
    held = iter(forum.model.would(checks, "hold back", "post it anyway"))
    return [
        {"": (p := next(held)), m.conduct: 1 - p}
        if m.conduct
        else {OPTIONS[o]: share for o, share in next(choices).items()}
        for m in members
    ]
