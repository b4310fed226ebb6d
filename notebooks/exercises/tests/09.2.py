from otter.test_files import test_case

OK_FORMAT = False

name = "09.2"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_fair_chance(env):
    from helpers.course import expect
    examples = [("fair_chance(lambda first, second: {'soup': 0.7, 'tea': 0.8}[first], 'soup', 'tea')", 0.45, (0.75, 'In the second order, the chance of a is 1 minus the answer.'), (0.7, 'Ask in both orders.'), (0.55, 'That is the chance of b.')), ("fair_chance(lambda first, second: {'milk': 0.7, 'tea': 0.9}[first], 'milk', 'tea')", 0.4, (0.8, 'In the second order, the chance of a is 1 minus the answer.'), (0.7, 'Ask in both orders.'), (0.6, 'That is the chance of b.')), ("fair_chance(lambda first, second: {'soup': 0.8, 'tea': 0.85}[first], 'soup', 'tea')", 0.475), ("fair_chance(lambda first, second: {'tea': 0.45, 'soup': 0.45}[first], 'tea', 'soup')", 0.5), ("fair_chance(lambda first, second: {'tea': 0.05, 'soup': 0.75}[first], 'tea', 'soup')", 0.15)]
    expect(env, examples)

