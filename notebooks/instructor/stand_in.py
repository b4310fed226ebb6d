"""For the tests: a real agent whose model is a script. It needs no download, and keeps all that it was asked."""

import math
from itertools import count, cycle

from helpers import Agent, MemoryStream, Persona
from helpers.models import Journal, Model

TOPICS = ("bees", "boat", "rent")
WEEK = [  # hour, importance, text
    (0, 9, "I sold the boat that my father built."),
    (24, 2, "The bees were quiet."),
    (48, 6, "The rent went up, so the bees may have to go."),
    (96, 1, "I ate a pear."),
    (120, 4, "The bees swarmed, and I chased the bees down the lane."),
    (144, 3, "I paid the rent."),
]


class Topics:
    """An embedder that counts three words. Its vectors are not of length 1."""

    def embed_query(self, text):
        return [text.lower().count(topic) + 0.25 for topic in TOPICS]

    def embed_documents(self, texts):
        return [self.embed_query(text) for text in texts]


class Script(Model):
    """It writes what it `says`, in turn. `chances(prompt, options)` gives a weight for each option."""

    def __init__(self, says, chances):
        super().__init__("stand-in", lambda: None, Journal("fresh"))
        self.says, self.chances, self.calls = says, chances, []

    def run(self, calls):
        self.calls += calls
        return [{"answer": self.answer(call), "method": "script", "share": 1.0} for call in calls]

    def answer(self, call):
        if "options" not in call.settings:
            return next(self.says)
        weights = self.chances(call.prompt.text, call.settings["options"])
        total = sum(weights.get(option, 0) for option in call.settings["options"])
        even = 1 / len(call.settings["options"])
        return {option: weights.get(option, 0) / total if total else even for option in call.settings["options"]}


def stand_in(memories=(), says=(), chances=lambda prompt, options: {}, persona="Ada Vik", seed=0):
    """An agent with these memories. By default it gives even chances, and says "Ada's words 1." and so on."""
    persona = Persona(persona, 40) if isinstance(persona, str) else persona
    model = Script(cycle(says) if says else (f"{persona.first_name}'s words {n}." for n in count(1)), chances)
    agent = Agent(persona, MemoryStream(Topics(), model=model), model, threshold=math.inf, seed=seed)
    for hour, importance, text in memories:
        agent.observe(text, at=hour, importance=importance)
    return agent


def asked(agent, verb):
    """The text of each prompt so far, for the verb "write", "choose" or "rate"."""
    return [call.prompt.text for call in agent.model.calls if call.verb == verb]


def without_retrieval(agent):
    """The agent, with flaneur's own retrieval taken away."""

    def refuse(*_, **__):
        raise RuntimeError("That used flaneur's retrieval. Use your own, and give the verb `k=0` or `memories=`.")

    agent.memory.retrieve = refuse
    return agent
