from otter.test_files import test_case

OK_FORMAT = False

name = "08.2"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_turn(env):
    from helpers.course import expect
    examples = [('turn(4.5, 86.5, 2)', 76.5, (86.5, 'The head cannot jump: limit the turn.'), (22.5, 'The limit grows with `seconds`.')), ('turn(13.5, 24.5, 2)', 24.5, (85.5, 'Stop at the target.')), ('turn(14.5, 338.5, 2)', 338.5, (86.5, 'Turn the shorter way round.'), (-21.5, 'Wrap the result to 0..360.'), (356.5, 'The limit grows with `seconds`.'), (302.5, 'Stop at the target.')), ('turn(356.5, 348.5, 1)', 348.5), ('turn(11.5, 0.5, 0.25)', 2.5), ('turn(4.5, 355.5, 0.5)', 355.5, (22.5, 'Turn the shorter way round.'), (-4.5, 'Wrap the result to 0..360.')), ('turn(16.5, 338.5, 0.5)', 358.5, (338.5, 'The head cannot jump: limit the turn.')), ('turn(77.5, 82.5, 0.25)', 82.5)]
    expect(env, examples)

