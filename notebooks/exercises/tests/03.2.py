from otter.test_files import test_case

OK_FORMAT = False

name = "03.2"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_distinct_pairs(env):
    from helpers.course import expect
    examples = [("distinct_pairs(['we on we'])", 1.0, (0.666667, 'Count pairs, not words.'), (0.5, 'The order within a pair matters.'), (2, 'That is a count. Divide by the number of all pairs.')), ("distinct_pairs(['we on up'])", 1.0, (2, 'That is a count. Divide by the number of all pairs.')), ("distinct_pairs(['go go', 'go go on up', 'up we'])", 0.8, (0.714286, 'A pair must not span two texts.'), (1.0, 'Pool the pairs of all the texts.'), (0.5, 'Count pairs, not words.'), (0.6, 'A pair that repeats still counts once.'), (0.75, 'Pairs overlap: a b c has both a b and b c.')), ("distinct_pairs(['on go on on we we', 'go we up go up'])", 1.0, (0.777778, 'The order within a pair matters.')), ("distinct_pairs(['on go', 'we go', 'on up up', 'up go'])", 1.0, (0.875, 'A pair must not span two texts.'))]
    expect(env, examples)

