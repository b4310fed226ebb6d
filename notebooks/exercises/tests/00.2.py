from otter.test_files import test_case

OK_FORMAT = False

name = "00.2"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_expected_votes(env):
    from helpers.course import expect
    examples = [("expected_votes([{'Bo': 0.7, 'Cem': 0.3}, {'Ada': 0.7, 'Cem': 0.3}, {'Ada': 0.1, 'Bo': 0.9}])", {'Bo': 1.6, 'Cem': 0.6, 'Ada': 0.8}, ({'Bo': 0.9, 'Cem': 0.3, 'Ada': 0.1}, 'Add each ballot to those before it.'), ({'Bo': 2, 'Cem': 0, 'Ada': 1}, "Count every chance, not only a voter's favourite."), ({'Bo': 0.533333, 'Cem': 0.2, 'Ada': 0.266667}, 'Those are shares. Give numbers of votes.'), ({'Bo': 0.7, 'Cem': 0.3}, 'Only the first ballot counts. Is `return` inside your loop?'), (KeyError, 'Start each candidate at 0 before you add to them.')), ("expected_votes([{'Bo': 0.4, 'Cem': 0.6}, {'Ada': 0.9, 'Cem': 0.1}, {'Ada': 0.9, 'Bo': 0.1}])", {'Bo': 0.5, 'Cem': 0.7, 'Ada': 1.8}, ({'Bo': 0.1, 'Cem': 0.1, 'Ada': 0.9}, 'Add each ballot to those before it.'), ({'Bo': 0, 'Cem': 1, 'Ada': 2}, "Count every chance, not only a voter's favourite."), ({'Bo': 0.166667, 'Cem': 0.233333, 'Ada': 0.6}, 'Those are shares. Give numbers of votes.'), ({'Bo': 0.4, 'Cem': 0.6}, 'Only the first ballot counts. Is `return` inside your loop?'), (KeyError, 'Start each candidate at 0 before you add to them.')), ("expected_votes([{'Bo': 0.9, 'Cem': 0.1}, {'Ada': 0.1, 'Cem': 0.9}, {'Ada': 0.8, 'Bo': 0.2}])", {'Bo': 1.1, 'Cem': 1.0, 'Ada': 0.9}), ("expected_votes([{'Bo': 0.2, 'Cem': 0.8}, {'Ada': 0.8, 'Cem': 0.2}, {'Ada': 0.5, 'Bo': 0.5}])", {'Bo': 0.7, 'Cem': 1.0, 'Ada': 1.3}), ("expected_votes([{'Bo': 0.9, 'Cem': 0.1}, {'Ada': 0.6, 'Cem': 0.4}, {'Ada': 0.1, 'Bo': 0.9}])", {'Bo': 1.8, 'Cem': 0.5, 'Ada': 0.7})]
    expect(env, examples)

