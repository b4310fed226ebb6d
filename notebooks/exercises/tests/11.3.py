from otter.test_files import test_case

OK_FORMAT = False

name = "11.3"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_months_lived(env):
    from helpers.course import expect
    examples = [('months_lived([60, 60, 60, 60])', 2, (3, 'The month in which it dies does not count.'), (1, 'What is left doubles.')), ('months_lived([10, 70, 58, 1, 1, 1])', 2, (3, 'The month in which it dies does not count.'), (6, 'The lake holds at most 100 tons.')), ('months_lived([95, 2, 2, 2, 60])', 4, (5, 'The month in which it dies does not count.'), (1, 'What is left doubles.'), (0, 'With just 5 tons left, it lives.')), ('months_lived([96, 1, 1, 1])', 0, (1, 'The month in which it dies does not count.'), (4, 'It dies before the fish double.')), ('months_lived([50, 50, 50, 50, 50])', 5, (1, 'What is left doubles.'))]
    expect(env, examples)

