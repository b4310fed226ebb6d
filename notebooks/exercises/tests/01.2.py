from otter.test_files import test_case

OK_FORMAT = False

name = "01.2"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_relevance(env):
    from helpers.course import expect
    examples = [("relevance([{'text': 'cold tea', 'accessed': 46, 'importance': 9, 'vector': [2.64, 1.72]}], [2.39, 2.29])", [0.982642], ([10.2484], 'That is the dot product. Divide by the lengths of both vectors.'), ([3.252559], "Divide by the length of the query's vector too."), ([0.017358], 'That is a distance. A closer memory must score higher.'), ([0.094218], "A vector's length is the square root of its summed squares."), ([10.766019], 'Divide by both lengths: put their product in brackets.')), ("relevance([{'text': 'a late guest', 'accessed': 8, 'importance': 7, 'vector': [-0.1, 1.23]}, {'text': 'heavy rain', 'accessed': 12, 'importance': 7, 'vector': [2.3, 2.92]}], [0.28, -0.24])", [-0.710176, -0.041436], ([-0.3232, -0.0568], 'That is the dot product. Divide by the lengths of both vectors.'), ([-0.2619, -0.015281], "Divide by the length of the query's vector too."), ([1.710176, 1.041436], 'That is a distance. A closer memory must score higher.'), ([-1.56049, -0.030228], "A vector's length is the square root of its summed squares."), ([-0.096584, -0.005635], 'Divide by both lengths: put their product in brackets.'))]
    expect(env, examples)

