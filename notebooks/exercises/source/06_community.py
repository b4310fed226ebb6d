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
