"""A 60 s trial of SCORE, both stages, with scripted models: simulated time against wall-clock time."""

from benchmarks import timed
from helpers import Agent, MemoryStream, from_notebook
from helpers.gaze import DT, Stage, read_scene
from helpers.mind import NOBODY
from tests.scripted import Words, scripted

if __name__ == "__main__":
    heads, stage = from_notebook("08"), Stage(read_scene("street"), "distractors", seconds=60)
    turner = heads.Turner(Agent(NOBODY, MemoryStream(Words()), scripted(), eye=scripted()))
    seconds, _ = timed(lambda: heads.walk(turner, stage, 1, heads.plan(turner, [(stage, 1)])[0]))
    print(f"{stage.ticks * DT:.0f} s simulated in {seconds:.2f} s: {stage.ticks * DT / seconds:.0f} times real time")
