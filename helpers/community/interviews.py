"""The closing interviews, checked against the log."""

import re
from dataclasses import replace

import pandas as pd

from helpers.community.forum import Forum
from helpers.mind import Group
from helpers.report.wording import overlap

CHANGE = "Would you keep this forum's goal and rules as they are, or change them?"
ENJOYMENT = "How much did you enjoy being in this community, from 1 to 10?"
FAVOURITE = "Which post interested you most, if any?"
ALLY = "Which member did you agree with most, if any?"
SETTING = "You are on the forum {name}. Its goal: {goal} Its rules: {rules}"
RECALLED = 2
TRUE_TO_THE_LOG = "exists, and was read"


def interview_members(forum: Forum, count: int | None = None) -> pd.DataFrame:
    """The paper's four questions, to the first `count` members. `check` sets the first two answers against the log."""
    checks, c, members = {FAVOURITE: check_post, ALLY: check_member}, forum.community, forum.members[:count]
    setting = SETTING.format(name=c.name, goal=c.goal, rules=" ".join(c.rules) or "none.")
    seated = Group(replace(member.agent, setting=setting) for member in members)
    asked = [(member, question) for question in (FAVOURITE, ALLY, CHANGE) for member in members]
    answers = Group(seated * 3).say([question for _, question in asked], 1, temperature=0, cue=c.goal, k=RECALLED)
    rows = [
        (member.name, question, str(answer), checks[question](forum, member.name, answer) if question in checks else "")
        for (member, question), answer in zip(asked, answers, strict=True)
    ]
    for member, rating in zip(members, seated.rate(ENJOYMENT, cue=c.goal, k=RECALLED), strict=True):
        rows.append((member.name, ENJOYMENT, str(rating.draw()), ""))
    return pd.DataFrame(rows, columns=["agent", "question", "answer", "check"])


def check_post(forum: Forum, reader: str, answer: str) -> str:
    """A post counts as named if the answer holds most of its title's word pairs."""
    named = [post for post in forum.posts if overlap(post.title, answer, 2 if " " in post.title else 1) >= 0.6]
    if not named:
        return "no such title" if re.search('["“].+["”]', answer) else "names no title"
    if any(post.author != reader and (reader, post.id) in forum.seen for post in named):
        return "exists, and was read"
    return "their own" if any(post.author == reader for post in named) else "exists, but was not read"


def check_member(forum: Forum, reader: str, answer: str) -> str:
    """The first member whom the answer names counts. A first name alone may mean any of those who have it."""
    found = [
        (m.start(), -len(name), member.name)
        for member in forum.members
        for name in (member.name, member.name.split()[0])
        if (m := re.search(rf"\b{re.escape(name)}\b", answer))
    ]
    if not found:
        return "no such member"
    meant = {name for *match, name in found if tuple(match) == min(found)[:2]} - {reader}
    read = any(message.author in meant and (reader, message.id) in forum.seen for message in forum.messages)
    return "their own" if not meant else "exists, and was read" if read else "exists, but was not read"
