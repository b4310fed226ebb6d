# %% [markdown]
# Compare routes, and test a difference.

# %%
from itertools import pairwise

# %% [markdown]
# ## 1. Overlap (15 minutes)
# A route is a string of nodes. Of the streets used by either route, what share was used by both?
# A street is the same in either direction.


# %%
def overlap(route, other):
    # BEGIN SOLUTION
    ours, theirs = ({frozenset(pair) for pair in pairwise(nodes)} for nodes in (route, other))
    return len(ours & theirs) / len(ours | theirs)
    # END SOLUTION


# %% [markdown]
# ## 2. A permutation p-value (10 minutes)
# `shuffled` holds the statistic under shuffled names. Return the share of all arrangements, the real one
# included, whose statistic is at least the observed one.


# %%
def p_value(observed, shuffled):
    # BEGIN SOLUTION
    return (1 + sum(value >= observed for value in shuffled)) / (1 + len(shuffled))
    # END SOLUTION
