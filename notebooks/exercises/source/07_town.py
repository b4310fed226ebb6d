# %% [markdown]
# Keep a plan whole, and trace a rumour.

# %% [markdown]
# ## 1. Tile an entry (15 minutes)
# Split an entry into (start, minutes) steps of 15 minutes. The last may be shorter.


# %%
def tile(start, minutes):
    # BEGIN SOLUTION
    return [(at, min(15, start + minutes - at)) for at in range(start, start + minutes, 15)]
    # END SOLUTION


# %% [markdown]
# ## 2. Who knows? (15 minutes)
# `talks` lists (speaker, listener) in order of time, and whoever knows the news tells it.
# Return the sorted names of all who know at the end.


# %%
def who_knows(source, talks):
    # BEGIN SOLUTION
    knowing = {source}
    for speaker, listener in talks:
        if speaker in knowing:
            knowing.add(listener)
    return sorted(knowing)
    # END SOLUTION
