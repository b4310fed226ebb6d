# %% [markdown]
# Draw a population, and measure how varied its stories are.

# %% [markdown]
# ## 1. Adults only (10 minutes)
# `draw()` gives a random age. Return the first one that is 18 or more.


# %%
def adult_age(draw):
    # BEGIN SOLUTION
    age = draw()
    while age < 18:
        age = draw()
    return age
    # END SOLUTION


# %% [markdown]
# ## 2. Distinct pairs (15 minutes)
# Split each text at spaces, and take its pairs of neighbouring words. Over all the texts together,
# what share of the pairs are different?


# %%
def distinct_pairs(texts):
    # BEGIN SOLUTION
    pairs = [tuple(text.split()[i : i + 2]) for text in texts for i in range(len(text.split()) - 1)]
    return len(set(pairs)) / len(pairs)
    # END SOLUTION
