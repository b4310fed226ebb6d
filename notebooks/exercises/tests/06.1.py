from otter.test_files import test_case

OK_FORMAT = False

name = "06.1"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_precision_recall(env):
    from helpers.course import expect
    examples = [('precision_recall({5, 7}, {4})', (0.0, 0.0), ((1.0, 0.0), 'That is the share that was flagged wrongly.'), ((0.0, 1.0), 'That is the share that was missed.'), ((1.5, 3.0), 'Count the messages in both sets: `&`, not `|`.'), ((0.5, 1.0), '`and` gives one of the two sets. Their intersection is `&`.')), ('precision_recall({2, 5, 7}, {8, 4, 5, 6})', (0.333333, 0.25), ((0.25, 0.333333), 'Precision and recall are swapped.'), ((0.666667, 0.25), 'That is the share that was flagged wrongly.'), ((0.333333, 0.75), 'That is the share that was missed.'), ((2.0, 1.5), 'Count the messages in both sets: `&`, not `|`.'), ((1.333333, 1.0), '`and` gives one of the two sets. Their intersection is `&`.')), ('precision_recall({3}, {3, 4, 5, 6, 7, 8})', (1.0, 0.166667), ((0.166667, 1.0), 'Precision and recall are swapped.')), ('precision_recall({1, 2, 5, 6, 9}, {1, 4, 7})', (0.2, 0.333333)), ('precision_recall({1, 2, 3, 4, 5, 7, 9}, {2, 3, 4, 5, 6, 8, 9})', (0.714286, 0.714286))]
    expect(env, examples)

