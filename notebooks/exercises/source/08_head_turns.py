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
