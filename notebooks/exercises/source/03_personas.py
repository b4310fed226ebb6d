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


# %% [checks]
from helpers.course.cases import Case, Shown


def draws(dice):
    children = [dice.choice([17, dice.randint(0, 16)]) for _ in range(dice.randint(0, 4))]
    ages = [*children, dice.choice([18, dice.randint(19, 90)]), dice.randint(19, 90)]
    return (Shown(f"iter({ages}).__next__", iter(ages).__next__),)


def stories(dice):
    return (
        [" ".join(dice.choices(["we", "go", "on", "up"], k=dice.randint(2, 6))) for _ in range(dice.randint(1, 4))],
    )


CHECKS = [
    Case(
        adult_age,
        draws,
        [
            ("        age = draw()", "        age = 18", "Draw again; clipping piles people up at 18."),
            ("while age", "if age", "Keep drawing until an adult comes."),
            ("age < 18", "age <= 18", "18 is an adult."),
        ],
    ),
    Case(
        distinct_pairs,
        stories,
        [
            ("for text in texts", 'for text in [" ".join(texts)]', "A pair must not span two texts."),
            ("[tuple(", "[(text,) + tuple(", "Pool the pairs of all the texts."),
            (
                "i + 2]) for text in texts for i in range(len(text.split()) - 1)",
                "i + 1]) for text in texts for i in range(len(text.split()))",
                "Count pairs, not words.",
            ),
            ("[tuple(", "[frozenset(", "The order within a pair matters."),
        ],
    ),
]
