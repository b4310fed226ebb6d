"""Putting a survey to a group. No answer colours the next, unless a question follows it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from IPython.display import HTML

from helpers.chance import dice, draw
from helpers.mind import Agent, Group
from helpers.mind.asking import who_and_where
from helpers.mind.persona import with_attributes
from helpers.models import Prompt, Template
from helpers.models.blind import BLIND
from helpers.models.calls import YES_NO
from helpers.models.controls import Control
from helpers.report import card
from helpers.settings import require
from helpers.survey.questions import Question, in_parts, misfit

ANSWERED = Template("an earlier answer", 'Asked "{question}", I answered "{answer}".')
FOLLOWING = Template("a follow-up", 'You were asked "{question}" and answered "{answer}".\n{rest}')
BATCH = 16  # agents who are asked together; a local model then still holds each profile for the next question
COLUMNS = ["question", "option", "probability", "reversed", "by_order", "after"]


class Asking(NamedTuple):
    """A question for the agent at a `place` in the group, as it is worded `after` any answer that it follows."""

    place: int
    question: Question
    text: str
    after: str


def ask(
    group: Sequence[Agent],
    questions: Sequence[Question] | Sequence[Sequence[Question]],
    seed: int = 0,
    *,
    weights: Mapping[str, float] | pd.Series | None = None,
    both_ways: bool = True,
) -> pd.DataFrame:
    """A row for each `agent`, `model`, `question` and `option`, with its `probability` and the agent's attributes.

        answers = ask(study.agents("panel"), read_questions("my-survey.yaml"))

    `questions` is one list for all, or a list for each agent. `weights` are by the agents' names.

    Each agent sees a scale from both ends, and its two answers are averaged. `by_order` is what an option gained by
    the reversal. Without `both_ways`, a coin picks one end for all agents, and `reversed` says which.
    Free text is one draw, so its words stand as the option, with a probability of 1.
    """
    require(len(group) and len(questions), "A survey needs at least one agent and one question.")
    if isinstance(questions[0], Question):
        questions = [questions] * len(group)  # type: ignore[assignment]
    require(len(questions) == len(group), "Give one list of questions for all the agents, or a list for each.")
    keys = [tuple(map(id, own)) for own in questions]
    parts = {key: checked(own) for key, own in dict(zip(keys, questions, strict=True)).items()}
    lists = [parts[key] for key in keys]
    tables = []
    for first in range(0, len(group), BATCH):
        batch = slice(first, first + BATCH)
        table = interview(group[batch], lists[batch], seed, both_ways)
        tables.append(table.assign(place=table["place"] + first))
    answers = pd.concat(tables, ignore_index=True)
    tables.clear()
    return beside_agents(answers, group, weights)


def checked(questions: Any) -> list[Question]:
    problem = misfit(questions)
    require(not problem, f"These questions cannot be asked: {problem}.")
    crossed = next((question.id for question in questions if question.factors), "")
    require(not crossed, f"{crossed} has factors. Give it to `vignettes` or `conjoint` of notebook 10.")
    return in_parts(questions)


def interview(agents: Sequence[Agent], lists: Sequence[list[Question]], seed: int, both_ways: bool) -> pd.DataFrame:
    """Ask in rounds: first all that follows nothing, then what follows those questions, and so on."""
    followed = {question.follows for own in lists for question in own}
    rows: dict[tuple[int, str], list[tuple[Any, ...]]] = {}
    askings = [Asking(place, q, q.text, "") for place, own in enumerate(lists) for q in own if not q.follows]
    while askings:
        asked, askings = askings, []
        for asking, ways in zip(asked, put(agents, asked, seed, both_ways), strict=True):
            place, question = asking.place, asking.question
            first, last = ways.get(False, ways.get(True, {})), ways.get(True, ways.get(False, {}))
            chances = {option: (p + last[option]) / 2 for option, p in first.items()}
            rows[place, question.id] = [
                (place, question.id, o, chances[o], False not in ways, last[o] - first[o], asking.after)
                for o in question.options or sorted(chances, key=float if question.kind == "number" else str)
            ]
            if question.id in followed:
                answer = draw(chances, dice(seed, "answer", agents[place].name, question.id))
                askings += follow_ups(asking, answer, lists[place])
    in_order = [row for place, own in enumerate(lists) for q in own for row in rows.get((place, q.id), ())]
    return pd.DataFrame(in_order, columns=["place", *COLUMNS]).round(6)


def follow_ups(asking: Asking, answer: str, questions: Sequence[Question]) -> list[Asking]:
    """The questions that this answer leads to, each worded after all the answers that led there."""
    before, earlier = asking.text.removesuffix(asking.question.text), asking.question
    return [
        Asking(asking.place, q, before + FOLLOWING(question=earlier.text, answer=answer, rest=q.text), answer)
        for q in questions
        if q.follows == earlier.id and (answer in q.only_if or not q.only_if)
    ]


def orders(question: Question, seed: int, both_ways: bool) -> dict[bool, list[str]]:
    """The lists of options to show, by whether they are reversed. Answers off a scale always come last."""
    offered = question.offered()
    if question.kind in ("choice", "text") or question.in_digits:
        return {False: offered}
    scale = question.scale or offered
    off = [option for option in offered if option not in scale]
    coin = both_ways or dice(seed, "direction", scale).random() < 0.5  # so arms and vignettes are all shown one way
    return {turned: (scale[::-1] if turned else scale) + off for turned in ((False, True) if both_ways else (coin,))}


def put(agents: Sequence[Agent], askings: list[Asking], seed: int, both_ways: bool) -> list[dict[bool, Any]]:
    """For each asking, the chance of each answer in each order. Those of one form go to the model as one batch."""
    questions = {id(asking.question): asking.question for asking in askings}
    shown = {key: orders(question, seed, both_ways) for key, question in questions.items()}
    forms = {key: q.ends if q.in_digits else q.kind for key, q in questions.items()}
    firsts: dict[object, int] = {}
    found: list[dict[bool, Any]] = []
    batches: dict[object, list[tuple[int, bool, list[str]]]] = defaultdict(list)
    alike = [likeness(agent) for agent in agents]
    for i, (place, question, text, _) in enumerate(askings):
        first = firsts.setdefault((place if forms[id(question)] == "text" else alike[place], id(question), text), i)
        found.append({} if first == i else found[first])
        if first == i:
            batches[forms[id(question)]] += [(i, *order) for order in shown[id(question)].items()]

    for form, batch in batches.items():
        asked = Group(agents[askings[i].place] for i, _, _ in batch)
        texts = [askings[i].text for i, _, _ in batch]
        recall: dict[str, Any] = {} if any(len(agent.memory) for agent in agents) else {"k": 0}  # saves a search
        answers: Sequence[Any]
        if form == "text":
            answers = [{str(words): 1.0} for words in asked.say(texts)]
        elif isinstance(form, tuple):
            answers = [{str(n): p for n, p in rating.items()} for rating in asked.rate(texts, *map(int, form))]
        else:
            answers = asked.choose(texts, [options for _, _, options in batch], ordered=form != "choice", **recall)
        for (i, turned, _), answer in zip(batch, answers, strict=True):
            found[i][turned] = answer
    return found


def likeness(agent: Agent) -> object:
    """Equal for agents who must give the same chances, so that one can answer for all. A hosted model may sample."""
    return id(agent) if len(agent.memory) or agent.model.hosted else (agent.model, who_and_where(agent))


def prompt_of(agent: Agent, question: Question) -> Prompt:
    """What the agent's model reads for a question, before the options. No model is asked."""
    blind = replace(agent, model=Control(BLIND, agent.model.journal))
    return blind.choose(question.text, YES_NO).prompt


