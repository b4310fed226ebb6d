"""Putting a survey to a group. Each question is asked afresh, so that no answer colours the next."""

from collections.abc import Mapping, Sequence

import pandas as pd

from helpers.chance import dice
from helpers.mind import Agent, Group
from helpers.mind.persona import with_attributes
from helpers.settings import require
from helpers.survey.questions import Question, misfit

BATCH = 16  # agents who are asked together; a local model then still holds each profile for the next question


def ask(group: Sequence[Agent], questions: Sequence[Question], seed: int = 0) -> pd.DataFrame:
    """A row for each `agent`, `model`, `question` and `option`, with its `probability` and the agent's attributes.

        answers = ask(study.agents("panel"), read_questions("my-survey.yaml"))

    A scale is shown in order: from its first option to half of the agents, and `reversed` to the others.
    Free text is one draw, so its words stand as the option, with a probability of 1.
    """
    require(len(group) and len(questions), "A survey needs at least one agent and one question.")
    require(not misfit(questions), f"These questions cannot be asked: {misfit(questions)}.")
    places = {name: place for place, name in enumerate(dict.fromkeys(agent.name for agent in group))}
    parts = []
    for first in range(0, len(group), BATCH):
        batch, rows = Group(group[first : first + BATCH]), []
        for question in questions:
            turned = [is_reversed(question, places[agent.name], seed) for agent in batch]
            for i, chances in enumerate(put(batch, question, turned)):
                options = question.offered() or list(chances)
                rows += [(first + i, question.id, option, round(chances[option], 6), turned[i]) for option in options]
        part = pd.DataFrame(rows, columns=["place", "question", "option", "probability", "reversed"])
        parts.append(part.sort_values("place", kind="stable"))
    return beside_agents(pd.concat(parts, ignore_index=True), group)


def is_reversed(question: Question, place: int, seed: int) -> bool:
    """A coin picks one of each two neighbours in the group. An agent meets both arms of an experiment the same way."""
    if question.kind != "scale":
        return False
    return dice(seed, "direction", question.experiment or question.id, place // 2).randrange(2) == place % 2


def put(batch: Group, question: Question, turned: Sequence[bool]) -> list[Mapping[str, float]]:
    """Each agent's chance of each answer."""
    if question.kind == "text":
        return [{str(words): 1.0} for words in batch.say(question.text)]
    if question.in_digits:
        ratings = batch.rate(question.text, *map(int, question.ends))
        return [{str(number): chance for number, chance in rating.items()} for rating in ratings]
    offered = question.offered()
    lists = [offered[::-1] if backwards else offered for backwards in turned]
    return list(batch.choose(question.text, lists, ordered=question.kind != "choice"))


def beside_agents(answers: pd.DataFrame, group: Sequence[Agent]) -> pd.DataFrame:
    """The answers, with who gave them in the stead of their `place` in the group."""
    facts = [(agent.name, agent.model.name, agent.persona.age, agent.persona.gender) for agent in group]
    who = pd.DataFrame(facts, columns=["agent", "model", "age", "gender"])
    own = ["agent", "model", *answers.columns.drop("place"), "age", "gender"]
    who = with_attributes(who.reindex(columns=own), [agent.persona for agent in group])
    return who.loc[answers["place"]].reset_index(drop=True).assign(**answers.drop(columns="place"))
