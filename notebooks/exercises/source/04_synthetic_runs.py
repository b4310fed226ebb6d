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


# %% [checks]
from helpers.course.cases import Case


def routes(dice):
    """Two walks that may turn back, and so use a street twice."""
    walks = [dice.choice("ABCDE"), dice.choice("ABCDE")]
    for i in (0, 1):
        for _ in range(dice.randint(2, 7)):
            walks[i] += dice.choice("ABCDE".replace(walks[i][-1], ""))
    return tuple(walks)


CHECKS = [
    Case(
        overlap,
        routes,
        [
            ("frozenset(pair)", "pair", "B-C and C-B are the same street."),
            ("pairwise(nodes)", "nodes", "Compare streets, not nodes."),
            ("len(ours | theirs)", "len(ours)", "Divide by the streets used by either."),
            ("ours & theirs", "ours ^ theirs", "Those are the streets that only one route used."),
        ],
    ),
    Case(
        p_value,
        lambda dice: (dice.randint(1, 9), [dice.randint(0, 9) for _ in range(dice.randint(3, 12))]),
        [
            ("(1 + ", "(", "Count the real arrangement too, above and below the line."),
            (">= observed", "> observed", "A tie counts as at least as large."),
            (">= observed", "<= observed", "Count the larger values, not the smaller."),
        ],
    ),
]