def prompt_card(title: str, prompt: Prompt, question: Question) -> HTML:
    options = f"({'; '.join(question.options)})" if question.options else ""
    return HTML(card(title, *prompt.system.split("\n"), *prompt.text.split("\n"), options))


def evenly(answers: pd.DataFrame) -> pd.DataFrame:
    """The same table with an even chance for each option, as the blind model gives."""
    even = answers[["agent", "question", "option", "weight"]]
    return even.assign(probability=1 / even.groupby(["agent", "question"])["option"].transform("size"))


def beside_agents(answers: pd.DataFrame, group: Sequence[Agent], weights: Any) -> pd.DataFrame:
    """The answers, with who gave them in the stead of their `place` in the group."""
    facts = [(agent.name, agent.model.name, agent.persona.age, agent.persona.gender) for agent in group]
    who = pd.DataFrame(facts, columns=["agent", "model", "age", "gender"])
    who["weight"] = 1.0 if weights is None else who["agent"].map(weights).astype(float)
    require((np.isfinite(who["weight"]) & (who["weight"] > 0)).all(), "Give a weight above 0 for each agent's name.")
    own = ["agent", "model", *COLUMNS, "weight", "age", "gender"]
    who = with_attributes(who.reindex(columns=own), [agent.persona for agent in group])
    beside = who.drop(columns=COLUMNS).take(answers["place"].to_numpy()).reset_index(drop=True)
    return pd.concat([beside, answers[COLUMNS]], axis=1)[who.columns]
