"""A town that is stopped in the middle of a tick goes on as if it had not been."""

from contextlib import suppress

from helpers.town import measures
from tests.test_town_sandbox import reader, sandbox


def history(town):
    tables = (measures.plans_table, measures.talks_table, measures.track_table, measures.replans_table)
    memories = [list(resident.agent.memory) for resident in town.residents]
    return [table(town).to_csv() for table in tables], town.decisions, memories


def test_the_same_town_goes_on_after_an_interrupt_anywhere():
    whole, town = sandbox(reader(), count=3), sandbox(model := reader(), count=3)
    whole.run("11:00", day=2)
    usual, asked, stops = model.backend.rule, set(), []

    def interrupted(call):
        """Stops at every fourth new call."""
        if (key := repr(call)) not in asked:
            asked.add(key)
            if len(asked) % 4 == 0:
                stops.append(town.now)
                raise KeyboardInterrupt
        return usual(call)

    model.backend.rule = interrupted
    while town.now < whole.now:
        with suppress(KeyboardInterrupt):
            town.run("11:00", day=2)
    assert len(set(stops)) >= 3 and history(town) == history(whole)
