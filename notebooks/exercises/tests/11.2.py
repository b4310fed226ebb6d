from otter.test_files import test_case

OK_FORMAT = False

name = "11.2"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_auc(env):
    from helpers.course import expect
    examples = [('auc([1, 0, 1, 0, 0], [0.9, 0.2, 0.4, 0.4, 0.6])', 0.75, (0.666667, 'A tie counts half, not nothing.'), (0.833333, 'A tie counts half, not in full.'), (0.25, 'The move that was 1 should have the higher chance.'), (0.9, 'Divide by the number of pairs.')), ('auc([0, 1, 1, 0, 1, 1], [0.3, 0.3, 0.8, 0.1, 0.2, 0.7])', 0.8125, (0.75, 'A tie counts half, not nothing.'), (0.875, 'A tie counts half, not in full.'), (0.1875, 'The move that was 1 should have the higher chance.'), (1.083333, 'Divide by the number of pairs.')), ('auc([1, 0, 0], [0.2, 0.1, 0.1])', 1.0, (0.0, 'The move that was 1 should have the higher chance.'), (0.666667, 'Divide by the number of pairs.')), ('auc([1, 1, 0, 0, 0], [0.1, 0.5, 0.6, 0.4, 0.9])', 0.166667, (0.833333, 'The move that was 1 should have the higher chance.'), (0.2, 'Divide by the number of pairs.'))]
    expect(env, examples)

