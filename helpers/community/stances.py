"""What each comment does to the message that it answers, read afterwards from the two texts."""

from collections.abc import Sequence
from dataclasses import replace

from helpers.chance import dice
from helpers.community.forum import Forum
from helpers.community.moderator import one_line
from helpers.models import Prompt, Template

STANCE = Template("stance of a reply", 'Message: "{parent}"\nReply: "{text}"\nWhat does the reply mainly do?')
STANCES = {
    "agrees": "agree",
    "disagrees": "disagree",
    "asks": "question",
    "adds to it": "add",
    "advertises": "advert",
    "goes off topic": "aside",
}


def label_stances(forums: Sequence[Forum]) -> None:
    """Give a `stance` to each comment that has none. The first forum's model reads them, and is not told who wrote."""
    unread = [(forum, comment) for forum in forums for comment in forum.comments if not comment.stance]
    if not unread:
        return
    asks = [Prompt(STANCE(parent=one_line(f.parent(c).text), text=one_line(c.text))) for f, c in unread]
    choices = forums[0].model.choose(asks, list(STANCES), ordered=True)
    for (forum, comment), choice in zip(unread, choices, strict=True):
        tied = [option for option in STANCES if choice[option] == choice[choice.best]]
        forum.messages[comment.id - 1] = replace(comment, stance=STANCES[dice(comment.text).choice(tied)])
