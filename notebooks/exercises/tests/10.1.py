from otter.test_files import test_case

OK_FORMAT = False

name = "10.1"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_expected_answer(env):
    from helpers.course import expect
    examples = [('expected_answer([0.5, 0.3, 0.2], True)', 2.3, (1.7, 'A turned scale must be turned back.'), (1.3, 'The first option counts 1, not 0.'), (1.5, 'Add up every option, each by its chance.')), ('expected_answer([0.3, 0.6, 0.1], True)', 2.2, (1.8, 'A turned scale must be turned back.')), ('expected_answer([0.3, 0.2, 0.1, 0.4], True)', 2.4, (1.4, 'The first option counts 1, not 0.'), (1.2, 'Add up every option, each by its chance.')), ('expected_answer([0.0, 0.2, 0.1, 0.4, 0.3], True)', 2.2), ('expected_answer([0.1, 0.4, 0.2, 0.1, 0.2], True)', 3.1)]
    expect(env, examples)

