from otter.test_files import test_case

OK_FORMAT = False

name = "07.1"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_tile(env):
    from helpers.course import expect
    examples = [('tile(95, 4)', [(95, 4)], ([], 'The last few minutes are lost.'), ([(95, 15)], 'The last step runs past the end.'), ([(95, 99)], "Give each step's length, not its end."), ([(0, 4)], 'The first step begins at `start`, not at 0.')), ('tile(15, 30)', [(15, 15), (30, 15)], ([(15, 15), (30, 15), (45, 0)], 'Leave out a step of no length.'), ([(15, 30), (30, 45)], "Give each step's length, not its end."), ([(0, 15), (15, 15)], 'The first step begins at `start`, not at 0.')), ('tile(830, 8)', [(830, 8)], ([], 'The last few minutes are lost.'), ([(830, 15)], 'The last step runs past the end.')), ('tile(310, 30)', [(310, 15), (325, 15)], ([(310, 15), (325, 15), (340, 0)], 'Leave out a step of no length.')), ('tile(740, 30)', [(740, 15), (755, 15)])]
    expect(env, examples)

