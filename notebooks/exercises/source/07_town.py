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


# %% [checks]
from helpers.course.cases import Case


def rumour(dice):
    return dice.choice("ABCDE"), [tuple(dice.sample("ABCDE", 2)) for _ in range(dice.randint(1, 9))]


CHECKS = [
    Case(
        tile,
        lambda dice: (dice.randrange(0, 1200, 5), dice.choice([15, 30, dice.randint(1, 14), dice.randint(16, 90)])),
        [
            ("start + minutes, 15)", "start + minutes - 14, 15)", "The last few minutes are lost."),
            ("min(15, start + minutes - at)", "15", "The last step runs past the end."),
            ("start + minutes, 15)", "start + minutes + 1, 15)", "Leave out a step of no length."),
        ],
    ),
    Case(
        who_knows,
        rumour,
        [
            ("in talks:", "in talks * 5:", "Someone told the news before hearing it. Keep to the order of time."),
            ("speaker in knowing", "speaker == source", "News travels at second hand too."),
            ("if speaker in knowing", "if True", "Only a speaker who knows can tell."),
            ("sorted(knowing)", "sorted(knowing - {source})", "The source knows too."),
        ],
    ),
]
