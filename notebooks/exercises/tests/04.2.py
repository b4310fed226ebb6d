from otter.test_files import test_case

OK_FORMAT = False

name = "04.2"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_p_value(env):
    from helpers.course import expect
    examples = [('p_value(9, [7, 8, 4])', 0.25, (1.0, 'Count the larger values, not the smaller.'), (0.333333, 'The real arrangement counts below the line too.')), ('p_value(9, [5, 9, 9, 4])', 0.6, (0.5, 'Count the real arrangement too, above and below the line.'), (0.2, 'A tie counts as at least as large.'), (1.0, 'Count the larger values, not the smaller.'), (0.75, 'The real arrangement counts below the line too.'), (0.4, 'The real arrangement counts above the line too.')), ('p_value(7, [3, 2, 6, 9, 4, 8, 4, 6])', 0.333333, (0.25, 'Count the real arrangement too, above and below the line.'), (0.222222, 'The real arrangement counts above the line too.')), ('p_value(5, [3, 3, 3, 1, 4, 7, 8, 9])', 0.444444), ('p_value(8, [5, 1, 1, 5, 2, 2, 6, 1, 2, 9, 0, 9])', 0.230769)]
    expect(env, examples)

