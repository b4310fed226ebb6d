"""Reflection: an agent asks itself questions, recalls for each, concludes, and says what its evidence was."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from helpers.mind import asking
from helpers.mind.asking import Mind, Question
from helpers.mind.memory import Memory
from helpers.models import Template
from helpers.models.calls import YES_NO, sentence_ends

RECENT = 100  # memories that the questions are drawn from, as far as they fit in...
RECENT_TOKENS = 2000
GROUNDS = 5  # memories recalled for an insight
WONDER = Template(
    "questions for reflection",
    "Think these memories over. Which broad questions about your life or the people in it do they raise? Ask {count}.",
)
INSIGHT = Template("insight from memories", "{question}\nWhat do you conclude from these memories?")
EVIDENCE = Template("evidence for an insight", "You concluded: {insight}\nDoes this memory support that: {memory}\n")


def reflect(agents: Sequence[Mind], now: datetime, topic: str = "") -> list[list[Memory]]:
    """Each agent's new insights: one for each question of its own, or one on the `topic`."""
    wondered = [[topic] if len(agent.memory) else [] for agent in agents] if topic else wonder(agents)
    thinkers = [i for i, questions in enumerate(wondered) for _ in questions]
    asks = [
        Question(agents[i], INSIGHT(question=question), cue=question, recall={"k": GROUNDS, "touch": True})
        for i, questions in enumerate(wondered)
        for question in questions
    ]
    conclusions = asking.say(asks, sentences=1, temperature=0)
    checks = [
        Question(ask.agent, EVIDENCE(insight=conclusion, memory=" ".join(hit.memory.text.split())), recall={"k": 0})
        for ask, conclusion in zip(asks, conclusions, strict=True)
        for hit in conclusion.recalled
    ]
    verdicts = iter(asking.choose(checks, [YES_NO] * len(checks)))
    insights: list[list[Memory]] = [[] for _ in agents]
    for i, conclusion in zip(thinkers, conclusions, strict=True):
        evidence = sorted(hit.memory.id for hit in conclusion.recalled if next(verdicts)["yes"] > 0.5)
        if not any(memory.text == conclusion for memory in agents[i].memory):
            insights[i].append(agents[i].memory.remember(str(conclusion), now, kind="reflection", evidence=evidence))
    return insights


def wonder(agents: Sequence[Mind]) -> list[list[str]]:
    """The questions that each agent's latest memories raise for it."""
    questions: list[list[str]] = [[] for _ in agents]
    for count in sorted({agent.questions for agent in agents} - {0}):
        asks = {
            i: Question(
                agent,
                WONDER(count="one" if count == 1 else f"{count} different ones"),
                recall={"memories": agent.memory[-RECENT:][::-1], "budget": RECENT_TOKENS},
            )
            for i, agent in enumerate(agents)
            if agent.questions == count and len(agent.memory)
        }
        for i, text in zip(asks, asking.say(list(asks.values()), sentences=count, temperature=0.5), strict=True):
            questions[i] = separate(text)[:count]
    return questions


def separate(text: str) -> list[str]:
    """The sentences of a reply, without a list's heading, numbers or bullets."""
    sentences = []
    for line in text.splitlines():
        for start, end in pairwise([0, *sentence_ends(line), len(line)]):
            sentences.append(re.sub(r"^\s*(\d+[.)]|[-*•])\s+", "", line[start:end]).strip())
    return [sentence for sentence in sentences if sentence and not sentence.endswith(":")]
