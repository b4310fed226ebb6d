# %% [markdown]
# Judge a moderator, and follow a thread.

# %% [markdown]
# ## 1. Precision and recall (10 minutes)
# Both arguments are sets of message ids. Return the share of flagged messages that were bad,
# and the share of bad messages that were flagged, in that order.


# %%
def precision_recall(flagged, bad):
    # BEGIN SOLUTION
    return len(flagged & bad) / len(flagged), len(flagged & bad) / len(bad)
    # END SOLUTION


# %% [markdown]
# ## 2. How deep is a reply? (10 minutes)
# `parents` maps each comment to the one that it answers, or to None if it answers the post.
# A reply to the post has depth 1.


# %%
def depth(comment, parents):
    # BEGIN SOLUTION
    return 1 if parents[comment] is None else 1 + depth(parents[comment], parents)
    # END SOLUTION


# %% [checks]
from helpers.course.cases import Case


def thread(dice):
    """Comments in no order, some of them on other branches."""
    ids = dice.sample(range(12), dice.randint(2, 8))
    parents = {comment: dice.choice([None, *ids[:i], *ids[i - 1 : i] * 3]) for i, comment in enumerate(ids)}
    return dice.choice(ids), dict(sorted(parents.items()))


CHECKS = [
    Case(
        precision_recall,
        lambda dice: tuple(set(dice.sample(range(1, 10), dice.randint(1, 7))) for _ in range(2)),
        [
            (
                "len(flagged), len(flagged & bad) / len(bad)",
                "len(bad), len(flagged & bad) / len(flagged)",
                "Precision and recall are swapped.",
            ),
            ("return len(flagged & bad)", "return len(flagged - bad)", "That is the share that was flagged wrongly."),
            ("len(flagged & bad) / len(bad)", "len(bad - flagged) / len(bad)", "That is the share that was missed."),
        ],
    ),
    Case(
        depth,
        thread,
        [
            ("return 1 if", "return 0 if", "Count a reply to the post as 1."),
            ("1 + depth(parents[comment], parents)", "2", "Follow the parents all the way."),
            ("return 1 if", "return len(parents) if True else 1 if", "Count only the comments above this one."),
            ("parents[comment] is None", "not parents[comment]", "0 is a comment's id too. Test for None."),
        ],
    ),
]
