"""Notebook 07's residents in Saltby, which shaped no page: does news travel, and what do they do about a fire?

python -m benchmarks.town_held_out

It lives one morning with the pages' samples, and one without.
"""

import tempfile
from dataclasses import replace

from helpers import from_notebook, start
from helpers.study import Study
from helpers.town import Town, measures, read_town


def morning(study: Study, samples: bool = True) -> Town:
    notebook, layout = from_notebook("07"), read_town("saltby")
    town = Town(layout, study.agents(layout.personas(), preset=notebook.WEIGHTS, recalls=2))
    return notebook.live(town, how=replace(notebook.USUAL, samples=samples))


def first_reactions(town: Town) -> list[str]:
    """What each resident did on first seeing a fire."""
    seen = [made for made in town.decisions if made.kind == "react" and "is on fire." in made.prompt.text]
    return list({made.agent: made.answer for made in reversed(seen)}.values())


def main(out: str) -> None:
    study = start("saltby", out=out)
    for samples in (True, False):
        town = morning(study, samples)
        reach = measures.diffusion_table(town).groupby("fact", sort=False)["hand"].agg(people="size", hand="max")
        reactions = first_reactions(town)
        print(f"{'With' if samples else 'Without'} samples, {len(town.talks)} talks:\n{reach}")
        print(f"Of {len(reactions)} who saw a fire, {reactions.count('carries on')} carried on.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
