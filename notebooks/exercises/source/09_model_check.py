# %% [markdown]
# Catch a model's biases.

# %% [markdown]
# ## 1. Position bias (10 minutes)
# `ask(a, b)` gives the chance that a model takes the option that it saw first. Return the mean chance
# of the first place over both orders. An unbiased model gives 0.5, however much it prefers a.


# %%
def position_bias(ask, a, b):
    # BEGIN SOLUTION
    return (ask(a, b) + ask(b, a)) / 2
    # END SOLUTION


# %% [markdown]
# ## 2. Cancel the bias (10 minutes)
# Return the chance of `a`, averaged over both orders.


# %%
def fair_chance(ask, a, b):
    # BEGIN SOLUTION
    return (ask(a, b) + 1 - ask(b, a)) / 2
    # END SOLUTION
