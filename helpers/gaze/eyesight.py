"""What an agent's eye makes of a picture: what it shows, and whether it is out of the ordinary."""

import re
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from helpers.gaze.closeups import close_up
from helpers.gaze.panorama import VIEWS, Panorama
from helpers.gaze.scene import SceneFile
from helpers.mind import NOBODY, Agent, Group
from helpers.models import Choice, Picture, Template

CAPTION = Template("name a thing", "Give a brief caption.")
MAIN_THING = Template("name a thing, at more length", "Describe the main thing in this picture briefly.")
UNUSUAL = Template("the fast check", "Is there anything unusual in this picture?")


def _onlookers(agent: Agent, count: int) -> Group:
    """The agent without its persona and goal, which a small eye would put into the picture."""
    return Group([replace(agent, persona=NOBODY, setting="")] * count)


def names(agent: Agent, pictures: Sequence[Picture]) -> list[str]:
    """The eye's words for each picture. Where it gives fewer than three, it is asked for more."""

    def ask(question: Template, shown: list[Picture]) -> dict[Picture, str]:
        said = _onlookers(agent, len(shown)).say(question(), 1, temperature=0, picture=shown, k=0)
        return {picture: " ".join(words.split()).rstrip(".") for picture, words in zip(shown, said, strict=True)}

    named = ask(CAPTION, list(dict.fromkeys(pictures)))
    named |= ask(MAIN_THING, [picture for picture, name in named.items() if len(name.split()) < 3])
    return [re.sub(r"^(An?|The|This) ", lambda article: article[0].lower(), named[picture]) for picture in pictures]


def unusual(agent: Agent, pictures: Sequence[Picture]) -> list[Choice]:
    """The reactive stage's fast check: the eye's yes or no for each picture."""
    return _onlookers(agent, len(pictures)).choose(UNUSUAL(), ["yes", "no"], picture=list(pictures), k=0)


def view_names(agent: Agent, panorama: Panorama) -> list[str]:
    """The eye's words for a panorama's views, from left to right."""
    return names(agent, [panorama.picture(turn) for turn in VIEWS.values()])


def sights_table(agent: Agent, scenes: Sequence[SceneFile]) -> pd.DataFrame:
    """A row for each thing in the scenes, seen from its front: the eye's words, and its chance of being unusual."""
    things = [(scene, entity) for scene in scenes for entity in scene.entities + scene.distractors]
    pictures = [close_up(entity) for _, entity in things]
    rows = [
        (scene.name, entity.name, entity in scene.distractors, name, round(check["yes"], 4))
        for (scene, entity), name, check in zip(things, names(agent, pictures), unusual(agent, pictures), strict=True)
    ]
    table = pd.DataFrame(rows, columns=["scenario", "entity", "distractor", "seen_as", "unusual"])
    return table.astype({"distractor": bool, "unusual": float})
