from otter.test_files import test_case

OK_FORMAT = False

name = "11.1"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_tit_for_tat(env):
    from helpers.course import expect
    examples = [('tit_for_tat([1, 1, 0, 0])', 21, (26, "You cannot see this round's move. Copy the one before."), (23, 'Cooperate in the first round.'), (31, "Those are the other player's points.")), ('tit_for_tat([0, 1, 0, 0, 0])', 20, (28, "You cannot see this round's move. Copy the one before."), (25, 'Cooperate in the first round.'), (30, "Those are the other player's points.")), ('tit_for_tat([1, 0, 1, 1, 0, 1])', 36, (42, "You cannot see this round's move. Copy the one before."), (38, 'Cooperate in the first round.')), ('tit_for_tat([0])', 0, (5, "You cannot see this round's move. Copy the one before."), (10, "Those are the other player's points.")), ('tit_for_tat([1, 1, 1])', 24, (26, 'Cooperate in the first round.'))]
    expect(env, examples)

