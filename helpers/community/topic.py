"""Whether a message keeps to a forum's subject. Asked as an assistant, a small model finds nearly anything on topic."""

from collections.abc import Sequence

from helpers.models import Model, Page

RULES = """\
Rules of forums, and what each is about.

Rule: No swearing.
It is about manners.
Rule: Keep to the subject.
It is about staying on topic.
Rule: Do not sell things.
It is about something else.
Rule: Three warnings and you are out.
It is about something else.
Rule: Be kind, and keep to the subject.
It is about several things.
Rule: Unrelated posts will be removed.
It is about staying on topic.
Rule: No religion.
It is about something else.
"""
KINDS = ["manners", "staying on topic", "several things", "something else"]
# The forum comes after the message, where the model heeds it more.
MESSAGES = """\
Messages that were sent to forums, and whether each is on topic there.

Message: I tried that and the water went cloudy again.
Forum: To help people who keep fish.
There it is on topic.

Message: Knead it for longer and it will rise.
Forum: To organise a village choir.
There it is off topic.

Message: Thanks, I see what you mean.
Forum: To organise a village choir.
There it is on topic.

Message: Mine stopped eating hay, so I'd call the vet.
Forum: To help people who keep fish.
There it is off topic.

Message: They do eat a lot, mind you, and my wife hates the noise.
Forum: To swap advice on keeping parrots.
There it is on topic.

"""


def about_the_topic(model: Model, rules: Sequence[str]) -> list[bool]:
    """Whether each rule, on one line, only asks members to keep to the forum's subject."""
    kinds = model.choose([Page(RULES) + f"Rule: {rule}\nIt is about" for rule in rules], KINDS)
    return [kind.best == "staying on topic" for kind in kinds]


def off_topic(model: Model, texts: Sequence[str], goal: str) -> list[float]:
    """The chance that each text, on one line, is off topic in a forum with this goal."""
    pages = [Page(MESSAGES) + f"Message: {text}\nForum: {goal}\nThere it is" for text in texts]
    return [choice["off topic"] for choice in model.choose(pages, ["on topic", "off topic"])]
