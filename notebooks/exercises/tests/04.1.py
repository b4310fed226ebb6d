from otter.test_files import test_case

OK_FORMAT = False

name = "04.1"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_overlap(env):
    from helpers.course import expect
    examples = [("overlap('BDB', 'EDCB')", 0.0, (0.5, 'Compare streets, not nodes.'), (1.0, 'Those are the streets that only one route used.')), ("overlap('ACE', 'ECBDA')", 0.2, (0.0, 'B-C and C-B are the same street.'), (0.6, 'Compare streets, not nodes.'), (0.5, 'Divide by the streets used by either.'), (0.8, 'Those are the streets that only one route used.'), (0.166667, 'A street that both used counts once below the line.'), (1, 'That is a count. Divide by the streets used by either.')), ("overlap('DCABDBCE', 'EBA')", 0.142857, (0.0, 'B-C and C-B are the same street.'), (0.166667, 'Divide by the streets used by either.'), (0.125, 'A street that both used counts once below the line.'), (1, 'That is a count. Divide by the streets used by either.')), ("overlap('DACDBCD', 'EDACA')", 0.333333), ("overlap('DCBEADEC', 'CEBACECB')", 0.333333)]
    expect(env, examples)

