from otter.test_files import test_case

OK_FORMAT = False

name = "06.2"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_depth(env):
    from helpers.course import expect
    examples = [('depth(9, {5: None, 9: 5})', 2, (1, 'Count a reply to the post as 1.')), ('depth(3, {3: 7, 4: 6, 6: 7, 7: None})', 2, (1, 'Count a reply to the post as 1.'), (4, 'Count only the comments above this one.')), ('depth(5, {0: 3, 2: 3, 3: None, 5: 3, 8: 3})', 2, (5, 'Count only the comments above this one.')), ('depth(3, {2: 3, 3: 5, 4: None, 5: None, 6: 2})', 2), ('depth(9, {0: 10, 3: None, 7: 9, 9: 0, 10: 11, 11: 3})', 5, (2, 'Follow the parents all the way.'), (1, "0 is a comment's id too. Test for None."))]
    expect(env, examples)

