"""Stand-ins for models. They exist for tests and benchmarks, and no study can reach them."""

import re
import zlib

import numpy as np
from langchain_core.embeddings import Embeddings

from helpers.chance import dice
from helpers.models import Journal, Model, Sensor
from helpers.models.calls import Reply


class Words(Embeddings):
    """A bag of hashed words, so that texts with words in common are close."""

    def __init__(self, size=64):
        self.size = size

    def embed_query(self, text):
        vector = np.full(self.size, 0.01)
        for word in re.findall(r"\w+", text.lower()):
            vector[zlib.crc32(word.encode()) % self.size] += 1
        return vector.tolist()

    def embed_documents(self, texts):
        return [self.embed_query(text) for text in texts]


def babble(*seed):
    rng = dice(*seed)
    words = ["".join(rng.choices("bdfgklmnprst", k=2)) + rng.choice("aeiou") + "n" for _ in range(6)]
    return f"{words[0].title()} {words[1].title()}, {', '.join(words[2:])}."


class Script:
    """`rule(call)` gives a text, weights for options or a sensor's answer; None leaves it to seeded chance."""

    def __init__(self, rule, seed):
        self.rule, self.seed, self.calls = rule, seed, []

    def answer(self, calls):
        for i, call in enumerate(calls):
            self.calls.append(call)
            answer = self.rule(call)
            if "options" in call.settings:
                rng = dice(call.ask, self.seed)
                answer = {o: answer.get(o, 0) if answer else rng.random() for o in call.settings["options"]}
            yield i, Reply(babble(call.ask, self.seed) if answer is None else answer, "scripted")


class Forgetful(Journal):
    """Reads and writes no file."""

    def __init__(self):
        super().__init__("fresh")

    def prepare(self):
        pass

    def add(self, entry):
        self.used[entry["key"]] = entry


def scripted(rule=lambda call: None, seed=0, journal=None, kind=Model):
    return kind("scripted", lambda: Script(rule, seed), journal or Forgetful())


def sensor(rule):
    return scripted(rule, kind=Sensor)
