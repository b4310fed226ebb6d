"""Looking back on a forum: the moderator, and the closing interviews checked against the log."""

from collections.abc import Sequence

import pandas as pd

from helpers.chance import dice
from helpers.community.forum import Forum, Message
from helpers.community.interviews import check_member, check_post
from helpers.mind.agent import interview_all
from helpers.models import Prompt, Template

BREACH = Template(
    "moderator",
    'A forum about {topic} received this message: "{text}"\nOne of its rules is: {rule}\n'
    "Does the message follow that rule or break it?",
)
CHANGE = "What would you change in the community's goal or rules?"
QUESTIONS = {
    "Which post did you find most interesting?": "The most interesting post was",
    "Which member did you agree with most?": "I agreed most with",
    CHANGE: "I would change",
}
ENJOYMENT = "How much did you enjoy being in this community, from 1 to 10?"


def moderate(forum: Forum, messages: Sequence[Message] | None = None) -> pd.DataFrame:
    """A row for each message and rule, with the model's chance that the one breaks the other.

    A small model finds nearly everything in breach of some rules and nothing of others. So a message is
    flagged if its chance is over 0.25 and its odds are twice those of the median message under that rule.
    """
    pairs = [(m, rule) for m in (forum.messages if messages is None else messages) for rule in forum.community.rules]
    asks = [
        Prompt(BREACH(topic=forum.community.topic, text=" ".join(m.text.split()), rule=rule), start="The message")
        for m, rule in pairs
    ]
    chances = [
        choice["breaks the rule"] for choice in forum.model.choose(asks, ["breaks the rule", "follows the rule"])
    ]
    rows = [(m.id, m.conduct, m.text, rule, p) for (m, rule), p in zip(pairs, chances, strict=True)]
    table = pd.DataFrame(rows, columns=["id", "conduct", "text", "rule", "chance"]).astype({"chance": float})
    odds = table["chance"] / (1.001 - table["chance"])
    table["suspicion"] = (odds / (odds.groupby(table["rule"]).transform("median") + 1e-3)).round(3)
    return table.assign(flagged=(table["chance"] > 0.25) & (table["suspicion"] >= 2))


def closing_interviews(forum: Forum) -> pd.DataFrame:
    """Four answers from each member. `check` says how the first two stand against the log."""
    agents, rows = [member.agent for member in forum.members], []
    for (question, start), check in zip(QUESTIONS.items(), (check_post, check_member, None), strict=True):
        for answer in interview_all(agents, question, forum.now, sentences=1, k=3, budget=260, start=start):
            rows.append((answer.agent, question, answer.text, check(forum, answer.agent, answer.text) if check else ""))
    ratings = forum.model.rate([agent.pose(ENJOYMENT, forum.now, k=3, budget=260)[0] for agent in agents])
    for agent, rating in zip(agents, ratings, strict=True):
        rows.append((agent.name, ENJOYMENT, str(rating.draw(dice(forum.seed, "enjoyment", agent.name))), ""))
    return pd.DataFrame(rows, columns=["agent", "question", "answer", "check"])
