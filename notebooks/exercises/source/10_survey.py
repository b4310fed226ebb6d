# %% [markdown]
# Score a survey, and correct it.

# %% [markdown]
# ## 1. The expected answer (5 minutes)
# `chances` lists an agent's chance of each option, in the order in which it was shown them. The scale's first option
# counts 1, its second 2, and so on. If `turned`, the agent was shown the scale from its last option.
# Return its expected answer.


# %%
def expected_answer(chances, turned):
    # BEGIN SOLUTION
    in_order = chances[::-1] if turned else chances
    return sum(number * chance for number, chance in enumerate(in_order, 1))
    # END SOLUTION


# %% [markdown]
# ## 2. The distance between two distributions (15 minutes)
# Both lists hold the share of answers at each point of one scale. Return how many points the answers must move, on
# average, to turn one into the other. What has to cross from a point to the next is the gap between the running totals.


# %%
def movers_distance(agents, people):
    # BEGIN SOLUTION
    ahead, moved = 0, 0
    for ours, theirs in zip(agents, people, strict=True):
        ahead += ours - theirs
        moved += abs(ahead)
    return moved
    # END SOLUTION


# %% [markdown]
# ## 3. Correct the agents (15 minutes)
# `agents` lists every agent's answer. `people` lists the real answers of the first few of the same respondents.
# Return the mean of all the agents, less their mean error on those few. Notebook 10 also weighs the agents by how well
# they predict; here they are trusted in full.


# %%
def corrected_mean(agents, people):
    # BEGIN SOLUTION
    errors = [ours - theirs for ours, theirs in zip(agents, people, strict=False)]
    return sum(agents) / len(agents) - sum(errors) / len(errors)
    # END SOLUTION


# %% [checks]
from helpers.course.cases import Case


def shares(dice, points):
    picks = dice.choices(range(points), k=10)
    return [picks.count(point) / 10 for point in range(points)]


def two_distributions(dice):
    points = dice.randint(4, 6)
    return shares(dice, points), shares(dice, points)


CHECKS = [
    Case(
        expected_answer,
        lambda dice: (shares(dice, dice.randint(3, 6)), dice.random() < 0.5),
        [
            ("chances[::-1] if turned else chances", "chances", "A turned scale must be turned back."),
            ("in_order, 1)", "in_order)", "The first option counts 1, not 0."),
            ("return sum(", "return max(", "Add up every option, each by its chance."),
        ],
    ),
    Case(
        movers_distance,
        two_distributions,
        [
            ("ahead += ours", "ahead = ours", "Compare running totals, or a far move costs as little as a near one."),
            ("abs(ahead)", "ahead", "Moves in opposite directions must not cancel."),
            ("moved += abs(ahead)", "moved = max(moved, abs(ahead))", "That is the widest gap. Add them all up."),
        ],
    ),
    Case(
        corrected_mean,
        lambda dice: (
            dice.choices(range(1, 6), k=dice.randint(7, 10)),
            dice.choices(range(1, 6), k=dice.randint(2, 5)),
        ),
        [
            ("[ours - theirs", "[theirs - ours", "That adds the agents' error. Take it away."),
            ("/ len(errors)", "/ len(agents)", "The error is a mean over the people who answered."),
            ("sum(agents) / len(agents) - sum(errors) / len(errors)", "sum(people) / len(people)", "Use all agents."),
        ],
    ),
]
