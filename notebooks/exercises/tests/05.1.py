from otter.test_files import test_case

OK_FORMAT = False

name = "05.1"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_expected(env):
    from helpers.course import expect
    examples = [('expected({3: 0.2, 9: 0.06})', 4.384615, (1.14, 'Divide by the sum of the chances.'), (3.0, 'That is the likeliest point, not the mean.'), (6.0, 'Weigh each point by its chance.'), (0.57, 'Divide by the sum of the chances, not by their number.')), ('expected({5: 0.02, 8: 0.01})', 6.0, (0.18, 'Divide by the sum of the chances.'), (5.0, 'That is the likeliest point, not the mean.'), (6.5, 'Weigh each point by its chance.'), (0.09, 'Divide by the sum of the chances, not by their number.')), ('expected({8: 0.17, 9: 0.12, 10: 0.15})', 8.954545), ('expected({2: 0.06, 5: 0.15, 8: 0.1, 9: 0.19})', 6.76), ('expected({1: 0.05, 2: 0.06, 3: 0.13, 6: 0.04, 10: 0.06})', 4.117647)]
    expect(env, examples)

