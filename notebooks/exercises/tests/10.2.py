from otter.test_files import test_case

OK_FORMAT = False

name = "10.2"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_movers_distance(env):
    from helpers.course import expect
    examples = [('movers_distance([0.4, 0.0, 0.2, 0.4], [0.2, 0.3, 0.1, 0.4])', 0.3, (0.6, 'Compare running totals, or a far move costs as little as a near one.'), (0.1, 'Moves in opposite directions must not cancel.'), (0.2, 'That is the widest gap. Add them all up.'), (0.075, 'Add up the gaps, and do not divide by the number of points.')), ('movers_distance([0.2, 0.3, 0.3, 0.2], [0.1, 0.4, 0.2, 0.3])', 0.2, (0.4, 'Compare running totals, or a far move costs as little as a near one.'), (0.1, 'That is the widest gap. Add them all up.'), (0.05, 'Add up the gaps, and do not divide by the number of points.')), ('movers_distance([0.2, 0.2, 0.2, 0.3, 0.1], [0.1, 0.2, 0.3, 0.2, 0.2])', 0.3), ('movers_distance([0.3, 0.3, 0.1, 0.0, 0.3], [0.5, 0.1, 0.2, 0.0, 0.2])', 0.4, (-0.4, 'Moves in opposite directions must not cancel.')), ('movers_distance([0.0, 0.4, 0.1, 0.2, 0.2, 0.1], [0.0, 0.1, 0.4, 0.0, 0.3, 0.2])', 0.6)]
    expect(env, examples)

