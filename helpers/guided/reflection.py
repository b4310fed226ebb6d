"""Reflection: ask questions of recent memories, retrieve for each, and keep an insight with its evidence."""

from datetime import datetime

from helpers.mind.memory import Memory, MemoryStream, listed
from helpers.models import Model, Prompt, Template
from helpers.report.wording import overlap

RECENT = 100
QUESTION = Template(
    "reflection question",
    "Notes on {name}:\n{memories}\n\nConsider this note: {focus}\n"
    "Ask a question of at most ten words about what it means for {name}.",
)
INSIGHT = Template(
    "insight",
    "Notes on {name}:\n{memories}\n\n{question}\nIn at most 15 words, draw one new "
    "conclusion about {name} from the notes.",
)
SUPPORT = Template("evidence", "Conclusion: {insight}\nNote: {memory}\nIs the note evidence for the conclusion?")
OPENINGS = (("How does", "{name} cares about"), ("Why does", "{name} is someone who"), ("What does", "{name} feels"))


def reflect(
    stream: MemoryStream, model: Model, name: str, now: datetime, questions: int = 3, seed: object = 0
) -> list[Memory]:
    """Add up to `questions` insights to the stream.

    Left alone, a small model asks after its own last insight and says it again. So each question starts from
    an important new observation, and at most two of the six memories behind an insight are reflections.
    """
    recent = [m for m in stream if m.kind != "plan" or m.importance > 1][-RECENT:]  # less the small steps of plans
    last = max((memory.id for memory in recent if memory.kind == "reflection"), default=-1)
    observed = sorted((m for m in recent if m.kind == "observation"), key=lambda m: (m.id < last, -m.importance, -m.id))
    notes, _ = listed(recent[::-1], 3000)
    starts = [OPENINGS[(len(stream) + i) % len(OPENINGS)] for i in range(len(observed[:questions]))]
    asks = [
        Prompt(QUESTION(name=name, memories=notes, focus=m.text), start=s[0])
        for m, s in zip(observed, starts, strict=False)
    ]
    asked = model.write(asks, sentences=1, max_tokens=50, temperature=0.5, replicate=[[seed]] * len(asks))
    grounds = []
    for question in asked:
        thoughts = stream.retrieve(question, now, 2, kinds=["reflection"])
        events = stream.retrieve(question, now, 6 - len(thoughts), kinds=["observation", "plan"])
        grounds.append(listed([hit.memory for hit in events + thoughts], 500))
    prompts = [
        Prompt(INSIGHT(name=name, memories=text, question=question), start=start.format(name=name))
        for question, (text, _), (_, start) in zip(asked, grounds, starts, strict=True)
    ]
    insights = []
    for insight, (_, shown) in zip(model.write(prompts, sentences=1, max_tokens=60), grounds, strict=True):
        if any(memory.kind == "reflection" and overlap(insight, memory.text) > 0.6 for memory in stream):
            continue
        # A small model cannot cite by number, so it is asked about each note that it was shown.
        support = model.chances([SUPPORT(insight=insight, memory=memory.text) for memory in shown])
        ranked = sorted(zip(support, shown, strict=True), key=lambda pair: -pair[0])
        evidence = sorted(memory.id for rank, (p, memory) in enumerate(ranked) if p >= 0.5 or rank < 2)
        insights.append(stream.remember(insight, now, kind="reflection", evidence=evidence))
    return insights
