"""What if one thing changed? Branches of a forum, in pairs that share a seed."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from helpers.community.forum import Forum
from helpers.community.rounds import TOGETHER, Visit, react
from helpers.report import difference, holm

UNCHANGED = "no change"


def play_branches(
    forum: Forum, changes: Mapping[str, Mapping[str, Any]], seeds: Sequence[int], readers: int | None = None
) -> dict[tuple[str, int], Forum]:
    """For each change and seed, a copy of the forum in which members come back to its busiest thread.

        play_branches(forum, {"no change": {}, "no jokes": {"rules": ["No jokes."]}}, seeds=range(7))

    A change holds the arguments of `Forum.branch`. `readers` members come back, the troublemakers first and by turns,
    and so does anyone who joined. Branches with one seed share their readers and their draws of whom to answer.
    """
    branches, visits = {}, []
    busiest = sorted(forum.posts, key=lambda post: -len(forum.thread(post)))
    for turn, seed in enumerate(seeds):
        places = in_turn(forum, turn)[:readers]
        for name, change in changes.items():
            branch = branches[name, seed] = forum.branch(seed=seed, **change)
            branch.round += 1
            for member in [*(branch.members[i] for i in places), *branch.members[len(forum.members) :]]:
                theirs = [post for post in busiest if post.author != member.name]
                visits += [Visit(branch, member, post) for post in theirs[:1]]
    for first in range(0, len(visits), TOGETHER**2):
        react(visits[first : first + TOGETHER**2])
    return branches


def in_turn(forum: Forum, turn: int) -> list[int]:
    """The members' places, troublemakers first. Each turn starts one further on."""
    order = []
    for troublesome in (True, False):
        places = [i for i, member in enumerate(forum.members) if bool(member.conduct) == troublesome]
        order += [places[(turn + i) % len(places)] for i in range(len(places))]
    return order


def paired_effects(outcomes: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Each branch less the unchanged one with the same seed, from a table with the columns `branch` and `seed`.

    `p` is exact, and corrected for the number of branches. `detectable` is the size of effect whose interval would
    leave out zero in four of five such runs. It and the interval are empty where the pairs are too few, or show no
    spread to judge by.
    """
    values = outcomes.pivot(index="seed", columns="branch", values=measure)
    names = [name for name in outcomes["branch"].unique() if name != UNCHANGED]
    tests = [difference(values[name], values[UNCHANGED], paired=True) for name in names]
    table = pd.DataFrame([test.effect for test in tests], index=pd.Index(names, name="branch"))
    table = table.assign(p=holm([test.p for test in tests]), detectable=[test.detectable for test in tests])
    table.loc[table["detectable"] <= 1e-9, ["low", "high", "detectable"]] = float("nan")
    return table
