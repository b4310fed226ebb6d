from otter.test_files import test_case

OK_FORMAT = False

name = "00.1"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_winnings(env):
    from helpers.course import expect
    examples = [("winnings(['share', 'share'], ['share', 'share'])", 6), ("winnings(['steal', 'steal', 'share'], ['steal', 'share', 'share'])", 9, (4, "Those are the partner's coins."), (8, 'Two thieves get a coin each.'), (5, 'Add up all the rounds.'), (7, 'A lone thief gets 5.'), (3.0, 'That is the mean of a round. Give the total.'), (1, 'Only the first round counts. Is `return` inside your loop?')), ("winnings(['share', 'share', 'share', 'share'], ['share', 'share', 'steal', 'share'])", 9, (14, "Those are the partner's coins."), (2.25, 'That is the mean of a round. Give the total.')), ("winnings(['share', 'steal', 'share', 'share', 'share'], ['steal', 'steal', 'share', 'share', 'steal'])", 7, (6, 'Two thieves get a coin each.'), (3, 'Add up all the rounds.'), (0, 'Only the first round counts. Is `return` inside your loop?')), ("winnings(['steal', 'steal', 'steal', 'share', 'steal'], ['steal', 'steal', 'share', 'steal', 'share'])", 12, (8, 'A lone thief gets 5.'))]
    expect(env, examples)

