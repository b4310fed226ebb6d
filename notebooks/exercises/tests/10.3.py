from otter.test_files import test_case

OK_FORMAT = False

name = "10.3"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_corrected_mean(env):
    from helpers.course import expect
    examples = [('corrected_mean([1, 2, 1, 5, 5, 2, 2], [3, 1])', 3.071429, (2.071429, "That adds the agents' error. Take it away."), (2.714286, 'The error is a mean over the people who answered.'), (2.0, 'Use all agents.'), (2.571429, "That is the agents' mean, with no correction."), (1.071429, "Keep each error's sign.")), ('corrected_mean([3, 3, 4, 5, 3, 2, 2], [2, 2])', 2.142857, (4.142857, "That adds the agents' error. Take it away."), (2.857143, 'The error is a mean over the people who answered.'), (2.0, 'Use all agents.'), (3.142857, "That is the agents' mean, with no correction.")), ('corrected_mean([1, 2, 2, 4, 4, 5, 1], [1, 1, 2, 4, 3])', 2.314286), ('corrected_mean([2, 1, 2, 3, 5, 5, 1, 5, 1], [1, 1, 4])', 3.111111, (1.777778, "Keep each error's sign.")), ('corrected_mean([4, 5, 1, 1, 5, 2, 2, 5, 1, 5], [5, 4, 4, 4, 4])', 4.1)]
    expect(env, examples)

