import numpy as np

from mining.kpa import themes


def test_the_key_point_that_others_support_is_the_general_one():
    support = np.array([[1, 0.9, 0, 0], [0.1, 1, 0, 0], [0, 0.8, 1, 0], [0, 0, 0, 1]])
    assert themes.group(support, 0.5) == {1: [0, 2]}


def test_no_key_point_is_in_two_themes_or_under_one_that_it_does_not_support():
    random = np.random.default_rng(0)
    for size in range(30):
        support = random.random((size, size)) ** 4
        found = themes.group(support, 0.5)
        members = [*found, *(row for rows in found.values() for row in rows)]
        assert len(members) == len(set(members))
        assert all((support[rows, head] >= 0.5).all() for head, rows in found.items())
