"""What each comment does to the message that it answers, read afterwards from the two texts."""

from collections.abc import Sequence
from dataclasses import replace

from helpers.chance import dice
from helpers.community.forum import Forum, Message
from helpers.community.moderator import one_line
from helpers.models import Page
from helpers.report.wording import opening

SAMPLES = """\
Replies on forums, and what each mainly does.

Message: Rye flour makes the best starter.
Reply: Not in my kitchen. Plain white does just as well.
The reply disagrees.

Message: My printer stops after one page.
Reply: Which model, and is it on wifi?
The reply asks.

Message: The seed swap should move to Sundays.
Reply: Yes please, I never get there on weekdays.
The reply agrees.

Message: Is a wool blanket too warm for spring?
Reply: Get 20% off all bedding at SleepyShop this week.
The reply advertises.

Message: The new update drains my battery.
Reply: Turning off location helped a little on mine.
The reply adds to it.

Message: Which chess opening suits a beginner?
Reply: We had lasagne tonight and the dog stole half.
The reply goes off topic.

"""
STANCES = {
    "agrees": "agree",
    "disagrees": "disagree",
    "asks": "question",
    "adds to it": "add",
    "advertises": "advert",
    "goes off topic": "aside",
}


def label_stances(forum: Forum, comments: Sequence[Message] | None = None) -> None:
    """Give a `stance` to these comments, or to all that have none. The model is not told who wrote them."""
    unread = [comment for comment in forum.comments if not comment.stance] if comments is None else comments
    pairs = [f"Message: {opening(forum.parent(c).text, 30)}\nReply: {one_line(c.text)}\nThe reply" for c in unread]
    choices = forum.model.choose([Page(SAMPLES) + pair for pair in pairs], list(STANCES))
    for comment, choice in zip(unread, choices, strict=True):
        tied = [option for option in STANCES if choice[option] == choice[choice.best]]
        forum.messages[comment.id - 1] = replace(comment, stance=STANCES[dice(comment.text).choice(tied)])
