# %% [markdown]
# Give a walker its sense of direction, and its way of choosing.

# %% [markdown]
# ## 1. Left or right? (10 minutes)
# Angles are degrees clockwise from north. Return "forward", "right", "back" or "left" for a street on
# `bearing`, seen by a walker on `heading`. Each word covers 90 degrees, centred on its own direction.


# %%
def direction(heading, bearing):
    # BEGIN SOLUTION
    return ["forward", "right", "back", "left"][int((bearing - heading + 45) % 360 // 90)]
    # END SOLUTION


# %% [markdown]
# ## 2. Sharpen (10 minutes)
# Each exit was asked about alone, and got a chance p. Return probabilities in proportion to the
# odds p / (1 - p) raised to `sharpness`.


# %%
def sharpen(chances, sharpness):
    # BEGIN SOLUTION
    weights = [(p / (1 - p)) ** sharpness for p in chances]
    return [weight / sum(weights) for weight in weights]
    # END SOLUTION
