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


# %% [checks]
from helpers.course.cases import Case, Shown


def asking(dice):
    """A model whose chance of the first place depends on which option stands there."""
    a, b = dice.sample(["tea", "milk", "soup"], 2)
    chances = {a: dice.randint(1, 19) / 20, b: dice.randint(1, 19) / 20}
    return Shown(f"lambda first, second: {chances}[first]", lambda first, second: chances[first]), a, b


CHECKS = [
    Case(
        position_bias,
        asking,
        [
            ("ask(b, a)", "ask(a, b)", "Ask in both orders, or a real preference looks like bias."),
            ("+ ask(b, a)", "+ 1 - ask(b, a)", "Average the chance of the first place, not of a."),
            (") / 2", ")", "That is the sum. Give the mean."),
        ],
    ),
    Case(
        fair_chance,
        asking,
        [
            ("1 - ask(b, a)", "ask(b, a)", "In the second order, the chance of a is 1 minus the answer."),
            ("1 - ask(b, a)", "ask(a, b)", "Ask in both orders."),
            ("ask(a, b) + 1 - ask(b, a)", "ask(b, a) + 1 - ask(a, b)", "That is the chance of b."),
        ],
    ),
]
