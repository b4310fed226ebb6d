"""The calls of stored/hosted-0.2.0.jsonl. Release 0.2.0 made them, on servers with and without log-probabilities."""

from PIL import Image
from pydantic import BaseModel

from helpers import Agent, MemoryStream, Persona, converse
from helpers.models import Picture, Prompt


class Pet(BaseModel):
    name: str


def answers(model, embedder):
    ada, bo = (Agent(Persona(name, 40), MemoryStream(embedder, "paper", model), model) for name in ("Ada", "Bo"))
    ada.observe("I sell fish at the market.")
    return [
        model.chances(["Is it salty?", Prompt("Is it red?", "You are Ada.", Picture.of(Image.new("RGB", (8, 8))))]),
        model.choose("Which?", ["cat", "dog", "eel"]),
        model.choose("How often?", ["never", "sometimes", "always"], ordered=True),
        model.choose("Which of many?", list("abcdefghijklmnopqrstuv")),
        model.rate(["How much?", "How much?"], 1, 7),
        model.write("Say something.", sentences=1, temperature=0.7, replicate=3),
        model.write("Name a pet.", schema=Pet).name,
        ada.choose("Where do you go?", ["market", "park"]),
        ada.rate("How busy are you?"),
        list(converse([ada, bo], "fish", turns=2).text),
    ]
