from otter.test_files import test_case

OK_FORMAT = False

name = "01.1"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_recency(env):
    from helpers.course import expect
    examples = [("recency([{'text': 'heavy rain', 'accessed': 4, 'importance': 8, 'vector': [0.63, -0.7, -0.5]}, {'text': 'wet stairs', 'accessed': 33, 'importance': 9, 'vector': [0.65, -0.2, 1.5]}])", [0.747172, 1.0], ([0.960596, 0.717731], 'Recency is inverted: the oldest memory scores highest. Count the steps back from the newest access.'), ([1.33838, 1.0], 'Recency is inverted: the oldest memory scores highest. Count the steps back from the newest access.'), ([1.0, 0.747172], 'Recency is inverted: the oldest memory scores highest. Count the steps back from the newest access.'), ([1.0, 1.33838], 'Count from the newest access, not the oldest.'), ([28.71, 0.0], 'Raise 0.99 to the power of the steps: `**`, not `*`.'), ([0.864708, 1.0], "The decay here is 0.99, not the paper's 0.995."), ([0.99, 1.0], 'Count steps by `accessed`, not by the place in the list.')), ("recency([{'text': 'wet stairs', 'accessed': 47, 'importance': 9, 'vector': [-0.38, 0.4]}, {'text': 'cold tea', 'accessed': 15, 'importance': 3, 'vector': [2.9, 0.96]}, {'text': 'heavy rain', 'accessed': 22, 'importance': 4, 'vector': [0.64, 2.31]}])", [1.0, 0.72498, 0.777821], ([0.623525, 0.860058, 0.801631], 'Recency is inverted: the oldest memory scores highest. Count the steps back from the newest access.'), ([1.0, 1.379348, 1.285642], 'Recency is inverted: the oldest memory scores highest. Count the steps back from the newest access.'), ([0.72498, 1.0, 0.932065], 'Recency is inverted: the oldest memory scores highest. Count the steps back from the newest access.'), ([1.379348, 1.0, 1.072886], 'Count from the newest access, not the oldest.'), ([1.285642, 0.932065, 1.0], 'The newest access need not be last in the list.'), ([0.0, 31.68, 24.75], 'Raise 0.99 to the power of the steps: `**`, not `*`.'), ([1.0, 0.851802, 0.88222], "The decay here is 0.99, not the paper's 0.995."), ([0.9801, 0.99, 1.0], 'Count steps by `accessed`, not by the place in the list.'))]
    expect(env, examples)

@test_case(points=None, hidden=False)
def test_importance(env):
    from helpers.course import expect
    examples = [("importance([{'text': 'lost keys', 'accessed': 26, 'importance': 2, 'vector': [2.64, -0.14]}, {'text': 'cold tea', 'accessed': 8, 'importance': 8, 'vector': [0.67, -0.04]}])", [2, 8], ([0.0, 1.0], 'Do not scale yet: `scores` will.'), ([0.2, 0.8], 'Do not scale yet: `scores` will.'), ([26, 8], 'That is the step of the last access.')), ("importance([{'text': 'cold tea', 'accessed': 38, 'importance': 9, 'vector': [1.93, 1.19]}, {'text': 'heavy rain', 'accessed': 43, 'importance': 7, 'vector': [1.34, 0.44]}, {'text': 'wet stairs', 'accessed': 20, 'importance': 8, 'vector': [1.79, -0.97]}])", [9, 7, 8], ([1.0, 0.0, 0.5], 'Do not scale yet: `scores` will.'), ([0.9, 0.7, 0.8], 'Do not scale yet: `scores` will.'), ([38, 43, 20], 'That is the step of the last access.'))]
    expect(env, examples)

