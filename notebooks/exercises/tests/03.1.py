from otter.test_files import test_case

OK_FORMAT = False

name = "03.1"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_adult_age(env):
    from helpers.course import expect
    examples = [('adult_age(iter([18, 57]).__next__)', 18, (57, '18 is an adult.')), ('adult_age(iter([2, 34, 76]).__next__)', 34, (18, 'Draw again; clipping piles people up at 18.')), ('adult_age(iter([3, 5, 18, 81]).__next__)', 18, (5, 'Keep drawing until an adult comes.'), (81, '18 is an adult.')), ('adult_age(iter([17, 17, 80, 61]).__next__)', 80, (18, 'Draw again; clipping piles people up at 18.'), (17, 'Keep drawing until an adult comes.')), ('adult_age(iter([10, 17, 18, 21]).__next__)', 18)]
    expect(env, examples)

