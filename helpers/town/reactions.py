"""What a resident does about an object that is not as it was."""

from helpers.mind import Decision
from helpers.models import Template
from helpers.town.layout import the
from helpers.town.records import record
from helpers.town.resident import Resident, moment

NOTICED = Template("reaction: what is noticed", "The {thing} at {place} is {state}.")
MINDS = Template("reaction: whether to", "You notice: {observation} What do you do?")
ACTS = Template("reaction: what to do", "You notice: {observation} What do you do about it?")
LEAVES = Template("reaction: the outcome", "The {thing} was {state}. You did this: {action}\nWhat state is it in now?")
DEAL, CARRY_ON = "deal with it", "carry on as planned"


def sight_of(thing: str, place: str, state: str) -> str:
    """An object's state as an observation. A state that a resident wrote may be a sentence already."""
    if thing.casefold() in state.casefold():
        return f"At {the(place)}: {state}."
    return NOTICED(thing=thing, place=the(place), state=state)


def react(resident: Resident, thing: str, state: str, now: int) -> list[Decision]:
    """The resident remembers what it sees, and chooses. If it steps in, it also says how, and with what outcome."""
    agent, observation = resident.agent, sight_of(thing, resident.place, state)
    choice = agent.choose(MINDS(observation=observation), [DEAL, CARRY_ON], cue=observation)
    decisions = [record(agent, now, "react", choice, choice.draw(), sharpness=1)]
    if decisions[0].answer == DEAL:
        action = agent.say(ACTS(observation=observation), sentences=1, temperature=0, cue=observation)
        outcome = agent.say(LEAVES(thing=thing, state=state, action=action), sentences=0, temperature=0, k=0)
        decisions += [
            record(agent, now, "reaction", action),
            record(agent, now, "outcome", outcome),
        ]
    agent.observe(observation, moment(now), about="noticed")
    return decisions
