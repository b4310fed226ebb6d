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
