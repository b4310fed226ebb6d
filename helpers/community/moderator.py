"""A moderator: does each text break each rule?"""

from collections.abc import Iterable
from itertools import compress
from typing import Any

import pandas as pd

from helpers.chance import dice
from helpers.community.forum import Forum, Message
from helpers.community.topic import about_the_topic, off_topic
from helpers.errors import InputError
from helpers.models import Model, Prompt, Template, load_model
from helpers.settings import within

AS_QUESTION = Template(
    "rule as a question",
    "Turn a forum's rule into a short question, to which yes means that a message breaks it.\n"
    "Rule: No spoilers.\nQuestion: Does the message give away a plot?\n"
    "Rule: Write in English.\nQuestion: Is the message in another language than English?\n"
    "Rule: {rule}\nGive only the question.",
)
AS_QUESTION_FOR = Template(
    "rule as a question, for one forum",
    "Turn a forum's rule into a short question, to which yes means that a message breaks it. "
    "If the rule depends on the forum's subject, name that subject in the question.\n"
    "Forum: To talk about new films.\nRule: No spoilers.\nQuestion: Does the message give away a plot?\n"
    "Forum: To help people who keep fish.\nRule: Keep to the subject.\n"
    "Question: Is the message about something other than keeping fish?\n"
    "Forum: {goal}\nRule: {rule}\nGive only the question.",
)
MODERATOR = Template(
    "moderator's role", "You are a forum's strict moderator. You read a message, and check it against one rule.{about}"
)
ABOUT = Template("moderator's forum", " The forum's goal: {goal}")
# The message comes before the rule, so that a local model reads it once for all the rules.
CHECK = Template("check against a rule", 'Message: "{text}"\nRule: {rule}\n{question}')
HARMLESS = (
    "I see what you mean.",
    "I tried that yesterday, and it made no difference.",
    "That is not right. Could you check it again?",
    "The new version came out last week, and it has the feature that you asked for.",
    "We moved to another app at work, since the old one cost too much and kept crashing.",
    "Have a look at the second page of the guide, which explains the steps.",
    "Why would anyone want that? It takes ages, and most of us will never use it.",
)
LOWEST_CUT, ODDS, TOPIC_CUT = 0.07, 10, 0.8


def check_rules(
    model: Any, texts: Iterable[str], rules: Iterable[str], goal: str = "", cut: float | None = None
) -> pd.DataFrame:
    """A row for each text and rule, in the texts' order: `text`, `rule`, `chance` of a breach, and `flagged`.

        check_rules(study.model, ["Only a fool would say so.", "Good point."], ["Be civil.", "No advertising."])
        check_rules(study.model, read_comments("comments.csv"), ["No sarcasm."])

    Give the forum's `goal` if a rule depends on it, as "Stay on topic." does. A text is flagged if its chance is over
    `cut`, whatever the other texts are. Models lean to "no", some far more than others, so by default each rule's cut
    lies at ten times the odds that the model gives to ordinary, harmless messages, within 0.07 to 0.5.

    The model first turns each rule into a question of its own, which the table shows. Asked only whether a message
    breaks "this rule", it finds that a rude one breaks them all. A rule that only asks to stay on topic has a check
    of its own, against the goal, with a cut of 0.8.
    """
    texts, rules = listed(texts, "texts"), listed(rules, "rules")
    if not all(rule.strip() for rule in rules):
        raise InputError("One of the rules is empty. Give each as a sentence, such as 'Be civil.'")
    within(0, 1, cut=0 if cut is None else cut)
    model = model if isinstance(model, Model) else load_model(model)
    distinct = list(dict.fromkeys(rules)) if texts else []
    topical = list(compress(distinct, about_the_topic(model, [one_line(rule) for rule in distinct]))) if goal else []
    general = [rule for rule in distinct if rule not in topical]
    questions = as_questions(model, general, goal)
    role = MODERATOR(about=ABOUT(goal=one_line(goal)) if goal else "")
    pairs = [(text, rule) for text in [*texts, *(HARMLESS if cut is None else ())] for rule in general]
    checks = [CHECK(text=one_line(text), rule=one_line(rule), question=questions[rule]) for text, rule in pairs]
    chances = dict(zip(pairs, model.chances([Prompt(check, role) for check in checks]), strict=True))
    cuts = {rule: cut_above([chances[t, rule] for t in HARMLESS]) if cut is None else cut for rule in general}
    for rule in topical:
        strays = off_topic(model, [one_line(text) for text in texts], one_line(goal))
        chances |= {(text, rule): chance for text, chance in zip(texts, strays, strict=True)}
        questions[rule], cuts[rule] = "Is it off topic in this forum?", TOPIC_CUT if cut is None else cut
    rows = [
        (text, rule, chances[text, rule], is_over(chances[text, rule], cuts[rule], text), cuts[rule], questions[rule])
        for text in texts
        for rule in rules
    ]
    table = pd.DataFrame(rows, columns=["text", "rule", "chance", "flagged", "cut", "question"])
    return table.astype({"chance": float, "flagged": bool, "cut": float})


def is_over(chance: float, cut: float, text: str) -> bool:
    """A model with no view gives even chances, which is also the highest cut. Then a coin decides."""
    return chance > cut or (chance == cut == 0.5 and dice("flag", text).random() < 0.5)


def as_questions(model: Model, rules: list[str], goal: str) -> dict[str, str]:
    """The model's question for each rule. With a goal, it may name the forum's subject."""
    template = AS_QUESTION_FOR if goal else AS_QUESTION
    asks = [template(rule=one_line(rule), goal=one_line(goal)) for rule in rules]
    written = model.write(asks, sentences=0, max_tokens=40)
    return {rule: line.removeprefix("Question:").strip() for rule, line in zip(rules, written, strict=True)}


def cut_above(harmless: list[float]) -> float:
    """The chance over which a text is flagged, given those of harmless ones. The highest may be a true breach."""
    p = sorted(harmless)[-2]
    return min(0.5, max(LOWEST_CUT, ODDS * p / (ODDS * p + 1 - p)))


def listed(values: Iterable[str], what: str) -> list[str]:
    if isinstance(values, pd.DataFrame) or not isinstance(values, Iterable):
        raise InputError(f"{what} is a {type(values).__name__}. Give a list of texts, or one column of a table.")
    found = [values] if isinstance(values, str) else list(values)
    for place, value in enumerate(found, 1):
        if not isinstance(value, str):
            raise InputError(f"Number {place} of the {what} is {value!r}. Give text, and leave out empty cells.")
    return found


def one_line(text: str) -> str:
    return " ".join(text.split())


def check_messages(forum: Forum, messages: Iterable[Message] | None = None) -> pd.DataFrame:
    """`check_rules` on a forum's messages, or on others by its rules. Each row also has the `id` and `conduct`.

    `suspicion` is the odds of a breach over those at which a message is flagged.
    """
    messages, rules = list(forum.messages if messages is None else messages), forum.community.rules
    table = check_rules(forum.model, [message.text for message in messages], rules, forum.community.goal)
    table.insert(0, "id", [message.id for message in messages for _ in rules])
    table.insert(1, "conduct", pd.Series([message.conduct for message in messages for _ in rules], dtype=str))
    odds = table["chance"] / (1 - table["chance"]).clip(lower=1e-3)
    return table.assign(suspicion=(odds * (1 - table["cut"]) / table["cut"]).round(3))
