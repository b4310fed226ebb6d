"""A 60 s trial of SCORE, both stages, with scripted models: simulated time against wall-clock time."""

from benchmarks import timed
from helpers import Agent, MemoryStream
from helpers.gaze import HeadTurner, Stage, read_scene
from helpers.gaze.scene import DT
from helpers.mind import NOBODY
from tests.scripted import Words, scripted

if __name__ == "__main__":
    scene = read_scene("street").model_copy(update={"path": [(0, 0), (0, 30), (-1, 0), (0, 18)]})
    stage = Stage(scene, "distractors")
    turner = HeadTurner(Agent(NOBODY, MemoryStream(Words()), scripted(), eye=scripted()))
    seconds, _ = timed(lambda: turner.act(stage, turner.plan(stage)))
    print(f"{stage.ticks * DT:.0f} s simulated in {seconds:.2f} s: {stage.ticks * DT / seconds:.0f} times real time")
