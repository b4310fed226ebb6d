from otter.test_files import test_case

OK_FORMAT = False

name = "07.2"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_who_knows(env):
    from helpers.course import expect
    examples = [("who_knows('E', [('D', 'C'), ('A', 'E')])", ['E'], (['C', 'E'], 'Only a speaker who knows can tell.'), ([], 'The source knows too.'), (['A', 'E'], 'News goes only from the speaker to the listener.')), ("who_knows('D', [('C', 'B'), ('D', 'E'), ('E', 'D'), ('E', 'C'), ('D', 'B')])", ['B', 'C', 'D', 'E'], (['B', 'D', 'E'], 'News travels at second hand too.'), (['B', 'C', 'E'], 'The source knows too.')), ("who_knows('A', [('D', 'E'), ('B', 'C'), ('A', 'B'), ('E', 'B'), ('D', 'E')])", ['A', 'B'], (['A', 'B', 'C'], 'Someone told the news before hearing it. Keep to the order of time.'), (['A', 'B', 'C', 'E'], 'Only a speaker who knows can tell.'), (['A', 'B', 'D', 'E'], 'News goes only from the speaker to the listener.')), ("who_knows('A', [('B', 'D'), ('C', 'A'), ('D', 'E'), ('E', 'A'), ('E', 'D')])", ['A']), ("who_knows('A', [('B', 'C'), ('A', 'B'), ('D', 'C'), ('B', 'C'), ('C', 'A')])", ['A', 'B', 'C'], (['A', 'B'], 'News travels at second hand too.'))]
    expect(env, examples)

