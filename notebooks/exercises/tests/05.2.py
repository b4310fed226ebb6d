from otter.test_files import test_case

OK_FORMAT = False

name = "05.2"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_scene_share(env):
    from helpers.course import expect
    examples = [('scene_share([[2, 6], [3, 5]])', 0.9, (0.0, "That is the raters' share. Average down the columns."), (1.35, 'Divide by n, not by n - 1.'), (0.948683, 'Compare variances, not standard deviations.'), (2.25, 'That is the variance of the means. Divide by that of all cells.'), (0.1, 'That is the share within scenes. Take the means first, and then their variance.')), ('scene_share([[9, 1, 3], [4, 1, 9]])', 0.548148, (0.002469, "That is the raters' share. Average down the columns."), (0.685185, 'Divide by n, not by n - 1.'), (0.74037, 'Compare variances, not standard deviations.'), (6.166667, 'That is the variance of the means. Divide by that of all cells.'), (0.451852, 'That is the share within scenes. Take the means first, and then their variance.')), ('scene_share([[9, 5, 3], [3, 5, 10], [1, 7, 8]])', 0.144144), ('scene_share([[9, 4, 6, 3, 7], [1, 8, 6, 3, 10]])', 0.415243), ('scene_share([[3, 4, 10, 2, 7], [2, 3, 5, 6, 1], [8, 10, 2, 1, 5], [3, 8, 9, 6, 10]])', 0.142665)]
    expect(env, examples)

