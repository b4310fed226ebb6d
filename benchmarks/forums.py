"""Notebook 06 on subjects that did not shape its pages. Each forum is made from its name alone.

python -m benchmarks.forums

It prints every member and message, for a reader to judge, and what the moderator flagged.
"""

import tempfile

from helpers import community as c
from helpers import from_notebook, start
from helpers.study import Study

NAMES = ("Marathon Training", "Old Car Restorers")
RULES = ("Be polite.", "Stay on topic.", "No advertising.")
MEMBERS, DISRUPTIVE = 20, 0.15


def report(study: Study, name: str) -> None:
    notebook = from_notebook("06")
    imagined = notebook.describe(name, study.model)
    community = c.Community(name, imagined["Description"], imagined["For"], RULES)
    forum = notebook.open_forum(study, community, notebook.write_members(community, MEMBERS, study.model), DISRUPTIVE)
    notebook.live_round(forum, reads=2)
    verdicts = c.check_messages(forum)
    flagged = verdicts.groupby("id")["flagged"].any()
    print(community, *map(notebook.label, forum.members), sep="\n")
    for message in sorted(forum.messages, key=lambda each: (each.post_id or each.id, each.id)):
        marks = f"{message.conduct or 'good faith'}{', flagged' if flagged[message.id] else ''}"
        print(f"{message.title or '   '} [{marks}] {message.text}")
    print(flagged.groupby([message.conduct or "good faith" for message in forum.messages]).agg(["sum", "size"]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as out:
        held_out = start("forums", out=out)
        for each in NAMES:
            report(held_out, each)
