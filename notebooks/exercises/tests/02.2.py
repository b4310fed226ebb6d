from otter.test_files import test_case

OK_FORMAT = False

name = "02.2"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_sharpen(env):
    from helpers.course import expect
    examples = [('sharpen([0.3, 0.6], 3)', [0.022792, 0.977208], ([0.078717, 3.375], 'Divide by the sum.'), ([0.111111, 0.888889], 'Raise the odds, not the chances.'), ([0.075472, 0.924528], 'Raise the odds to `sharpness`, which need not be 2.'), ([0.977208, 0.022792], 'The odds are p / (1 - p), not the other way up.')), ('sharpen([0.6, 0.7], 0)', [0.5, 0.5], ([1.0, 1.0], 'Divide by the sum.'), ([0.391304, 0.608696], 'The sharpness is not used.'), ([0.292419, 0.707581], 'Raise the odds to `sharpness`, which need not be 2.'), (ZeroDivisionError, 'Raise to the power: `**`, not `*`.')), ('sharpen([0.7, 0.6], 0)', [0.5, 0.5], ([0.608696, 0.391304], 'The sharpness is not used.'), (ZeroDivisionError, 'Raise to the power: `**`, not `*`.')), ('sharpen([0.5, 0.3, 0.4], 0.5)', [0.40467, 0.264919, 0.330412], ([0.374669, 0.290217, 0.335114], 'Raise the odds, not the chances.'), ([0.266505, 0.407094, 0.326401], 'The odds are p / (1 - p), not the other way up.')), ('sharpen([0.95, 0.7, 0.75], 0)', [0.333333, 0.333333, 0.333333])]
    expect(env, examples)

