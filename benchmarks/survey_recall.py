"""Where the turn that answers a question ranks among the memories of an interview of 200 turns. Five are recalled."""

import tempfile

from helpers import Agent, start, survey

# Each question, in other words than the interviewer's, and some words of the turn that answers it.
PROBES = {
    "Do you own a gun?": "rifle",
    "Are you a vegetarian?": "eating meat",
    "Do you go to church?": "Mass",
    "Do you own a car?": "sold the car",
    "Do you support the death penalty?": "murderer",
    "Do you have a pet?": "beagle",
    "Do you rent your home, or own it?": "mortgage",
    "Are you concerned about climate change?": "oil and coal",
    "What is your highest level of education?": "associate",
    "Should undocumented immigrants get citizenship?": "their papers",
}


def places(agent: Agent, probes: dict[str, str]) -> list[int]:
    ranked = {text: agent.memory.retrieve(text, 0, len(agent.memory), touch=False) for text in probes}
    return [
        next(i for i, hit in enumerate(ranked[text], 1) if words in hit.memory.text) for text, words in probes.items()
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as out:
        found = places(survey.interviewed(start("survey_recall", out=out), "nora")[0], PROBES)
        print(f"{sum(place <= 5 for place in found)} of {len(found)} are recalled. Their places: {found}")
