# %% [markdown]
# Write the rules around some agents. No model is needed.

# %% [markdown]
# ## 1. Pay the players (5 minutes)
# Each move is "share" or "steal". Two sharers get 3 coins each and two thieves 1. A lone thief gets 5, and the other 0.
# Given my moves and my partner's, round by round, return all the coins that I won.


# %%
def winnings(mine, theirs):
    # BEGIN SOLUTION
    coins = {("share", "share"): 3, ("share", "steal"): 0, ("steal", "share"): 5, ("steal", "steal"): 1}
    return sum(coins[both] for both in zip(mine, theirs, strict=True))
    # END SOLUTION


# %% [markdown]
# ## 2. Count votes without drawing them (10 minutes)
# A ballot is a dictionary with a voter's chance of each candidate. Voters leave themselves out. Return a dictionary
# with the number of votes that each candidate can expect.


# %%
def expected_votes(ballots):
    # BEGIN SOLUTION
    votes = {}
    for ballot in ballots:
        for name, chance in ballot.items():
            votes[name] = votes.get(name, 0) + chance
    return votes
    # END SOLUTION


# %% [checks]
from helpers.course.cases import Case


def a_game(dice):
    rounds = dice.randint(2, 8)
    return tuple(dice.choices(["share", "steal"], k=rounds) for _ in range(2))


def an_election(dice):
    names, ballots = ["Ada", "Bo", "Cem"], []
    for voter in names:
        first, second = (name for name in names if name != voter)
        tenths = dice.randint(1, 9)
        ballots.append({first: tenths / 10, second: (10 - tenths) / 10})
    return (ballots,)


CHECKS = [
    Case(
        winnings,
        a_game,
        [
            ("zip(mine, theirs", "zip(theirs, mine", "Those are the partner's coins."),
            ('("steal", "steal"): 1', '("steal", "steal"): 0', "Two thieves get a coin each."),
            ("return sum(", "return max(", "Add up all the rounds."),
        ],
    ),
    Case(
        expected_votes,
        an_election,
        [
            ("votes.get(name, 0) + chance", "chance", "Add each ballot to those before it."),
            ("+ chance", "+ (chance == max(ballot.values()))", "Count every chance, not only a voter's favourite."),
            ("+ chance", "+ chance / len(ballots)", "Those are shares. Give numbers of votes."),
        ],
    ),
]
