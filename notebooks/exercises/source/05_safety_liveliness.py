# %% [markdown]
# Turn probabilities into ratings, and find what the ratings depend on.

# %%
import numpy as np

# %% [markdown]
# ## 1. The expected rating (5 minutes)
# `chances` maps points of the scale to probabilities, which may not add up to 1. Return the mean rating.


# %%
def expected(chances):
    # BEGIN SOLUTION
    return sum(point * p for point, p in chances.items()) / sum(chances.values())
    # END SOLUTION


# %% [markdown]
# ## 2. The share due to scene (20 minutes)
# `table` has a row for each rater and a column for each scene. Return the variance of the scenes' means
# as a share of the variance of all cells. Divide by n in both, not by n - 1.


# %%
def scene_share(table):
    # BEGIN SOLUTION
    return np.var(np.mean(table, axis=0)) / np.var(table)
    # END SOLUTION


# %% [checks]
from helpers.course.cases import Case


def scale(dice):
    return ({point: dice.randint(1, 20) / 100 for point in sorted(dice.sample(range(1, 11), dice.randint(2, 5)))},)


def ratings(dice):
    scenes = dice.randint(2, 5)
    return ([dice.sample(range(1, 11), scenes) for _ in range(dice.randint(2, 4))],)


CHECKS = [
    Case(
        expected,
        scale,
        [
            (" / sum(chances.values())", "", "Divide by the sum of the chances."),
            (
                "return sum(",
                "return max(chances, key=chances.get) + 0 * sum(",
                "That is the likeliest point, not the mean.",
            ),
            ("point * p for", "point * sum(chances.values()) / len(chances) for", "Weigh each point by its chance."),
        ],
    ),
    Case(
        scene_share,
        ratings,
        [
            ("axis=0", "axis=1", "That is the raters' share. Average down the columns."),
            ("axis=0)) / np.var(table)", "axis=0), ddof=1) / np.var(table, ddof=1)", "Divide by n, not by n - 1."),
            ("np.var", "np.std", "Compare variances, not standard deviations."),
        ],
    ),
]
