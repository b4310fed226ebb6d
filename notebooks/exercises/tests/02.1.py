from otter.test_files import test_case

OK_FORMAT = False

name = "02.1"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_direction(env):
    from helpers.course import expect
    examples = [('direction(34, 78)', 'forward', ('right', 'The heading is ignored.')), ('direction(92, 334)', 'left', ('right', 'Left and right are swapped: subtract the heading from the bearing.'), ('forward', 'The heading is ignored.'), ('back', 'Forward reaches 45 degrees to either side, and angles wrap at 360.')), ('direction(143, 25)', 'left', ('right', 'Left and right are swapped: subtract the heading from the bearing.'), ('back', 'Forward reaches 45 degrees to either side, and angles wrap at 360.')), ('direction(293, 157)', 'back'), ('direction(292, 246)', 'left'), ('direction(270, 272)', 'forward'), ('direction(332, 170)', 'back'), ('direction(116, 250)', 'right')]
    expect(env, examples)

