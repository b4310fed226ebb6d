# %% [markdown]
# Measure an angle between heads, and turn one.

# %%
import math

# %% [markdown]
# ## 1. The angle between two orientations (10 minutes)
# For unit quaternions, return the angle in radians of the turn from one to the other.
# Remember that q and -q are the same orientation.


# %%
def angle(q1, q2):
    # BEGIN SOLUTION
    return 2 * math.acos(min(1, abs(sum(a * b for a, b in zip(q1, q2, strict=True)))))
    # END SOLUTION


# %% [markdown]
# ## 2. One tick of a turn (15 minutes)
# The head turns at most 36 degrees a second, the shorter way round. Return its yaw after `seconds`,
# from 0 up to 360.


# %%
def turn(yaw, target, seconds):
    # BEGIN SOLUTION
    gap = (target - yaw + 180) % 360 - 180
    return (yaw + max(-36 * seconds, min(36 * seconds, gap))) % 360
    # END SOLUTION


# %% [checks]
from helpers.course.cases import Case


def orientation(dice):
    parts = [dice.gauss(0, 1) for _ in range(4)]
    return [round(part / math.hypot(*parts), 10) for part in parts]


def tick(dice):
    """Often near north, where the yaw wraps, and often within reach of the target."""
    yaw = dice.choice([dice.randint(-20, 20) % 360, dice.randrange(360)]) + 0.5
    gap = dice.choice([dice.randint(-15, 15), dice.randint(-179, 179)])
    return yaw, (yaw + gap) % 360, dice.choice([0.25, 0.5, 1, 2])


CHECKS = [
    Case(
        angle,
        lambda dice: (orientation(dice), orientation(dice)),
        [
            ("abs(", "(", "Take the absolute value of the dot product."),
            ("abs(", "-(", "Take the absolute value of the dot product."),
            ("2 * math.acos", "math.acos", "A quaternion holds half the angle: double it."),
            ("2 * math.acos", "360 / math.pi * math.acos", "Give radians."),
        ],
    ),
    Case(
        turn,
        tick,
        [
            ("(target - yaw + 180) % 360 - 180", "target - yaw", "Turn the shorter way round."),
            ("gap))) % 360", "gap)))", "Wrap the result to 0..360."),
            ("36 * seconds", "180", "The head cannot jump: limit the turn."),
            ("36 * seconds", "18", "The limit grows with `seconds`."),
            ("gap)))", "gap * 1000)))", "Stop at the target."),
        ],
    ),
]
