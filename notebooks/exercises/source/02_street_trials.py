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


# %% [checks]
from helpers.course.cases import Case


def street(dice):
    """Often just inside a word's 90 degrees, and never on the line between two words."""
    heading, aside = dice.randrange(360), dice.choice([-44, 44, dice.randint(-43, 43)])
    return heading, (heading + dice.choice([0, 90, 180, 270]) + aside) % 360


def exits(dice):
    return [dice.randint(1, 19) / 20 for _ in range(dice.randint(2, 4))], dice.choice([0, 0.5, 1, 2, 3])


CHECKS = [
    Case(
        direction,
        street,
        [
            (
                "bearing - heading",
                "heading - bearing",
                "Left and right are swapped: subtract the heading from the bearing.",
            ),
            ("bearing - heading", "bearing", "The heading is ignored."),
            (" + 45", "", "Forward reaches 45 degrees to either side, and angles wrap at 360."),
        ],
    ),
    Case(
        sharpen,
        exits,
        [
            ("weight / sum(weights)", "weight", "Divide by the sum."),
            ("(p / (1 - p))", "p", "Raise the odds, not the chances."),
            (" ** sharpness", "", "The sharpness is not used."),
            ("** sharpness", "** 2", "Raise the odds to `sharpness`, which need not be 2."),
        ],
    ),
]
