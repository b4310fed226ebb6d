from otter.test_files import test_case

OK_FORMAT = False

name = "09.1"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_position_bias(env):
    from helpers.course import expect
    examples = [("position_bias(lambda first, second: {'tea': 0.6, 'soup': 0.8}[first], 'tea', 'soup')", 0.7, (0.6, 'Ask in both orders, or a real preference looks like bias.'), (0.4, 'Average the chance of the first place, not of a.'), (1.4, 'That is the sum. Give the mean.')), ("position_bias(lambda first, second: {'milk': 0.7, 'tea': 0.9}[first], 'milk', 'tea')", 0.8, (0.7, 'Ask in both orders, or a real preference looks like bias.'), (0.4, 'Average the chance of the first place, not of a.'), (1.6, 'That is the sum. Give the mean.')), ("position_bias(lambda first, second: {'soup': 0.8, 'tea': 0.85}[first], 'soup', 'tea')", 0.825), ("position_bias(lambda first, second: {'tea': 0.45, 'soup': 0.45}[first], 'tea', 'soup')", 0.45), ("position_bias(lambda first, second: {'tea': 0.05, 'soup': 0.75}[first], 'tea', 'soup')", 0.4)]
    expect(env, examples)

